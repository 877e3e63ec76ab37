"""Alarms as a team would have seen them, running a detector at the end of every week.

The hindsight detector scales each series by its whole history and takes one stray ticket in the
latest week for a change. Here the noise is Poisson, so what is rare for a customer is judged by
how rare it is. A customer's own extra noise divides the deviance, as in quasi-likelihood:
Wedderburn (1974), Biometrika 61(3).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.churn.changes.histories import BASELINE_WEEKS, MINIMUM_WEEKS, Histories
from attrition.churn.changes.noise import Noise, Scale
from attrition.churn.changes.partition import EXPOSURE_STEP, last_changes, log_likelihood

# Keeps steady counts to about one alarm in ten years. One stray event scores at most 2 ln(104).
ALARM_DEVIANCE = 12.0
# A lower bar keeps an alarm standing, or a borderline one would flicker.
_HOLD_DEVIANCE = 8.0
# A customer has recovered once less than this share of their change for the worse is left.
_RECOVERED = 1 / 3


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


@dataclass(frozen=True)
class _Stretches:
    """A running total at an onset, at the start of the latest segment, and now."""

    before: Floats
    until_latest: Floats
    whole: Floats

    @property
    def since(self) -> Floats:
        return self.whole - self.before

    @property
    def lately(self) -> Floats:
        return self.whole - self.until_latest


def replay(
    histories: Histories,
    directions: Integers,
    scales: Sequence[Sequence[Scale]] = (),
    segment: Integers | None = None,
) -> Alarms:
    """`directions` is -1 for a signal whose fall is bad and +1 for one whose rise is bad.

    `scales` is segments by signals, and `segment` is each customer's place in it. Without them,
    these customers are taken to be one whole segment.
    """
    if segment is None:
        noises = (Noise.measure(histories, column) for column in range(len(directions)))
        scales, segment = [list(map(Scale.pool, noises, directions))], 0 * histories.length
    floors, units, can_spike = (
        np.array([[getattr(scale, name) for scale in own] for own in scales]).T
        for name in ("floor", "unit", "can_spike")
    )
    first_row, standing = histories.first_row, np.zeros(len(histories.values), np.int64)
    for batch in histories.batches():
        own = segment[batch.customers]
        floor, unit = floors[:, None, own], units[:, None, own]
        # A signal that goes below zero is no count, and does not shrink with a quiet season.
        exposure = np.where(floor < 0, 1.0, batch.exposure)
        counts = (batch.values - floor) / unit
        onsets = _standing_onsets(counts, exposure, directions, can_spike[:, own])
        standing[batch.rows[batch.inside]] = onsets[batch.inside]

    # No alarm stands in a first week, so a run of rows never spans two customers.
    edges = np.flatnonzero(np.diff(standing > 0, prepend=False, append=False))
    raised, last = edges[::2], edges[1::2] - 1
    customer = np.searchsorted(first_row, raised, side="right") - 1
    offset = first_row[customer]
    return Alarms(customer, standing[raised], raised - offset, last - offset)


def _standing_onsets(
    counts: Floats, exposure: Floats, directions: Integers, can_spike: Flags
) -> Integers:
    """Weeks by customers: the onset of the alarm that stands as each week ends, or 0 for none."""
    _, weeks, customers = counts.shape

    def running_total(series: Floats) -> Floats:
        return np.pad(series.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))

    def rate(total: Floats, exposed: Floats) -> Floats:
        return total / np.maximum(exposed, EXPOSURE_STEP)

    running, elapsed = running_total(counts), running_total(exposure)
    weeks_exposed = running_total((exposure > 0).astype(np.float64))
    # Pearson's statistic for the weeks so far, for each week that had any exposure.
    squares = running_total(rate(counts * counts, exposure))
    pearson = squares * elapsed / np.maximum(running, 1e-300) - running
    own_dispersion = np.maximum(pearson / np.maximum(weeks_exposed, 1), 1)
    changes = last_changes(running, elapsed, ALARM_DEVIANCE)
    worse = directions[:, None]

    def at(table: Floats, week: Integers | int, who: Integers) -> Floats:
        found: Floats = table.reshape(len(table), -1).take(week * customers + who, axis=1)
        return found

    def is_alarming(who: Integers, onset: Integers, end: int, bar: float) -> Flags:
        """Some signal is clearly worse since the onset, and its latest segment is no recovery."""
        latest = np.maximum(changes[end, who], onset)
        counted, exposed, seen = (
            _Stretches(at(each, onset, who), at(each, latest, who), at(each, end, who))
            for each in (running, elapsed, weeks_exposed)
        )
        deviance = 2 * (
            log_likelihood(counted.before, exposed.before)
            + log_likelihood(counted.since, exposed.since)
            - log_likelihood(counted.whole, exposed.whole)
        )
        spiky = can_spike[:, who]
        noise = np.where(spiky, at(own_dispersion, end, who), at(own_dispersion, onset, who))
        usual = rate(counted.before, exposed.before)
        overall = worse * (rate(counted.since, exposed.since) - usual)
        lately = worse * (rate(counted.lately, exposed.lately) - usual)
        # Someone who carries on as before while everyone else does more has not changed.
        plain = worse * (rate(counted.since, seen.since) - rate(counted.before, seen.before))
        is_worse = (overall > 0) & (plain > 0) & (lately >= _RECOVERED * overall)
        clear = (deviance > bar * noise) & is_worse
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
