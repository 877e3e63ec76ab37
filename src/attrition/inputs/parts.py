"""One file or relation of an input, cut down to the columns that Attrition reads."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa

from attrition.errors import InputError
from attrition.inputs.columns import Column, Kind, count_matches, match_headers

HEADER_SEARCH_ROWS = 100
_BATCH_ROWS = 100_000
_TOTAL_LABEL = re.compile(r"((grand|sub)[ -]?)?totals?\b.{0,30}|sum:?", re.IGNORECASE)
_RULE = re.compile(r"[-=_+| ]*")

Row = tuple[int, list[str]]  # its number as the user's editor shows it, and its cells


@dataclass(frozen=True)
class Part:
    name: str
    table: pa.Table  # `source_row`, and each column found, under Attrition's name
    headers: dict[str, str]  # the user's header for each of those columns


def part_from_table(name: str, table: pa.Table, columns: Sequence[Column]) -> Part:
    found = match_headers(columns, table.column_names, name)
    cells = {column: table.column(position) for column, position in found.items()}
    return Part(
        name,
        pa.table({"source_row": pa.arange(1, len(table) + 1), **cells}),
        {column: table.column_names[position] for column, position in found.items()},
    )


def header_score(cells: Sequence[str], columns: Sequence[Column]) -> tuple[int, int]:
    """Ranks the rows at the top of a file: the header beats any title above it."""
    return count_matches(columns, cells), sum(bool(cell.strip()) for cell in cells)


def part_from_rows(name: str, rows: Iterator[Row], columns: Sequence[Column]) -> Part:
    """Find the header among rows of text, and keep the data rows under it."""
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not any("".join(cells).strip() for _, cells in top):
        raise InputError(f"{name} is empty. It needs a header row and the rows under it.")
    header_at = max(range(len(top)), key=lambda i: header_score(top[i][1], columns))
    headers = top[header_at][1]
    found = match_headers(columns, headers, name)
    # A row with a date or a status is data, even that of a customer named "Total".
    proofs = [
        found[c.name] for c in columns if c.kind in (Kind.TIME, Kind.STATE) and c.name in found
    ]
    data = _data_rows(name, (top[header_at + 1 :], rows), headers, proofs)

    schema = pa.schema([("source_row", pa.int64()), *((column, pa.string()) for column in found)])
    batches = []
    while batch := list(islice(data, _BATCH_ROWS)):
        numbers = [number for number, _ in batch]
        values = [[cells[position] for _, cells in batch] for position in found.values()]
        batches.append(pa.record_batch([numbers, *values], schema=schema))
    return Part(
        name,
        pa.Table.from_batches(batches, schema),
        {column: headers[position] for column, position in found.items()},
    )


def _data_rows(
    name: str, sections: Iterable[Iterable[Row]], headers: list[str], proofs: list[int]
) -> Iterator[Row]:
    width = len(headers)
    first_width = 0
    for section in sections:
        for number, cells in section:
            cell_count = len(cells)
            cells += [""] * (width - cell_count)
            has_date = any(cells[position][:1].isdigit() for position in proofs)
            if not has_date and _is_furniture(cells, headers, proofs):
                continue
            first_width = first_width or cell_count
            # A separator that ends every row is harmless; one extra field means shifted cells.
            if cell_count > width and (cell_count != first_width or "".join(cells[width:]).strip()):
                raise InputError(
                    f"row {number} of {name} has {cell_count} fields, and the header has {width}: "
                    f"{cells[:12]}. Put quotes around any value that holds the separator."
                )
            yield number, cells


def _is_furniture(cells: list[str], headers: list[str], proofs: list[int]) -> bool:
    """True for a blank row, a ruled line, a repeated header and a total row."""
    if _RULE.fullmatch("".join(cells).strip()) or cells == headers:
        return True
    label = next(cell.strip() for cell in cells if cell.strip())
    return bool(
        proofs
        and _TOTAL_LABEL.fullmatch(label)
        and all(cells[position].strip() in ("", label) for position in proofs)
    )
