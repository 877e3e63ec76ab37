from typing import Any

import pyarrow as pa

from attrition.blas_threads import one_blas_thread
from attrition.churn.effects import SCHEMA, estimate_effects
from attrition.churn.segments import fit_each, split_segments
from attrition.settings import Settings


@one_blas_thread()
def model(dbt: Any, session: Any) -> pa.Table:
    sample = dbt.ref("attrition", "churn_sample").to_arrow_table()
    weeks = dbt.ref("attrition", "churn_customer_weeks").to_arrow_table()
    spans = dbt.ref("attrition", "churn_customer_spans").to_arrow_table()
    attributes = dbt.ref("attrition", "stg_attributes").to_arrow_table()
    signals = dbt.ref("attrition", "churn_signals").to_arrow_table()
    given = dbt.ref("attrition", "settings").to_arrow_table()
    settings = Settings.from_table(given)
    segments = split_segments(sample, weeks, spans, attributes, signals)
    return fit_each(segments, lambda segment: estimate_effects(segment, settings), SCHEMA)
