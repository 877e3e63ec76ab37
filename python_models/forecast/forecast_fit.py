from typing import Any

from attrition.engines import engine_of
from attrition.forecast.fit import fit_forecasts
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    given = dbt.ref("attrition", "settings")
    history = dbt.ref("attrition", "forecast_history")
    contracts = dbt.ref("attrition", "forecast_contracts")
    large = dbt.ref("attrition", "forecast_large_customers")
    other = dbt.ref("attrition", "forecast_other_revenue")
    seed = dbt.ref("attrition", "forecast_specifications")
    engine = engine_of(session, "Forecasting")
    settings = Settings.from_table(engine.fetch(given))
    return fit_forecasts(
        engine.fetch(history),
        engine.fetch(seed),
        settings,
        engine.map,
        contracts=engine.fetch(contracts),
        large_customers=engine.fetch(large),
        other_revenue=engine.fetch(other),
    )
