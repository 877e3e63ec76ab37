"""Guesses from a file's headers which input it is, and which header is which column."""

import re
from collections.abc import Iterable, Sequence
from importlib.resources import files

import yaml

from attrition.inputs.columns import COLUMNS, PRICED, TENURED, comparable

_NAMES = yaml.safe_load((files(__package__) / "usual_names.yml").read_bytes())
_UTC = "(utc)"
# A header cannot settle these, so the cells do.
_LEFT_TO_CELLS = {"activity": {"currency", "refunded", "refunded_at"}, "customers": TENURED}
# Unless there are customers, the first input whose telling columns are all found is the one.
_TELLING_COLUMNS = {
    "ledger": {"entry_hash"},
    "cohorts": {"cohort", "age", "value"},
    "predictions": {"hit", "model_id"},
    "models": {"model_id", "lifecycle_status"},
    "exchange_rates": {"date", "currency", "rate"},
}


def usual_names(column: str) -> list[str]:
    return [column, *_NAMES["usual"].get(column, [])]


def is_utc(header: str) -> bool:
    return comparable(header).endswith(_UTC)


def spaced(header: str) -> str:
    """In lower case, with its words apart: `TotalCharges ($)` is "total charges"."""
    apart = re.sub("(?<=[a-z])(?=[A-Z])", " ", header)
    return re.sub(r"[\W_]+", " ", apart.lower()).strip()


def _plain(header: str) -> str:
    return comparable(header).removesuffix(_UTC)


def _first_named(names: Iterable[str], headers: Iterable[str]) -> str | None:
    by_name = {_plain(header): header for header in reversed(list(headers))}
    return next((by_name[name] for name in map(comparable, names) if name in by_name), None)


def usual_header(column: str, headers: Iterable[str]) -> str | None:
    return _first_named(usual_names(column), headers)


def usual_headers(column: str, headers: Sequence[str]) -> list[str]:
    """Likeliest first."""
    found = (_first_named([name], headers) for name in usual_names(column))
    return list(dict.fromkeys(filter(None, found)))


def vague_header(column: str, headers: Iterable[str]) -> str | None:
    return _first_named(_NAMES["vague"][column], headers)


def guess_columns(input_name: str, headers: Sequence[str]) -> dict[str, str]:
    guesses: dict[str, str] = {}
    for column in COLUMNS[input_name]:
        if column.if_named or column.label in {*guesses, *_LEFT_TO_CELLS.get(input_name, ())}:
            continue
        if header := usual_header(column.label, (h for h in headers if h not in guesses.values())):
            guesses[column.label] = header
    if input_name == "activity" and ("revenue" in guesses or not guesses.keys() >= PRICED):
        return {label: header for label, header in guesses.items() if label not in PRICED}
    return guesses


def guess_input(headers: Sequence[str]) -> str:
    as_activity, as_customers = (guess_columns(n, headers) for n in ("activity", "customers"))
    for input_name, telling in _TELLING_COLUMNS.items():
        if (
            "customer_id" not in as_activity
            and guess_columns(input_name, headers).keys() >= telling
        ):
            return input_name
    # With any other column, they may be orders whose customer has an unusual header.
    if len(headers) == len(guess_columns("earlier_totals", headers)) == 2:
        return "earlier_totals"
    signed_up_at, churned_at = as_customers.get("signed_up_at"), as_customers.get("churned_at")
    has_own_dates = {signed_up_at, churned_at} - {None, as_activity.get("occurred_at")}
    # Orders are created and cancelled too, but have a number, or a further date such as "Paid at".
    starts = set(map(comparable, usual_names("signed_up_at"))) if churned_at else set()
    others = [h for h in headers if h != signed_up_at and _plain(h) not in starts]
    is_dated_twice = "occurred_at" in guess_columns("activity", others)
    is_orders = is_dated_twice or as_activity.keys() >= {"occurred_at", "order_id", "revenue"}
    return "customers" if has_own_dates and not is_orders else "activity"
