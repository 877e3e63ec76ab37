"""Spark: a function runs on the executors, once for each segment or run of keys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession, functions

from attrition.blas_threads import one_blas_thread
from attrition.engines.spark.reader import spread_input
from attrition.engines.spark.session import size_setting
from attrition.engines.spark.tables import spark_schema
from attrition.settings import Settings


@dataclass(frozen=True)
class SparkEngine:
    spark: SparkSession

    def fetch(self, relation: DataFrame) -> pa.Table:
        return relation.toArrow()

    def spread(
        self, function: Callable[..., pa.Table], schema: pa.Schema, *inputs: DataFrame, by: str
    ) -> DataFrame:
        split, whole = {}, {}
        for position, relation in enumerate(inputs):
            if {by, "customer_key"} & set(relation.columns):
                split[position] = self._with_part(relation, inputs[0], by, f"input_{position}")
            else:
                whole[position] = self.fetch(relation)

        count = len(inputs)

        def apply(rows: pa.Table) -> pa.Table:
            tables = [whole[i] if i in whole else _unpack(rows[f"input_{i}"]) for i in range(count)]
            with one_blas_thread():
                return function(*tables) if len(tables[0]) else schema.empty_table()

        # Spark groups at most two tables together, so each becomes a struct column of one.
        stacked = reduce(lambda a, b: a.unionByName(b, allowMissingColumns=True), split.values())
        # A stated number keeps Spark from merging parts that are small to send but slow to fit.
        partitions = int(self.spark.conf.get("spark.sql.shuffle.partitions") or 1)
        parts = stacked.repartition(partitions, "part").groupBy("part")
        return parts.applyInArrow(apply, spark_schema(schema))

    def map(self, function: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
        spread = self.spark.sparkContext.parallelize(tasks, max(len(tasks), 1))
        return list(spread.map(function).collect())

    def read(self, name: str, settings: Settings, relation: DataFrame) -> DataFrame | pa.Table:
        return spread_input(self.spark, name, settings, relation)

    def _with_part(self, relation: DataFrame, first: DataFrame, by: str, name: str) -> DataFrame:
        row = functions.struct(*relation.columns).alias(name)
        if by not in relation.columns:
            relation = relation.join(first.select("customer_key", by), "customer_key")
        key = functions.col(by)
        keys_each = size_setting(self.spark, "keysPerTask")
        part = key if by == "segment" else functions.floor(key / keys_each)
        return relation.select(part.alias("part"), row)


def _unpack(structs: pa.ChunkedArray) -> pa.Table:
    present = structs.filter(pc.is_valid(structs))
    return pa.table(present.flatten(), names=[field.name for field in structs.type])
