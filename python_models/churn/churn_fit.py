from functools import partial
from typing import Any

from attrition.churn.scoring import SCHEMA, score_segment
from attrition.churn.segments import by_segment
from attrition.engines import engine_of
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    sample = dbt.ref("attrition", "churn_scoring_sample")
    weeks = dbt.ref("attrition", "churn_customer_weeks")
    spans = dbt.ref("attrition", "churn_customer_spans")
    attributes = dbt.ref("attrition", "customer_attributes")
    chances = dbt.ref("attrition", "customer_fit")
    segments = dbt.ref("attrition", "churn_segments")
    given = dbt.ref("attrition", "settings")
    engine = engine_of(session, "Comparing churn models")
    settings = Settings.from_table(engine.fetch(given))
    score = partial(score_segment, segments=len(engine.fetch(segments)))
    fit = by_segment(score, SCHEMA, settings.signals)
    purchases = chances.filter("week < 0").select("customer_key", "week", "silence_probability")
    return engine.spread(fit, SCHEMA, sample, weeks, spans, attributes, purchases, by="segment")
