"""Find where each customer's weekly signals changed, and whether they turned bad for good.

The search is ruptures': Truong, Oudre and Vayatis (2020), "Selective review of offline change point
detection methods", Signal Processing 167. The penalty is from Schwarz (1978).
"""

from dataclasses import dataclass
from itertools import chain
from math import log
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from ruptures import KernelCPD

from attrition.arrays import Flags, Floats, Integers
from attrition.churn.changes.histories import BASELINE_WEEKS, MINIMUM_WEEKS, Batch, Histories

Status = Literal["too_short", "flat", "no_change", "no_deterioration", "deterioration"]

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Detection:
    """`breakpoints` are the first weeks of every segment but the first, as row indices.

    `onset` is the breakpoint at which a deterioration that lasts to the last week began. It is set
    exactly when `status` is `deterioration`; `no_deterioration` means changes of any other kind.
    """

    status: Status
    breakpoints: tuple[int, ...] = ()
    onset: int | None = None


def detect_deteriorations(
    histories: Histories, directions: ArrayLike, min_size: int = 1, strictness: float = 1
) -> list[Detection]:
    """Segment each customer's series, unsmoothed, into runs of constant mean.

    `directions` is -1 for a signal whose fall is bad and +1 for one whose rise is bad. Pass whole
    weeks only: a part week reads as a fall. `strictness` multiplies the penalty for a change.
    """
    directions = np.asarray(directions)
    if directions.shape != histories.values.shape[1:] or {*directions.tolist()} - {-1, 1}:
        raise ValueError("values must be weeks by signals, with a direction of -1 or +1 for each.")
    if not np.isfinite(histories.values).all():
        raise ValueError("A series has a missing or infinite value; a silent week is zero.")
    flat, too_short = Detection("flat"), Detection("too_short")
    found = [flat if weeks >= MINIMUM_WEEKS else too_short for weeks in histories.length.tolist()]
    for batch in histories.batches():
        badness = _standardise(_without_exposure(batch) * directions[:, None, None], batch.inside)
        detections = _detect(badness, histories.length[batch.customers], min_size, strictness)
        for customer, detection in zip(batch.customers.tolist(), detections, strict=True):
            found[customer] = detection
    return found


def _average(values: Floats, inside: Flags) -> Floats:
    # Strictly in order, so that rounding does not depend on the shape of the batch.
    mean: Floats = values.cumsum(axis=1)[:, -1:] / inside.sum(axis=0)
    return mean


def _without_exposure(batch: Batch) -> Floats:
    """Take out as much of the season as the customer follows, from none of it to all."""
    usual = _average(batch.exposure, batch.inside)
    swing = (batch.exposure - usual) * batch.inside
    variance = _average(swing * swing, batch.inside)
    slope = _average(swing * batch.values, batch.inside) / np.maximum(variance, _ROUNDING)
    in_full = _average(batch.values, batch.inside) / np.maximum(usual, _ROUNDING)
    adjusted: Floats = batch.values - slope.clip(0, in_full.clip(0)) * swing
    return adjusted


def _standardise(series: Floats, inside: Flags) -> Floats:
    """Unit variance, which is the noise level if nothing changed. A flat signal becomes zero."""
    mean = _average(series, inside)
    centred = (series - mean) * inside
    deviation = np.sqrt(_average(centred * centred, inside))
    scaled: Floats = centred / np.where(deviation > _ROUNDING * abs(mean), deviation, np.inf)
    # Counts often tie two segmentations exactly; rounding keeps units from breaking the tie.
    return scaled.round(9)


def _detect(badness: Floats, length: Integers, min_size: int, strictness: float) -> list[Detection]:
    """`badness` is signals by weeks by customers."""
    lengths, varying = length.tolist(), badness.any(axis=1).sum(axis=0).tolist()
    # Schwarz's criterion: a change adds one mean for each signal, and its own position.
    penalties = [
        strictness * (count + 1) * log(weeks) for count, weeks in zip(varying, lengths, strict=True)
    ]
    search = KernelCPD(kernel="linear", min_size=min_size)
    breakpoints = [
        tuple(map(int, search.fit(series[:weeks]).predict(pen=penalty)[:-1]))
        for series, weeks, penalty in zip(badness.T.copy(), lengths, penalties, strict=True)
    ]
    running = np.pad(badness.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
    who = np.repeat(np.arange(len(lengths)), list(map(len, breakpoints)))
    week = np.fromiter(chain.from_iterable(breakpoints), np.int64)
    onsets = _onsets(running, who, week, length, np.array(penalties)).tolist()
    return [
        Detection("deterioration" if onset else "no_deterioration", changes, onset or None)
        if changes
        else Detection("no_change" if count else "flat")
        for changes, onset, count in zip(breakpoints, onsets, varying, strict=True)
    ]


def _onsets(
    running: Floats, who: Integers, week: Integers, length: Integers, penalty: Floats
) -> Integers:
    """The clearest lasting turn for the worse, traced back through any that led up to it, or 0.

    `who` and `week` list the breakpoints in order.
    """
    onset, end = np.zeros_like(length), length
    while len(who):
        shift, evidence = _compare(running, who, week, week, end[who])
        is_turn = (week >= BASELINE_WEEKS) & (evidence > penalty[who])
        # The weeks after each later change must be still clearly bad, or nearer bad than good.
        for apart in range(1, np.bincount(who).max()):
            turn = np.flatnonzero(is_turn[:-apart] & (who[:-apart] == who[apart:]))
            own, overall = who[turn], shift[:, turn]
            lately, still = _compare(running, own, week[turn], week[turn + apart], end[own])
            is_nearer_bad = sum(overall * (lately - overall / 2)) >= 0
            is_turn[turn] = is_nearer_bad | (still > penalty[own])

        clearest, end = np.zeros(len(length)), np.zeros_like(length)
        np.maximum.at(clearest, who, evidence * is_turn)
        np.maximum.at(end, who, week * (is_turn & (evidence == clearest[who])))
        onset = np.where(end > 0, end, onset)
        is_earlier = week < end[who]
        who, week = who[is_earlier], week[is_earlier]
    return onset


def _compare(
    running: Floats, who: Integers, baseline: Integers, start: Integers, end: Integers
) -> tuple[Floats, Floats]:
    """Each signal's mean from `start` to `end` less its mean in the first `baseline` weeks.

    Also the squared error that the split saves: signals that worsened count for, others against.
    """
    before, first, last = (running[:, week, who] for week in (baseline, start, end))
    shift = (last - first) / (end - start) - before / baseline
    return shift, sum(shift * abs(shift)) * baseline * (end - start) / (baseline + end - start)
