"""The columns of each input, and how a user's headers are matched to them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from attrition.declarations import declared
from attrition.errors import InputError, did_you_mean
from attrition.settings.input_keys import ActivityConfig, InputConfig
from attrition.telling_columns import is_order_header, is_worth_a_look, words


class Kind(StrEnum):
    ID = auto()
    LABEL = auto()
    STATE = auto()
    VERBATIM = auto()
    ATTRIBUTE = auto()
    TIME = auto()
    PERIOD = auto()  # a day in the period that a label such as 2024-Q1 names
    GRAIN = auto()  # the length of that period
    AMOUNT = auto()
    REFUND = auto()  # an amount, where `false` is none
    RATE = auto()
    SIGNAL = auto()
    INTEGER = auto()
    FLAG = auto()
    SCORE = auto()


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    required: bool = False  # the header must be there
    filled: bool = False  # no row may leave it empty
    if_named: bool = False
    key: str = ""  # what users call it, where that is not `name`
    header: str = ""  # the header that the configuration gives it
    is_read: bool = True
    meanings: tuple[tuple[str, str | bool], ...] = ()  # of the file's own words

    @property
    def label(self) -> str:
        return self.key or self.name


INPUTS = declared("declared_inputs")
COLUMNS = {
    name: [
        Column(key, **keys | {"kind": Kind(keys["kind"])}) for key, keys in each["columns"].items()
    ]
    for name, each in INPUTS.items()
}
PRICED = {"quantity", "unit_price"}
TENURED = {"tenure", "churned"}
_WORDED = (Kind.FLAG, Kind.LABEL)
NET = r"\bnet\b"  # in the words of a revenue header: refunds may be off it already
BREAKDOWN = "breakdown_"
UNREAD = ("unread", "unread_order")  # see `unread_text`


def columns_of(input_name: str, config: InputConfig | None) -> list[Column]:
    """The input's columns under this configuration. A column the user names must be there."""
    columns = list(COLUMNS[input_name])
    if config is None:
        return columns
    known = [column.label for column in columns]
    for key in config.columns:
        if key not in known:
            hint = did_you_mean(key, known) or f" Its columns are {', '.join(known)}."
            raise InputError(
                f"'{key}' under `columns` is not one of this input's columns.{hint} "
                "Attrition's name goes on the left, and yours on the right."
            )
    mapped = {key for key, header in config.columns.items() if header}
    if mapped & TENURED and "churned_at" not in mapped:
        mapped |= TENURED
    unread = set(config.columns) - mapped | {column.name for column in columns if column.if_named}
    if isinstance(config, ActivityConfig) and mapped & PRICED and "revenue" not in mapped:
        mapped |= PRICED
    if isinstance(config, ActivityConfig):
        ignored = set(map(comparable, config.ignore))
        unread |= {name for name in known if comparable(name) in ignored}
        if "refunded" in map(comparable, [*config.keep, *config.refunds, *config.signals]):
            unread.add("refunded")  # which is then a flag, and no amount
        if re.search(NET, words(config.columns.get("revenue") or "")):
            unread.add("refunded")
        if config.revenue_per == "order":
            mapped.add("order_id")
    columns = [
        replace(column, required=True, header=config.columns.get(column.label) or "")
        if column.label in mapped
        else replace(column, is_read=column.required or column.label not in unread)
        for column in columns
    ]
    columns = _with_meanings(columns, config)
    if config.numbers_its_rows:
        columns = [replace(c, required=False) if c.name == "customer_id" else c for c in columns]
    # Positional names keep users' text out of SQL identifiers.
    for position, header in enumerate(config.extra_columns, start=1):
        kind = Kind(INPUTS[input_name]["extras"]["kind"])
        columns.append(Column(f"{kind}_{position}", kind, True, key=header, header=header))
    for position, header in enumerate(getattr(config, "breakdown_headers", ()), start=1):
        columns.append(
            Column(f"{BREAKDOWN}{position}", Kind.LABEL, True, key=header, header=header)
        )
    for key in ("keep", "refunds"):
        for position, header in enumerate(sorted(getattr(config, key, ())), start=1):
            columns.append(Column(f"{key}_{position}", Kind.LABEL, True, key=header, header=header))
    return columns


def _with_meanings(columns: Sequence[Column], config: InputConfig) -> list[Column]:
    types = {c.label: bool if c.kind is Kind.FLAG else str for c in columns if c.kind in _WORDED}
    for label, meanings in config.meanings.items():
        if label not in types:
            raise InputError(
                f"'{label}' under `meanings` is not one of this input's columns of words. "
                f"Those are {', '.join(types) or 'none'}."
            )
        for text, meaning in meanings.items():
            if not isinstance(meaning, types[label]):
                wanted = "true or false" if types[label] is bool else "text in quotes"
                raise InputError(f"under `meanings` for {label}, {text!r} must be given {wanted}.")
    return [replace(c, meanings=tuple(config.meanings.get(c.label, {}).items())) for c in columns]


