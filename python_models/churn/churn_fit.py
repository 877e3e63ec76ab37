from typing import Any

import pyarrow as pa

from attrition.churn.fit import fit_churn


def model(dbt: Any, session: Any) -> pa.Table:
    spells = dbt.ref("attrition", "churn_spells").to_arrow_table()
    weeks = dbt.ref("attrition", "churn_customer_weeks").to_arrow_table()
    spans = dbt.ref("attrition", "churn_customer_spans").to_arrow_table()
    attributes = dbt.ref("attrition", "stg_attributes").to_arrow_table()
    signals = dbt.ref("attrition", "churn_signals").to_arrow_table()
    return fit_churn(spells, weeks, spans, attributes, signals)
