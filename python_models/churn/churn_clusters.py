from typing import Any

from attrition.churn.routes.fit import SCHEMA, fit_routes
from attrition.engines import engine_of


def model(dbt: Any, session: Any) -> Any:
    levels = dbt.ref("attrition", "churn_route_levels")
    directions = dbt.ref("attrition", "churn_signal_directions")
    engine = engine_of(session, "Finding routes to churn")
    return engine.spread(fit_routes, SCHEMA, levels, directions, by="segment")
