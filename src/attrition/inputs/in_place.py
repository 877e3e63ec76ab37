"""Leaves checked Parquet files where they are, since a copy costs more than all later reading."""

import glob
from collections.abc import Sequence
from pathlib import Path

import duckdb

from attrition.sql_text import literal


def needs_only_files(query: str) -> bool:
    """False if the query reads rows held in memory, or a temporary table of respelled text."""
    with duckdb.connect() as db:
        try:
            db.sql(query)
        except duckdb.CatalogException:
            return False
    return True


def while_unchanged(query: str, files: Sequence[Path], message: str) -> str:
    """The query, made to fail with `message` rather than read files that were never checked."""
    paths = ", ".join(literal(glob.escape(str(path.absolute()))) for path in files)
    stamp = f"""
        select md5(string_agg(size || ' ' || epoch_us(last_modified), ' ' order by filename))
        from read_blob([{paths}])
    """
    with duckdb.connect() as db:
        [(checked,)] = db.sql(stamp).fetchall()
    return f"{query} where if(({stamp}) = '{checked}', true, error({literal(message)}))"
