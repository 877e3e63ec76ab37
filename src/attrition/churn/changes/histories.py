"""Dense weekly series, from sparse weekly activity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.arrays import Flags, Floats, Integers

# Four weeks to form a habit, and four to depart from it.
MINIMUM_WEEKS = 8
# The burst that comes with signing up is no habit to fall from.
BASELINE_WEEKS = 4
# Enough customers to outweigh the cost of a call, and few enough to stay in the processor's cache.
_BATCH = 1_024


@dataclass(frozen=True)
class Batch:
    """Customers of about the same length, side by side and padded with zeros."""

    customers: Integers
    inside: Flags  # Weeks by customers.
    rows: Integers  # In the histories' values, where inside.
    values: Floats  # Signals by weeks by customers.
    exposure: Floats  # The same shape.


@dataclass(frozen=True)
class Histories:
    """Customers in order of key. Their weeks lie end to end in `values`, weeks by signals.

    `exposure` has the same shape. Where nothing changes, a value is expected in proportion to it.
    Without it, every week is alike.
    """

    customer_key: Integers
    first_week: Integers
    length: Integers
    values: Floats
    exposure: Floats | None = None

    @classmethod
    def from_tables(cls, windows: pa.Table, activity: pa.Table, measures: Sequence[str]) -> Self:
        """`windows` has customer_key, first_week and last_week, and at least one row."""
        windows = windows.sort_by("customer_key")
        keys, first, last = (
            windows[name].to_numpy().astype(np.int64)
            for name in ("customer_key", "first_week", "last_week")
        )
        length = np.maximum(last - first + 1, 0)
        owner = pc.index_in(activity["customer_key"], pa.array(keys)).fill_null(-1).to_numpy()
        position = activity["week"].to_numpy() - first[owner]
        inside = (owner >= 0) & (position >= 0) & (position < length[owner])
        rows = ((length.cumsum() - length)[owner] + position)[inside]
        values = np.zeros((length.sum(), len(measures)), order="F")
        for column, measure in zip(values.T, measures, strict=True):
            column[rows] = activity[measure].filter(inside).cast(pa.float64()).to_numpy()
        return cls(keys, first, length, values)

    @classmethod
    def from_series(cls, customers: Sequence[Floats]) -> Self:
        """Each is weeks by signals, from week 0."""
        keys, length = np.arange(len(customers)), np.array([len(each) for each in customers])
        return cls(keys, np.zeros_like(keys), length, np.concatenate(customers, dtype=np.float64))

    @property
    def first_row(self) -> Integers:
        return self.length.cumsum() - self.length

    @property
    def owner(self) -> Integers:
        """For each row, its customer's position."""
        return np.repeat(np.arange(len(self.length)), self.length)

    @property
    def position(self) -> Integers:
        """For each row, its place among its customer's weeks."""
        return np.arange(len(self.values)) - self.first_row[self.owner]

    def signals(self, columns: Flags) -> Self:
        exposure = None if self.exposure is None else self.exposure[:, columns]
        return replace(self, values=self.values[:, columns], exposure=exposure)

    def per_exposure(self, column: int) -> "Histories":
        """One signal over its exposure, without the weeks that had none."""
        exposure = np.ones_like(self.values) if self.exposure is None else self.exposure
        rows = np.flatnonzero(exposure[:, column])
        length = np.bincount(self.owner[rows], minlength=len(self.length))
        rates = self.values[rows, column] / exposure[rows, column]
        return Histories(self.customer_key, self.first_week, length, rates[:, None])

    def batches(self) -> Iterator[Batch]:
        """Of the customers with enough weeks to examine, and anything in them."""
        busy_weeks = np.bincount(self.owner[self.values.any(axis=1)], minlength=len(self.length))
        examined = np.flatnonzero((self.length >= MINIMUM_WEEKS) & (busy_weeks > 0))
        first_row = self.first_row
        by_length = examined[np.argsort(self.length[examined], kind="stable")]
        exposure = np.ones_like(self.values) if self.exposure is None else self.exposure
        tables = [np.ascontiguousarray(each.T) for each in (self.values, exposure)]
        for start in range(0, len(by_length), _BATCH):
            customers = by_length[start : start + _BATCH]
            week = np.arange(self.length[customers[-1]])[:, None]
            inside = week < self.length[customers]
            rows = (first_row[customers] + week) * inside
            values, exposure = (each.take(rows, axis=1) * inside for each in tables)
            yield Batch(customers, inside, rows, values, exposure)

    def __iter__(self) -> Iterator[Floats]:
        for start, length in zip(self.first_row.tolist(), self.length.tolist(), strict=True):
            yield self.values[start : start + length]
