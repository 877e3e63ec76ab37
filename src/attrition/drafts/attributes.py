"""Decides which columns of a table of tenures may explain who leaves.

Such a table is drawn up after the event, so some of its columns follow from leaving. A model given
one of those scores well, and is of no use for those who are still there.
"""

import re

from attrition.drafts.cells import Cells
from attrition.drafts.draft import Draft
from attrition.drafts.headers import spaced
from attrition.settings.input_keys import MAX_EXTRA_COLUMNS

_OUTCOME = "as giving the outcome away"
_LEAVERS_ONLY = "as filled in only for those who left, or only for those who stayed"
_RECENT = "as changed by leaving itself"
_TENURE = "as restating the tenure"
_IDENTITY = "as a row number, an id, a name or a place"
_DATE = "as a date"
_CONSTANT = "as the same for everyone"
_VARIED = "as having too many different values"
_SURPLUS = f"as over the limit of {MAX_EXTRA_COLUMNS} attributes"

_BY_NAME = {
    _OUTCOME: r"churn|attrit|\b(exit(ed)?|cancell?(ed|ation)|terminat\w*|retained|reason|predict\w*"
    r"|propensity|(risk|health|retention) score)\b"
    r"|^((customer|account|subscription|member(ship)?) )?status$",
    _RECENT: r"\b(since|recency|inactive|inactivity|remaining|to (end|renewal|expiry))\b"
    r"|\b(current|last|this) (week|month)\b"
    r"|\blast (pay|bill|invoice|log|seen|activ|order|purchase|visit|interaction|transaction|use)",
    _TENURE: r"\b(tenure|lifetime|c?ltv|clv|cumulative|to date|cohort)\b"
    r"|^total (.* )?(charges|spen[dt]|revenue|paid|payments|billed|refunds)\b"
    r"|\b(sign ?up|join|start)(ed)? (year|month|quarter)",
    _IDENTITY: r"^(|index|idx|row( ?(number|num|no|id))?|unnamed.*|s(l|r)? no)$"
    r"|\b(surname|(first|last|full|customer) name|zip|post(al)? ?code|area code)\b"
    r"|^(latitude|longitude|lat long)$",
}
_NAMES_SOMEONE = r"\b(id|name|phone|mobile|email|address|code)\b"  # unless it has only a few values
_LOOKS_DATED = (
    r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}.*|\d{4}-\d\d|.*\b[A-Za-z]{3,9}[ -](\d\d?, )?(19|20)\d\d\b.*"
)
_FEW_VALUES = 12  # the churn models give only so many values an effect of their own
_FEWEST_ALIKE = 10  # customers; the share who left says little of fewer
# No honest column ranks leavers as well as this AUC. A whole model seldom passes 0.85.
_TOO_GOOD = 0.9
_RESTATES = 0.9  # a rank correlation; a person's age reaches about 0.8 with tenure
_BY_CHANCE = 1e-4  # small enough that none of 50 columns should reach it


def settle_attributes(draft: Draft, cells: Cells, has_left: str) -> None:
    """`has_left` is SQL for whether a row's customer has left."""
    doubted = {draft.columns[c]: c for c in ("monthly_revenue", "segment") if c in draft.columns}
    attributes: list[str] = []
    for header in cells.headers:
        if header in draft.columns.values() and header not in doubted:
            continue
        reason = _fault_of_name(cells, header) or _fault_of_cells(draft, cells, header, has_left)
        if header in doubted and reason in (_OUTCOME, _LEAVERS_ONLY):
            del draft.columns[doubted[header]]
        elif header in doubted and (reason or doubted[header] == "segment"):
            continue
        if reason or len(attributes) == MAX_EXTRA_COLUMNS:
            draft.left_out[header] = reason or _SURPLUS
        else:
            attributes.append(header)
    if attributes:
        reason = "These may explain who leaves. Remove any that changed because a customer left."
        draft.set("attributes", attributes, reason)


def _fault_of_name(cells: Cells, header: str) -> str | None:
    name = spaced(header)
    if re.search(_NAMES_SOMEONE, name) and len(cells.values(header)) > _FEW_VALUES:
        return None if "plan" in name else _IDENTITY
    return next((fault for fault, sign in _BY_NAME.items() if re.search(sign, name)), None)


