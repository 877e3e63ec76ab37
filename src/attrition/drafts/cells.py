"""Reads the files of one input, and answers questions about their cells. No cell can fail it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from attrition.drafts.headers import usual_names
from attrition.errors import InputError
from attrition.inputs.columns import COLUMNS, TENURED, Column, Kind, comparable
from attrition.inputs.formats.files import open_file, reading
from attrition.inputs.formats.sources import Source
from attrition.inputs.spool import spool
from attrition.inputs.values.kinds import FALSE, TRUE
from attrition.inputs.values.spellings import AmbiguousColumnError
from attrition.inputs.values.times import parse_times
from attrition.scratch import ScratchFolder
from attrition.settings.input_keys import InputConfig
from attrition.spelling import ALL_NULLS, DATABASE_NULLS
from attrition.sql_text import literal
from attrition.telling_columns import fault_of, is_order_header, is_telling_header

Value = str | None

_HEAD_ROWS = 100_000  # of a longer file, the rest is read only in the columns that may matter
_MOST_VALUES = 500  # a status or a currency has far fewer, and each is matched in Python
_DATE = Column("dated", Kind.TIME, filled=True)  # by which the reader tells rows from footers
# A row with an interval or a status must not pass for the header.
_ALSO_CELLS = "day|month|start(ed)?|churned|cancell?ed|left|lost|lapsed|exited|attrited"
# They tell the header from a title above it.
_LANDMARKS = [
    Column(name, Kind.LABEL)
    for label in sorted(
        {c.label for columns in COLUMNS.values() for c in columns if c.required} | TENURED
    )
    for name in usual_names(label)
    if not re.fullmatch(_ALSO_CELLS, name)
]
# Near enough to compare amounts and see their signs. The build reads them exactly.
_NUMBER = r"""
    create macro number(cell) as coalesce(
        nullif(try_cast(cell as double), 'nan'),
        if(regexp_matches(cell, '[-(\x{2212}]'), -1, 1) * try_cast(if(
            regexp_matches(cell, ',\d\d?\D*$'),
            replace(regexp_replace(cell, '[^0-9,]', '', 'g'), ',', '.'),
            regexp_replace(cell, '[^0-9.]', '', 'g')
        ) as double)
    )
