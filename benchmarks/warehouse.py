"""Builds part of the project in a scratch folder, for benchmarks that read its tables."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb
import yaml

PROJECT = Path(__file__).parents[1]


@contextmanager
def built(variables: Mapping[str, object], select: str) -> Iterator[duckdb.DuckDBPyConnection]:
    dbt = Path(sys.executable).with_name("dbt")
    with tempfile.TemporaryDirectory() as folder:
        database = f"{folder}/attrition.duckdb"
        places = {"ATTRITION_DB": database, "DBT_TARGET_PATH": folder, "DBT_LOG_PATH": folder}
        arguments = ["run", "--quiet", "--select", select, "--vars", yaml.safe_dump(variables)]
        subprocess.run([dbt, *arguments], cwd=PROJECT, env=os.environ | places, check=True)
        with duckdb.connect(database, read_only=True) as db:
            yield db
