"""Names for the kinds of array that the numerics pass around, and a way through tall ones."""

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
