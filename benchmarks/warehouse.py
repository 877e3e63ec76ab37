"""Builds part of the project in a scratch folder, for benchmarks that read its tables."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb
from measure import measure_dbt


@contextmanager
def built(variables: Mapping[str, object], select: str) -> Iterator[duckdb.DuckDBPyConnection]:
    with tempfile.TemporaryDirectory() as folder:
        measure_dbt(Path(folder), variables, "run", "--select", select)
        with duckdb.connect(f"{folder}/attrition.duckdb", read_only=True) as db:
            yield db
