"""Find where one customer's weekly signals changed, and whether they turned bad for good."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from ruptures import KernelCPD

Floats = NDArray[np.float64]
Status = Literal["too_short", "flat", "no_change", "no_deterioration", "deterioration"]

MINIMUM_WEEKS = 8
# The burst that comes with signing up is no habit to fall from.
_BASELINE_WEEKS = 4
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


def detect_deterioration(series: ArrayLike, directions: ArrayLike) -> Detection:
    """Segment a weeks-by-signals array, unsmoothed, into runs of constant mean.

    `directions` is -1 for a signal whose fall is bad and +1 for one whose rise is bad. Pass whole
    weeks only: a part week reads as a fall.
    """
    series, directions = np.asarray(series, np.float64), np.asarray(directions)
    if series.ndim != 2 or directions.shape != series.shape[1:] or (abs(directions) != 1).any():
        raise ValueError("series must be weeks by signals, with a direction of -1 or +1 for each.")
    if not np.isfinite(series).all():
        raise ValueError("series has a missing or infinite value; a silent week is zero.")
    if len(series) < MINIMUM_WEEKS:
        return Detection("too_short")
    varies = np.ptp(series, axis=0) > _ROUNDING * np.abs(series).max(axis=0)
    if not varies.any():
        return Detection("flat")

    badness = _standardise(series[:, varies] * directions[varies])
    weeks, signals = badness.shape
    # Schwarz's criterion: a change adds one mean for each signal, and its own position.
    penalty = (signals + 1) * float(np.log(weeks))
    ends = KernelCPD(kernel="linear", min_size=1).fit(badness).predict(pen=penalty)
    breakpoints = tuple(int(end) for end in ends[:-1])
    if not breakpoints:
        return Detection("no_change")
    onset = _onset(badness, breakpoints, penalty)
    return Detection("no_deterioration" if onset is None else "deterioration", breakpoints, onset)


def _standardise(series: Floats) -> Floats:
    """Unit variance, which is the noise level if nothing changed."""
    scaled: Floats = (series - series.mean(axis=0)) / series.std(axis=0)
    # Counts often tie two segmentations exactly; rounding keeps units from breaking the tie.
    return scaled.round(9)


def _onset(badness: Floats, breakpoints: tuple[int, ...], penalty: float) -> int | None:
    """The clearest lasting turn for the worse, traced back through any that led up to it."""
    candidates = [
        (evidence, week)
        for week in breakpoints
        if week >= _BASELINE_WEEKS
        and (evidence := _evidence(badness[:week], badness[week:])) > penalty
        and _lasts(badness, week, breakpoints, penalty)
    ]
    if not candidates:
        return None
    _, week = max(candidates)
    earlier = _onset(badness[:week], breakpoints[: breakpoints.index(week)], penalty)
    return week if earlier is None else earlier


def _evidence(before: Floats, after: Floats) -> float:
    """The squared error a split saves: signals that worsened count for, the others against."""
    shift = after.mean(axis=0) - before.mean(axis=0)
    return float(shift @ np.abs(shift)) * len(before) * len(after) / (len(before) + len(after))


def _lasts(badness: Floats, week: int, breakpoints: tuple[int, ...], penalty: float) -> bool:
    """Whether the weeks after each later change are still clearly bad, or nearer bad than good."""
    before = badness[:week]
    baseline = before.mean(axis=0)
    shift = badness[week:].mean(axis=0) - baseline
    return all(
        (badness[later:].mean(axis=0) - baseline) @ shift >= shift @ shift / 2
        or _evidence(before, badness[later:]) > penalty
        for later in breakpoints
        if later > week
    )
