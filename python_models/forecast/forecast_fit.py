from typing import Any

from attrition.engines import engine_of
from attrition.forecast.fit import fit_forecasts
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    given = dbt.ref("attrition", "settings")
    history = dbt.ref("attrition", "forecast_history")
    seed = dbt.ref("attrition", "forecast_specifications")
    engine = engine_of(session)
    settings = Settings.from_table(engine.fetch(given))
    return fit_forecasts(engine.fetch(history), engine.fetch(seed), settings, engine.map)
