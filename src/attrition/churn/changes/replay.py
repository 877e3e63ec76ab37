"""Alarms as a team would have seen them, running a detector at the end of every week.

The hindsight detector scales each series by its whole history and takes one stray ticket in the
latest week for a change. Here the noise is Poisson, so what is rare for a customer is judged by
how rare it is.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from attrition.churn.changes.hindsight import BASELINE_WEEKS, MINIMUM_WEEKS
from attrition.churn.changes.histories import Floats, Histories, Integers
from attrition.churn.changes.partition import last_changes, log_likelihood

Flags = NDArray[np.bool_]

# Keeps steady counts to about one alarm in ten years. One stray event scores at most 2 ln(104).
ALARM_DEVIANCE = 12.0
# A lower bar keeps an alarm standing, or a borderline one would flicker.
_HOLD_DEVIANCE = 8.0
# Few enough customers at once that a week's arrays stay in the processor's cache.
_BATCH = 256


@dataclass(frozen=True)
class Alarms:
    """One entry for each alarm, in order. Weeks are positions in the customer's own series.

    An alarm stands from the end of week `raised` to the end of week `last`, and dates the change
    to week `onset`.
    """

    customer: Integers
    onset: Integers
    raised: Integers
    last: Integers


def replay(histories: Histories, directions: Integers) -> Alarms:
    """`directions` is -1 for a signal whose fall is bad and +1 for one whose rise is bad."""
    counts, can_spike = as_counts(histories, directions)
    first_row = histories.first_row
    standing = np.zeros(len(counts), np.int64)
    examined = np.flatnonzero(histories.length >= MINIMUM_WEEKS)
    by_length = examined[np.argsort(histories.length[examined], kind="stable")]
    for start in range(0, len(by_length), _BATCH):
        batch = by_length[start : start + _BATCH]
        week = np.arange(histories.length[batch].max())[:, None]
        inside = week < histories.length[batch]
        rows = np.where(inside, first_row[batch] + week, 0)
        onsets = _standing_onsets(counts.T[:, rows] * inside, directions, can_spike)
        standing[rows[inside]] = onsets[inside]

    # No alarm stands in a first week, so a run of rows never spans two customers.
    edges = np.flatnonzero(np.diff(standing > 0, prepend=False, append=False))
    raised, last = edges[::2], edges[1::2] - 1
    customer = np.searchsorted(first_row, raised, side="right") - 1
    offset = first_row[customer]
    return Alarms(customer, standing[raised], raised - offset, last - offset)


def as_counts(histories: Histories, directions: Integers) -> tuple[Floats, Flags]:
    """Rescale each signal so that the median customer's variance equals their mean.

    The flags mark amounts whose rise is bad. Three tickets in a week are three pieces of evidence,
    but one large refund is only one.
    """
    counts = histories.values - histories.values.min(axis=0, initial=0)
    customers = len(histories.length)
    owner = np.repeat(np.arange(customers), histories.length)
    can_spike = np.zeros(len(directions), bool)
    for column, direction in enumerate(directions):
        signal = counts[:, column]
        positive = signal[signal > 0]
        if len(positive) == 0:
            continue
        # Week-to-week steps measure the noise whether or not the level has shifted.
        steps = np.bincount(owner[1:], np.diff(signal) ** 2 * (owner[1:] == owner[:-1]), customers)
        totals = np.bincount(owner, signal, customers)
        seen = (totals > 0) & (histories.length >= MINIMUM_WEEKS)
        dispersion = np.median(steps[seen] / totals[seen]) / 2 if seen.any() else 0.0
        can_spike[column] = direction > 0 and np.median(positive) > positive.min()
        # However regular customers are, one event more, or one missed, is no change.
        signal /= max(float(dispersion), positive.min() * (1 if direction > 0 else 0.5))
    return counts, can_spike


def _standing_onsets(counts: Floats, directions: Integers, can_spike: Flags) -> Integers:
    """Weeks by customers: the onset of the alarm that stands as each week ends, or 0 for none."""
    _, weeks, customers = counts.shape
    from_zero = ((0, 0), (1, 0), (0, 0))
    running = np.pad(counts.cumsum(axis=1), from_zero)
    squares = np.pad((counts * counts).cumsum(axis=1), from_zero)
    elapsed = np.maximum(np.arange(weeks + 1), 1)[:, None]
    own_dispersion = np.maximum(squares / np.maximum(running, 1e-300) - running / elapsed, 1)
    changes = last_changes(running, ALARM_DEVIANCE)
    worse, spiky = directions[:, None], can_spike[:, None]

    def is_alarming(who: Integers, onset: Integers, end: int, bar: float) -> Flags:
        """Some signal is clearly worse since the onset, and its latest segment is no recovery."""
        before, total = running[:, onset, who], running[:, end, who]
        deviance = 2 * (
            log_likelihood(before, onset)
            + log_likelihood(total - before, end - onset)
            - log_likelihood(total, end)
        )
        noise = np.where(spiky, own_dispersion[:, end, who], own_dispersion[:, onset, who])
        latest = np.maximum(changes[end, who], onset)
        overall = worse * ((total - before) / (end - onset) - before / onset)
        lately = worse * ((total - running[:, latest, who]) / (end - latest) - before / onset)
        clear = (deviance > bar * noise) & (overall > 0) & (lately >= overall / 3)
        return np.asarray(clear.any(axis=0))

    standing = np.zeros((weeks, customers), np.int64)
    for end in range(MINIMUM_WEEKS, weeks + 1):
        # Last week's alarm comes second, so that it keeps its onset for as long as it holds.
        held = standing[end - 2]
        fresh = np.where(changes[end] == held, 0, changes[end])
        for onsets, bar in ((fresh, ALARM_DEVIANCE), (held, _HOLD_DEVIANCE)):
            who = np.flatnonzero(onsets >= BASELINE_WEEKS)
            who = who[is_alarming(who, onsets[who], end, bar)]
            standing[end - 1, who] = onsets[who]
    return standing
