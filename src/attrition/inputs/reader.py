"""Reads one input into a typed table, or says what stops it."""

from collections.abc import Sequence
from functools import partial

import duckdb
import pyarrow as pa

from attrition.errors import InputError
from attrition.inputs.columns import Column, columns_of, match_headers
from attrition.inputs.config import InputConfig
from attrition.inputs.files import find_files, open_file, reading
from attrition.inputs.in_place import needs_only_files, while_unchanged
from attrition.inputs.parsing import Part, parse_parts
from attrition.inputs.sources import Source, source_from_relation, source_from_table
from attrition.ledger.exports import take_stored_text
from attrition.settings import PREFIX, Settings
from attrition.sqlite_files import is_sqlite

_NOTHING = Part("", "select 0 as source_row limit 0", {})
_NOWHERE = InputConfig(path="nowhere")


def read_input(name: str, settings: Settings, relation: pa.Table | None = None) -> pa.Table:
    """The input's rows, in their order. `relation` is the rows of its `ref` or `source`."""
    with duckdb.connect() as db:
        given = (
            None
            if relation is None
            else source_from_table(_relation_name(name, settings), relation)
        )
        rows = db.sql(_query(db, name, settings, given)).order("part, source_row")
        return rows.to_arrow_table().drop_columns("part")


def stream_input(
    db: duckdb.DuckDBPyConnection, name: str, settings: Settings, relation: duckdb.DuckDBPyRelation
) -> duckdb.DuckDBPyRelation | pa.Table:
    """The same rows as a query on dbt's connection, which a large input passes through.

    dbt would bury a raised message in a traceback, so it goes in the column `problem` instead.
    Activity that can stay in its files gives one row, with a `view_query` for dbt to create.
    """
    try:
        given = source_from_relation(_relation_name(name, settings), relation)
        rows = _query(db, name, settings, given, "customer_id" if name == "activity" else "")
    except InputError as error:
        return pa.table({"problem": [str(error)]})
    query = f"select * exclude (part), cast(null as varchar) as problem from ({rows})"
    path = settings.activity.path if name == "activity" and settings.activity else None
    if not (path and needs_only_files(query)):
        return db.sql(query)
    changed = (
        f"{PREFIX}{name}: {path} has changed since it was checked. "
        "Build again, with read_activity among the selected models."
    )
    view_query = while_unchanged(query, find_files(path), changed)
    return pa.table({"view_query": [view_query], "problem": pa.nulls(1, pa.string())})


def _relation_name(name: str, settings: Settings) -> str:
    config: InputConfig | None = getattr(settings, name)
    return (config.ref or ".".join(config.source or ())) if config else ""


def _query(
    db: duckdb.DuckDBPyConnection,
    name: str,
    settings: Settings,
    relation: Source | None,
    uncast: str = "",
) -> str:
    """A query for the input under Attrition's names.

    Beside its columns are `source_name` and `source_row`, which place a row for messages, and
    `has_<column>` for each optional column, which tells an absent column from an empty one.
    """
    config: InputConfig | None = getattr(settings, name)
    try:
        columns = columns_of(name, config)
        parts = _read_parts(name, columns, config, relation) if config else [_NOTHING]
        _check_same_columns(parts)
        query = parse_parts(
            db, parts, columns, config or _NOWHERE, settings.timezone, uncast=uncast
        )
    except InputError as error:
        raise InputError(f"{PREFIX}{name}: {error}") from None
    presence = [
        f"{column.name in parts[0].headers} as has_{column.name}"
        for column in columns_of(name, None)
        if not column.required
    ]
    return f"select {', '.join(['*', *presence])} from ({query})"


def _read_parts(
    name: str, columns: Sequence[Column], config: InputConfig, relation: Source | None
) -> list[Part]:
    def read(source: Source) -> Part:
        match = partial(match_headers, columns, source.headers, source.name)
        if name == "ledger":
            rows = take_stored_text(source, match)
        else:
            rows = (source.query or source.take)(match())
        return Part(source.name, rows, {column: source.headers[i] for column, i in match().items()})

    def read_table(location: InputConfig) -> Part:
        from attrition.inputs.database import open_table  # slow to import

        with open_table(location) as source:
            return read(source)

    if config.url_env:
        return [read_table(config)]
    if not config.path:
        if relation is None:
            raise InputError("ref and source need your own dbt project. Give a path.")
        return [read(relation)]
    parts: list[Part] = []
    for path in find_files(config.path):
        with reading(str(path)):
            if is_sqlite(path):
                parts.append(read_table(config.model_copy(update={"path": str(path)})))
            else:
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
