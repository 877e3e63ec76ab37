from typing import Any

from attrition.churn.changes.tables import ALARMS, replay_alarms
from attrition.engines import engine_of


def model(dbt: Any, session: Any) -> Any:
    windows = dbt.ref("attrition", "churn_change_windows")
    weeks = dbt.ref("attrition", "churn_activity_weeks")
    directions = dbt.ref("attrition", "churn_signal_directions")
    engine = engine_of(session)
    return engine.spread(replay_alarms, ALARMS, windows, weeks, directions, by="segment")
