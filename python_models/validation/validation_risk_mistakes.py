from typing import Any

from attrition.churn.segments import by_segment
from attrition.engines import engine_of
from attrition.settings import Settings
from attrition.validation.risk_mistakes import SCHEMA, mistake_rows


def model(dbt: Any, session: Any) -> Any:
    sample = dbt.ref("attrition", "churn_sample")
    weeks = dbt.ref("attrition", "churn_customer_weeks")
    spans = dbt.ref("attrition", "churn_customer_spans")
    attributes = dbt.ref("attrition", "stg_attributes")
    hazards = dbt.ref("attrition", "validation_hazards")
    given = dbt.ref("attrition", "settings")
    engine = engine_of(session)
    settings = Settings.from_table(engine.fetch(given))
    fit = by_segment(mistake_rows, SCHEMA, settings.signals)
    return engine.spread(fit, SCHEMA, sample, weeks, spans, attributes, hazards, by="segment")
