from typing import Any

from attrition.churn.effects import SCHEMA, estimate_effects
from attrition.churn.segments import fit_each, split_segments
from attrition.engines import engine_of
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    sample = dbt.ref("attrition", "churn_sample")
    weeks = dbt.ref("attrition", "churn_customer_weeks")
    spans = dbt.ref("attrition", "churn_customer_spans")
    attributes = dbt.ref("attrition", "stg_attributes")
    signals = dbt.ref("attrition", "churn_signals")
    given = dbt.ref("attrition", "settings")
    engine = engine_of(session)
    settings = Settings.from_table(engine.fetch(given))

    def fit(*tables: Any) -> Any:
        segments = split_segments(*tables)
        return fit_each(segments, lambda segment: estimate_effects(segment, settings), SCHEMA)

    return engine.spread(fit, SCHEMA, sample, weeks, spans, attributes, signals, by="segment")
