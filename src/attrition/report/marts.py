"""Reads the published marts. Each part of the report sees only the columns that it declares."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from duckdb import DuckDBPyConnection

from attrition.report import words
from attrition.sql_text import identifier, literal

Row = SimpleNamespace
# Table names, each with its columns separated by spaces.
Columns = Mapping[str, str]
_PERIODS_A_YEAR = {"week": 52, "month": 12, "quarter": 4, "year": 1}
_SETTINGS = "is_demo as_of audit_as_of grain currency"
_SIZES = (("cohorts__panel", "active_customers"), ("churn__revenue_at_risk", "customers"))


@dataclass(frozen=True)
class Needs:
    required: Columns
    # An absent one of these reads as null, or as an empty table.
    optional: Columns

    def columns(self) -> dict[str, list[str]]:
        both = {
            table: f"{self.required.get(table, '')} {self.optional.get(table, '')}".split()
            for table in {**self.required, **self.optional}
        }
        return {table: list(dict.fromkeys(names)) for table, names in both.items()}


class Marts:
    def __init__(self, db: DuckDBPyConnection) -> None:
        self.db = db
        # The first error of each part of the report that failed, by the part's title.
        self.faults: dict[str, str] = {}
        # The measures that say nothing, by segment. The report fills it before it draws that one.
        self.silent: dict[str | None, set[str]] = {}
        self.columns: dict[str, list[str]] = dict(
            db.execute(
                "select table_name, list(column_name) from duckdb_columns() "
                "where database_name = current_database() and schema_name = 'main' "
                "and not internal group by table_name"
            ).fetchall()
        )
        settings = Needs({}, {"run__settings": _SETTINGS})
        given = Source(self, settings).one("from run__settings")
        self.settings = given or Row(**dict.fromkeys(_SETTINGS.split()))

    def has(self, required: Columns) -> bool:
        return all(
            set(names.split()) <= set(self.columns.get(table, ()))
            for table, names in required.items()
        )

    @cached_property
    def segments(self) -> list[str]:
        """Largest first where sizes are published, else by name."""
        tables = [table for table, names in self.columns.items() if "segment" in names]
        names = {
            name
            for table in tables
            # Its row for all segments together is no segment.
            if table != "forecast__summary"
            for (name,) in self.db.execute(
                f"select distinct segment from {identifier(table)} where segment is not null"
            ).fetchall()
        }
        sizes: dict[str, int] = {}
        for table, column in _SIZES:
            if not sizes and self.has({table: f"segment {column}"}):
                query = f"select segment, sum({column}) from {table} group by segment"
                sizes = dict(self.db.execute(query).fetchall())
        return sorted(names, key=lambda name: (-(sizes.get(name) or 0), name))

    @cached_property
    def is_divided(self) -> bool:
        """A disclosed copy may show one segment of several, which is then not the company."""
        if len(self.segments) != 1:
            return bool(self.segments)
        if not self.has({"forecast__summary": "is_all_segments"}):
            return False
        own = "select 1 from forecast__summary where not is_all_segments"
        return bool(self.db.execute(own).fetchall())


@dataclass(frozen=True)
class Source:
    """The declared columns of the marts, for one segment or, with none, for the company."""

    marts: Marts
    needs: Needs
    segment: str | None = None

    @property
    def grain(self) -> str:
        return self.marts.settings.grain or "period"

    @property
    def is_sum(self) -> bool:
        """Whether its rows are of several segments, and have to be added."""
        return self.segment is None and self.marts.is_divided

    @property
    def periods_a_year(self) -> int:
        return _PERIODS_A_YEAR.get(self.grain, 12)

    @property
    def today(self) -> str:
        as_of = self.marts.settings.as_of
        return words.day(as_of) if as_of else "today"

    def money(self, value: float) -> str:
        return words.money(value, self.marts.settings.currency)

    def rows(self, query: str) -> list[Row]:
        tables = ", ".join(
            f"{table} as not materialized ({self._select(table, names)})"
            for table, names in self.needs.columns().items()
            if table in query
        )
        result = self.marts.db.execute(f"with {tables} {query}" if tables else query)
        names = [column[0] for column in result.description or ()]
        return [Row(**dict(zip(names, values, strict=True))) for values in result.fetchall()]

    def one(self, query: str) -> Row | None:
        return next(iter(self.rows(query)), None)

    def _select(self, table: str, names: list[str]) -> str:
        present = self.marts.columns.get(table, [])
        if "segment" in names and self.segment is not None and "segment" not in present:
            present = []  # its rows cannot be told apart
        cells = ", ".join(
            identifier(name) if name in present else f"null as {identifier(name)}" for name in names
        )
        if not present:
            return f"select {cells} where false"
        select = f"select {cells} from main.{identifier(table)}"
        conditions = ["true"]
        if "segment" in names and self.segment is not None:
            conditions.append(f"segment = {literal(self.segment)}")
        if "is_all_segments" in names and "is_all_segments" in present:
            conditions.append(f"is_all_segments = {self.segment is None}")
        return f"{select} where {' and '.join(conditions)}"


def total(expression: str) -> str:
    """A sum in SQL that is the same in any order, as one of doubles is not."""
    return f"sum(({expression})::decimal(38, 6))::double"


def grouped(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, column)].append(row)
    return dict(groups)


def pluck(rows: Iterable[Row], column: str) -> list[Any]:
    return [getattr(row, column) for row in rows]
