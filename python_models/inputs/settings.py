from typing import Any

from attrition.settings import settings_table


def model(dbt: Any, session: Any) -> Any:
    variables = dbt.ref("attrition", "source_variables")
    return settings_table(variables.fetchall()[0][0])
