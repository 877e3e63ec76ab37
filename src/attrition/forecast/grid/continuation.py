"""Carrying a path on where a specification has no evidence, as at ages nobody has reached."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.triangle import Triangle, or_zero

SMOOTHED_PERIODS = 4
REMEMBERED_PERIODS = 24


def mature_decay(triangle: Triangle) -> float:
    """The pooled rate of decay per period over the oldest two thirds of ages, at most 1."""
    # Comparing readings far apart keeps one unusual period from setting the rate.
    lag = max(1, triangle.values.shape[1] // 3)
    earlier, later = triangle.values[:, lag:-lag], triangle.values[:, 2 * lag :]
    paired = (earlier >= 0) & (later >= 0)
    before, after = earlier[paired].sum(), later[paired].sum()
    return float((after / before) ** (1 / lag)) if after < before else 1.0


@dataclass(frozen=True)
class Continuation:
    """A cohort's level decays each period, and moves part of the way to any reading."""

    triangle: Triangle
    decay: float
    levels: Floats  # at the origin; NaN with no recent reading

    @classmethod
    def of(cls, triangle: Triangle) -> Self:
        decay = mature_decay(triangle)
        ages = triangle.ages[:, None] + np.arange(1 - REMEMBERED_PERIODS, 1)
        readings = triangle.at(ages)
        is_read = ~np.isnan(readings)
        # The first reading sets the level. Each is then worn down by every later period.
        weights = np.where(is_read.cumsum(axis=1) == 1, 1, _weights(ages)) * is_read
        lasting = (decay * (1 - weights[:, :0:-1])).cumprod(axis=1)[:, ::-1]
        parts = weights * or_zero(readings)
        levels = (parts[:, :-1] * lasting).sum(axis=1) + parts[:, -1]
        return cls(triangle, decay, np.where(is_read.any(axis=1), levels, np.nan))

    def fill_gaps(self, paths: Floats) -> None:
        """Replace NaN in [..., cohort, horizon] with the path's smoothed level, decayed."""
        has_gap = np.isnan(paths).any(axis=-1)
        cohort = np.nonzero(has_gap)[-1]
        gapped, level = np.ascontiguousarray(paths[has_gap].T), self.levels[cohort]
        weights = _weights(self.triangle.target_ages(len(gapped))).T[:, cohort]
        for values, is_gap, weight in zip(gapped, np.isnan(gapped), weights, strict=True):
            level *= self.decay
            np.copyto(values, level, where=is_gap)
            level = np.where(np.isnan(level), values, level + weight * (values - level))
        paths[has_gap] = or_zero(gapped).T


def _weights(ages: Integers) -> Floats:
    """Age 1 gets full weight: age 0, when everyone is active, says little about later ages."""
    weights: Floats = 1 / np.minimum(np.maximum(ages, 1), SMOOTHED_PERIODS)
    return weights
