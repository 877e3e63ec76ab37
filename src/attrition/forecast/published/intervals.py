"""80% intervals: the model's own variance, rescaled by the errors made at earlier origins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import gammaincinv, ndtri

from attrition.arrays import Floats
from attrition.forecast.triangle import ratio

TAILS = (0.1, 0.9)
MODEL_WEIGHT = 4.0  # the model's variance counts as this many periods of errors
MOST_PERIODS = 24  # errors overlap, so more of them never overrule the model altogether
HORIZON_REACH = 2.0  # in doublings: errors at nearby horizons count for more
MEAN_ABSOLUTE_NORMAL = np.sqrt(2 / np.pi)
LARGEST_SURPRISE = 8.0  # deviations; one freak period must not set the width for years
ROUNDS_TO_ZERO = 0.1  # of the forecast; a bound this low should not rule out nothing at all


@dataclass(frozen=True)
class Estimate:
    """A forecast from one origin. Arrays end in [horizon]; `actual` is NaN where unknown."""

    origin: int
    forecast: Floats
    variance: Floats
    actual: Floats
    upside: Floats | float = 0.0  # the upper bound is at least this far above the forecast
    floor: Floats | float = 0.0  # where this is positive, the lower bound is at least this

    def bounds(self) -> Floats:
        """[2, ...]: gamma quantiles, which stay above zero; normal ones for losses."""
        tails = np.reshape(TAILS, (2,) + (1,) * self.forecast.ndim)
        normal = self.forecast + ndtri(tails) * np.sqrt(self.variance)
        # A flatter gamma than this has nearly all its mass at zero, and its upper bound shrinks.
        shape = np.maximum(ratio(self.forecast**2, self.variance), 0.01)
        skewed = (self.forecast > 0) & (shape < 1e6)
        shape = np.where(skewed, shape, 1)
        share = gammaincinv(shape, tails) / shape
        gamma = self.forecast * np.where(share < ROUNDS_TO_ZERO, 0, share)
        lower, upper = np.where(skewed, gamma, normal)
        lower = np.where(self.forecast == 0, 0, lower)
        lower = np.where(np.greater(self.floor, 0), np.maximum(lower, self.floor), lower)
        return np.stack(
            [np.minimum(lower, self.forecast), np.maximum(upper, self.forecast + self.upside)]
        )

    def surprises(self) -> Floats:
        """Errors in standard deviations, on the cube-root scale where a gamma is near normal."""
        spread = ratio(self.variance, self.forecast**2)
        spread = np.where((spread > 0) & (self.forecast > 0), spread, np.nan)
        if self.forecast.ndim > 1:
            # Most outcomes of a thin cell are zero, which says little about its spread.
            spread = np.where(spread < 1, spread, np.nan)
        off = np.cbrt(ratio(self.actual, self.forecast)) - 1 + np.minimum(spread, 1) / 9
        surprises: Floats = np.minimum(np.abs(off) * 3 / np.sqrt(spread), LARGEST_SURPRISE)
        return surprises.reshape(-1, self.forecast.shape[-1])


def calibrate(present: Estimate, trials: Sequence[Estimate]) -> Estimate:
    """Rescale the variance by how surprising the outcomes of earlier forecasts have been."""
    steps = np.arange(1, present.forecast.shape[-1] + 1)
    sums, counts = np.zeros((2, len(steps)))
    periods: set[int] = set()
    for each in trials:
        surprises = each.surprises()
        known = (~np.isnan(surprises)).sum(axis=0)
        sums, counts = sums + np.nansum(surprises, axis=0), counts + known
        periods.update(each.origin + steps[known > 0])
    nearness = np.exp(-0.5 * (np.log2(steps[:, None] / steps) / HORIZON_REACH) ** 2)
    seen = np.nan_to_num(ratio(nearness @ sums, nearness @ counts)) / MEAN_ABSOLUTE_NORMAL
    evidence = min(len(periods), MOST_PERIODS)
    scale = (MODEL_WEIGHT + evidence * seen) / (MODEL_WEIGHT + evidence)
    # The scale is itself uncertain.
    variance = present.variance * scale**2 * (1 + 2 / (MODEL_WEIGHT + evidence))
    return replace(present, variance=variance)


def widen(present: Estimate, trials: Sequence[Estimate]) -> Estimate:
    """The same for a variance that holds doubts which no trial has met, so it never narrows.

    A variance of zero cannot be rescaled, so it gives way to the trials' mean squared error.
    """
    misses = np.reshape([e.actual - e.forecast for e in trials], (-1, len(present.forecast)))
    squares = np.nan_to_num(ratio(np.nansum(misses**2, axis=0), (~np.isnan(misses)).sum(axis=0)))
    variance = np.maximum(calibrate(present, trials).variance, present.variance)
    return replace(present, variance=np.where(variance > 0, variance, squares))
