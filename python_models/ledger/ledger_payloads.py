from typing import Any

from attrition.ledger.tables import stored_payloads


def model(dbt: Any, session: Any) -> Any:
    entries = dbt.ref("attrition", "stg_ledger").to_arrow_table()
    return stored_payloads(entries)
