"""Replaces the marts in a schema of the user's database.

Tables stay and their rows are replaced, all in one transaction. So grants, views and indexes
survive, and a reader is not kept waiting. Many databases commit at each change to a table's
definition, so what is added comes before the rows, and what is dropped comes after them.
"""

import re
import uuid
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.csv
import sqlalchemy as sa

from attrition.database import connect, engine_from_environment, explanation
from attrition.errors import InputError
from attrition.publish.mart_tables import DICTIONARY, Mart, own_tables, read_marts
from attrition.sql_text import identifier

DEFAULT_SCHEMA = "attrition"
_UNDO_DEFINITIONS = ("postgresql", "sqlite")  # these roll back `create`, `alter` and `drop` too
# While a change of columns waits for a long query, every new reader waits behind it.
_LOCK_WAIT = "60s"


@dataclass(frozen=True)
class Destination:
    url_env: str
    schema: str | None = None

    def check(self) -> None:
        """Fails where publishing surely would, so that no build is waited for in vain."""
        with self._transaction() as (connection, _):
            connection.rollback()

    def publish(self, database: Path) -> list[str]:
        """Returns what to tell the user."""
        try:
            results = duckdb.connect(database, read_only=True)
        except duckdb.Error as error:
            raise InputError(f"{database} could not be opened: {error}") from None
        with results, self._transaction() as (connection, schema):
            _refuse_one_part(results)
            marts = read_marts(results, schema, connection.dialect)
            notes = _replace(connection, schema, marts)
            connection.commit()
        place = f"the schema {schema} of " if schema else ""
        count = "1 table" if len(marts) == 2 else f"{len(marts) - 1} tables"  # not the dictionary
        return [f"Published {count} in {place}${self.url_env}.", *notes]

    @contextmanager
    def _transaction(self) -> Iterator[tuple[sa.Connection, str | None]]:
        with connect(engine_from_environment(self.url_env), create=True) as connection:
            schema: str | None = self.schema or DEFAULT_SCHEMA
            if connection.dialect.name == "sqlite":
                if self.schema not in (None, "main"):
                    raise InputError("SQLite has no schemas. Leave the schema out.")
                schema = None
            _begin(connection, schema)
            yield connection, schema


def _refuse_one_part(results: duckdb.DuckDBPyConnection) -> None:
    columns = (
        "from duckdb_columns() where table_name = 'run__settings' and column_name = 'only_part'"
    )
    only = "select only_part from run__settings where only_part is not null"
    if results.sql(columns).fetchall() and (found := results.sql(only).fetchall()):
        raise InputError(
            f"these results hold only the part {found[0][0]}, so publishing them would drop the "
            "other tables from your database. Nothing was changed. Build again without --only."
        )


