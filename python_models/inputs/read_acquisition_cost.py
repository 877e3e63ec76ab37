from typing import Any

from attrition.engines import engine_of
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    given = dbt.ref("attrition", "settings")
    relation = dbt.ref("attrition", "source_acquisition_cost")
    engine = engine_of(session)
    return engine.read("acquisition_cost", Settings.from_table(engine.fetch(given)), relation)
