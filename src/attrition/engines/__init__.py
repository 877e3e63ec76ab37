"""What a dbt Python model asks of DuckDB or Spark. The numerics know nothing of either."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import pyarrow as pa

from attrition import progress
from attrition.engines.local import LocalEngine
from attrition.settings import Settings

Relation = Any  # a DuckDB relation, or a Spark DataFrame


class Engine(Protocol):
    def fetch(self, relation: Relation) -> pa.Table:
        """All rows of a table whose size does not follow the number of customers or events."""

    def spread(
        self, function: Callable[..., pa.Table], schema: pa.Schema, *inputs: Relation, by: str
    ) -> Relation:
        """`function` of the inputs as Arrow tables, whole or in parts that share no value of `by`.

        `by` is `segment`, or a column of consecutive integers such as `customer_key`.
        The first input says which values there are. An input that lacks the column follows its
        `customer_key` into the first, or, lacking that too, goes whole to every part.
        """

    def map(self, function: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
        """The result of each task, in order, where both are small enough for one machine."""

    def read(self, name: str, settings: Settings, relation: Relation) -> Relation:
        """An input's parsed rows. dbt would bury a raised message, so it is put in `problem`."""


def engine_of(session: Any, doing: str = "Working") -> Engine:
    """`doing` opens the lines of progress that dbt prints if the model takes long."""
    progress.begin(doing, _tell_dbt)
    if type(session).__module__.startswith("pyspark"):
        from attrition.engines.spark.engine import SparkEngine

        return SparkEngine(session)
    return LocalEngine(session)


def _tell_dbt(line: str) -> None:
    from dbt_common.events.functions import fire_event
    from dbt_common.events.types import Note

    fire_event(Note(msg=progress.MARK + line))
