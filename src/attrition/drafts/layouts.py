"""Recognises the exports in layouts.yml, and drafts what each calls for."""

import re
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import yaml

from attrition.declarations import declared
from attrition.drafts.cells import Cells, Value
from attrition.drafts.draft import Draft, quoted, tally
from attrition.drafts.refunds import take_refund_column
from attrition.drafts.statuses import keep_values, refunded_in_vain
from attrition.inputs.columns import comparable
from attrition.settings.input_keys import Cell, StrictModel
from attrition.telling_columns import fault_of, is_telling_header, words

_MATERIAL_SHARE = 0.01  # of rows; fewer with an unknown status are shown, and hold up nothing
_REFUNDED = "refunded|returned|reversed"
_REASONS = {
    "revenue_per: order": "An order's total counts once, however many its lines.",
    "timezone: as_written": "Each time counts on the day that the export shows.",
    "minor_units: True": "Amounts are in cents.",
    "date_order: mdy": "Dates have the month first.",
}


class Statuses(StrictModel):
    count: list[Cell]
    others: str
    unknown_count: bool = False


class Variant(StrictModel):
    when: dict[str, list[str]]
    columns: dict[str, str] = {}
    keys: dict[str, Any] = {}
    revenue: str = ""


class Layout(StrictModel):
    """An entry of layouts.yml, which describes the fields."""

    name: str
    input: str = "activity"
    signature: list[str]
    columns: dict[str, str | None]
    revenue: str
    keep: dict[str, Statuses] = {}
    refunds: dict[str, list[str]] = {}
    ignore: list[str] = []
    keys: dict[str, Any] = {}
    variants: list[Variant] = []
    no_customer: str = ""

    def columns_in(self, headers: Sequence[str]) -> dict[str, str]:
        found = {column: _present(names, headers) for column, names in self.columns.items()}
        return {column: each[0] for column, each in found.items() if each}

    def headers_in(self, headers: Sequence[str]) -> list[str]:
        """Those that the draft must look at."""
        named = [*self.columns.values(), *self.keep, *self.refunds]
        for variant in self.variants:
            named += [*variant.when, *variant.columns.values()]
        return [header for names in named for header in _present(names, headers)]


LAYOUTS = [
    Layout.model_validate(entry)
    for entry in yaml.safe_load((files(__package__) / "layouts.yml").read_bytes())
]


def _present(names: str | None, headers: Sequence[str]) -> list[str]:
    """The file's spelling of each of "A | B" that it has."""
    spellings = {comparable(header): header for header in reversed(headers)}
    wanted = map(comparable, names.split("|") if names else [])
    return [spellings[name] for name in wanted if name in spellings]


def recognise(headers: Sequence[str]) -> Layout | None:
    if _present("occurred_at", headers):
        return None  # it has been prepared for Attrition, whatever it once was
    return next((it for it in LAYOUTS if all(_present(n, headers) for n in it.signature)), None)


def apply_layout(layout: Layout, draft: Draft, cells: Cells) -> None:
    layout = _with_variants(layout, draft, cells)
    draft.columns = layout.columns_in(draft.headers)
    _explain_columns(layout, draft, cells)
    if layout.input == "activity":
        cells.narrow(f"{cells[draft.columns['occurred_at']]} is not null")
    if layout.keys.get("revenue_per") == "order":
        cells.narrow(f"{cells[draft.columns['revenue']]} is not null")
    for names, values in layout.refunds.items():
        for header in _present(names, draft.headers)[:1]:
            draft.pick("refunds", header, values, "")
    if refunded := draft.columns.pop("refunded", None):
        take_refund_column(draft, cells, refunded)
    for names, statuses in layout.keep.items():
        for header in _present(names, draft.headers)[:1]:
            _keep_statuses(statuses, draft, cells, header)
    usual_keys = {"revenue_per": "row"} if layout.input == "activity" else {}
    for key, value in (usual_keys | layout.keys).items():
        if not _is_contradicted(key, draft, cells):
            draft.set(key, value, _REASONS.get(f"{key}: {value}", ""))
    if layout.input == "activity":
        _ignore_harmless(layout, draft, cells)


def _ignore_harmless(layout: Layout, draft: Draft, cells: Cells) -> None:
    harmless = {header for name in layout.ignore for header in _present(name, draft.headers)}
    for header in draft.unsettled(draft.headers):
        # A tag or a product can be called "cancelled". A column that the user added may mean it.
        is_free_text = header in cells.headers and not is_telling_header(header)
        if header in harmless or (is_free_text and cells.faults(header)):
            draft.ignore(header, "")


