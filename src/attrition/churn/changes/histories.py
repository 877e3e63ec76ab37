"""Dense weekly series, from sparse weekly activity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Histories:
    """Customers in order of key. Their weeks lie end to end in `values`, weeks by signals."""

    customer_key: Integers
    first_week: Integers
    length: Integers
    values: Floats

    @classmethod
    def from_tables(cls, windows: pa.Table, activity: pa.Table, measures: Sequence[str]) -> Self:
        """`windows` has customer_key, first_week and last_week, and at least one row."""
        windows = windows.sort_by("customer_key")
        keys, first, last = (
            windows[name].to_numpy().astype(np.int64)
            for name in ("customer_key", "first_week", "last_week")
        )
        length = np.maximum(last - first + 1, 0)
        activity = activity.select(["customer_key", "week", *measures]).filter(
            pc.is_in(activity["customer_key"], windows["customer_key"].combine_chunks())
        )
        owner = np.searchsorted(keys, activity["customer_key"].to_numpy())
        position = activity["week"].to_numpy() - first[owner]
        inside = (position >= 0) & (position < length[owner])
        rows = ((length.cumsum() - length)[owner] + position)[inside]
        values = np.zeros((length.sum(), len(measures)))
        for column, measure in enumerate(measures):
            values[rows, column] = activity[measure].cast(pa.float64()).to_numpy()[inside]
        return cls(keys, first, length, values)

    @property
    def first_row(self) -> Integers:
        return self.length.cumsum() - self.length

    def __iter__(self) -> Iterator[Floats]:
        for start, length in zip(self.first_row.tolist(), self.length.tolist(), strict=True):
            yield self.values[start : start + length]
