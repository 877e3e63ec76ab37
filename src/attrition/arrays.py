"""Names for the kinds of array that the numerics pass around, and a few steps on them."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_ROWS_IN_CACHE = 4_096


def row_blocks(rows: int) -> Iterator[slice]:
    """Several passes over one block at a time stay in the processor's cache."""
    return (slice(first, first + _ROWS_IN_CACHE) for first in range(0, rows, _ROWS_IN_CACHE))


def is_first_of(numbers: Integers) -> Flags:
    """The rows at which each of these sorted numbers, none of them negative, first stands."""
    is_first: Flags = np.diff(numbers, prepend=-1) > 0
    return is_first


def rows_by(table: pa.Table | None, column: str) -> dict[str, pa.Table]:
    """The rows of each value in a column, in the order of the values. None has no rows."""
    if table is None:
        return {}
    ordered, found, first = table.sort_by(column), {}, 0
    for each in ordered[column].value_counts().to_pylist():
        found[each["values"]] = ordered.slice(first, each["counts"])
        first += each["counts"]
    return found


def mean_row(rows: Floats) -> Floats:
    """Zeros where there are no rows."""
    mean: Floats = rows.sum(axis=0) / max(len(rows), 1)
    return mean
