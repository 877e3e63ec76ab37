from typing import Any

from attrition.inputs.reader import stream_input
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("attrition", "settings").to_arrow_table()
    relation = dbt.ref("attrition", "source_models")
    return stream_input(session, "models", Settings.from_table(settings), relation)
