from typing import Any

from attrition.engines import engine_of
from attrition.validation.detectors import SCHEMA, try_configurations


def model(dbt: Any, session: Any) -> Any:
    windows = dbt.ref("attrition", "churn_change_windows")
    weeks = dbt.ref("attrition", "churn_activity_weeks")
    return engine_of(session).spread(try_configurations, SCHEMA, windows, weeks, by="customer_key")
