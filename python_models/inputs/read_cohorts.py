from typing import Any

from attrition.inputs.triangle import read_triangle_or_problem
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("attrition", "settings").to_arrow_table()
    relation = dbt.ref("attrition", "source_cohorts").to_arrow_table()
    return read_triangle_or_problem(Settings.from_table(settings), relation)
