"""Alarms as a team would have seen them, running a detector at the end of every week.

The hindsight detector scales each series by its whole history and takes one stray ticket in the
latest week for a change. Here the noise is Poisson, so what is rare for a customer is judged by
how rare it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.churn.changes.histories import BASELINE_WEEKS, MINIMUM_WEEKS, Histories
from attrition.churn.changes.noise import Noise, Scale
from attrition.churn.changes.partition import last_changes, log_likelihood

# Keeps steady counts to about one alarm in ten years. One stray event scores at most 2 ln(104).
ALARM_DEVIANCE = 12.0
# A lower bar keeps an alarm standing, or a borderline one would flicker.
_HOLD_DEVIANCE = 8.0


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


def replay(histories: Histories, directions: Integers, scales: Sequence[Scale] = ()) -> Alarms:
    """`directions` is -1 for a signal whose fall is bad and +1 for one whose rise is bad.

    Without `scales`, these customers are taken to be the whole segment.
    """
    scales = scales or [
        Scale.pool(Noise.measure(histories, column), direction)
        for column, direction in enumerate(directions)
    ]
    floor, unit = np.array([(each.floor, each.unit) for each in scales]).T[:, :, None, None]
    can_spike = np.array([each.can_spike for each in scales])
    first_row, standing = histories.first_row, np.zeros(len(histories.values), np.int64)
    for batch in histories.batches():
        onsets = _standing_onsets((batch.values - floor) / unit, directions, can_spike)
        standing[batch.rows[batch.inside]] = onsets[batch.inside]

    # No alarm stands in a first week, so a run of rows never spans two customers.
    edges = np.flatnonzero(np.diff(standing > 0, prepend=False, append=False))
    raised, last = edges[::2], edges[1::2] - 1
    customer = np.searchsorted(first_row, raised, side="right") - 1
    offset = first_row[customer]
    return Alarms(customer, standing[raised], raised - offset, last - offset)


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

    def at(table: Floats, week: Integers | int, who: Integers) -> Floats:
        found: Floats = table.reshape(len(table), -1).take(week * customers + who, axis=1)
        return found

    def is_alarming(who: Integers, onset: Integers, end: int, bar: float) -> Flags:
        """Some signal is clearly worse since the onset, and its latest segment is no recovery."""
        before, total = at(running, onset, who), at(running, end, who)
        deviance = 2 * (
            log_likelihood(before, onset)
            + log_likelihood(total - before, end - onset)
            - log_likelihood(total, end)
        )
        noise = np.where(spiky, at(own_dispersion, end, who), at(own_dispersion, onset, who))
        latest = np.maximum(changes[end, who], onset)
        overall = worse * ((total - before) / (end - onset) - before / onset)
        lately = worse * ((total - at(running, latest, who)) / (end - latest) - before / onset)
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
