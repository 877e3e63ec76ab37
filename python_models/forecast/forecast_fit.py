from typing import Any

from attrition.forecast.fit import fit_forecasts
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("attrition", "settings").to_arrow_table()
    history = dbt.ref("attrition", "forecast_history").to_arrow_table()
    seed = dbt.ref("attrition", "forecast_specifications").to_arrow_table()
    return fit_forecasts(history, seed, Settings.from_table(settings))