"""
_PLAIN_NUMBER = (
    r"[-+(\x{2212}]?([$€£¥₹]|[A-Z]{3} )? ?-?[.,]?\d[\d., \x{a0}\x{202f}]*([eE][-+]?\d+)?\)?"
    r" ?([$€£%]|[A-Z]{3})?"
)
_fault_of = cache(fault_of)  # each step of a draft asks again


@dataclass(frozen=True)
class Export:
    path: Path
    encoding: str | None
    headers: list[str]


def _open(path: Path, encoding: str | None) -> Source:
    return open_file(path, [_DATE, *_LANDMARKS], InputConfig(path=str(path), encoding=encoding))[0]


def open_export(path: Path, encoding: str | None) -> Export:
    with reading(str(path)):
        return Export(path, encoding, _open(path, encoding).headers)


def _read_cells(export: Export, positions: dict[str, int], folder: Path, is_head: bool) -> str:
    """A query for those columns, from at least the first rows."""
    with reading(str(export.path)):
        cells = _open(export.path, export.encoding).read(positions)
        if isinstance(cells, str):
            return cells
        return spool(_head(cells) if is_head else cells, positions, {}, folder)[0]


def _head(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    rows = 0
    for table in tables:
        yield table
        if (rows := rows + len(table)) >= _HEAD_ROWS:
            return


def shared_headers(exports: Sequence[Export]) -> list[str]:
    shared = set.intersection(*(set(map(comparable, export.headers)) for export in exports))
    return [h for h in dict.fromkeys(exports[0].headers) if h.strip() and comparable(h) in shared]


class Cells:
    """The cells as trimmed text. The view `counted` holds the rows that count so far."""

    def __init__(
        self, exports: Sequence[Export], wanted: Collection[str | None], dated_by: str | None
    ) -> None:
        self._db = duckdb.connect()
        self._db.execute(f"set enable_progress_bar = false; {_NUMBER}")
        self._names = {header: f"c{i}" for i, header in enumerate(shared_headers(exports))}
        if dated_by:
            self._names[dated_by] = _DATE.name
        self._conditions = ["true"]
        self.problem = ""  # why there are no rows to look at
        try:
            if self._load(exports, f"limit {_HEAD_ROWS}") == _HEAD_ROWS:
                self._names = {
                    header: name
                    for header, name in self._names.items()
                    if header in wanted or self._may_matter(header)
                }
                self._load(exports)
        except (InputError, duckdb.Error) as error:
            self.problem = str(error)
            self._load([])

    def _load(self, exports: Sequence[Export], limit: str = "") -> int:
        """The most rows that any one file gave."""
        names = self._names.values()
        nulls = ", ".join(map(literal, DATABASE_NULLS))
        trimmed = (f"trim(cast({name} as varchar)) as {name}" for name in names)
        filled = (f"case when {name} not in ({nulls}) then {name} end" for name in names)
        query = f"select {', '.join(filled)} from (select {', '.join(trimmed)} from part {limit})"
        self._db.execute(f"create or replace table cells ({' text, '.join(names)} text)")
        self.narrow("true")
        longest = 0
        for export in exports:
            near = list(map(comparable, export.headers))
            positions = {
                name: export.headers.index(h) if h in export.headers else near.index(comparable(h))
                for h, name in self._names.items()
            }
            with ScratchFolder() as folder:
                part = _read_cells(export, positions, folder, is_head=bool(limit))
                inserted = self._db.execute(f"insert into cells with part as ({part}) {query}")
                longest = max(longest, inserted.fetchall()[0][0])
        return longest

    def _may_matter(self, header: str) -> bool:
        return is_telling_header(header) or is_order_header(header) or bool(self.faults(header))

    @property
    def headers(self) -> list[str]:
        return list(self._names)

    def __getitem__(self, header: str | None) -> str:
        """SQL for the cell under a header, which is null if there is no header."""
        return self._names[header] if header else "cast(null as text)"

    def among(self, header: str, values: Iterable[Value]) -> str:
        """SQL for whether the cell is one of these."""
        listed = ", ".join(literal(value or "") for value in values)
        return f"coalesce({self[header]}, '') in ({listed})" if listed else "false"

    def narrow(self, condition: str) -> None:
        """From here on, only rows that meet the condition count."""
        self._conditions.append(f"({condition})")
        self._db.execute(
            f"create or replace view counted as from cells where {' and '.join(self._conditions)}"
        )

    def one(self, query: str) -> tuple[Any, ...]:
        return self.rows(query)[0]

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return self._db.sql(query).fetchall()

    def is_filled(self, header: str | None) -> str:
        """SQL for whether the cell holds a value, which "N/A" is not."""
        return f"coalesce({self[header]} not in ({', '.join(map(literal, ALL_NULLS))}), false)"

    def holds_numbers(self, header: str) -> bool:
        is_text = f"not regexp_full_match({self[header]}, '{_PLAIN_NUMBER}')"
        return not self.count(f"{self.is_filled(header)} and {is_text}")

    def holds_flags(self, header: str) -> bool:
        found = self.values(header, self.is_filled(header))
        return bool(found) and all(str(value).lower() in (*TRUE, *FALSE) for value in found)

    def days(self, *headers: str | None) -> list[str]:
        """SQL for each cell's day as a build reads it, or null. It lasts until the next call."""
        texts = f"select unnest([{', '.join(self[header] for header in headers)}]) as text"
        self._db.execute(f"""
            set TimeZone = 'UTC';
            create or replace temp table spellings as
            select distinct text from ({texts} from counted) where regexp_matches(text, '[1-9]')
        """)
        try:
            query = parse_times(self._db, InputConfig(path="cells"), "UTC")
        except AmbiguousColumnError:
            return ["cast(null as date)"] * len(headers)
        self._db.execute(f"create or replace temp table cell_days as {query}")
        day = "(select cast(parsed as date) from cell_days where text = {})"
        return [day.format(self[header]) for header in headers]

    def count(self, condition: str = "true") -> int:
        return int(self.one(f"select count(*) from counted where {condition}")[0])

    def values(self, header: str, condition: str = "true") -> dict[Value, int]:
        """The commonest values with their numbers of rows, commonest first."""
        query = f"""
            select {self[header]} as value, count(*) as n from counted where {condition}
            group by value order by n desc, value limit {_MOST_VALUES}
        """
        return dict(self.rows(query))

    def faults(self, header: str) -> dict[str, str]:
        """The values that would stop a build if the column were unread, each with its fault."""
        # Under any other header a sign is a word, so ids, dates and amounts need no look.
        is_word = f"not regexp_matches({self[header]}, '[0-9@]')"
        values = self.values(header, "true" if is_telling_header(header) else is_word)
        return {value: fault for value in values if value and (fault := _fault_of(header, value))}
