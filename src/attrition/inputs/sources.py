"""One file, sheet or table of an input, opened far enough to show its headers."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

import pyarrow as pa

_BATCH_ROWS = 100_000
_EXACT_INTEGERS = 1e15  # a spreadsheet keeps 15 digits

Positions = dict[str, int]  # where each of Attrition's columns stands among the headers


@dataclass(frozen=True)
class Source:
    name: str
    headers: list[str]
    # Reads `source_row`, and the given columns under Attrition's names.
    take: Callable[[Positions], pa.Table]


def source_from_table(name: str, table: pa.Table) -> Source:
    return Source(
        name,
        table.column_names,
        lambda positions: numbered({column: table.column(i) for column, i in positions.items()}),
    )


def numbered(columns: dict[str, pa.ChunkedArray]) -> pa.Table:
    table = pa.table({name: _as_duckdb_reads(column) for name, column in columns.items()})
    return table.append_column("source_row", pa.arange(1, len(table) + 1))


def _as_duckdb_reads(column: pa.ChunkedArray) -> pa.ChunkedArray:
    is_unknown = pa.types.is_decimal256(column.type) or pa.types.is_float16(column.type)
    return column.cast(pa.string()) if is_unknown else column


def text_table(rows: Iterable[tuple[int, Sequence[str | None]]], positions: Positions) -> pa.Table:
    """Numbered rows of text as a table of the wanted columns."""
    schema = pa.schema([("source_row", pa.int64()), *((name, pa.string()) for name in positions)])
    remaining, batches = iter(rows), []
    while batch := list(islice(remaining, _BATCH_ROWS)):
        numbers = [number for number, _ in batch]
        values = [[cells[position] for _, cells in batch] for position in positions.values()]
        batches.append(pa.record_batch([numbers, *values], schema=schema))
    return pa.Table.from_batches(batches, schema)


def cell_text(cell: object) -> str | None:
    """A typed cell as text that can be read in only one way, since its column may mix types."""
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, dict | list):
        return json.dumps(cell, default=str)
    if isinstance(cell, float) and abs(cell) >= _EXACT_INTEGERS:
        return f"{cell:.16e}"
    if isinstance(cell, float | Decimal):
        text = str(cell)
        return f"{text}0" if text[-4:-3] == "." and text[-3:].isdigit() else text  # not thousands
    return str(cell)
