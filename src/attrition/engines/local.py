"""DuckDB: a function runs in dbt's own process, on a run of customers at a time or on all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from attrition.blas_threads import one_blas_thread
from attrition.inputs.reader import load_input
from attrition.progress import counted
from attrition.settings import Settings

# Enough to outweigh the cost of a query, and few enough that their weeks take about 200 MB.
CUSTOMERS_IN_PART = 10_000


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
        parts = self._parts(inputs, by) if by == "customer_key" else [map(self.fetch, inputs)]
        with one_blas_thread():
            tables = [function(*part) for part in parts]
        return pa.concat_tables(tables or [schema.empty_table()])

    def _parts(self, inputs: Sequence[DuckDBPyRelation], key: str) -> Iterator[list[pa.Table]]:
        """Quickest where each input is stored in order of key: a part then reads only its own."""
        whole = {n: self.fetch(each) for n, each in enumerate(inputs) if not _has(each, key)}
        starts = inputs[0].project(f"{key} - {key} % {CUSTOMERS_IN_PART}").distinct().fetchall()
        for (start,) in counted(sorted(starts), "groups of customers"):
            own = f"{key} between {start} and {start + CUSTOMERS_IN_PART - 1}"
            yield [
                whole[n] if n in whole else self.fetch(each.filter(own))
                for n, each in enumerate(inputs)
            ]

    def map(self, function: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
        return [function(task) for task in counted(tasks, "segments")]

    def read(
        self, name: str, settings: Settings, relation: DuckDBPyRelation
    ) -> DuckDBPyRelation | pa.Table:
        return load_input(self.db, name, settings, relation)


def _has(relation: DuckDBPyRelation | pa.Table, column: str) -> bool:
    return column in (relation.schema.names if isinstance(relation, pa.Table) else relation.columns)