def _begin(connection: sa.Connection, schema: str | None) -> None:
    """Waits for any other publisher, and makes the schema."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("begin immediate")
        return
    if connection.dialect.name == "postgresql":
        connection.execution_options(isolation_level="READ COMMITTED")
        key = zlib.crc32(f"attrition publish {schema}".encode())
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))
        connection.exec_driver_sql(f"set local lock_timeout = '{_LOCK_WAIT}'")
    if schema and not sa.inspect(connection).has_schema(schema):
        connection.execute(sa.schema.CreateSchema(schema))
    if connection.dialect.name not in _UNDO_DEFINITIONS:
        _require_transactions(connection, schema)


def _require_transactions(connection: sa.Connection, schema: str | None) -> None:
    """By trying one, since a driver that has none takes `rollback` without a word."""
    name = f"attrition_trial_{uuid.uuid4().hex[:8]}"
    trial = sa.Table(name, sa.MetaData(), sa.Column("n", sa.Integer), schema=schema)
    trial.create(connection)
    connection.commit()
    try:
        connection.execute(trial.insert().values(n=1))
        connection.rollback()
        is_kept = connection.execute(trial.select()).all()
    finally:
        connection.rollback()
        trial.drop(connection)
        connection.commit()
    if is_kept:
        raise InputError(
            f"this {connection.dialect.name} connection cannot undo a change, so a failure would "
            "leave a mix of old and new tables. Turn autocommit off if it is on, or load the "
            "Parquet files as docs/warehouses.md shows."
        )


def _replace(connection: sa.Connection, schema: str | None, marts: Sequence[Mart]) -> list[str]:
    inspector, ours = sa.inspect(connection), own_tables(connection, schema)
    names = {mart.table.name for mart in marts}
    present = {*inspector.get_table_names(schema), *inspector.get_view_names(schema)}
    if taken := sorted(names & present - ours):
        raise InputError(
            f"the database already has {', '.join(taken)}, which Attrition did not publish, "
            "or whose comment no longer says that it did. "
            "Nothing was changed. Choose another schema, or rename what is in the way."
        )
    recorded = set(connection.execute(marts[0].table.select())) if DICTIONARY in ours else set()
    spare = []
    for mart in marts:
        if mart.table.name not in ours:
            mart.table.create(connection)
            continue
        columns = [column["name"] for column in inspector.get_columns(mart.table.name, schema)]
        _extend(connection, mart, columns, {tuple(row) for row in recorded})
        spare += [(mart.table, name) for name in columns if name not in mart.table.columns]

    stale = [sa.Table(name, sa.MetaData(), schema=schema) for name in sorted(ours - names)]
    for table in [*(mart.table for mart in marts), *stale]:
        connection.execute(table.delete())  # `truncate` would empty it for current readers too
    for mart in marts:
        _load(connection, mart)

    for table, name in spare:
        _drop_column(connection, table, name)
    dropped = [f"Dropped the column {t.name}.{name}, which the mart lacks." for t, name in spare]
    return dropped + [_drop_stale(connection, table) for table in stale]


def _extend(
    connection: sa.Connection, mart: Mart, columns: list[str], recorded: Collection[tuple[Any, ...]]
) -> None:
    """Gives a table that is there already the mart's columns, types and comments."""
    table, dialect = mart.table, connection.dialect
    types = {entry[1]: entry[2] for entry in recorded if entry[0] == table.name}
    for column, entry in zip(table.columns, mart.entries, strict=True):
        is_retyped = column.name in columns and types.get(column.name, entry[2]) != entry[2]
        if is_retyped and dialect.name not in _UNDO_DEFINITIONS:
            raise InputError(
                f"{table.name}.{column.name} has a new type. Drop that column and publish again."
            )
        if is_retyped:
            _drop_column(connection, table, column.name)
        if is_new := is_retyped or column.name not in columns:
            definition = sa.schema.CreateColumn(column).compile(dialect=dialect)
            _alter(connection, table, f"add {definition}")
        if dialect.supports_comments and column.comment and (is_new or entry not in recorded):
            connection.execute(sa.schema.SetColumnComment(column))
    if dialect.supports_comments and mart.entries[0] not in recorded:
        connection.execute(sa.schema.SetTableComment(table))


def _drop_column(connection: sa.Connection, table: sa.Table, name: str) -> None:
    _alter(connection, table, f"drop column {connection.dialect.identifier_preparer.quote(name)}")


def _alter(connection: sa.Connection, table: sa.Table, change: str) -> None:
    name = connection.dialect.identifier_preparer.format_table(table)
    connection.exec_driver_sql(f"alter table {name} {change}")


def _load(connection: sa.Connection, mart: Mart) -> None:
    table = mart.table
    if connection.dialect.driver != "psycopg":
        for batch in filter(len, mart.batches()):
            connection.execute(table.insert(), batch.to_pylist())
        return
    name = f"{identifier(str(table.schema))}.{identifier(table.name)}"
    columns = ", ".join(map(identifier, table.columns.keys()))
    driver: Any = connection.connection.driver_connection
    statement = f"copy {name} ({columns}) from stdin (format csv, encoding 'UTF8')"
    with driver.cursor() as cursor, cursor.copy(statement) as copy:
        for batch in mart.batches():
            text = pa.BufferOutputStream()
            pyarrow.csv.write_csv(batch, text, pyarrow.csv.WriteOptions(include_header=False))
            copy.write(text.getvalue().to_pybytes())


def _drop_stale(connection: sa.Connection, table: sa.Table) -> str:
    """A table that a view needs stays, with no rows."""
    kept = f"Emptied {table.name}, which these results lack, and did not drop it"
    if connection.dialect.name == "postgresql":  # it knows every view, in any schema
        try:
            with connection.begin_nested():
                table.drop(connection)
        except sa.exc.DBAPIError as error:
            return f"{kept}: {explanation(error, connection.engine).partition(' HINT:')[0]}"
    elif views := _views_on(connection, table):
        return f"{kept}: it is used by {', '.join(views)}"
    else:
        table.drop(connection)
    return f"Dropped {table.name}, which these results lack, and any grants on it."


def _views_on(connection: sa.Connection, table: sa.Table) -> list[str]:
    inspector = sa.inspect(connection)
    naming = re.compile(rf"\b{re.escape(table.name)}\b", re.IGNORECASE)
    return [
        view
        for view in inspector.get_view_names(table.schema)
        if naming.search(inspector.get_view_definition(view, table.schema) or "")
    ]
