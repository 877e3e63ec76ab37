"""Optimal partitioning, which solves every prefix of a series on its way to the whole.

Jackson and others (2005), "An algorithm for optimal partitioning of data on an interval", IEEE
Signal Processing Letters 12(2).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from attrition.arrays import Floats, Integers

# Exposures are multiples of this, so that single precision adds them exactly.
EXPOSURE_STEP = 1 / 256
_TINY = 1e-30
# Far more than single precision can misjudge a likelihood by, for each unit counted.
_ROUGHNESS = 2e-5


def log_likelihood(total: NDArray[Any], exposure: NDArray[Any]) -> NDArray[Any]:
    """Of Poisson counts at their own rate, without the terms that no partition changes."""
    # In place, since this is the replay's inner loop.
    likelihood = total + _TINY
    likelihood /= np.maximum(exposure, EXPOSURE_STEP)
    np.log(likelihood, out=likelihood)
    likelihood *= total
    return likelihood


def last_changes(running: Floats, elapsed: Floats, penalty: float) -> Integers:
    """Where the last segment starts in the best partition of each customer's first t weeks.

    `running` is signals by (weeks + 1) by customers: running totals, from zero, of series that are
    never negative. `elapsed` is the same of their exposures. The result is (weeks + 1) by
    customers, and is 0 where no change pays its penalty in Poisson deviance. Row t reads nothing
    after week t.

    Single-precision logarithms are several times quicker, so they draw up a shortlist of starts,
    and only those are scored exactly.
    """
    signals, rows, customers = running.shape
    rough_totals, rough_elapsed = running.astype(np.float32), elapsed.astype(np.float32)
    slack = (_ROUGHNESS * (running.sum(axis=0) + rows)).astype(np.float32)
    gain, rough_gain = np.zeros((rows, customers)), np.zeros((rows, customers), np.float32)
    starts = np.full((rows, customers), np.arange(rows)[:, None])
    for end in range(1, rows):
        scores = rough_gain[:end].copy()
        for total, exposure in zip(rough_totals, rough_elapsed, strict=True):
            scores += log_likelihood(total[end] - total[:end], exposure[end] - exposure[:end])
        shortlist = np.flatnonzero(scores >= scores.max(axis=0) - slack[end])

        start, who = np.divmod(shortlist, customers)
        totals, exposures = (
            each[:, end].take(who, axis=1) - each.reshape(signals, -1).take(shortlist, axis=1)
            for each in (running, elapsed)
        )
        exact = sum(log_likelihood(totals, exposures), gain.take(shortlist))
        best = np.full(customers, -np.inf)
        np.maximum.at(best, who, exact)
        np.minimum.at(starts[end], who, np.where(exact == best[who], start, end))
        rough_gain[end] = gain[end] = best - penalty / 2
    return starts
