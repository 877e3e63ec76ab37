"""Sheets of an xlsx workbook.

Faster readers than openpyxl turn a cell such as #DIV/0! into an empty one, which counts as zero.
"""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.styles.numbers import is_datetime

from attrition.errors import InputError, did_you_mean
from attrition.inputs.columns import Column, count_matches
from attrition.inputs.formats.rows import Row, source_from_rows
from attrition.inputs.formats.sources import Source, cell_text

_FORMULA_WITHOUT_VALUE = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")


def open_workbook(path: Path, columns: Sequence[Column], chosen: Sequence[str]) -> list[Source]:
    """The chosen sheets or, with none chosen, the one that has the columns."""
    content = path.read_bytes()
    sheets = _load(path, content, as_values=True)
    for title in chosen:
        if title not in sheets:
            hint = did_you_mean(title, sheets) or f" Its sheets are {list(sheets)}."
            raise InputError(f"{path} has no sheet {title!r}.{hint}")
    formulas = _load(path, content, as_values=False) if _has_bare_formula(content) else {}
    sources = {
        title: source_from_rows(
            f"{path} (sheet {title})",
            _rows(sheets[title], formulas.get(title)),
            columns,
            can_shift=False,
        )
        for title in chosen or sheets
    }
    return list(sources.values()) if chosen else [_sheet_of_data(path, sources, columns)]


def _sheet_of_data(path: Path, sources: dict[str, Source], columns: Sequence[Column]) -> Source:
    required = [column for column in columns if column.required]
    fitting = [t for t, s in sources.items() if count_matches(required, s.headers) == len(required)]
    if required and len(fitting) > 1:
        raise InputError(
            f"{path} has the columns on several sheets. "
            f"Name one with `sheet: {fitting[0]!r}`, or all with `sheet: {fitting}`."
        )
    return max(
        (sources[title] for title in fitting or sources),
        key=lambda source: (count_matches(columns, source.headers), len(source.headers)),
    )


def _load(path: Path, content: bytes, *, as_values: bool) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        try:
            book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=as_values)
        except KeyError:
            raise InputError(f"{path} is not an xlsx workbook. Export it again.") from None
    sheets: dict[str, Any] = {sheet.title: sheet for sheet in book.worksheets}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # some writers record too small a size, which would hide rows
    return sheets


def _has_bare_formula(content: bytes) -> bool:
    """A script can write a formula that nothing has calculated. It must not pass for empty."""
    with ZipFile(BytesIO(content)) as archive:
        parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        return any(_FORMULA_WITHOUT_VALUE.search(part) for part in parts)


def _value(cell: Any) -> object:
    """Only its format tells a bare date, which no time zone moves, from midnight."""
    value = cell.value
    is_midnight = isinstance(value, datetime) and value.time() == time.min
    return (
        value.date() if is_midnight and is_datetime(cell.number_format.lower()) == "date" else value
    )


def _rows(sheet: Any, formulas: Any | None) -> Iterator[Row]:
    rows: Iterator[Iterable[object]] = (map(_value, cells) for cells in sheet.rows)
    if formulas is not None:
        # A formula whose result is empty text has been calculated.
        rows = (
            [
                formula if cell.value is None and cell.data_type == "n" else _value(cell)
                for cell, formula in zip(cells, written, strict=True)
            ]
            for cells, written in zip(sheet.rows, formulas.values, strict=True)
        )
    for number, cells in enumerate(rows, start=1):
        yield number, [cell_text(cell) or "" for cell in cells]
