from functools import partial
from typing import Any

from attrition.churn.effects import SCHEMA, estimate_effects
from attrition.churn.segments import by_segment
from attrition.engines import engine_of
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    sample = dbt.ref("attrition", "churn_sample")
    weeks = dbt.ref("attrition", "churn_customer_weeks")
    spans = dbt.ref("attrition", "churn_customer_spans")
    attributes = dbt.ref("attrition", "hazard_attributes")
    given = dbt.ref("attrition", "settings")
    engine = engine_of(session, "Estimating hazard ratios")
    settings = Settings.from_table(engine.fetch(given))
    fit = by_segment(partial(estimate_effects, settings=settings), SCHEMA, settings.signals)
    return engine.spread(fit, SCHEMA, sample, weeks, spans, attributes, by="segment")
