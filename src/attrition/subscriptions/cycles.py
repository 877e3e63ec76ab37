"""One segment's billing cycles, as arrays. Days count from 1970."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from attrition.arrays import Flags, Floats, Integers

NEVER = 1_000_000
DAYS_IN_MONTH = 30.4375
DAYS_IN_YEAR = 364  # in whole weeks, as MRR counts them
_DAYS = [
    "starts_on",
    "due_on",
    "ends_on",
    "known_from",
    "known_until",
    "leaves_on",
    "notice_on",
    "failed_on",
    "spell_starts_on",
    "spell_ends_on",
    "last_failed_on",
]


@dataclass(frozen=True)
class Cycles:
    """Rows of `renewal_cycles`, sorted by customer. A day that has not come is NEVER."""

    customer: Integers
    cohort_index: Integers
    plan: NDArray[np.object_]
    billing_interval: NDArray[np.object_]
    cycle_months: Integers
    cycle_days: Integers
    settling_days: Integers  # So long after it was due, a missed renewal has been given up on.
    mrr: Floats
    billed: Floats
    starts_on: Integers
    due_on: Integers
    ends_on: Integers
    known_from: Integers
    known_until: Integers
    leaves_on: Integers
    notice_on: Integers
    failed_on: Integers
    spell_starts_on: Integers
    spell_ends_on: Integers
    last_failed_on: Integers  # Before this cycle began.
    is_return: Flags
    is_opening: Flags  # The customer may be older than the data.

    @classmethod
    def from_table(cls, table: pa.Table) -> tuple[Self, list[str]]:
        """Also returns the id of each customer number."""
        table = table.sort_by([(name, "ascending") for name in ["customer_id", *_DAYS, "mrr"]])
        ids = pc.dictionary_encode(table["customer_id"].combine_chunks())
        columns = {name: day_numbers(table[name]) for name in _DAYS}
        for name in cls.__annotations__.keys() - {"customer", *_DAYS}:
            columns[name] = table[name].to_numpy()
        customer = ids.indices.to_numpy().astype(np.int64)
        return cls(customer=customer, **columns), ids.dictionary.to_pylist()  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.customer)

    def take(self, rows: Flags | Integers) -> Self:
        return type(self)(**{name: values[rows] for name, values in vars(self).items()})

    def in_force_on(self, day: int) -> Self:
        """As far as was known at the end of that day, with nothing that was learnt later."""
        held = self.take((self.known_from <= day) & (day < self.known_until))
        has_notice = held.notice_on <= day
        return replace(
            held,
            leaves_on=np.where(has_notice, held.leaves_on, NEVER),
            notice_on=np.where(has_notice, held.notice_on, NEVER),
            failed_on=np.where(held.failed_on <= day, held.failed_on, NEVER),
        )

    @property
    def months(self) -> Floats:
        """The length of each cycle."""
        months: Floats = self.cycle_months + self.cycle_days * 12 / DAYS_IN_YEAR
        return months

    @property
    def has_left(self) -> Flags:
        """Whether the subscription ended with this cycle, with no other to replace it."""
        has_left: Flags = (self.ends_on == self.leaves_on) & (self.ends_on < NEVER)
        return has_left

    @property
    def renewal_number(self) -> Integers:
        """Which renewal of the customer's spell falls due next, from 1."""
        cycles = (self.due_on - self.spell_starts_on) / (DAYS_IN_MONTH * self.months)
        number: Integers = np.maximum(cycles.round(), 1).astype(np.int64)
        return number

    def renewal(self, ahead: int) -> Integers:
        """The day of the renewal that comes this many after the next one."""
        later: Integers = add_months(self.due_on, ahead * self.cycle_months)
        return later + ahead * self.cycle_days


def day_numbers(dates: pa.ChunkedArray) -> Integers:
    numbers: Integers = dates.cast(pa.int32()).fill_null(NEVER).to_numpy().astype(np.int64)
    return numbers


def add_months(days: Integers, months: Integers) -> Integers:
    """The same day of a later month, or that month's last day if it is shorter."""
    dates = days.astype("datetime64[D]")
    month = dates.astype("datetime64[M]")
    later = month + months.astype("timedelta64[M]")
    same_day = later.astype("datetime64[D]") + (dates - month)
    last_day = (later + np.timedelta64(1, "M")).astype("datetime64[D]") - np.timedelta64(1, "D")
    moved: Integers = np.minimum(same_day, last_day).astype(np.int64)
    return moved
