"""One file, sheet or table of an input, opened far enough to show its headers."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import islice

import pyarrow as pa
from duckdb import DuckDBPyRelation

_BATCH_ROWS = 100_000
_EXACT_INTEGERS = 1e15  # a spreadsheet keeps 15 digits

Positions = dict[str, int]  # where each of Attrition's columns stands among the headers


@dataclass(frozen=True)
class Source:
    name: str
    headers: list[str]
    # Reads `source_row`, and the given columns under Attrition's names.
    take: Callable[[Positions], pa.Table]
    # The same as a DuckDB query, where the rows need not be held in memory.
    query: Callable[[Positions], str] | None = None
    count: Callable[[], int] | None = None  # of a database table, which has no size on disk


def source_from_table(name: str, table: pa.Table) -> Source:
    return Source(
        name,
        table.column_names,
        lambda positions: numbered({column: table.column(i) for column, i in positions.items()}),
    )


def source_from_relation(name: str, relation: DuckDBPyRelation) -> Source:
    def take(positions: Positions) -> pa.Table:
        return source_from_table(name, relation.to_arrow_table()).take(positions)

    return Source(
        name, relation.columns, take, partial(numbered_query, f"({relation.sql_query()})")
    )


def numbered_query(table: str, positions: Positions, row: str = "row_number() over ()") -> str:
    cells = ", ".join(f'#{position + 1} as "{column}"' for column, position in positions.items())
    return f"select {row} as source_row, {cells} from {table}"


def numbered(columns: dict[str, pa.ChunkedArray], skipped: int = 0) -> pa.Table:
    table = pa.table(columns)
    return table.append_column("source_row", pa.arange(skipped + 1, skipped + len(table) + 1))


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