def presence_flags(input_name: str, found: Collection[str]) -> dict[str, str]:
    """SQL for `has_<column>` of each optional column."""
    optional = (column.name for column in COLUMNS[input_name] if not column.required)
    return {f"has_{name}": str(name in found).lower() for name in optional}


def unread_columns(
    config: InputConfig,
    headers: Sequence[str],
    top: Callable[[], Sequence[Sequence[object]]],
    found: dict[str, int],
) -> dict[str, int]:
    """The positions of columns that nothing names, and in which staging may find a problem."""
    if not isinstance(config, ActivityConfig):
        return {}
    ignored = set(map(comparable, config.ignore))
    # To group customers by a column, such as a status, is not to say which of its rows count.
    read = {position for name, position in found.items() if not name.startswith(BREAKDOWN)}
    others = [i for i, h in enumerate(headers) if i not in read and comparable(h) not in ignored]
    rows = top() if others else []
    unread = {
        f"unread_{i}": i
        for i in others
        if is_worth_a_look(headers[i], {str(row[i] or "") for row in rows if i < len(row)})
    }
    orders = [i for i in others if is_order_header(headers[i]) and "order_id" not in found]
    return unread | ({"unread_order": orders[0]} if orders else {})


def unread_text(key: str, cells: dict[str, tuple[str, str]]) -> str:
    """SQL for one of `UNREAD`, from SQL for each unread column's header and cell.

    Their number is not fixed, so they share one text. The ASCII record separator parts the cells,
    and the unit separator a header from its value.
    """
    return " || chr(30) || ".join(
        f"{header} || chr(31) || coalesce(trim(cast({cell} as string)), '')"
        for name, (header, cell) in cells.items()
        if (name == "unread_order") == (key == "unread_order")
    )


def comparable(header: str) -> str:
    return re.sub(r"[\s_\-\ufeff]+", "", unicodedata.normalize("NFKC", header).casefold())


def _positions(column: Column, headers: Sequence[str]) -> list[int]:
    wanted = column.header or column.label
    near = [i for i, header in enumerate(headers) if comparable(header) == comparable(wanted)]
    exact = [i for i in near if headers[i] == column.header]
    return exact or near


def count_matches(columns: Sequence[Column], headers: Sequence[str]) -> int:
    present = set(map(comparable, headers))
    return sum(comparable(column.header or column.label) in present for column in columns)


def match_headers(columns: Sequence[Column], headers: Sequence[str], place: str) -> dict[str, int]:
    """The position of each column that `headers` has."""
    if not "".join(headers).strip():
        raise InputError(f"{place} is empty. It needs a header row and the rows under it.")
    mapped = {comparable(column.header) for column in columns if column.header and not column.key}
    found = {}
    for column in columns:
        positions = _positions(column, headers) if column.is_read else []
        if not (column.required or column.header) and comparable(column.label) in mapped:
            continue  # the user gave this header another meaning
        if len(positions) > 1:
            raise InputError(
                f"{place} has {len(positions)} columns that could be {column.label}: "
                f"{_quoted([headers[i] for i in positions])}. "
                "Rename one, or give the exact header under `columns`."
            )
        if positions:
            found[column.name] = positions[0]
        elif column.required:
            raise InputError(_missing_column(column, headers, place))
    # Revenue comes from one place, so the other is not read and cannot stop the build.
    is_priced = {column.name for column in columns if column.required} >= PRICED
    if is_priced and not any(column.name == "revenue" and column.header for column in columns):
        found.pop("revenue", None)
    unused = set(PRICED) if "revenue" in found else set()
    if "refunded" not in found:  # a date alone does not say how much was refunded
        unused |= {c.name for c in columns if c.name == "refunded_at" and not c.required}
    if "churned_at" in found or not TENURED.issubset(found):  # the two stand in for that date
        unused |= TENURED
    return {name: position for name, position in found.items() if name not in unused}


def _quoted(headers: Sequence[str]) -> str:
    return ", ".join(repr(header[:60]) for header in headers[:40] if header.strip())


def _missing_column(column: Column, headers: Sequence[str], place: str) -> str:
    listing = f"Its columns are {_quoted(headers)}."
    if not column.header:
        return (
            f"{place} has no column {column.label}. {listing} "
            f"Say which one it is with `columns: {{{column.label}: YOUR HEADER}}`."
        )
    purpose = f" for {column.label}" if column.label != column.header else ""
    hint = did_you_mean(column.header, headers) or " Correct the name in the configuration."
    if column.name.startswith(BREAKDOWN):
        purpose = " for attrition_breakdowns"
        hint += " If it is a column of attrition_customers, list it under attributes there."
    return f"{place} has no column {column.header!r}{purpose}. {listing}{hint}"
