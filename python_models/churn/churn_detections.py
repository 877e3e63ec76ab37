from typing import Any

import pyarrow as pa

from attrition.blas_threads import one_blas_thread
from attrition.churn.changes.tables import find_deteriorations


@one_blas_thread()
def model(dbt: Any, session: Any) -> pa.Table:
    windows = dbt.ref("attrition", "churn_change_windows").to_arrow_table()
    activity_weeks = dbt.ref("attrition", "churn_activity_weeks").to_arrow_table()
    directions = dbt.ref("attrition", "churn_signal_directions").to_arrow_table()
    return find_deteriorations(windows, activity_weeks, directions)
