"""The one table the fit returns: a `kind` for each row, and a struct column for each kind."""

from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

KINDS = {
    "cohort_forecast": pa.struct(
        {
            "metric": pa.string(),
            "cohort_index": pa.int64(),
            "age": pa.int32(),
            "horizon": pa.int32(),
            "forecast": pa.float64(),
            "lower_bound": pa.float64(),
            "upper_bound": pa.float64(),
        }
    ),
    "choice": pa.struct(
        {
            "metric": pa.string(),
            "specification": pa.string(),
            "origins": pa.int32(),
            "loss": pa.float64(),
            "floor_loss": pa.float64(),
            "guarded_ratios": pa.int64(),
        }
    ),
    "note": pa.struct({"reason": pa.string(), "needed": pa.string()}),
}
SCHEMA = pa.schema({"segment": pa.string(), "kind": pa.string(), **KINDS})


def rows(segment: str | None, kind: str, columns: Mapping[str, Any]) -> pa.Table:
    """Rows of one kind, from columns of equal length. NaN becomes null."""
    fields = list(KINDS[kind])
    filled = pa.StructArray.from_arrays(
        [pa.array(columns[field.name], field.type, from_pandas=True) for field in fields],
        fields=fields,
    )
    count = len(filled)
    labels = [pa.repeat(pa.scalar(text, pa.string()), count) for text in (segment, kind)]
    structs = [filled if name == kind else pa.nulls(count, each) for name, each in KINDS.items()]
    return pa.Table.from_arrays(labels + structs, schema=SCHEMA)


def note(segment: str | None, reason: str, needed: str) -> pa.Table:
    return rows(segment, "note", {"reason": [reason], "needed": [needed]})


def combine(tables: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([SCHEMA.empty_table(), *tables])