def _with_variants(layout: Layout, draft: Draft, cells: Cells) -> Layout:
    def share(names: str, values: list[str]) -> float:
        found = {v: n for h in _present(names, cells.headers) for v, n in cells.values(h).items()}
        found.pop(None, None)
        usual = (n for v, n in found.items() if any(_is_spelling(v, each) for each in values))
        return sum(usual) / (sum(found.values()) or 1)

    for variant in layout.variants:
        least = min(share(names, values) for names, values in variant.when.items())
        if variant.columns and 0 < least < 1:
            draft.questions.append(
                f"Only some rows, by their {' and '.join(variant.when)}, need "
                f"{' and '.join(variant.columns)} taken off. Export each kind on its own."
            )
        if least > 0.5:
            changes = {
                "columns": layout.columns | variant.columns,
                "keys": layout.keys | variant.keys,
                "revenue": variant.revenue or layout.revenue,
            }
            layout = layout.model_copy(update=changes)
    return layout


def _explain_columns(layout: Layout, draft: Draft, cells: Cells) -> None:
    named = _present(layout.columns["customer_id"], draft.headers)
    filled = [header for header in named if cells.count(f"{cells[header]} is not null")]
    if filled or (named and not cells.count()):
        header = (filled or named)[0]
        draft.map("customer_id", header, f"Customers are told apart by {quoted(header)}.")
    else:
        draft.questions.append(f"No column names the customer. {layout.no_customer}".strip())
    reasons = {
        "occurred_at": "Each sale is dated by {}.",
        "revenue": f"Revenue is {{}}: {layout.revenue}.",
        "amount": f"The price is {{}}: {layout.revenue}.",
        "period_start": "An invoice pays for the time from {}.",
        "discount": "{} is taken off the revenue.",
        "tax": "{} is taken off the revenue.",
        "refunded_at": "A refund falls on {}.",
        "refunded_to": "A refund belongs to {}.",
    }
    for column, reason in reasons.items():
        if header := draft.columns.get(column, ""):
            draft.map(column, header, reason.format(quoted(header)))


def _is_spelling(found: Value, listed: Cell) -> bool:
    if isinstance(listed, bool):
        return (found or "").lower() in declared("telling_columns")["flags"][listed]
    return comparable(found or "") == comparable(listed or "")


def _keep_statuses(statuses: Statuses, draft: Draft, cells: Cells, header: str) -> None:
    found = cells.values(header)
    kept: list[Value] = []
    listed: list[Cell] = []
    for status in statuses.count:
        spellings = [value for value in found if _is_spelling(value, status)]
        kept += spellings
        # One that this file lacks is listed too, for the next export.
        listed.extend(spellings if spellings and isinstance(status, str) else (status,))
    unknown = {
        value: rows
        for value, rows in found.items()
        if value not in kept
        and not re.fullmatch(statuses.others, words(value or ""))
        and fault_of(header, value or "") != "not_sales"
    }
    if statuses.unknown_count:
        kept += unknown
        listed += unknown
    refunded = [v for v in listed if isinstance(v, str) and re.search(_REFUNDED, v.lower())]
    in_vain = refunded_in_vain(draft, cells, header, refunded)
    kept = [value for value in kept if value not in in_vain]
    listed = [value for value in listed if value not in in_vain]
    is_material = sum(unknown.values()) > _MATERIAL_SHARE * cells.count()
    keep_values(draft, cells, header, listed, kept)
    if not unknown:
        return
    shown = f"Attrition does not know this {quoted(header)}: {tally(unknown)}."
    if statuses.unknown_count:
        draft.reasons["keep", header] += f" {shown} It counts as a sale."
    elif is_material:
        draft.questions.append(f"{shown} It is left out. If it is a sale, add it under `keep`.")
    else:
        draft.reasons["keep", header] += f" {shown}"


def _is_contradicted(key: str, draft: Draft, cells: Cells) -> bool:
    """A spreadsheet or a warehouse may have rewritten the export."""
    if key == "minor_units":
        has_cents = rf"regexp_matches({cells[draft.amount_header]}, '[.,](\d\d|[1-9])$')"
        return not draft.amount_header or bool(cells.count(has_cents))
    if key == "date_order":
        day = cells[draft.columns["occurred_at"]]
        month = rf"try_cast(regexp_extract({day}, '^(\d+)[-/.]\d', 1) as int)"
        return bool(cells.count(f"{month} > 12"))
    return False
