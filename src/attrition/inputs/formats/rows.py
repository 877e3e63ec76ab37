"""Finds the table in rows of text that people have laid out, with titles, gaps and totals."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import pyarrow as pa

from attrition.errors import InputError
from attrition.inputs.columns import Column, Kind, count_matches
from attrition.inputs.formats.sources import Positions, Source, text_table

HEADER_SEARCH_ROWS = 100
_TOTAL = r"(((grand|sub|sous)[ -]?)?totals?|sum|somme|(gesamt|zwischen)?(summe|ergebnis)|gesamt)"
_RULE = re.compile(r"[-=_+| ]*")

Row = tuple[int, list[str]]  # its number as the user's editor shows it, and its cells


def header_score(cells: Sequence[str], columns: Sequence[Column]) -> tuple[int, int]:
    """Ranks the rows at the top of a file: the header beats any title above it."""
    return count_matches(columns, cells), sum(bool(cell.strip()) for cell in cells)


def source_from_rows(
    name: str, rows: Iterator[Row], columns: Sequence[Column], *, can_shift: bool = True
) -> Source:
    """`can_shift` is false for a grid, where a cell beyond the header is only a margin note."""
    top = list(islice(rows, HEADER_SEARCH_ROWS)) or [(1, [])]
    required = [column for column in columns if column.required]
    header_at = next(
        (
            i
            for i, (_, cells) in enumerate(top)
            if 0 < len(required) == count_matches(required, cells)
        ),
        max(range(len(top)), key=lambda i: header_score(top[i][1], columns)),
    )
    headers = top[header_at][1]

    def take(positions: Positions) -> pa.Table:
        below = chain(top[header_at + 1 :], rows)
        data = _without_furniture(below, headers, columns, positions)
        width = len(headers)
        if can_shift:
            return text_table(_of_one_width(name, data, width), positions)
        return text_table(
            ((n, cells + [""] * (width - len(cells))) for n, cells in data), positions
        )

    return Source(name, headers, take)


def _without_furniture(
    rows: Iterable[Row], headers: list[str], columns: Sequence[Column], positions: Positions
) -> Iterator[Row]:
    """Pass over blank rows, ruled lines, repeated headers and totals."""
    # A row with a date, a status or a cohort is data, even that of a customer named "Total".
    proving = [
        c
        for c in columns
        if c.name in positions and (c.kind in (Kind.TIME, Kind.STATE) or c.name == "cohort")
    ]
    proofs = [positions[column.name] for column in proving]
    # Where data may lack a date, "Total Fitness" is a customer; elsewhere "Total 2024" is a total.
    total = re.compile(_TOTAL + (r"\b.*" if any(c.filled for c in proving) else ""), re.IGNORECASE)
    for number, cells in rows:
        proof_cells = [cells[position].strip() for position in proofs if position < len(cells)]
        if any(cell[:1].isdigit() for cell in proof_cells):
            yield number, cells
            continue
        if _RULE.fullmatch("".join(cells).strip()):
            continue
        label = next(cell.strip() for cell in cells if cell.strip())
        is_total = total.fullmatch(label.rstrip(":")) and set(proof_cells) <= {"", label}
        # Files joined end to end keep their byte-order marks.
        if not is_total and [cells[0].strip('\ufeff"'), *cells[1:]] != headers:
            yield number, cells


def _of_one_width(name: str, rows: Iterable[Row], width: int) -> Iterator[Row]:
    """A separator that ends every row is harmless. Any other difference may be shifted cells."""
    first: Row | None = None
    for row in rows:
        first = first or row
        if len(row[1]) != len(first[1]) or len(row[1]) < width or "".join(row[1][width:]).strip():
            number, cells = first if len(row[1]) == width else row
            fix = "Put quotes around any value that holds the separator."
            raise InputError(
                f"row {number} of {name} has {len(cells)} fields, and the header has {width}: "
                f"{cells[:12]}. {fix if len(cells) > width else 'Give every column a field.'}"
            )
        yield row
