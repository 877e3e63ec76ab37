from typing import Any

from attrition.engines import engine_of
from attrition.ledger.tables import checkpoint_table
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    given = dbt.ref("attrition", "settings")
    ledger = Settings.from_table(engine_of(session).fetch(given)).ledger
    return checkpoint_table(ledger.checkpoint if ledger else None)
