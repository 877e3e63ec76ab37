"""Find where one customer's weekly signals changed, and whether they turned bad for good."""

from dataclasses import dataclass
from math import log
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from ruptures import KernelCPD

from attrition.churn.changes.histories import Floats

Status = Literal["too_short", "flat", "no_change", "no_deterioration", "deterioration"]
# Each signal's running total at the start of the series, at each breakpoint and at the end.
Totals = dict[int, list[float]]

MINIMUM_WEEKS = 8
# The burst that comes with signing up is no habit to fall from.
BASELINE_WEEKS = 4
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


def detect_deterioration(series: ArrayLike, directions: ArrayLike, min_size: int = 1) -> Detection:
    """Segment a weeks-by-signals array, unsmoothed, into runs of constant mean.

    `directions` is -1 for a signal whose fall is bad and +1 for one whose rise is bad. Pass whole
    weeks only: a part week reads as a fall.
    """
    series, directions = np.asarray(series, np.float64), np.asarray(directions)
    if series.ndim != 2 or directions.shape != series.shape[1:] or {*directions.tolist()} - {-1, 1}:
        raise ValueError("series must be weeks by signals, with a direction of -1 or +1 for each.")
    if not np.isfinite(series).all():
        raise ValueError("series has a missing or infinite value; a silent week is zero.")
    if len(series) < MINIMUM_WEEKS:
        return Detection("too_short")
    badness = _standardise(series * directions)
    weeks, signals = badness.shape
    if signals == 0:
        return Detection("flat")

    # Schwarz's criterion: a change adds one mean for each signal, and its own position.
    penalty = (signals + 1) * log(weeks)
    ends = KernelCPD(kernel="linear", min_size=min_size).fit(badness).predict(pen=penalty)
    breakpoints = tuple(map(int, ends[:-1]))
    if not breakpoints:
        return Detection("no_change")
    running = badness.cumsum(axis=0)
    totals = {0: [0.0] * signals} | {end: running[end - 1].tolist() for end in ends}
    onset = _onset(totals, breakpoints, weeks, penalty)
    return Detection("no_deterioration" if onset is None else "deterioration", breakpoints, onset)


def _standardise(series: Floats) -> Floats:
    """The signals that vary, at unit variance, which is the noise level if nothing changed."""
    mean = series.sum(axis=0) / len(series)
    centred = series - mean
    deviation = np.sqrt((centred * centred).sum(axis=0) / len(series))
    varies = deviation > _ROUNDING * abs(mean)
    scaled: Floats = centred[:, varies] / deviation[varies]
    # Counts often tie two segmentations exactly; rounding keeps units from breaking the tie.
    return scaled.round(9)


def _onset(totals: Totals, breakpoints: tuple[int, ...], end: int, penalty: float) -> int | None:
    """The clearest lasting turn for the worse, traced back through any that led up to it."""
    candidates = [
        (evidence, week)
        for index, week in enumerate(breakpoints)
        if week >= BASELINE_WEEKS
        and (evidence := _evidence(totals, week, week, end)) > penalty
        and all(_lasts(totals, week, later, end, penalty) for later in breakpoints[index + 1 :])
    ]
    if not candidates:
        return None
    _, week = max(candidates)
    earlier = _onset(totals, breakpoints[: breakpoints.index(week)], week, penalty)
    return week if earlier is None else earlier


def _shift(totals: Totals, baseline: int, start: int, end: int) -> list[float]:
    """Each signal's mean from `start` to `end`, less its mean in the first `baseline` weeks."""
    return [
        (last - first) / (end - start) - before / baseline
        for before, first, last in zip(totals[baseline], totals[start], totals[end], strict=True)
    ]


def _evidence(totals: Totals, baseline: int, start: int, end: int) -> float:
    """The squared error a split saves: signals that worsened count for, the others against."""
    worsening = sum(shift * abs(shift) for shift in _shift(totals, baseline, start, end))
    return worsening * baseline * (end - start) / (baseline + end - start)


def _lasts(totals: Totals, week: int, later: int, end: int, penalty: float) -> bool:
    """Whether the weeks after a later change are still clearly bad, or nearer bad than good."""
    shifts = zip(_shift(totals, week, week, end), _shift(totals, week, later, end), strict=True)
    return (
        sum(overall * (lately - overall / 2) for overall, lately in shifts) >= 0
        or _evidence(totals, week, later, end) > penalty
    )
