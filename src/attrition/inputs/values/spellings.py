"""What the parsers share: each reads the distinct texts of one whole column.

A parser is handed a connection whose table `spellings` has one column, `text`, and returns a
query for (`text`, `parsed`). A null `parsed` marks a text that it could not read.
"""

from duckdb import DuckDBPyConnection


class AmbiguousColumnError(Exception):
    """The column can be read in two ways. The message follows the column's name."""


def example(db: DuckDBPyConnection, table: str, condition: str) -> str | None:
    """One text of `table` that meets the condition, always the same one."""
    found: str | None = db.sql(f"select min(text) from {table} where {condition}").fetchall()[0][0]
    return found
