"""One segment's intervals at risk, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from attrition.arrays import Flags, Integers

# A quarter: long enough to act in, and short enough to be checked often.
HORIZON_WEEKS = 13
# By then a customer has shown a habit, and most are still there.
SNAPSHOT_TENURE = 13
NEVER = 1_000_000


_STRUCTURE = (
    "customer_key",
    "week",
    "tenure_start",
    "tenure_stop",
    "event_week",
    "is_lapsed",
    "was_lapsed",
)


@dataclass(frozen=True)
class Panel:
    """Rows sorted by customer and week. Week 0 follows the as-of date and is only ever scored.

    Customers are numbered in a random order, so any rule on the number gives a fair sample.
    """

    customer: Integers
    week: Integers
    start: Integers
    stop: Integers
    event_week: Integers  # Of churn, or of the next activity; NEVER if none has been seen.
    behaviour: Mapping[str, NDArray[Any]]

    @classmethod
    def from_table(cls, table: pa.Table, customer: Integers, signals: Sequence[str]) -> Self:
        """Every column that is not part of the interval structure is a covariate."""
        week = table["week"].to_numpy()
        order = np.lexsort((week, customer))
        return cls(
            customer=customer[order].astype(np.int64),
            week=week[order].astype(np.int64),
            start=table["tenure_start"].to_numpy()[order].astype(np.int64),
            stop=table["tenure_stop"].to_numpy()[order].astype(np.int64),
            event_week=table["event_week"].fill_null(NEVER).to_numpy()[order].astype(np.int64),
            behaviour={
                _public_name(column, signals, table.column_names): table[column].to_numpy()[order]
                for column in table.column_names
                if column not in _STRUCTURE
            },
        )

    @property
    def event(self) -> Flags:
        """Whether each interval ends in an event."""
        return self.event_week < self.week + self.stop - self.start

    def ended_by(self, week: int) -> Flags:
        """The intervals that were over when `week` began."""
        return self.week + self.stop - self.start <= week

    def customers_in(self, rows: Flags | Integers) -> int:
        return int(np.count_nonzero(np.bincount(self.customer[rows])))

    def at_risk_in(self, week: int) -> Integers:
        """Nobody is scored before they have joined, so a joining week does not count."""
        return np.flatnonzero((self.week == week) & (self.start > 0))

    def landmarks_known_by(self, week: int) -> Integers:
        """Rows at three landmarks a quarter whose whole horizon was over when `week` began."""
        is_landmark = np.isin(self.week % HORIZON_WEEKS, (0, 4, 9))
        return np.flatnonzero(is_landmark & (self.start > 0) & (self.week + HORIZON_WEEKS <= week))

    def snapshots(self) -> Integers:
        """Each customer's first row from week 13 of tenure; with no behaviour, their first row.

        The choice never depends on what comes later, as taking the last row would.
        """
        earliest = SNAPSHOT_TENURE if self.behaviour else 0
        rows = np.flatnonzero((self.start >= earliest) & self.ended_by(0))
        return rows[np.unique(self.customer[rows], return_index=True)[1]]

    def rows_later(self, rows: Integers, weeks: Integers) -> Integers:
        """The same customers' latest rows that many weeks on."""
        position = self.customer * NEVER + self.week
        return np.searchsorted(position, position[rows] + weeks, side="right") - 1

    def follow(self, rows: Integers, longest: int = NEVER) -> "Cohort":
        """What followed the rows, up to the as-of date and for at most `longest` weeks."""
        seen = np.minimum(-self.week[rows], longest)
        until_event = self.event_week[rows] - self.week[rows] + 1
        return Cohort(rows, np.minimum(until_event, seen), until_event <= seen, seen)


@dataclass(frozen=True)
class Cohort:
    """Panel rows taken as landmarks, with the weeks from each to its event or censoring."""

    rows: Integers
    duration: Integers
    event: Flags
    seen: Integers  # The follow-up there would have been with no event.

    def take(self, chosen: Flags) -> "Cohort":
        return Cohort(*(values[chosen] for values in vars(self).values()))

    def lost_within(self, weeks: int, is_inferred: bool) -> Flags:
        """Meaningful where `seen` reaches `weeks`. With churn inferred, an event is a return."""
        lost: Flags = (self.event & (self.duration <= weeks)) != is_inferred
        return lost


def _public_name(column: str, signals: Sequence[str], taken: Sequence[str]) -> str:
    if not column.startswith("signal_"):
        return column
    _, number, statistic = column.split("_", 2)
    name = f"{signals[int(number) - 1]}_{statistic}"
    return f"{name} (signal)" if name in taken else name
