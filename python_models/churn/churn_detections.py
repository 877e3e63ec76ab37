from typing import Any

from attrition.churn.changes.tables import DETECTIONS, find_deteriorations
from attrition.engines import engine_of


def model(dbt: Any, session: Any) -> Any:
    windows = dbt.ref("attrition", "churn_change_windows")
    weeks = dbt.ref("attrition", "churn_activity_weeks")
    directions = dbt.ref("attrition", "churn_signal_directions")
    seasons = dbt.ref("attrition", "churn_seasons")
    engine = engine_of(session, "Finding changes in activity")
    return engine.spread(
        find_deteriorations, DETECTIONS, windows, weeks, directions, seasons, by="customer_key"
    )
