from typing import Any

from attrition.engines import engine_of
from attrition.validation.window_routes import SCHEMA, cluster_windows


def model(dbt: Any, session: Any) -> Any:
    windows = dbt.ref("attrition", "churn_change_windows")
    weeks = dbt.ref("attrition", "churn_activity_weeks")
    routes = dbt.ref("attrition", "churn_clusters")
    return engine_of(session).spread(cluster_windows, SCHEMA, windows, weeks, routes, by="segment")
