from typing import Any

from attrition.engines import engine_of
from attrition.ledger.tables import PAYLOADS_SCHEMA, stored_payloads


def model(dbt: Any, session: Any) -> Any:
    entries = dbt.ref("attrition", "stg_ledger")
    return engine_of(session).spread(stored_payloads, PAYLOADS_SCHEMA, entries, by="entry_key")
