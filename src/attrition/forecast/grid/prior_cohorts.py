"""Forecasts from what other cohorts did at the same age."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.forecast.grid.guard import is_outlier
from attrition.forecast.specifications import Basis, Estimator
from attrition.forecast.triangle import Triangle, ratio


@dataclass(frozen=True)
class Evidence:
    """One basis's readings as [age, rank]: the latest cohort first, padded with NaN."""

    ratios: Floats
    # Sums can hold a pair whose own ratio is undefined, so they are ranked separately.
    numerators: Floats
    denominators: Floats

    @classmethod
    def gather(cls, triangle: Triangle, basis: Basis, max_ratio: float) -> Self:
        values = np.ascontiguousarray(triangle.values[~triangle.is_opening][::-1].T)
        usable = ~np.isnan(values)
        if basis == "level":
            bases = np.ones_like(values)
        elif basis == "survival":
            bases = np.broadcast_to(values[:1], values.shape)
        else:
            bases = np.vstack([np.full_like(values[:1], np.nan), values[:-1]])
            usable &= (values >= 0) & ~is_outlier(values, bases, max_ratio)
        (ratios,) = _pack(usable & (bases > 0), ratio(values, bases))
        # Returns after an empty period stay in the sums, or thin cohorts could only shrink.
        numerators, denominators = _pack(usable & (bases >= 0), values, bases)
        return cls(ratios, numerators, denominators)

    def counts(self, window: int | None) -> Floats:
        """The number of cohorts behind the estimate at each age."""
        counts: Floats = (~np.isnan(self.ratios[:, :window])).sum(axis=1, dtype=float)
        return counts

    def estimate(self, estimator: Estimator, window: int | None) -> Floats:
        """One value for each age, NaN where no cohort gives evidence."""
        ratios = self.ratios[:, :window]
        if estimator == "latest":
            return ratios[:, 0]
        if estimator == "pooled":
            return ratio(
                np.nansum(self.numerators[:, :window], axis=1),
                np.nansum(self.denominators[:, :window], axis=1),
            )
        counts = self.counts(window)
        if estimator == "median":
            middle = np.column_stack([(counts - 1) // 2, counts // 2]).astype(int)
            median: Floats = np.take_along_axis(np.sort(ratios), middle, axis=1).mean(axis=1)
            return median
        if estimator == "mean":
            return ratio(np.nansum(ratios, axis=1), counts)
        weights = counts[:, None] - np.arange(ratios.shape[1])
        return ratio(np.nansum(ratios * weights, axis=1), counts * (counts + 1) / 2)


def at_ages(by_age: Floats, ages: Integers) -> Floats:
    """Look up a curve, with NaN past its end."""
    return np.append(by_age, np.nan)[np.minimum(ages, len(by_age))]


def project(
    triangle: Triangle, basis: Basis, by_age: Floats, horizon: int, max_ratio: float
) -> Floats:
    """[cohort, horizon]: apply an estimated curve to each cohort, NaN where it cannot be."""
    path = at_ages(by_age, triangle.target_ages(horizon))
    path[triangle.is_opening] = np.nan
    if basis == "survival":
        anchor = triangle.values[:, :1]
        return path * np.where(anchor > 0, anchor, np.nan)
    if basis == "decay":
        last = triangle.at(triangle.ages[:, None])
        path[is_outlier(path, np.ones(1), max_ratio)] = np.nan
        path = path.cumprod(axis=1) * np.where(last > 0, last, np.nan)
    return path


def _pack(keep: Flags, *tables: Floats) -> list[Floats]:
    """Move the kept entries of each row to its front."""
    counts = keep.sum(axis=1)
    front = np.arange(counts.max(initial=1)) < counts[:, None]
    packed = [np.full(front.shape, np.nan) for _ in tables]
    for target, table in zip(packed, tables, strict=True):
        target[front] = table[keep]
    return packed
