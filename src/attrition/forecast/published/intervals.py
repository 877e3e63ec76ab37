"""80% intervals: the model's own variance, rescaled by the errors made at earlier origins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincinv, ndtri

from attrition.arrays import Floats
from attrition.forecast.triangle import ratio

TAILS = (0.1, 0.9)
MODEL_WEIGHT = 4.0  # the model's variance counts as this many periods of errors
MOST_PERIODS = 24
HORIZON_REACH = 2.0  # in doublings: errors at nearby horizons count for more
MEAN_ABSOLUTE_NORMAL = np.sqrt(2 / np.pi)
LARGEST_SURPRISE = 8.0
ROUNDS_TO_ZERO = 0.1  # of the forecast


@dataclass(frozen=True)
class Estimate:
    """A forecast from one origin. Arrays end in [horizon]; `actual` is NaN where unknown."""

    origin: int
    forecast: Floats
    variance: Floats
    actual: Floats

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
        return np.stack([np.minimum(lower, self.forecast), np.maximum(upper, self.forecast)])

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


def calibrate(estimates: Sequence[Estimate]) -> list[Estimate]:
    """Rescale each variance by how surprising the outcomes known at its origin had been."""
    steps = np.arange(1, estimates[0].forecast.shape[-1] + 1)
    nearness = np.exp(-0.5 * (np.log2(steps[:, None] / steps) / HORIZON_REACH) ** 2)
    surprises = [each.surprises() for each in estimates]
    sums = np.array([np.nansum(each, axis=0) for each in surprises])
    counts = np.array([(~np.isnan(each)).sum(axis=0) for each in surprises])
    periods = np.array([each.origin for each in estimates])[:, None] + steps

    calibrated = []
    for each in estimates:
        known = (periods <= each.origin) & (counts > 0)
        seen = ratio(nearness @ (sums * known).sum(axis=0), nearness @ (counts * known).sum(axis=0))
        evidence = min(len(np.unique(periods[known])), MOST_PERIODS)
        scale = np.nan_to_num(seen) / MEAN_ABSOLUTE_NORMAL
        scale = (MODEL_WEIGHT + evidence * scale) / (MODEL_WEIGHT + evidence)
        # The scale is itself uncertain.
        variance = each.variance * scale**2 * (1 + 2 / (MODEL_WEIGHT + evidence))
        calibrated.append(Estimate(each.origin, each.forecast, variance, each.actual))
    return calibrated
