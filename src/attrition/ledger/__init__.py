"""The retirement ledger: one hash chain of state changes for each model."""

from typing import TYPE_CHECKING

from attrition.ledger.checkpoint import Checkpoint
from attrition.ledger.format import Entry

if TYPE_CHECKING:
    from attrition.ledger.store import Ledger

__all__ = ["Checkpoint", "Entry", "Ledger"]


def __getattr__(name: str) -> object:
    if name != "Ledger":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from attrition.ledger.store import Ledger  # every build would pay for importing SQLAlchemy

    return Ledger
