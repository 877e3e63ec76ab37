from typing import Any

from attrition.churn.changes import tables
from attrition.engines import engine_of


def model(dbt: Any, session: Any) -> Any:
    windows = dbt.ref("attrition", "churn_change_windows")
    weeks = dbt.ref("attrition", "churn_activity_weeks")
    directions = dbt.ref("attrition", "churn_signal_directions")
    seasons = dbt.ref("attrition", "churn_seasons")
    engine, inputs = engine_of(session, "Replaying alarms"), (windows, weeks, directions, seasons)
    noise = engine.spread(tables.measure_noise, tables.NOISE, *inputs, by="customer_key")
    scales = engine.spread(tables.pool_noise, tables.SCALES, noise, by="segment")
    return engine.spread(tables.replay_alarms, tables.ALARMS, *inputs, scales, by="customer_key")
