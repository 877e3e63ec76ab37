"""Parses the cells of an input's files together, so that each column is read in one way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from attrition.errors import InputError
from attrition.inputs.columns import UNREAD, Column, Kind, columns_of, presence_flags, unread_text
from attrition.inputs.parts import Part
from attrition.inputs.values.kinds import (
    FORMS,
    as_typed,
    as_written,
    parse_meanings,
    parse_spellings,
    trimmed,
)
from attrition.inputs.values.spellings import AmbiguousColumnError
from attrition.settings.input_keys import InputConfig
from attrition.sql_text import literal

NO_ROWS = Part("", "select 0 as source_row limit 0", {}, {})


@dataclass(frozen=True)
class Parsed:
    """An input's typed rows, with what is the same on every row kept apart, as it costs to copy.

    Beside the input's columns are `source_name` and `source_row`, which place a row for messages,
    and `has_<column>` for each optional column, which tells an absent column from an empty one.
    """

    rows: str  # a query for the columns that vary
    columns: dict[str, str]  # SQL for every column, from those rows
    names: list[str]  # of the files, sheets or table
    needs_lookups: bool  # whether the query joins temporary tables of respelled text

    def over(self, table: str) -> str:
        listed = ", ".join(f'{value} as "{name}"' for name, value in self.columns.items())
        return f"select {listed} from {table}"

    def table(self, db: DuckDBPyConnection) -> pa.Table:
        """The rows in their order, with every id as text."""
        as_text = "replace (cast(customer_id as varchar) as customer_id)"
        return db.sql(f"""
            select * {as_text if "customer_id" in self.columns else ""}
            from ({self.over(f"({self.rows})")})
            order by list_position([{", ".join(map(literal, self.names))}], source_name), source_row
        """).to_arrow_table()


def parse_parts(
    db: DuckDBPyConnection,
    name: str,
    parts: Sequence[Part],
    config: InputConfig,
    timezone: str,
    texts_elsewhere: Mapping[str, Sequence[str]] = {},
) -> Parsed:
    """Checks that every cell parses. A column's `texts_elsewhere` help to choose how it is read."""
    columns = columns_of(name, config)
    db.execute("set TimeZone = 'UTC'")
    found = [column for column in columns if column.name in parts[0].headers]
    cells = _gather_cells(db, parts, found, config, timezone)
    db.execute(f"create or replace temp view cells as {cells}")
    varying, joins = {"source_row": "source_row"}, ""
    if len(names := list(dict.fromkeys(part.name for part in parts))) > 1:
        varying["source_name"] = "source_name"
    # Activity is matched by customer many times over, which is quicker on numbers.
    may_keep_numbers = name == "activity" and "refunded_to" not in parts[0].headers
    for column in found:
        elsewhere = texts_elsewhere.get(column.name, ())
        value, join = _parse_column(db, parts, column, config, timezone, elsewhere)
        if not (column.name == "customer_id" and may_keep_numbers):
            value = f"cast({value} as {FORMS[column.kind].sql_type})"
        varying[column.name] = value
        joins += join
    if config.numbers_its_rows and "customer_id" not in varying:
        varying["customer_id"] = "parse_filename(source_name) || ' row ' || source_row"
    varying |= {key: key for key in UNREAD if any(_unread(key, p) for p in parts)}
    absent = {
        "source_name": literal(parts[0].name),
        "source_row": "",
        **{column.name: f"cast(null as {FORMS[column.kind].sql_type})" for column in columns},
        **dict.fromkeys(UNREAD if name == "activity" else (), "cast(null as varchar)"),
        **presence_flags(name, parts[0].headers),
    }
    listed = ", ".join(f'{value} as "{key}"' for key, value in varying.items())
    return Parsed(
        f"select {listed} from ({cells}) {joins}",
        absent | {key: f'"{key}"' for key in varying},
        names,
        needs_lookups=bool(joins),
    )


def _gather_cells(
    db: DuckDBPyConnection,
    parts: Sequence[Part],
    columns: Sequence[Column],
    config: InputConfig,
    timezone: str,
) -> str:
    """The parts stacked: each cell `_written` as text, and `_typed` if its type settles it."""
    schemas = [db.sql(part.rows).limit(0).to_arrow_table().schema for part in parts]
    # These become text last of all, since numbers are quicker to check and to match.
    numbered = {
        column.name
        for column in columns
        if column.kind is Kind.ID
        and all(pa.types.is_integer(schema.field(column.name).type) for schema in schemas)
    }
    selects = []
    names = [part.name for part in parts]
    for part, schema in zip(parts, schemas, strict=True):
        cells = [f"{names.index(part.name)} as part", f"{literal(part.name)} as source_name"]
        cells.append("cast(source_row as bigint) as source_row")
        for column in columns:
            cell, cell_type = f'"{column.name}"', schema.field(column.name).type
            typed = as_typed(column.kind, cell, cell_type, config, timezone) or "null"
            if column.meanings:
                typed = "null"
            if column.name not in numbered:
                typed = f"cast({typed} as {FORMS[column.kind].sql_type})"
            cells.append(f"{typed} as {column.name}_typed")
            cells.append(f"{as_written(cell, cell_type)} as {column.name}_written")
        cells += [f"cast({_unread(key, part) or 'null'} as varchar) as {key}" for key in UNREAD]
        selects.append(f"select {', '.join(cells)} from ({part.rows})")
    return _stacked(selects)


