from typing import Any

from attrition.inputs.reader import read_input_or_problem
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("attrition", "settings").to_arrow_table()
    relation = dbt.ref("attrition", "source_models").to_arrow_table()
    return read_input_or_problem("models", Settings.from_table(settings), relation)
