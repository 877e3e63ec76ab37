from typing import Any

from attrition.settings import Settings
from attrition.simulate.demo import demo_business


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("attrition", "settings").to_arrow_table()
    return demo_business(Settings.from_table(settings).demo_customers).customers
