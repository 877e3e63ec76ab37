from typing import Any

from attrition.engines import engine_of
from attrition.settings import Settings
from attrition.settings.plans import levers_table


def model(dbt: Any, session: Any) -> Any:
    given = dbt.ref("attrition", "settings")
    settings = Settings.from_table(engine_of(session).fetch(given))
    return levers_table(settings.scenarios, settings.horizon_periods)
