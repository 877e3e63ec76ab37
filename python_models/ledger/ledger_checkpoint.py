from typing import Any

from attrition.ledger.tables import checkpoint_table
from attrition.settings import Settings


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("attrition", "settings").to_arrow_table()
    ledger = Settings.from_table(settings).ledger
    return checkpoint_table(ledger.checkpoint if ledger else None)
