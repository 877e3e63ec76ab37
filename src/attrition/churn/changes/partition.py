"""Optimal partitioning, which solves every prefix of a series on its way to the whole."""

import numpy as np

from attrition.churn.changes.histories import Floats, Integers

_TINY = 1e-300


def log_likelihood(total: Floats, weeks: Floats | Integers | int) -> Floats:
    """Of Poisson counts at their own mean, without the terms that no partition changes."""
    # In place, since this is the replay's inner loop.
    likelihood: Floats = total + _TINY
    likelihood /= weeks
    np.log(likelihood, out=likelihood)
    likelihood *= total
    return likelihood


def last_changes(running: Floats, penalty: float) -> Integers:
    """Where the last segment starts in the best partition of each customer's first t weeks.

    `running` is signals by (weeks + 1) by customers: running totals, from zero, of series that are
    never negative. The result is (weeks + 1) by customers, and is 0 where no change pays its
    penalty in Poisson deviance. Row t reads nothing after week t.
    """
    _, rows, customers = running.shape
    gain = np.zeros((rows, customers))
    starts = np.zeros((rows, customers), np.int64)
    everyone = np.arange(customers)
    for end in range(1, rows):
        weeks = np.arange(end, 0, -1.0)[:, None]
        candidates = gain[:end].copy()
        for signal in running:
            candidates += log_likelihood(signal[end] - signal[:end], weeks)
        starts[end] = candidates.argmax(axis=0)
        gain[end] = candidates[starts[end], everyone] - penalty / 2
    return starts
