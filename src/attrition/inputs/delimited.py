"""Rows of text from a CSV file or one of its relatives."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice

from bs4 import UnicodeDammit

from attrition.errors import InputError
from attrition.inputs.columns import Column
from attrition.inputs.parts import HEADER_SEARCH_ROWS, Part, Row, header_score, part_from_rows

_SEPARATORS = ",;\t|"
# After a byte-order mark. Guessing among all code pages garbles the few accents that a file of numbers holds.
_USUAL_ENCODINGS = ["utf-8", "cp1252"]
_LONGEST_FIELD = 2**27


def decode(name: str, content: bytes, encoding: str | None) -> str:
    decoded = UnicodeDammit(
        content,
        known_definite_encodings=[encoding] if encoding else [],
        user_encodings=_USUAL_ENCODINGS,
    )
    text = decoded.unicode_markup or ""
    if (content and decoded.contains_replacement_characters) or "\0" in text[:200]:
        raise InputError(
            f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Name its encoding with the `encoding` key, or save it as UTF-8."
        )
    return text


def read_delimited(name: str, text: str, columns: Sequence[Column]) -> Part:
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
    return part_from_rows(name, _rows(name, lines, separator, f"{separator} " in header), columns)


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
