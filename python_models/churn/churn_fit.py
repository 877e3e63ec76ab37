from typing import Any

import pyarrow as pa

from attrition.blas_threads import one_blas_thread
from attrition.churn.scoring import SCHEMA, score_segment
from attrition.churn.segments import fit_each, split_segments


@one_blas_thread()
def model(dbt: Any, session: Any) -> pa.Table:
    sample = dbt.ref("attrition", "churn_sample").to_arrow_table()
    weeks = dbt.ref("attrition", "churn_customer_weeks").to_arrow_table()
    spans = dbt.ref("attrition", "churn_customer_spans").to_arrow_table()
    attributes = dbt.ref("attrition", "stg_attributes").to_arrow_table()
    signals = dbt.ref("attrition", "churn_signals").to_arrow_table()
    segments = split_segments(sample, weeks, spans, attributes, signals)
    return fit_each(segments, score_segment, SCHEMA)
