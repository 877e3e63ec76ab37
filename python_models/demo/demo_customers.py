from typing import Any

from attrition.simulate.demo import demo_business


def model(dbt: Any, session: Any) -> Any:
    dbt.ref("attrition", "settings")  # a misspelt input must stop the build, not start the demo
    return demo_business().customers
