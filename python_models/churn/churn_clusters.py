from typing import Any

import pyarrow as pa

from attrition.blas_threads import one_blas_thread
from attrition.churn.routes.fit import fit_routes


@one_blas_thread()
def model(dbt: Any, session: Any) -> pa.Table:
    levels = dbt.ref("attrition", "churn_route_levels").to_arrow_table()
    directions = dbt.ref("attrition", "churn_signal_directions").to_arrow_table()
    return fit_routes(levels, directions)
