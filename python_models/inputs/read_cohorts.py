from typing import Any

from attrition.engines import engine_of
from attrition.inputs.triangle import read_triangle_or_problem
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    given = dbt.ref("attrition", "settings")
    relation = dbt.ref("attrition", "source_cohorts")
    engine = engine_of(session)
    settings = Settings.from_table(engine.fetch(given))
    return read_triangle_or_problem(settings, engine.fetch(relation))
