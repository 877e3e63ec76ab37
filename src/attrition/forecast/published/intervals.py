"""80% intervals: the model's own variance, rescaled by the errors made at earlier origins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import gammaincinv, ndtri

from attrition.arrays import Floats
from attrition.forecast.triangle import or_zero, ratio, ratio_or

TAILS = np.array([0.1, 0.9])
NORMAL_TAILS = ndtri(TAILS)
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

    def first(self, steps: int | None) -> "Estimate":
        """Of cohorts, which have no upside or floor."""
        arrays = (each[..., :steps] for each in (self.forecast, self.variance, self.actual))
        return Estimate(self.origin, *arrays)

    def bounds(self) -> Floats:
        """[2, ...]: gamma quantiles, which stay above zero; normal ones for losses."""
        forecast = self.forecast
        lower, upper = (forecast + each * np.sqrt(self.variance) for each in NORMAL_TAILS)
        # A flatter gamma than this has nearly all its mass at zero, and its upper bound shrinks.
        shape = np.maximum(ratio(forecast**2, self.variance), 0.01)
        skewed = (forecast > 0) & (shape < 1e6)
        share = gammaincinv(shape[skewed], TAILS[:, None]) / shape[skewed]
        lower[skewed], upper[skewed] = forecast[skewed] * np.where(share < ROUNDS_TO_ZERO, 0, share)
        lower[forecast == 0] = 0
        lower = np.where(np.greater(self.floor, 0), np.maximum(lower, self.floor), lower)
        return np.array([np.minimum(lower, forecast), np.maximum(upper, forecast + self.upside)])


def calibrate(present: Estimate, trials: Sequence[Estimate]) -> Estimate:
    """Rescale the variance by how surprising the outcomes of earlier forecasts have been."""
    horizon, seen, evidence = present.forecast.shape[-1], np.zeros(1), 0
    if trials:
        surprises = _surprises(trials)
        is_known = ~np.isnan(surprises)
        origins = np.repeat(
            [e.origin for e in trials], [e.forecast.size // horizon for e in trials]
        )
        periods = (origins[:, None] + np.arange(horizon))[is_known]
        evidence = min(len(set(periods.tolist())), MOST_PERIODS)
        nearness = _nearness(horizon)
        sums, counts = or_zero(surprises).sum(axis=0), is_known.sum(axis=0)
        seen = ratio_or(nearness @ sums, nearness @ counts) / MEAN_ABSOLUTE_NORMAL
    scale = (MODEL_WEIGHT + evidence * seen) / (MODEL_WEIGHT + evidence)
    # The scale is itself uncertain.
    variance = present.variance * scale**2 * (1 + 2 / (MODEL_WEIGHT + evidence))
    return replace(present, variance=variance)


def _surprises(trials: Sequence[Estimate]) -> Floats:
    """[row, horizon]: errors in deviations, on the cube-root scale where a gamma is near normal."""
    stacked = np.concatenate([(e.forecast, e.variance, e.actual) for e in trials], axis=1)
    forecast, variance, actual = stacked.reshape(3, -1, trials[0].forecast.shape[-1])
    spread = ratio(variance, forecast**2)
    # Most outcomes of a thin cell are zero, which says little about its spread.
    widest = 1 if trials[0].forecast.ndim > 1 else np.inf
    spread = np.where((spread > 0) & (spread < widest) & (forecast > 0), spread, np.nan)
    off = np.cbrt(ratio(actual, forecast)) - 1 + np.minimum(spread, 1) / 9
    surprises: Floats = np.minimum(np.abs(off) * 3 / np.sqrt(spread), LARGEST_SURPRISE)
    return surprises


@cache
def _nearness(horizon: int) -> Floats:
    steps = np.arange(1, horizon + 1)
    nearness: Floats = np.exp(-0.5 * (np.log2(steps[:, None] / steps) / HORIZON_REACH) ** 2)
    return nearness


def widen(present: Estimate, trials: Sequence[Estimate]) -> Estimate:
    """The same for a variance that holds doubts which no trial has met, so it never narrows.

    A variance of zero cannot be rescaled, so it gives way to the trials' mean squared error.
    """
    misses = np.reshape([e.actual - e.forecast for e in trials], (-1, len(present.forecast)))
    squares = ratio_or(np.nansum(misses**2, axis=0), (~np.isnan(misses)).sum(axis=0))
    variance = np.maximum(calibrate(present, trials).variance, present.variance)
    return replace(present, variance=np.where(variance > 0, variance, squares))
