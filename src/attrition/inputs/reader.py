"""Reads one input into a typed table, or says what stops it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa

from attrition.errors import InputError
from attrition.inputs.columns import Column, Kind, columns_of, match_headers
from attrition.inputs.config import InputConfig
from attrition.inputs.files import find_files, open_file, reading
from attrition.inputs.kinds import FORMS, as_text, as_typed, parse_spellings
from attrition.inputs.sources import Source, source_from_table
from attrition.inputs.spellings import AmbiguousColumnError
from attrition.ledger.exports import take_stored_text
from attrition.settings import PREFIX, Settings
from attrition.sql_text import literal
from attrition.sqlite_files import is_sqlite


@dataclass(frozen=True)
class Part:
    name: str
    table: pa.Table  # `source_row`, and each column found, under Attrition's name
    headers: dict[str, str]  # the user's header for each of those columns


def read_input(name: str, settings: Settings, relation: pa.Table | None = None) -> pa.Table:
    """The input's rows under Attrition's names. `relation` is the rows of its `ref` or `source`.

    Beside its columns are `source_name` and `source_row`, which place a row for messages, and
    `has_<column>` for each optional column, which tells an absent column from an empty one.
    """
    config: InputConfig | None = getattr(settings, name)
    try:
        columns = columns_of(name, config)
        if config is None:
            return _empty_table(name, columns)
        parts = _read_parts(name, columns, config, relation)
        _check_same_columns(parts)
        return _parse(name, parts, columns, config, settings.timezone)
    except InputError as error:
        raise InputError(f"{PREFIX}{name}: {error}") from None


def read_input_or_problem(name: str, settings: Settings, relation: pa.Table) -> pa.Table:
    """For dbt, which would bury a raised message in a traceback: it goes in `problem` instead."""
    try:
        table = read_input(name, settings, relation)
    except InputError as error:
        return pa.table({"problem": [str(error)]})
    return table.append_column("problem", pa.nulls(len(table), pa.string()))


def _read_parts(
    name: str, columns: Sequence[Column], config: InputConfig, relation: pa.Table | None
) -> list[Part]:
    def read(source: Source) -> Part:
        match = partial(match_headers, columns, source.headers, source.name)
        table = take_stored_text(source, match) if name == "ledger" else source.take(match())
        return Part(
            source.name, table, {column: source.headers[i] for column, i in match().items()}
        )

    if config.url_env or (config.path and is_sqlite(Path(config.path).expanduser())):
        from attrition.inputs.database import open_table  # slow to import

        with open_table(config) as source:
            return [read(source)]
    if not config.path:
        return [read(source_from_table(config.ref or ".".join(config.source or ()), relation))]
    parts: list[Part] = []
    for path in find_files(config.path):
        with reading(str(path)):
            parts += map(read, open_file(path, columns, config))
    return parts


def _check_same_columns(parts: Sequence[Part]) -> None:
    for part in parts[1:]:
        for column in sorted(part.headers.keys() ^ parts[0].headers.keys()):
            has, lacks = (part, parts[0]) if column in part.headers else (parts[0], part)
            raise InputError(
                f"{has.name} has the column {has.headers[column]!r} and {lacks.name} does not. "
                "Give every file the same columns, or narrow the glob."
            )


def _empty_table(name: str, columns: Sequence[Column]) -> pa.Table:
    nothing = Part("", pa.table({"source_row": pa.array([], pa.int64())}), {})
    return _parse(name, [nothing], columns, InputConfig(path="none"), "UTC")


def _parse(
    name: str, parts: Sequence[Part], columns: Sequence[Column], config: InputConfig, timezone: str
) -> pa.Table:
    found = [column for column in columns if column.name in parts[0].headers]
    with duckdb.connect() as db:
        db.execute("set TimeZone = 'UTC'")
        _gather_cells(db, parts, found, config, timezone)
        for column in found:
            _parse_column(db, parts, column, config, timezone)
        outputs = [f'{_value(column, column in found)} as "{column.name}"' for column in columns]
        outputs += [
            f"{column.name in parts[0].headers} as has_{column.name}"
            for column in columns_of(name, None)
            if not column.required
        ]
        names = ", ".join(literal(part.name) for part in parts)
        return db.sql(f"""
            select [{names}][part + 1] as source_name, source_row, {", ".join(outputs)}
            from cells {" ".join(map(_join, found))} order by part, source_row
        """).to_arrow_table()


def _value(column: Column, is_found: bool = True) -> str:
    value = f"coalesce({column.name}_typed, {column.name}_parsed.parsed)" if is_found else "null"
    return f"cast({value} as {FORMS[column.kind].sql_type})"


def _join(column: Column) -> str:
    return f"left join {column.name}_parsed on {column.name}_text = {column.name}_parsed.text"


def _gather_cells(
    db: duckdb.DuckDBPyConnection,
    parts: Sequence[Part],
    columns: Sequence[Column],
    config: InputConfig,
    timezone: str,
) -> None:
    """Stack the parts. A cell lands in `<column>_typed` if its type settles it, else `_text`."""
    for number, part in enumerate(parts):
        cells = [f"{number} as part", "source_row"]
        for column in columns:
            cell, cell_type = f'"{column.name}"', part.table.schema.field(column.name).type
            typed = as_typed(column.kind, cell, cell_type, config, timezone) or "null"
            cells += [
                f"cast({typed} as {FORMS[column.kind].sql_type}) as {column.name}_typed",
                f"""case when {column.name}_typed is null
                    then {as_text(column.kind, cell, cell_type)} end as {column.name}_text""",
            ]
        db.register("part_rows", part.table)
        target = "insert into cells" if number else "create table cells as"
        db.execute(f"{target} select {', '.join(cells)} from part_rows")


def _parse_column(
    db: duckdb.DuckDBPyConnection,
    parts: Sequence[Part],
    column: Column,
    config: InputConfig,
    timezone: str,
) -> None:
    """Make the lookup table `<column>_parsed`, and refuse any cell that it cannot read."""
    text = f"{column.name}_text"
    db.execute(f"""
        create or replace table spellings as
        select distinct {text} as text from cells where {text} is not null
    """)
    try:
        query = parse_spellings(column.kind, db, config, timezone)
    except AmbiguousColumnError as error:
        raise InputError(f"{_describe(column, parts[0])} {error}") from None
    db.execute(f"create table {column.name}_parsed as {query}")

    unread = db.sql(f"""
        select part, source_row, {text}, count(*) over () from cells {_join(column)}
        where {_value(column)} is null and ({column.filled} or {text} is not null)
        order by part, source_row limit 1
    """).fetchall()
    for part, row, value, count in unread:
        place = f"row {row} of {parts[part].name}"
        if value is None:
            fault = f"is empty in {place}. Fill it in, or remove the row."
        else:
            fault = f"has {value[:80]!r} in {place}, which is {FORMS[column.kind].complaint}"
            key = {Kind.TIME: "date_order", Kind.AMOUNT: "decimal"}.get(column.kind)
            if key and getattr(config, key):
                fault += f" It was read with `{key}: '{getattr(config, key)}'`."
        others = f" {count - 1} more of its rows cannot be read." if count > 1 else ""
        raise InputError(f"{_describe(column, parts[part])} {fault}{others}")


def _describe(column: Column, part: Part) -> str:
    header = part.headers[column.name]
    return f"column {column.label}" + (f" ({header!r})" if header != column.label else "")
