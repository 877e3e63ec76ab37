"""Names for the kinds of array that the numerics pass around, and a few steps on them."""

from collections.abc import Iterator

import numpy as np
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


def mean_row(rows: Floats) -> Floats:
    """Zeros where there are no rows."""
    mean: Floats = rows.sum(axis=0) / max(len(rows), 1)
    return mean
