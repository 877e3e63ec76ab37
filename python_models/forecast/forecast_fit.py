from typing import Any

from attrition.forecast.fit import fit_forecasts
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    settings_row = dbt.ref("attrition", "settings").to_arrow_table()
    history = dbt.ref("attrition", "forecast_history").to_arrow_table()
    seed = dbt.ref("attrition", "forecast_specifications").to_arrow_table()
    settings = Settings.from_table(settings_row)
    return fit_forecasts(history, seed, settings.horizon_periods, settings.max_decay_ratio)
