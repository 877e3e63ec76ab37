from typing import Any

import pyarrow as pa

from attrition.blas_threads import one_blas_thread
from attrition.validation.window_routes import cluster_windows


@one_blas_thread()
def model(dbt: Any, session: Any) -> pa.Table:
    windows = dbt.ref("attrition", "churn_change_windows").to_arrow_table()
    activity_weeks = dbt.ref("attrition", "churn_activity_weeks").to_arrow_table()
    routes = dbt.ref("attrition", "churn_clusters").to_arrow_table()
    return cluster_windows(windows, activity_weeks, routes)
