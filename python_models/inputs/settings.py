from typing import Any

from attrition.engines import engine_of
from attrition.settings.table import settings_table


def model(dbt: Any, session: Any) -> Any:
    variables = dbt.ref("attrition", "source_variables")
    rows = engine_of(session).fetch(variables).to_pylist()  # none under --empty
    return settings_table(**rows[0]) if rows else settings_table("{}")
