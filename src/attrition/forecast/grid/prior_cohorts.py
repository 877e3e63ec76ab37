"""Forecasts from what other cohorts did at the same age."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.forecast.grid.guard import is_outlier
from attrition.forecast.specifications import Basis, Estimator
from attrition.forecast.triangle import Triangle, ratio


@dataclass(frozen=True)
class Evidence:
    """One basis's readings by age, the latest cohort first, with what each is a ratio to."""

    values: Floats
    bases: Floats
    usable: Flags

    @classmethod
    def gather(cls, triangle: Triangle, basis: Basis, max_ratio: float) -> Self:
        values = np.ascontiguousarray(triangle.values[~triangle.is_opening][::-1].T)
        usable = ~np.isnan(values)
        if basis == "level":
            bases = np.ones_like(values)
        elif basis == "survival":
            bases = values[:1].repeat(len(values), axis=0)
        else:
            bases = np.concatenate([np.full_like(values[:1], np.nan), values[:-1]])
            usable &= (values >= 0) & ~is_outlier(values, bases, max_ratio)
        return cls(values, bases, usable)

    @cached_property
    def pairs(self) -> list[Floats]:
        """Numerators and denominators as [age, rank], padded with zeros.

        A return after an empty period has no ratio, but without it thin cohorts could only shrink.
        """
        keep = self.usable & (self.bases >= 0)
        return _pack(keep.sum(axis=1), self.values[keep], self.bases[keep])

    @cached_property
    def _ratios(self) -> tuple[Floats, Integers]:
        """As [age, rank], padded with zeros; and how many there are at each age."""
        keep = self.usable & (self.bases > 0)
        counts = keep.sum(axis=1)
        return _pack(counts, self.values[keep] / self.bases[keep])[0], counts

    def counts(self, window: int | None) -> Floats:
        """The number of cohorts behind the estimate at each age."""
        counts: Floats = np.minimum(self._ratios[1], float(window or np.inf))
        return counts

    def estimate(self, estimator: Estimator, window: int | None) -> Floats:
        """One value for each age, NaN where no cohort gives evidence."""
        if estimator == "pooled":
            return ratio(*(each[:, :window].sum(axis=1) for each in self.pairs))
        ratios, counts = self._ratios[0][:, :window], self.counts(window)
        if estimator == "latest":
            return np.where(counts > 0, ratios[:, 0], np.nan)
        if estimator == "mean":
            return ratio(ratios.sum(axis=1), counts)
        weights = counts[:, None] - np.arange(ratios.shape[1])
        if estimator == "median":
            ranked, ages = np.sort(np.where(weights > 0, ratios, np.nan)), np.arange(len(counts))
            count = counts.astype(int)
            median: Floats = (ranked[ages, (count - 1) // 2] + ranked[ages, count // 2]) / 2
            return median
        return ratio((ratios * weights).sum(axis=1), counts * (counts + 1) / 2)


def at_ages(by_age: Floats, ages: Integers) -> Floats:
    """Look up a curve, with NaN past its end."""
    return np.concatenate([by_age, [np.nan]]).take(ages, mode="clip")


def project(
    triangle: Triangle, basis: Basis, by_age: Floats, horizon: int, max_ratio: float
) -> Floats:
    """[cohort, horizon]: apply an estimated curve to each cohort, NaN where it cannot be."""
    if basis == "decay":
        by_age = np.where(by_age > max_ratio, np.nan, by_age)
    path = at_ages(by_age, triangle.target_ages(horizon))
    path[triangle.is_opening] = np.nan
    if basis == "survival":
        anchor = triangle.values[:, :1]
        return path * np.where(anchor > 0, anchor, np.nan)
    if basis == "decay":
        last = triangle.latest
        path = path.cumprod(axis=1) * np.where(last > 0, last, np.nan)
    return path


def _pack(counts: Integers, *kept: Floats) -> list[Floats]:
    """Tables whose rows each begin with so many of the kept entries."""
    front = np.arange(counts.max(initial=1)) < counts[:, None]
    packed = [np.zeros(front.shape) for _ in kept]
    for table, entries in zip(packed, kept, strict=True):
        table[front] = entries
    return packed
