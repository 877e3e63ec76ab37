"""Writes marts as a DuckDB file, as Parquet and as CSV."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from attrition.sql_text import identifier, literal

DATABASE = "attrition.duckdb"
# The drivers of BI tools cannot open a newer format.
_STORAGE_VERSION = "v1.4.0"
_FORMULA_START = r"^[=+\-@\t\r]"


def write_tables(
    db: DuckDBPyConnection, marts: Sequence[str], folder: Path, database: str = DATABASE
) -> None:
    (folder / "parquet").mkdir()
    (folder / "csv").mkdir()
    db.execute(
        f"attach {literal(str(folder / database))} as attrition_published "
        f"(read_only false, storage_version '{_STORAGE_VERSION}')"
    )
    try:
        comments = _comments(db)
        for mart in marts:
            copy = f"attrition_published.main.{identifier(mart)}"
            db.execute(f"create table {copy} as from {identifier(mart)}")
            _write_comments(db, copy, comments[mart])
            parquet = folder / "parquet" / f"{mart}.parquet"
            db.execute(f"copy {copy} to {literal(str(parquet))}")
            _write_csv(db, copy, folder / "csv" / f"{mart}.csv")
    finally:
        db.execute("detach attrition_published")


def _comments(db: DuckDBPyConnection) -> dict[str, dict[str | None, str]]:
    """By table, then by column, with the table's own under None."""
    is_mart = "database_name = current_database() and schema_name = 'main'"
    comments: dict[str, dict[str | None, str]] = defaultdict(dict)
    for table, column, comment in db.execute(
        f"""select table_name, null, comment from duckdb_tables() where {is_mart}
        union all select table_name, column_name, comment from duckdb_columns() where {is_mart}"""
    ).fetchall():
        comments[table][column] = " ".join((comment or "").split())
    return comments


def _write_comments(db: DuckDBPyConnection, copy: str, comments: dict[str | None, str]) -> None:
    statements = []
    for column, comment in comments.items():
        target = f"column {copy}.{identifier(column)}" if column else f"table {copy}"
        statements.append(f"comment on {target} is {literal(comment)};")
    # Each would otherwise be a write to disk of its own.
    db.execute(f"begin; {' '.join(statements)} commit")


def _write_csv(db: DuckDBPyConnection, table: str, path: Path) -> None:
    """A leading apostrophe keeps a spreadsheet from running users' text as a formula."""
    relation = db.sql(f"from {table}")
    cells = [
        rf"regexp_replace({identifier(name)}, '{_FORMULA_START}', '''\0') as {identifier(name)}"
        if str(kind) == "VARCHAR"
        else identifier(name)
        for name, kind in zip(relation.columns, relation.types, strict=True)
    ]
    db.execute(f"copy (select {', '.join(cells)} from {table}) to {literal(str(path))}")
