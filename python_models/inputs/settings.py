from typing import Any

from attrition.settings import settings_table


def model(dbt: Any, session: Any) -> Any:
    variables = dbt.ref("attrition", "source_variables")
    rows = variables.fetchall()  # none under --empty
    return settings_table(rows[0][0] if rows else "{}")