def _fault_of_cells(draft: Draft, cells: Cells, header: str, has_left: str) -> str | None:
    cell, is_filled = cells[header], cells.is_filled(header)
    rows, filled = cells.count(), cells.count(is_filled)
    values = cells.values(header)
    if rows < 2:
        return None
    if len(values) == 1:
        return _CONSTANT
    if _is_one_sided(cells, is_filled, has_left):
        return _LEAVERS_ONLY
    if 2 * cells.count(f"regexp_full_match({cell}, '{_LOOKS_DATED}')") > filled:
        return _DATE
    is_number = cells.holds_numbers(header)
    if is_number and _counts_rows(cells, header):
        return _IDENTITY
    if _marks_leavers(cells, header, has_left):
        return _OUTCOME
    length = f"number({cells[draft.columns['tenure']]})"
    price = f"nullif(number({cells[draft.columns.get('monthly_revenue')]}), 0)"
    left = f"cast({has_left} as double)"
    if _separation(cells, _by_value(cell, left), has_left) >= _TOO_GOOD or (
        is_number and _separation(cells, f"number({cell})", has_left) >= _TOO_GOOD
    ):
        return _OUTCOME
    # A total of charges is the tenure times the price.
    readings = (
        [f"number({cell})", f"number({cell}) / {price}"] if is_number else [_by_value(cell, length)]
    )
    if any(_rank_correlation(cells, reading, length) >= _RESTATES for reading in readings):
        return _TENURE
    is_varied = len(values) > _FEW_VALUES and 4 * sum(list(values.values())[:_FEW_VALUES]) < rows
    is_own = len(values) == rows > _FEWEST_ALIKE
    return _VARIED if (is_varied or is_own) and not is_number else None


def _is_one_sided(cells: Cells, is_filled: str, has_left: str) -> bool:
    """Whether so many filled cells are all on one side that chance cannot explain it."""
    rows, leavers, filled, filled_leavers = (
        cells.count(condition)
        for condition in ("true", has_left, is_filled, f"{is_filled} and {has_left}")
    )
    share = {filled: leavers / rows, 0: 1 - leavers / rows}.get(filled_leavers, 1)
    return bool(share**filled < _BY_CHANCE)


def _counts_rows(cells: Cells, header: str) -> bool:
    number = f"number({cells[header]})"
    query = f"""
        select count(distinct {number}) = count(*) and bool_and({number} % 1 = 0)
            and max({number}) - min({number}) < 2 * count(*) and count(*) > {_FEWEST_ALIKE}
        from counted
    """
    return bool(cells.one(query)[0])


def _marks_leavers(cells: Cells, header: str, has_left: str) -> bool:
    """Whether one value, such as a balance of 0, is held by a tenth of leavers and nobody else."""
    leavers = cells.count(has_left)
    most = cells.one(f"""
        select coalesce(max(holders), 0) from (
            select count(*) as holders from counted group by {cells[header]}
            having bool_and({has_left})
        )
    """)[0]
    return bool(10 * most >= leavers and (leavers / cells.count()) ** most < _BY_CHANCE)


def _by_value(cell: str, measure: str) -> str:
    """SQL for the mean of a measure among those with the same value, or all if they are few."""
    alike = f"over (partition by {cell})"
    return (
        f"if(count(*) {alike} >= {_FEWEST_ALIKE}, avg({measure}) {alike}, avg({measure}) over ())"
    )


def _midrank(column: str) -> str:
    return f"rank() over (order by {column}) + (count(*) over (partition by {column}) - 1) / 2"


def _separation(cells: Cells, score: str, has_left: str) -> float:
    """The AUC in whichever direction is higher, from the Mann-Whitney rank sum."""
    leavers, stayers, ranks = cells.one(f"""
        select
            count(*) filter (has_left), count(*) filter (not has_left), sum(place) filter (has_left)
        from (
            select has_left, {_midrank("score")} as place
            from (select {has_left} as has_left, {score} as score from counted)
            where score is not null
        )
    """)
    if min(leavers, stayers) < _FEWEST_ALIKE:
        return 0.5
    auc = (ranks - leavers * (leavers + 1) / 2) / (leavers * stayers)
    return float(max(auc, 1 - auc))


def _rank_correlation(cells: Cells, first: str, second: str) -> float:
    """Spearman's, without its sign. NaN, which passes no threshold, if either is constant."""
    rows, correlation = cells.one(f"""
        select count(*), abs(corr(x, y)) from (
            select {_midrank("a")} as x, {_midrank("b")} as y
            from (select {first} as a, {second} as b from counted)
            where a is not null and b is not null
        )
    """)
    return float(correlation or 0) if rows >= 2 * _FEWEST_ALIKE else 0
