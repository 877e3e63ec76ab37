"""One segment's intervals at risk, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

HORIZON_WEEKS = 13

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_STRUCTURE = (
    "customer_key",
    "week",
    "tenure_start",
    "tenure_stop",
    "has_event",
    "is_lost_in_horizon",
)


@dataclass(frozen=True)
class Panel:
    """Rows sorted by customer and week. Week 0 follows the as-of date and is only ever scored."""

    customer: Integers
    week: Integers
    start: Integers
    stop: Integers
    event: Flags
    lost: Flags  # Within the horizon. Means nothing where the horizon passes the as-of date.
    behaviour: Mapping[str, NDArray[Any]]

    @classmethod
    def from_table(cls, table: pa.Table, signals: Sequence[str] = ()) -> Self:
        """Every column that is not part of the interval structure is a covariate."""
        customer, week = table["customer_key"].to_numpy(), table["week"].to_numpy()
        order = np.lexsort((week, customer))
        return cls(
            customer=customer[order].astype(np.int64),
            week=week[order].astype(np.int64),
            start=table["tenure_start"].to_numpy()[order].astype(np.int64),
            stop=table["tenure_stop"].to_numpy()[order].astype(np.int64),
            event=table["has_event"].to_numpy()[order],
            lost=table["is_lost_in_horizon"].fill_null(False).to_numpy()[order],
            behaviour={
                _public_name(column, signals, table.column_names): table[column].to_numpy()[order]
                for column in table.column_names
                if column not in _STRUCTURE
            },
        )

    def ended_by(self, week: int) -> Flags:
        """The intervals that were over when `week` began."""
        return self.week + self.stop - self.start <= week

    def customers_in(self, rows: Flags) -> int:
        return len(np.unique(self.customer[rows]))

    def landmarks_known_by(self, week: int) -> Flags:
        """Rows at three landmarks a quarter whose whole horizon was over when `week` began."""
        is_landmark = np.isin(self.week % HORIZON_WEEKS, (0, 4, 9))
        # Nobody is scored before they have joined, so joining weeks are not landmarks.
        return is_landmark & (self.start > 0) & (self.week + HORIZON_WEEKS <= week)


def signal_names(signals: pa.Table) -> list[str]:
    """The user's names for signal_1, signal_2 and so on."""
    return list(signals.sort_by("signal_number")["signal_name"].to_pylist())


def _public_name(column: str, signals: Sequence[str], taken: Sequence[str]) -> str:
    if not column.startswith("signal_"):
        return column
    _, number, statistic = column.split("_", 2)
    name = f"{signals[int(number) - 1]}_{statistic}"
    return f"{name} (signal)" if name in taken else name
