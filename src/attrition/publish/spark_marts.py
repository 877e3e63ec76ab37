"""Copies the marts of a Spark build from their Parquet folders, with no Spark."""

import glob
from pathlib import Path

import duckdb

from attrition.errors import InputError
from attrition.sql_text import identifier

_ALWAYS_BUILT = "run__settings"


def spark_schema(folder: Path) -> Path | None:
    """The folder with a folder for each mart: this one, or the one such in a Spark warehouse."""
    found = [*folder.glob(f"{_ALWAYS_BUILT}/"), *sorted(folder.glob(f"*.db/{_ALWAYS_BUILT}/"))]
    if len(found) > 1:
        choices = ", ".join(str(mart.parent) for mart in found)
        raise InputError(f"{folder} holds several builds. Name one of {choices}.")
    return found[0].parent if found else None


def copy_spark_marts(schema: Path, database: Path) -> None:
    with duckdb.connect(database) as db:
        for mart in sorted(schema.glob("*__*/")):
            # Delta and Iceberg keep files that are no longer in the table.
            if (mart / "_delta_log").exists() or (mart / "metadata").exists():
                raise InputError(
                    f"{mart} is not a plain Parquet table. Have Spark write each mart as Parquet "
                    "in a folder of its name, and give the folder that holds those."
                )
            # Spark writes a file even for a table with no rows.
            if not (files := sorted(mart.glob("*.parquet"))):
                raise InputError(f"{mart} holds no Parquet file. Build it, or copy it, again.")
            _copy(db, files, mart.name)


def _copy(db: duckdb.DuckDBPyConnection, files: list[Path], name: str) -> None:
    rows = "read_parquet($1, hive_partitioning = false)"
    paths = [glob.escape(str(file)) for file in files]
    try:
        # Spark's files are in no order, and the same marts should give the same report.
        db.execute(f"create table {identifier(name)} as from {rows} order by all", [paths])
    except duckdb.Error as error:
        raise InputError(f"{files[0].parent} could not be read: {error}") from None
