"""Carrying a path on where a specification has no evidence, as at ages nobody has reached."""

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.triangle import Triangle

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


def fill_gaps(paths: Floats, triangle: Triangle) -> None:
    """Replace NaN in [..., cohort, horizon] with the path's smoothed level, decayed."""
    decay = mature_decay(triangle)
    past_ages = triangle.ages[:, None] + np.arange(1 - REMEMBERED_PERIODS, 1)
    level = _smooth(triangle.at(past_ages), past_ages, np.full(len(past_ages), np.nan), decay)
    has_gap = np.isnan(paths).any(axis=-1)
    cohort = np.nonzero(has_gap)[-1]
    gapped = np.asfortranarray(paths[has_gap])
    _smooth(gapped, triangle.target_ages(paths.shape[-1])[cohort], level[cohort], decay)
    paths[has_gap] = np.nan_to_num(gapped)


def _smooth(paths: Floats, ages: Integers, level: Floats, decay: float) -> Floats:
    """Smooth along each row, filling its gaps in place, and return the final level."""
    # Age 1 gets full weight: age 0, when everyone is active, says little about later ages.
    weights = 1 / np.clip(ages, 1, SMOOTHED_PERIODS)
    for step in range(paths.shape[1]):
        level = level * decay
        value = np.where(np.isnan(paths[:, step]), level, paths[:, step])
        paths[:, step] = value
        level = np.where(np.isnan(level), value, level + weights[:, step] * (value - level))
    return level
