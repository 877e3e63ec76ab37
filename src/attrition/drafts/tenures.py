"""Drafts a file of customers, which may give a tenure and a yes or no in place of dates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from attrition.drafts.attributes import settle_attributes
from attrition.drafts.cells import Cells, Export, shared_headers
from attrition.drafts.draft import Draft, quoted, tally
from attrition.drafts.headers import (
    guess_columns,
    spaced,
    usual_header,
    usual_headers,
    vague_header,
)
from attrition.inputs.values.kinds import FALSE, TRUE

_UNIT = "(day|week|month|year)s?"
_WHOSE = "(customer|client|account|member(ship)?|user|subscription|service|policy|relationship)"
# Likeliest first. A customer's "age" is that of the person, unless it has a unit.
_TENURES = [
    f"({_WHOSE} )?({_UNIT} (of )?)?tenure( (in )?({_UNIT}|mos?|yrs?))?",
    f"(num(ber)? (of )?)?{_UNIT} (on books?|subscribed|(in|of) service|as (a )?{_WHOSE}"
    f"|(with|at) (the )?(us|bank|company|provider)|since (sign ?up|join(ing|ed)?|registration))",
    f"({_WHOSE} )?lifetime( (in )?{_UNIT})?|{_WHOSE} {_UNIT}",
    f"{_WHOSE} (length|duration)( (in )?{_UNIT})?|(account|subscription) age( (in )?{_UNIT})?",
    f"{_WHOSE} age (in )?(day|week|month)s|{_UNIT} active|(duration|length) (in )?{_UNIT}",
]
_STAYED = (
    r"\b(no|not|non) ?(churn|exit|left|cancel)|\b(exist|stay|activ|current|retain|join|new|open)"
)
_LEFT = r"\b(churn|attrit|exit|left|leav|cancel|lost|inactiv|closed|terminat|expired|lapsed|former)"
_ID = r"(.* )?(id|uuid|key|ref)|(cust|client|member|account|subscriber|user)\w* ?(id|no|num)"
_NEARLY_ALL = 0.9  # of rows with an id of their own; a file with fewer is a log
_MONTHS_IN = {"day": 12 / 365.25, "week": 84 / 365.25, "month": 1, "year": 12}
# With no better sign: nobody's longest tenure is 15 months, and few firms have ten years' records.
_LONGEST = {"year": 15, "month": 120}


@dataclass(frozen=True)
class Tenures:
    cells: Cells
    tenure: str
    churned: str
    has_left: dict[str, bool]  # by the text under `churned`; empty if its words say nothing


def find_tenures(exports: Sequence[Export]) -> Tenures | None:
    """None unless there is a row for each customer, a tenure, an outcome and no better dates."""
    headers = shared_headers(exports)
    tenures = [h for pattern in _TENURES for h in headers if re.fullmatch(pattern, spaced(h))]
    outcomes = [*usual_headers("churned", headers), *usual_headers("stayed", headers)]
    if not (tenures and outcomes):
        return None
    cells = Cells(exports, headers, None)
    columns = guess_columns("customers", headers)
    read = {header: _read_outcomes(cells, header) for header in outcomes}
    unworded = [h for h in usual_headers("churned", headers) if len(cells.values(h)) == 2]
    churned = next(iter([*filter(read.get, outcomes), *unworded]), None)
    if not cells.count():
        churned = usual_header("churned", headers)
    tenure = next(filter(cells.holds_numbers, tenures), None)
    end, customer = columns.get("churned_at"), columns.get("customer_id")
    is_dated = "signed_up_at" in columns and end and end != churned and not read.get(end)
    if not (tenure and churned) or is_dated or (customer and not _is_one_each(cells, customer)):
        return None
    return Tenures(cells, tenure, churned, read[churned])


def _is_one_each(cells: Cells, header: str, share: float = _NEARLY_ALL) -> bool:
    ids, rows = cells.one(f"select count(distinct {cells[header]}), count(*) from counted")
    return bool(ids >= share * rows)


def _read_outcomes(cells: Cells, header: str) -> dict[str, bool]:
    yes_has_left = bool(usual_header("churned", [header]))
    has_left = {}
    for text in sorted(filter(None, cells.values(header, cells.is_filled(header)))):
        word = text.lower().rstrip(".")
        if word in (*TRUE, *FALSE) and (yes_has_left or "status" not in spaced(header)):
            has_left[text] = (word in TRUE) == yes_has_left
        elif re.search(r"\b(no|not|non) ?(activ|retain)", spaced(text)):
            has_left[text] = True
        elif re.search(_STAYED, spaced(text)):
            has_left[text] = False
        elif re.search(_LEFT, spaced(text)):
            has_left[text] = True
        else:
            return {}
    return has_left


def settle_customers(draft: Draft, exports: Sequence[Export], is_alone: bool) -> None:
    if bare_id := vague_header("customer_id", draft.headers):
        draft.columns.setdefault("customer_id", bare_id)
    table = find_tenures(exports)
    if table and is_alone:
        _settle_table(draft, table)
        return
    if table:
        draft.reasons["path",] = (
            f"Beside dated rows, {quoted(table.tenure)} and {quoted(table.churned)} are not read. "
            "To use them, draft this file on its own."
        )
    end = draft.columns.get("churned_at")
    if end and Cells(exports, [end], None).holds_flags(end):
        draft.unmap("churned_at", f"{quoted(end)} holds a yes or no, and not a date.")
        if is_alone:
            draft.questions.append(
                "Nothing says when those who left did so. Map a column of dates as churned_at, "
                f"or one of months as tenure, with {quoted(end)} as churned."
            )


def _settle_table(draft: Draft, table: Tenures) -> None:
    cells, tenure, churned = table.cells, table.tenure, table.churned
    if cells.problem:
        draft.reasons["path",] = f"Only the headers were looked at, since {cells.problem}"
    draft.columns.pop("signed_up_at", None)
    draft.columns.pop("churned_at", None)
    _settle_id(draft, cells)
    draft.map("tenure", tenure, "How long each customer has stayed, or had when they left.")
    leavers = [text for text, has_left in table.has_left.items() if has_left]
    has_left = cells.among(churned, leavers)
    counted = f"{cells.count(has_left):,} of the {cells.count():,} have left." if leavers else ""
    draft.map("churned", churned, counted)
    if any(t.lower() not in (TRUE if left else FALSE) for t, left in table.has_left.items()):
        draft.mean("churned", table.has_left, "true is for those who have left.")
    if cells.count() and not table.has_left:
        draft.questions.append(
            f"{quoted(churned)} has {tally(cells.values(churned))}. Say which have left, as in "
            '`meanings: {churned: {"A": true, "B": false}}`.'
        )
    if gaps := cells.count(f"not ({cells.is_filled(tenure)} and {cells.is_filled(churned)})"):
        draft.questions.append(
            f"{quoted(tenure)} or {quoted(churned)} is empty on {gaps:,} of the rows, which stops "
            "a build. Fill them in, or remove those rows."
        )
    _settle_unit(draft, cells, tenure)
    settle_attributes(draft, cells, has_left)
    draft.unmap_namesakes()


def _settle_id(draft: Draft, cells: Cells) -> None:
    named = draft.columns.pop("customer_id", None)
    if named and "name" not in spaced(named) and _is_one_each(cells, named):
        draft.columns["customer_id"] = named
        return
    others = [h for h in cells.headers if h == named or re.fullmatch(_ID, spaced(h))]
    if header := next((h for h in others if _is_one_each(cells, h, share=1)), None):
        draft.columns["customer_id"] = header
    else:
        draft.unmap("customer_id", "No column is an id, so each customer is named by their row.")


def _settle_unit(draft: Draft, cells: Cells, tenure: str) -> None:
    if named := re.search(rf"\b{_UNIT}|\b(mo|yr)s?\b", spaced(tenure)):
        draft.set("tenure_unit", named[1] or {"mo": "month", "yr": "year"}[named[2]], "")
        return
    length, price = (f"number({cells[h]})" for h in (tenure, draft.columns.get("monthly_revenue")))
    for total in (header for header in cells.headers if "total" in spaced(header)):
        paid = f"number({cells[total]}) / nullif({price} * {length}, 0)"
        low, high = cells.one(f"select quantile_cont({paid}, [0.25, 0.75]) from counted")[0] or (
            0,
            0,
        )
        for unit, months in _MONTHS_IN.items():
            if months / 1.25 < low <= high < months * 1.25:  # prices change, but not by a unit
                reason = f"{quoted(total)} is about the monthly price over that many {unit}s."
                draft.set("tenure_unit", unit, reason)
                return
    longest = cells.one(f"select coalesce(max({length}), 0) from counted")[0]
    unit = next((unit for unit, most in _LONGEST.items() if longest <= most), "day")
    draft.set("tenure_unit", unit, "")
    draft.questions.append(
        f"{quoted(tenure)} runs up to {longest:,g}, and is guessed to be in {unit}s. "
        "Check `tenure_unit`, which is day, week, month or year."
    )
