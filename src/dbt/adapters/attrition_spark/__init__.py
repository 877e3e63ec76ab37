"""dbt looks here for the profile type `attrition_spark`."""

from pathlib import Path

from dbt.adapters.base import AdapterPlugin
from dbt_common.exceptions import DbtRuntimeError

try:
    from dbt.adapters.attrition_spark.connections import Credentials
    from dbt.adapters.attrition_spark.impl import SparkAdapterOnDriver
except ModuleNotFoundError as error:
    raise DbtRuntimeError(
        f"The spark target needs {error.name}. Install Attrition with its `spark` extra."
    ) from None

Plugin = AdapterPlugin(
    adapter=SparkAdapterOnDriver,
    credentials=Credentials,
    include_path=str(Path(__file__).with_name("include")),
    dependencies=["spark"],
    project_name="dbt_attrition_spark",
)
