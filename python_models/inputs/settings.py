from typing import Any

from attrition.engines import engine_of
from attrition.settings import settings_table


def model(dbt: Any, session: Any) -> Any:
    variables = dbt.ref("attrition", "source_variables")
    texts = engine_of(session).fetch(variables)["variables_yaml"].to_pylist()  # none under --empty
    return settings_table(texts[0] if texts else "{}")