def _unread(key: str, part: Part) -> str:
    return unread_text(key, {name: (literal(header), name) for name, header in part.unread.items()})


def _stacked(selects: Sequence[str]) -> str:
    """By halves, since DuckDB limits how deep a query may be and a glob has no limit."""
    half = len(selects) // 2
    if not half:
        return selects[0]
    return f"({_stacked(selects[:half])}) union all ({_stacked(selects[half:])})"


def _parse_column(
    db: DuckDBPyConnection,
    parts: Sequence[Part],
    column: Column,
    config: InputConfig,
    timezone: str,
    texts_elsewhere: Sequence[str],
) -> tuple[str, str]:
    """SQL for the column's value and the join it needs. Refuses a cell that cannot be read."""
    typed, written, lookup = (f"{column.name}_{part}" for part in ("typed", "written", "parsed"))

    def has(rows: str) -> bool:
        return bool(db.sql(f"from {rows} limit 1").fetchall())

    db.execute(f"""
        create or replace temp table {lookup} as
        select written, {trimmed(column.kind, "written")} as text,
            cast(null as {FORMS[column.kind].sql_type}) as parsed
        from (select distinct {written} as written from cells where {typed} is null);
        create or replace temp table spellings as
        select distinct text from {lookup} where text is not null
    """)
    if has_spellings := has("spellings"):
        if texts_elsewhere:
            db.register("elsewhere", pa.table({"text": texts_elsewhere}))
            db.execute("insert into spellings from elsewhere except from spellings")
        try:
            query = (
                parse_meanings(column)
                if column.meanings
                else parse_spellings(
                    column.kind, db, config, timezone, "currency" in parts[0].headers
                )
            )
        except AmbiguousColumnError as error:
            raise InputError(f"{_describe(column, parts[0])} {error}") from None
        db.execute(f"""
            create or replace temp table {lookup} as
            select written, text, readings.parsed
            from {lookup} left join ({query}) as readings using (text)
        """)
    join = f" left join {lookup} on {written} = {lookup}.written"
    must_be_filled = column.filled and not config.leaves_rows_out
    is_unread = f"{lookup}.parsed is null and ({must_be_filled} or {lookup}.text is not null)"
    if has(f"{lookup} where {is_unread}"):
        [first] = db.sql(f"""
            select part, source_row, {lookup}.text, count(*) over () from cells {join}
            where {typed} is null and {is_unread}
            order by part, source_row limit 1
        """).fetchall()
        raise InputError(_complaint(column, config, parts[first[0]], *first[1:]))
    if db.sql(f"select {typed} from cells").types != ["VARCHAR"]:
        return (f"coalesce({typed}, {lookup}.parsed)", join) if has_spellings else (typed, "")
    # Most text stays as it is written, and needs no looking up.
    db.execute(f"delete from {lookup} where parsed is not distinct from written")
    if not has(lookup):
        return written, ""
    return f"if({lookup}.written is null, {written}, coalesce({typed}, {lookup}.parsed))", join


def _complaint(
    column: Column, config: InputConfig, part: Part, row: int, value: str | None, count: int
) -> str:
    place = f"row {row} of {part.name}"
    if value is None:
        fault = f"is empty in {place}. Fill it in, or remove the row."
    elif column.meanings:
        fault = f"has {value[:80]!r} in {place}, which `meanings` does not list. Add it there."
    else:
        fault = f"has {value[:80]!r} in {place}, which is {FORMS[column.kind].complaint}"
        if column.kind is Kind.FLAG:
            fault += (
                f" Or list the file's words under `meanings: {{{column.label}: {{WORD: true}}}}`."
            )
        key = {Kind.TIME: "date_order", Kind.AMOUNT: "decimal"}.get(column.kind)
        if key and getattr(config, key):
            fault += f" It was read with `{key}: '{getattr(config, key)}'`."
    others = f" {count - 1} more of its rows cannot be read." if count > 1 else ""
    return f"{_describe(column, part)} {fault}{others}"


def _describe(column: Column, part: Part) -> str:
    header = part.headers[column.name]
    return f"column {column.label}" + (f" ({header!r})" if header != column.label else "")
