"""The ledger's table, and the rules by which the database itself guards it.

A fork would repeat a (model_id, prev_hash), which is unique. Triggers refuse the rest.
"""

import sqlalchemy as sa

from attrition.errors import InputError
from attrition.ledger.format import FORMAT, FORMAT_COLUMN, GENESIS_HASH, GENESIS_STATE, Entry

_APPEND_ONLY = "the ledger is append-only: record a new entry instead"
_UNLINKED = "a ledger entry must follow the last entry of its model"
_CREATION_LOCK = 0x6174747269746E  # any number that other programs are unlikely to lock


def ledger_table(qualified_name: str) -> sa.Table:
    schema, _, name = qualified_name.rpartition(".")
    id_type = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    return sa.Table(
        name,
        sa.MetaData(),
        sa.Column("id", id_type, sa.Identity(), primary_key=True),
        *(sa.Column(field, sa.Text(), nullable=False) for field in Entry._fields[1:]),
        sa.Column(FORMAT_COLUMN, sa.Integer(), nullable=False, server_default=sa.text(str(FORMAT))),
        sa.UniqueConstraint("model_id", "prev_hash"),
        sa.Index(f"{name}_chains", "model_id", "id"),
        schema=schema or None,
        # An id is never given out twice, even if the tail is cut off behind the triggers' back.
        sqlite_autoincrement=True,
    )


def exists(connection: sa.Connection, table: sa.Table) -> bool:
    return sa.inspect(connection).has_table(table.name, table.schema)


def name_as_value(connection: sa.Connection, table: sa.Table) -> str:
    """The quoted name to pass to a PostgreSQL function, where a % is not doubled as in SQL text."""
    return connection.dialect.identifier_preparer.format_table(table).replace("%%", "%")


def prepare_to_write(connection: sa.Connection, table: sa.Table) -> None:
    """Take SQLite's write lock, and create the guarded table if it is missing."""
    if connection.dialect.name == "sqlite":
        _lock_sqlite(connection, table)
        guards = _sqlite_guards
    elif connection.dialect.name == "postgresql":
        guards = _postgres_guards
        if exists(connection, table):
            return
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_CREATION_LOCK)))
    else:
        raise InputError(
            f"a ledger can be kept in SQLite or PostgreSQL, not in {connection.dialect.name}."
        )
    if not exists(connection, table):
        table.create(connection)
        for statement in guards(connection.dialect.identifier_preparer, table):
            connection.exec_driver_sql(statement)


def is_in_sqlite_transaction(connection: sa.Connection) -> bool:
    return getattr(connection.connection.driver_connection, "in_transaction", False)


def _lock_sqlite(connection: sa.Connection, table: sa.Table) -> None:
    # SQLite waits for the lock only if the transaction asks for it before it reads.
    if not is_in_sqlite_transaction(connection):
        connection.exec_driver_sql("begin immediate")
        return
    try:
        connection.execute(table.delete().where(sa.false()))
    except sa.exc.OperationalError as error:
        if "no such table" not in str(error.orig):
            raise


def _is_unlinked(table: str) -> str:
    """SQL, in either dialect, for whether the row `new` fails to follow the one before it."""
    return f"""new.prev_hash || ' ' || new.from_state <> coalesce((
        select entry_hash || ' ' || to_state from {table}
        where model_id = new.model_id and id < new.id order by id desc limit 1
    ), '{GENESIS_HASH} {GENESIS_STATE}')"""


def _sqlite_guards(names: sa.sql.compiler.IdentifierPreparer, table: sa.Table) -> list[str]:
    name = names.quote(table.name)
    prefix = f"{names.quote_schema(table.schema)}." if table.schema else ""
    # `insert or replace` deletes a row without firing the trigger on deletes.
    replaces = f"""exists (select 1 from {name} where id = new.id) or exists (
        select 1 from {name} where model_id = new.model_id and prev_hash = new.prev_hash)"""
    rules = {
        "no_update": (f"before update on {name}", _APPEND_ONLY),
        "no_delete": (f"before delete on {name}", _APPEND_ONLY),
        "no_replace": (f"before insert on {name} when {replaces}", _UNLINKED),
        "linked": (f"after insert on {name} when {_is_unlinked(name)}", _UNLINKED),
    }
    return [
        f"create trigger {prefix}{names.quote(f'{table.name}_{rule}')} {event}\n"
        f"begin select raise(abort, '{message}'); end"
        for rule, (event, message) in rules.items()
    ]


def _postgres_guards(names: sa.sql.compiler.IdentifierPreparer, table: sa.Table) -> list[str]:
    name = names.format_table(table)
    prefix = f"{names.quote_schema(table.schema)}." if table.schema else ""
    guard = prefix + names.quote(f"{table.name}_guard")
    # The table is named at run time, so the check survives a rename and any search_path.
    is_unlinked = _is_unlinked("%%I.%%I").replace("new.", "($1).")
    return [
        f"""create or replace function {guard}() returns trigger language plpgsql as $guard$
        declare is_unlinked boolean;
        begin
            if tg_op <> 'INSERT' then
                raise integrity_constraint_violation using message = '{_APPEND_ONLY}';
            end if;
            execute format($query$select {is_unlinked}$query$, tg_table_schema, tg_table_name)
                into is_unlinked using new;
            if is_unlinked then
                raise integrity_constraint_violation using message = '{_UNLINKED}';
            end if;
            return null;
        end $guard$""",
        f"create trigger append_only before update or delete or truncate on {name} "
        f"for each statement execute function {guard}()",
        f"create trigger linked after insert on {name} for each row execute function {guard}()",
    ]
