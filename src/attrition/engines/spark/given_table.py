"""A dbt relation on Spark. If it is typed and tidy, staging reads it where it is."""

from dataclasses import dataclass
from typing import Self

from pyspark.sql import DataFrame, functions

from attrition.engines.spark.tables import literal
from attrition.inputs.columns import (
    UNREAD,
    Column,
    Kind,
    columns_of,
    match_headers,
    presence_flags,
    unread_columns,
    unread_text,
)
from attrition.inputs.formats.sources import TOP_ROWS
from attrition.inputs.values.kinds import FORMS, PLAIN_ID, SPELLERS
from attrition.inputs.values.numbers import DECIMAL
from attrition.settings.input_keys import AS_WRITTEN, InputConfig

_TYPES = {"varchar": "string", "timestamp": "timestamp_ntz"}  # where Spark's name is not DuckDB's
_INTEGERS = ("tinyint", "smallint", "int", "bigint")
_MOST_ODD_TEXTS = 10_000  # in a column, that the driver looks at before it gives up and copies


@dataclass(frozen=True)
class GivenTable:
    name: str
    config: InputConfig
    rows: DataFrame
    found: dict[str, str]  # the header of each of the input's columns
    unread: dict[str, str]

    @classmethod
    def of(cls, name: str, config: InputConfig, rows: DataFrame) -> Self:
        found = match_headers(columns_of(name, config), rows.columns, config.relation_name)
        unread = unread_columns(config, rows.columns, lambda: rows.head(TOP_ROWS), found)
        headers = ({key: rows.columns[i] for key, i in each.items()} for each in (found, unread))
        return cls(name, config, rows, *headers)

    def wanted_columns(self) -> DataFrame:
        wanted = {*self.found.values(), *self.unread.values()}
        return self.rows.select(*(_quoted(h) for h in self.rows.columns if h in wanted))

    def typed_query(self, timezone: str) -> str | None:
        """Spark SQL for the typed rows of `given`, or None if some cell must be parsed."""
        values = {
            "source_name": literal(self.config.relation_name),
            "source_row": "monotonically_increasing_id() + 1",
        }
        faults = []
        for column in columns_of(self.name, self.config):
            sql_type = _TYPES.get(FORMS[column.kind].sql_type, FORMS[column.kind].sql_type)
            header = self.found.get(column.name)
            if not (value := self._typed(column, header, timezone) if header else "null"):
                return None
            values[column.name] = f"try_cast({value} as {sql_type})"
            if header:
                is_wanted = column.filled and not self.config.leaves_rows_out
                is_given = "true" if is_wanted else f"{_quoted(header)} is not null"
                faults.append(f"({values[column.name]} is null and {is_given})")
        if self.rows.where(" or ".join(faults)).head(1):
            return None
        unread = {key: (literal(header), _quoted(header)) for key, header in self.unread.items()}
        for key in UNREAD if self.name == "activity" else ():
            values[key] = unread_text(key, unread) or "cast(null as string)"
        values |= presence_flags(self.name, self.found)
        listed = ", ".join(f"{value} as `{name}`" for name, value in values.items())
        return f"select {listed} from given"

    def _typed(self, column: Column, header: str, timezone: str) -> str | None:
        """SQL for a cell whose stored type settles its meaning, as `as_typed` has it for DuckDB."""
        kind, cell, stored = column.kind, _quoted(header), dict(self.rows.dtypes)[header]
        is_number = stored in (*_INTEGERS, "double") or stored.startswith("decimal")
        if kind is Kind.TIME and stored == "timestamp":
            return f"convert_timezone('UTC', {literal(timezone)}, cast({cell} as timestamp_ntz))"
        if kind is Kind.SCORE and is_number:
            return f"case when {cell} between 0 and 1 then {cell} end"
        is_local = self.config.timezone in (None, timezone, AS_WRITTEN)
        is_settled = (
            (kind is Kind.TIME and (stored == "date" or (stored == "timestamp_ntz" and is_local)))
            or (FORMS[kind].sql_type == DECIMAL and is_number)
            or (kind in (Kind.ID, Kind.LABEL, Kind.INTEGER, Kind.ATTRIBUTE) and stored in _INTEGERS)
            or (kind in (Kind.FLAG, Kind.SCORE, Kind.LABEL) and stored == "boolean")
            or (kind in SPELLERS and stored == "string" and self._is_tidy(kind, cell))
        )
        return cell if is_settled and not column.meanings else None

    def _is_tidy(self, kind: Kind, cell: str) -> bool:
        text = functions.col(cell)
        is_odd = ~text.rlike(rf"\A(?:{PLAIN_ID})\z") if kind is Kind.ID else text.isNotNull()
        odd = [
            row[0] for row in self.rows.where(is_odd).select(text).distinct().head(_MOST_ODD_TEXTS)
        ]
        is_spelled = (
            text not in FORMS[kind].nulls and SPELLERS[kind](text) == text for text in odd
        )
        return len(odd) < _MOST_ODD_TEXTS and all(is_spelled)


def _quoted(header: str) -> str:
    return "`" + header.replace("`", "``") + "`"
