"""Parses the cells of an input's files together, so that each column is read in one way."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from attrition.errors import InputError
from attrition.inputs.columns import Column, Kind
from attrition.inputs.config import ActivityConfig, InputConfig
from attrition.inputs.guests import without_guests
from attrition.inputs.kinds import FORMS, as_text, as_typed, parse_spellings
from attrition.inputs.spellings import AmbiguousColumnError
from attrition.sql_text import literal


@dataclass(frozen=True)
class Part:
    name: str
    rows: pa.Table | str  # a table or query: `source_row`, and each column under Attrition's name
    headers: dict[str, str]  # the user's header for each of those columns


def parse_parts(
    db: DuckDBPyConnection,
    parts: Sequence[Part],
    columns: Sequence[Column],
    config: InputConfig,
    timezone: str,
) -> str:
    """A query on `db` for the parsed rows, once every cell is known to parse."""
    db.execute("set TimeZone = 'UTC'")
    found = [column for column in columns if column.name in parts[0].headers]
    _gather_cells(db, parts, found, config, timezone)
    values = {column.name: "null" for column in columns}
    joins = ""
    for column in found:
        value, join = _parse_column(db, parts, column, config, timezone)
        if column.name == "customer_id" and isinstance(config, ActivityConfig):
            value = without_guests(db, value, f"cells {join}", config.guest_ids)
        values[column.name] = value
        joins += join
    outputs = (f'cast({values[c.name]} as {FORMS[c.kind].sql_type}) as "{c.name}"' for c in columns)
    return f"select part, source_name, source_row, {', '.join(outputs)} from cells {joins}"


def _gather_cells(
    db: DuckDBPyConnection,
    parts: Sequence[Part],
    columns: Sequence[Column],
    config: InputConfig,
    timezone: str,
) -> None:
    """Stack the parts. A cell lands in `<column>_typed` if its type settles it, else `_text`."""
    selects = []
    for number, part in enumerate(parts):
        if isinstance(part.rows, str):
            rows, schema = f"({part.rows})", db.sql(part.rows).limit(0).to_arrow_table().schema
        else:
            rows, schema = f"rows_{number}", part.rows.schema
            db.register(rows, part.rows)
        cells = [f"{number} as part", f"{literal(part.name)} as source_name"]
        cells.append("cast(source_row as bigint) as source_row")
        for column in columns:
            cell, cell_type = f'"{column.name}"', schema.field(column.name).type
            typed = as_typed(column.kind, cell, cell_type, config, timezone) or "null"
            cells += [
                f"cast({typed} as {FORMS[column.kind].sql_type}) as {column.name}_typed",
                f"""case when {column.name}_typed is null
                    then {as_text(column.kind, cell, cell_type)} end as {column.name}_text""",
            ]
        selects.append(f"select {', '.join(cells)} from {rows}")
    db.execute("set max_expression_depth = 100000")  # each file of a glob adds a level
    db.execute(f"create or replace temp view cells as {' union all '.join(selects)}")


def _parse_column(
    db: DuckDBPyConnection,
    parts: Sequence[Part],
    column: Column,
    config: InputConfig,
    timezone: str,
) -> tuple[str, str]:
    """SQL for the column's value and the join it needs. Refuses a cell that cannot be read."""
    typed, text, lookup = (f"{column.name}_{part}" for part in ("typed", "text", "parsed"))
    db.execute(f"""
        create or replace temp table spellings as
        select distinct {text} as text from cells where {typed} is null
    """)
    has_blanks = bool(db.execute("delete from spellings where text is null").fetchall()[0][0])
    has_unread = has_blanks and column.filled
    value, join = typed, ""
    if db.sql("from spellings limit 1").fetchall():
        try:
            query = parse_spellings(column.kind, db, config, timezone)
        except AmbiguousColumnError as error:
            raise InputError(f"{_describe(column, parts[0])} {error}") from None
        db.execute(f"create or replace temp table {lookup} as {query}")
        has_unread |= bool(db.sql(f"from {lookup} where parsed is null limit 1").fetchall())
        value = f"coalesce({typed}, {lookup}.parsed)"
        join = f" left join {lookup} on {text} = {lookup}.text"
    if has_unread:
        [first] = db.sql(f"""
            select part, source_row, {text}, count(*) over () from cells {join}
            where {value} is null and ({column.filled} or {text} is not null)
            order by part, source_row limit 1
        """).fetchall()
        raise InputError(_complaint(column, config, parts[first[0]], *first[1:]))
    return value, join


def _complaint(
    column: Column, config: InputConfig, part: Part, row: int, value: str | None, count: int
) -> str:
    place = f"row {row} of {part.name}"
    if value is None:
        fault = f"is empty in {place}. Fill it in, or remove the row."
    else:
        fault = f"has {value[:80]!r} in {place}, which is {FORMS[column.kind].complaint}"
        key = {Kind.TIME: "date_order", Kind.AMOUNT: "decimal"}.get(column.kind)
        if key and getattr(config, key):
            fault += f" It was read with `{key}: '{getattr(config, key)}'`."
    others = f" {count - 1} more of its rows cannot be read." if count > 1 else ""
    return f"{_describe(column, part)} {fault}{others}"


def _describe(column: Column, part: Part) -> str:
    header = part.headers[column.name]
    return f"column {column.label}" + (f" ({header!r})" if header != column.label else "")
