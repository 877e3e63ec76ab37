"""Rows of text from a CSV file or one of its relatives."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice

from attrition.errors import InputError
from attrition.inputs.columns import Column
from attrition.inputs.formats.rows import HEADER_SEARCH_ROWS, Row, header_score, source_from_rows
from attrition.inputs.formats.sources import Source

_SEPARATORS = ",;\t|"
_LONGEST_FIELD = 2**27


def open_delimited(name: str, text: str, columns: Sequence[Column]) -> Source:
    lines = io.StringIO(text, newline="")
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    csv.field_size_limit(_LONGEST_FIELD)

    def score(candidate: tuple[str, str]) -> tuple[int, int]:
        line, separator = candidate
        return header_score(
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)), columns
        )

    header, separator = max(
        ((line, separator) for line in top or ["\n"] for separator in _SEPARATORS), key=score
    )
    lines.seek(0)
    return source_from_rows(name, _rows(name, lines, separator, f"{separator} " in header), columns)


def _rows(name: str, lines: io.StringIO, separator: str, is_padded: bool) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"row {number} of {name} has a quote that is not closed properly ({error}). "
            'Close it, and write a quote inside a value as "".'
        ) from None
