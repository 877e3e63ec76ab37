from typing import Any

from attrition.engines import engine_of
from attrition.settings import Settings
from attrition.simulate.demo import demo_subscribers


def model(dbt: Any, session: Any) -> Any:
    given = dbt.ref("attrition", "settings")
    settings = Settings.from_table(engine_of(session).fetch(given))
    return demo_subscribers(settings.demo_customers)
