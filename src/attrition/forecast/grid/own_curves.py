"""Forecasts from a cohort's own readings: a straight line through their logarithms."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.specifications import Basis
from attrition.forecast.triangle import Triangle, ratio

MIN_READINGS = 3


@dataclass(frozen=True)
class OwnCurve:
    """Least-squares sums for a·exp(b·age) or a·(age + 1)^b, as columns with a row a cohort."""

    triangle: Triangle
    is_power: bool
    readings: Floats
    mean_x: Floats
    mean_y: Floats
    spread_x: Floats
    spread_xy: Floats
    peak: Floats

    @classmethod
    def fit(cls, triangle: Triangle, is_power: bool, window: int | None) -> Self:
        """Zero and negative readings have no logarithm and are skipped."""
        width = triangle.values.shape[1]
        if window is None or window >= width:
            ages, values = np.arange(width)[None, :], triangle.values
        else:
            ages = triangle.ages[:, None] - np.arange(window)
            values = triangle.at(ages)
        usable = values > 0
        readings = usable.sum(axis=1, keepdims=True, dtype=float)
        x = _axis(np.maximum(ages, 0), is_power) * usable
        y = np.log(values, out=np.zeros_like(values), where=usable)
        divisor = np.where(readings >= MIN_READINGS, readings, np.nan)
        mean_x = x.sum(axis=1, keepdims=True) / divisor
        mean_y = y.sum(axis=1, keepdims=True) / divisor
        centred = (x - mean_x) * usable
        spread_x = np.einsum("ca,ca->c", centred, centred)[:, None]
        spread_xy = np.einsum("ca,ca->c", centred, y)[:, None]
        peak = values.max(axis=1, keepdims=True, where=usable, initial=0)
        return cls(triangle, is_power, readings, mean_x, mean_y, spread_x, spread_xy, peak)

    def project(self, basis: Basis, horizon: int, max_ratio: float) -> Floats:
        """[cohort, horizon], NaN for a cohort with too few readings or nothing to anchor on."""
        slope = ratio(self.spread_xy, self.spread_x)
        if basis == "level":
            from_x, from_y = self.mean_x, self.mean_y
        elif basis == "decay":
            last_age = self.triangle.ages[:, None]
            from_x, from_y = _axis(last_age, self.is_power), _log(self.triangle.latest)
        else:
            # The best line that passes through the reading at age 0.
            from_x, from_y = np.zeros(1), _log(self.triangle.values[:, :1])
            slope = ratio(
                self.spread_xy + self.readings * self.mean_x * (self.mean_y - from_y),
                self.spread_x + self.readings * self.mean_x**2,
            )
        ages = self.triangle.target_ages(horizon)
        x = _axis(np.arange(ages.max() + 1), self.is_power)[ages]  # a logarithm for each age once
        # A rising line through a few noisy readings would otherwise grow without limit.
        ceiling = _log(self.peak) + np.log(max_ratio)
        path: Floats = np.exp(np.minimum(from_y + slope * (x - from_x), ceiling))
        return path


def _axis(ages: Integers, is_power: bool) -> Floats:
    return np.log1p(ages, dtype=float) if is_power else ages.astype(float)


def _log(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))
