from typing import Any

from attrition.churn.scoring import SCHEMA, score_segment
from attrition.churn.segments import fit_each, split_segments
from attrition.engines import engine_of


def model(dbt: Any, session: Any) -> Any:
    sample = dbt.ref("attrition", "churn_sample")
    weeks = dbt.ref("attrition", "churn_customer_weeks")
    spans = dbt.ref("attrition", "churn_customer_spans")
    attributes = dbt.ref("attrition", "stg_attributes")
    signals = dbt.ref("attrition", "churn_signals")
    engine = engine_of(session)

    def fit(*tables: Any) -> Any:
        return fit_each(split_segments(*tables), score_segment, SCHEMA)

    return engine.spread(fit, SCHEMA, sample, weeks, spans, attributes, signals, by="segment")
