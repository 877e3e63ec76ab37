"""The columns of each input, and how a user's headers are matched to them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from attrition.errors import InputError, did_you_mean
from attrition.inputs.config import InputConfig


class Kind(Enum):
    ID = auto()
    LABEL = auto()
    STATE = auto()
    VERBATIM = auto()
    ATTRIBUTE = auto()
    TIME = auto()
    AMOUNT = auto()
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
    key: str = ""  # what users call it, where that is not `name`
    header: str = ""  # the header that the configuration gives it
    is_read: bool = True

    @property
    def label(self) -> str:
        return self.key or self.name


COLUMNS = {
    "activity": (
        Column("customer_id", Kind.ID, required=True),
        Column("occurred_at", Kind.TIME, required=True, filled=True),
        Column("revenue", Kind.AMOUNT),
        Column("quantity", Kind.AMOUNT),
        Column("unit_price", Kind.AMOUNT),
        Column("order_id", Kind.ID),
        Column("event_id", Kind.ID),
        Column("segment", Kind.LABEL),
    ),
    "customers": (
        Column("customer_id", Kind.ID, required=True),
        Column("signed_up_at", Kind.TIME),
        Column("churned_at", Kind.TIME),
        Column("churn_reason", Kind.LABEL),
        Column("segment", Kind.LABEL),
    ),
    "cohorts": (
        Column("cohort", Kind.LABEL, required=True, filled=True),
        Column("age", Kind.INTEGER, required=True, filled=True),
        Column("metric", Kind.LABEL, filled=True),
        Column("value", Kind.SIGNAL, required=True),
        Column("segment", Kind.LABEL),
    ),
    "predictions": (
        Column("prediction_id", Kind.ID, required=True, filled=True),
        Column("model_id", Kind.ID, required=True),
        Column("created_at", Kind.TIME, required=True, filled=True),
        Column("hit", Kind.SCORE, required=True),
        Column("settled", Kind.FLAG),
    ),
    "models": (
        Column("model_id", Kind.ID, required=True, filled=True),
        Column("lifecycle_status", Kind.STATE, required=True, filled=True),
        Column("parent_id", Kind.ID),
        Column("archived_at", Kind.TIME),
        Column("reactivated_at", Kind.TIME),
    ),
    "ledger": (
        Column("id", Kind.INTEGER, required=True, filled=True),
        Column("model_id", Kind.ID, required=True, filled=True),
        *(
            Column(name, Kind.VERBATIM, required=True)
            for name in ("from_state", "to_state", "reason", "evidence", "at")
        ),
        Column("model_id_text", Kind.VERBATIM, required=True, key="model_id"),
        Column("prev_hash", Kind.VERBATIM, required=True),
        Column("entry_hash", Kind.VERBATIM, required=True),
        Column("recorded_at", Kind.TIME, required=True, filled=True, key="at"),
    ),
}
PRICED = {"quantity", "unit_price"}
EXTRA_COLUMNS = {"activity": ("signal", Kind.SIGNAL), "customers": ("attribute", Kind.ATTRIBUTE)}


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
    unread = set(config.columns) - mapped
    if mapped & PRICED and "revenue" not in mapped:
        mapped |= PRICED
    columns = [
        replace(column, required=True, header=config.columns.get(column.label) or "")
        if column.label in mapped
        else replace(column, is_read=column.required or column.label not in unread)
        for column in columns
    ]
    # Positional names keep users' text out of SQL identifiers.
    for position, header in enumerate(config.extra_columns, start=1):
        prefix, kind = EXTRA_COLUMNS[input_name]
        columns.append(Column(f"{prefix}_{position}", kind, True, key=header, header=header))
    return columns


def comparable(header: str) -> str:
    return re.sub(r"[\s_\-\ufeff]+", "", unicodedata.normalize("NFKC", header).casefold())


def _positions(column: Column, headers: Sequence[str]) -> list[int]:
    wanted = column.header or column.label
    near = [i for i, header in enumerate(headers) if comparable(header) == comparable(wanted)]
    exact = [i for i in near if headers[i] == column.header]
    return exact or near


def count_matches(columns: Sequence[Column], headers: Sequence[str]) -> int:
    return sum(bool(_positions(column, headers)) for column in columns)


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
    unused = PRICED if "revenue" in found else set()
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
    return f"{place} has no column {column.header!r}{purpose}. {listing}{hint}"
