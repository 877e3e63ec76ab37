from functools import partial
from typing import Any

from attrition.engines import engine_of
from attrition.settings import Settings
from attrition.subscriptions.fit import SCHEMA, fit_subscriptions


def model(dbt: Any, session: Any) -> Any:
    periods = dbt.ref("attrition", "renewal_periods")
    cycles = dbt.ref("attrition", "renewal_cycles")
    attributes = dbt.ref("attrition", "stg_attributes")
    usage = dbt.ref("attrition", "renewal_usage")
    counts = dbt.ref("attrition", "renewal_counts")
    given = dbt.ref("attrition", "settings")
    engine = engine_of(session, "Forecasting renewals")
    fit = partial(fit_subscriptions, settings=Settings.from_table(engine.fetch(given)))
    return engine.spread(fit, SCHEMA, periods, cycles, attributes, usage, counts, by="segment")
