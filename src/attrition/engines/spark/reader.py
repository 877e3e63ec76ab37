"""Reads one input on Spark."""

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from attrition.errors import InputError
from attrition.inputs.reader import read_input
from attrition.settings import Settings


def spread_input(
    spark: SparkSession, name: str, settings: Settings, relation: DataFrame
) -> DataFrame | pa.Table:
    try:
        rows = read_input(name, settings, relation.toArrow())
    except InputError as error:
        return pa.table({"problem": [str(error)]})
    return rows.append_column("problem", pa.nulls(len(rows), pa.string()))
