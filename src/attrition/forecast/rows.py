"""The one table the fit returns: a `kind` for each row, and a struct column for each kind."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from attrition.forecast.grid.scores import SUMS

Record = dict[str, Any]


def _struct(text: str = "", whole: str = "", real: str = "") -> pa.StructType:
    kinds = ((text, pa.string()), (whole, pa.int32()), (real, pa.float64()))
    return pa.struct({name: kind for names, kind in kinds for name in names.split()})


BOUNDED = "forecast lower_bound upper_bound"
PARTS = "existing_cohorts new_cohorts without_customer"
KINDS = {
    "cohort_forecast": _struct("metric", "cohort_index age horizon", BOUNDED),
    # The segment of a total, a summary or a backtest is null for all segments together.
    "total": _struct("metric", "origin_index horizon", f"{PARTS} {BOUNDED} new_customers"),
    "summary": _struct(
        "metric",
        "origin_index periods periods_seen",
        f"{PARTS} {BOUNDED} previous last_forecast last_lower last_upper",
    ),
    "backtest": _struct("metric", "origin_index horizon", f"{BOUNDED} actual last_three last_year"),
    "previous": _struct("metric", "origin_index horizon", f"{PARTS} next_cohort forecast"),
    "coverage": _struct("metric scope", "intervals below above"),
    "member": _struct("metric candidate", real="weight"),
    "guard": _struct("metric", "guarded_ratios"),
    "retention": _struct("counted", real="alpha beta log_likelihood"),
    "score": _struct(
        "comparison metric method route",
        "origin_index last_index switch_age window_size horizon",
        " ".join([*SUMS, "error_of_totals"]),
    ),
    "winner": _struct(
        "metric specification family basis estimator",
        "window_size origins handover_age",
        "wape floor_wape",
    ),
    "family_win": _struct("metric family", "first_age last_age wins"),
    "note": _struct("reason needed"),
}
SCHEMA = pa.schema({"segment": pa.string(), "kind": pa.string(), **KINDS, "problem": pa.string()})


class Rows(NamedTuple):
    segment: str | None
    kind: str
    values: pa.StructArray


def rows(segment: str | None, kind: str, columns: Mapping[str, Any]) -> Rows:
    """From columns of equal length. NaN becomes null."""
    fields = list(KINDS[kind])
    arrays = [pa.array(columns[field.name], field.type, from_pandas=True) for field in fields]
    return Rows(segment, kind, pa.StructArray.from_arrays(arrays, fields=fields))


def records(segment: str | None, kind: str, listed: Sequence[Record]) -> Rows:
    """The same from one mapping a row. A field left out is null."""
    return Rows(segment, kind, pa.array(listed, KINDS[kind], from_pandas=True))


def note(segment: str | None, reason: str, needed: str | None) -> Rows:
    return records(segment, "note", [{"reason": reason, "needed": needed}])


def problem(text: str) -> pa.Table:
    """The row that stops the build."""
    return pa.Table.from_pylist([{"kind": "problem", "problem": text}], SCHEMA)


def combine(pieces: Sequence[Rows]) -> pa.Table:
    """A chunk for each kind, in which the other kinds' columns take next to no memory."""
    tables = [SCHEMA.empty_table()]
    for kind, struct in KINDS.items():
        own = [each for each in pieces if each.kind == kind]
        if count := sum(len(each.values) for each in own):
            segments = [_repeated(each.segment, len(each.values)) for each in own]
            # Adding zero turns a negative zero into a plain one.
            fields = pa.concat_arrays([each.values for each in own]).flatten()
            fields = [pc.add(each, 0.0) if each.type == pa.float64() else each for each in fields]
            columns = {
                "segment": pa.concat_arrays(segments),
                "kind": _repeated(kind, count),
                kind: pa.StructArray.from_arrays(fields, fields=list(struct)),
            }
            nulls = {f.name: pa.nulls(count, f.type) for f in SCHEMA if f.name not in columns}
            tables.append(pa.table(columns | nulls, SCHEMA))
    return pa.concat_tables(tables)


def _repeated(text: str | None, count: int) -> pa.Array:
    return pa.repeat(pa.scalar(text, pa.string()), count)
