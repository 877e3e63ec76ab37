"""The guard on decay ratios."""

from attrition.arrays import Flags, Floats
from attrition.forecast.triangle import Triangle


def is_outlier(current: Floats, previous: Floats, max_ratio: float) -> Flags:
    """A rebound from a near-dead period, which would multiply the rest of a chained path."""
    return (previous > 0) & (current > max_ratio * previous)


def count_outliers(triangle: Triangle, max_ratio: float) -> int:
    """How many ratios the guard keeps out of the decay estimates."""
    values = triangle.values[~triangle.is_opening]
    return int(is_outlier(values[:, 1:], values[:, :-1], max_ratio).sum())
