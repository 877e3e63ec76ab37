"""Drafts one configuration for all the files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from attrition.drafts.amounts import settle_currency, settle_minor_units, settle_repeated_totals
from attrition.drafts.cells import Cells, Export, open_export, shared_headers
from attrition.drafts.customer import settle_customer
from attrition.drafts.draft import Draft
from attrition.drafts.headers import guess_columns, is_utc, spaced, usual_header, vague_header
from attrition.drafts.layouts import apply_layout, recognise
from attrition.drafts.periods import settle_periods
from attrition.drafts.refunds import settle_refund_column, settle_refund_rows
from attrition.drafts.sorting import check_same_layout, sort_into_inputs
from attrition.drafts.statuses import settle_statuses
from attrition.drafts.subscriptions import settle_subscriptions
from attrition.drafts.tenures import settle_customers
from attrition.errors import InputError
from attrition.inputs.columns import INPUTS
from attrition.inputs.formats.files import find_files
from attrition.settings import PREFIX, Settings

_HEADING = "# A draft, for you to check. Attrition's names are on the left, yours on the right."
_BILLING = ("activity", "subscriptions")  # the inputs that have layouts and currencies
_FITTED = ("customers", "exchange_rates")  # those that a draft of them must agree with


@dataclass(frozen=True)
class Configuration:
    drafts: list[Draft]
    currency: str | None  # of the results, where the amounts are in several
    without_rate: list[str]  # the other currencies

    def variables(self) -> dict[str, Any]:
        variables = {name: keys for draft in self.drafts for name, keys in draft.variable().items()}
        return variables | ({f"{PREFIX}currency": self.currency} if self.currency else {})

    def questions(self) -> list[str]:
        """What only the user can settle."""
        questions = [question for draft in self.drafts for question in draft.questions]
        if self.without_rate:
            questions.append(
                f"Some amounts are in {' and '.join(self.without_rate)}, and a rate is needed. "
                f"Give the worth of one in {self.currency} under {PREFIX}exchange_rates."
            )
        return questions

    def text(self) -> str:
        lines = [_HEADING]
        for draft in self.drafts:
            lines += ["", *draft.lines()]
        if self.currency:
            lines += ["", "# The currency of the results.", f"{PREFIX}currency: {self.currency}"]
        elif any(draft.input_name == "exchange_rates" for draft in self.drafts):
            lines += [
                "",
                "# TO SETTLE: The currency that the rates give.",
                f"# {PREFIX}currency: USD",
            ]
        if self.without_rate:
            rates = ", ".join(f"{currency}: RATE" for currency in self.without_rate)
            lines += [
                f"# TO SETTLE: A rate is needed. Put the worth of one in {self.currency} for RATE, "
                "and remove the # below.",
                f"# {PREFIX}exchange_rates: {{{rates}}}",
            ]
        return "\n".join([*lines, ""])


def draft_configuration(patterns: Sequence[str], encoding: str | None = None) -> Configuration:
    for pattern in patterns:
        Settings.from_variables({f"{PREFIX}activity": {"path": pattern, "encoding": encoding}})
    return _draft(*sort_into_inputs(patterns, encoding), encoding)


def draft_known_exports(given: Mapping[str, str | None]) -> Configuration | None:
    """The drafts of those inputs whose layout is known, made to fit the other files."""
    patterns = {name: pattern for name in (*_BILLING, *_FITTED) if (pattern := given.get(name))}
    try:
        firsts = {
            n: open_export(find_files([patterns[n]])[0], None) for n in _BILLING if n in patterns
        }
        known = {n: layout for n, first in firsts.items() if (layout := recognise(first.headers))}
        if not known:
            return None
        exports = {
            name: [open_export(file, None) for file in find_files([pattern])]
            for name, pattern in patterns.items()
        }
    except InputError:
        return None  # the run words this better
    for name, layout in known.items():
        if layout.input != name:
            raise InputError(f"{patterns[name]} is {layout.name}. Give it as --{layout.input}.")
        for export in exports[name]:
            check_same_layout(name, exports[name][0], export)
    whole = _draft(exports, {name: [pattern] for name, pattern in patterns.items()}, None)
    return replace(whole, drafts=[draft for draft in whole.drafts if draft.input_name in known])


def _draft(
    exports: dict[str, list[Export]], paths: dict[str, list[str]], encoding: str | None
) -> Configuration:
    drafts = {}
    for name in filter(exports.__contains__, INPUTS):
        path = paths[name] if len(paths[name]) > 1 else paths[name][0]
        keys = {"path": path} | ({"encoding": encoding} if encoding else {})
        headers = shared_headers(exports[name])
        drafts[name] = Draft(name, headers, keys, guess_columns(name, headers))
    billing = [drafts[name] for name in _BILLING if name in drafts]
    if customers := drafts.get("customers"):
        settle_customers(customers, exports["customers"], is_alone=not billing)
    if subscriptions := drafts.get("subscriptions"):
        settle_subscriptions(subscriptions, exports["subscriptions"])
    if activity := drafts.get("activity"):
        listing = subscriptions or customers
        known_as = listing.columns.get("customer_id") if listing else None
        _look_at_activity(activity, exports["activity"], known_as)
    for draft in drafts.values():
        if any(map(is_utc, draft.columns.values())):
            draft.set("timezone", "UTC", "Times are in UTC.")

    found = dict.fromkeys(currency for draft in billing for currency in draft.currencies)
    codes = [currency for currency in found if re.fullmatch("[A-Z]{3}", currency)]
    rated = _rated_currencies(drafts, exports)
    unrated = [code for code in codes if code not in rated]
    currency = unrated[0] if unrated and (len(codes) > 1 or "exchange_rates" in drafts) else None
    return Configuration(list(drafts.values()), currency, unrated[1:])


def _rated_currencies(drafts: dict[str, Draft], exports: dict[str, list[Export]]) -> set[str]:
    """The currencies that a file of rates converts. That of the results may be there, at 1."""
    rates = drafts.get("exchange_rates")
    if not (rates and rates.columns.keys() >= {"currency", "rate"}):
        return set()
    cells = Cells(exports["exchange_rates"], rates.columns.values(), rates.columns.get("date"))
    cells.narrow(f"number({cells[rates.columns['rate']]}) != 1")
    return {currency.upper() for currency in cells.values(rates.columns["currency"]) if currency}


def _take_months_mrr(draft: Draft) -> None:
    """On a row for each month, a monthly price is that month's revenue."""
    is_monthly = re.search(r"\b(month|period)\b", spaced(draft.columns.get("occurred_at", "")))
    is_unpriced = draft.columns.keys().isdisjoint({"revenue", "unit_price"})
    if is_monthly and is_unpriced and (mrr := usual_header("monthly_revenue", draft.headers)):
        draft.columns["revenue"] = mrr


def _look_at_activity(draft: Draft, exports: Sequence[Export], known_as: str | None) -> None:
    if not draft.headers:
        return
    layout = recognise(draft.headers)
    if not layout:
        settle_periods(draft)
    if day := vague_header("occurred_at", draft.headers):
        draft.columns.setdefault("occurred_at", day)
    _take_months_mrr(draft)
    wanted = {
        *draft.columns.values(),
        *(layout.headers_in(draft.headers) if layout else ()),
        *(usual_header(n, draft.headers) for n in ("email", "quantity", "unit_price")),
        vague_header("customer_id", draft.headers),
    }
    columns = layout.columns_in(draft.headers) if layout else draft.columns
    cells = Cells(exports, wanted, columns.get("occurred_at"))
    if cells.problem:
        draft.reasons["path",] = f"Only the headers were looked at, since {cells.problem}"
    if layout:
        draft.layout_name = layout.name
        apply_layout(layout, draft, cells)
    settle_customer(draft, cells, known_as)
    settle_refund_rows(draft, cells)
    settle_refund_column(draft, cells)
    settle_statuses(draft, cells)
    settle_currency(draft, cells)
    if not layout:
        settle_minor_units(draft)
        settle_repeated_totals(draft, cells)
