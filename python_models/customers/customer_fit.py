from typing import Any

from attrition.blas_threads import one_blas_thread
from attrition.customers.outlook import CHECK_WEEK, SCHEMA, OutlookModel
from attrition.engines import engine_of
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    histories = dbt.ref("attrition", "customer_histories")
    attributes = dbt.ref("attrition", "customer_attributes")
    targets = dbt.ref("attrition", "customer_targets")
    given = dbt.ref("attrition", "settings")
    engine = engine_of(session, "Valuing customers")
    settings = Settings.from_table(engine.fetch(given))
    sample, traits = (engine.fetch(each.filter("is_sampled")) for each in (histories, attributes))
    with one_blas_thread():
        fitted = OutlookModel.fit(sample, traits, engine.fetch(targets), settings.periods_per_year)
    scored = histories.filter(f"week in (0, {CHECK_WEEK})")
    return engine.spread(fitted.predict, SCHEMA, scored, attributes, by="customer_key")
