"""dbt-spark sends Python models to Databricks only. This runs them on the driver's session."""

from typing import Any

from dbt.adapters.attrition_spark.connections import ConnectionManager
from dbt.adapters.spark import SparkAdapter

from attrition.engines.spark.tables import as_frame


# dbt takes the part of this name before "Adapter" for a package to import.
class SparkAdapterOnDriver(SparkAdapter):  # type: ignore[misc]
    ConnectionManager = ConnectionManager

    def submit_python_job(self, parsed_model: dict[str, Any], compiled_code: str) -> Any:
        spark = self.connections.get_thread_connection().handle.spark
        with self.connections.exception_handler(compiled_code):
            exec(compiled_code, {"__name__": "model", "spark": spark, "as_frame": as_frame})
        return self.generate_python_submission_response(None)
