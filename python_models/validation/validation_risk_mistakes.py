from typing import Any

from attrition.churn.segments import fit_each, split_segments
from attrition.engines import engine_of
from attrition.validation.risk_mistakes import SCHEMA, mistake_rows


def model(dbt: Any, session: Any) -> Any:
    sample = dbt.ref("attrition", "churn_sample")
    weeks = dbt.ref("attrition", "churn_customer_weeks")
    spans = dbt.ref("attrition", "churn_customer_spans")
    attributes = dbt.ref("attrition", "stg_attributes")
    signals = dbt.ref("attrition", "churn_signals")
    hazards = dbt.ref("attrition", "validation_hazards")

    def fit(*tables: Any) -> Any:
        *panel, truth = tables
        return fit_each(
            split_segments(*panel), lambda segment: mistake_rows(segment, truth), SCHEMA
        )

    inputs = (sample, weeks, spans, attributes, signals, hazards)
    return engine_of(session).spread(fit, SCHEMA, *inputs, by="segment")
