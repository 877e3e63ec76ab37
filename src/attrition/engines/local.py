"""DuckDB: a function gets its tables whole, in dbt's own process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from attrition.blas_threads import one_blas_thread
from attrition.inputs.reader import load_input
from attrition.progress import counted
from attrition.settings import Settings


@dataclass(frozen=True)
class LocalEngine:
    db: DuckDBPyConnection

    def fetch(self, relation: DuckDBPyRelation | pa.Table) -> pa.Table:
        return relation if isinstance(relation, pa.Table) else relation.to_arrow_table()

    def spread(
        self,
        function: Callable[..., pa.Table],
        schema: pa.Schema,
        *inputs: DuckDBPyRelation,
        by: str,
    ) -> pa.Table:
        with one_blas_thread():
            return function(*map(self.fetch, inputs))

    def map(self, function: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
        return [function(task) for task in counted(tasks, "segments")]

    def read(
        self, name: str, settings: Settings, relation: DuckDBPyRelation
    ) -> DuckDBPyRelation | pa.Table:
        return load_input(self.db, name, settings, relation)
