"""The history of one metric, by cohort and age."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from attrition.arrays import Flags, Floats, Integers


@dataclass(frozen=True)
class Triangle:
    """What was known at the end of period `origin`. Periods are consecutive integers."""

    values: Floats  # [cohort, age], oldest cohort first; NaN is unknown, zero is a reading
    births: Integers  # each cohort's own period
    is_opening: Flags  # holds customers older than the data, so its ages are not real
    origin: int

    @classmethod
    def from_cells(
        cls, cohort: Integers, age: Integers, value: Floats, is_opening: Flags, origin: int
    ) -> Self:
        """Arrange cells, given in any order. Those after the origin are left out."""
        known = cohort + age <= origin
        births, first_cell, row = np.unique(cohort[known], return_index=True, return_inverse=True)
        values = np.full((len(births), origin - births.min(initial=origin) + 1), np.nan)
        values[row, age[known]] = value[known]
        return cls(values, births, is_opening[known][first_cell], origin)

    @cached_property
    def ages(self) -> Integers:
        """Each cohort's age at the origin."""
        return self.origin - self.births

    @cached_property
    def first_period(self) -> int:
        """The earliest period with a reading. Cohorts can be older than that."""
        first_ages = np.argmax(~np.isnan(self.values), axis=1)
        return int((self.births + first_ages).min(initial=self.origin))

    @cached_property
    def opening_end(self) -> int:
        """The last period whose arrivals may be older than the data: at least the first one."""
        return int(self.births[self.is_opening].max(initial=self.first_period))

    @cached_property
    def peak(self) -> float:
        return float(np.fmax.reduce(np.abs(self.values), axis=None, initial=0))

    @cached_property
    def latest(self) -> Floats:
        """[cohort, 1]: the readings at the origin."""
        return self.at(self.ages[:, None])

    @cached_property
    def by_period(self) -> Floats:
        """Sums over cohorts from the first period to the origin, NaN if any reading is unknown."""
        ages = np.arange(self.first_period, self.origin + 1) - self.births[:, None]
        sums: Floats = np.where(ages >= 0, self.at(ages), 0).sum(axis=0)
        sums.flags.writeable = False
        return sums

    def as_of(self, origin: int) -> "Triangle":
        """The observability rule: drop every cohort and reading that came after `origin`."""
        born = self.births <= origin
        ages = origin - self.births[born]
        values = self.values[born, : ages.max(initial=0) + 1]
        values = np.where(np.arange(values.shape[1]) <= ages[:, None], values, np.nan)
        return Triangle(values, self.births[born], self.is_opening[born], origin)

    def target_ages(self, horizon: int) -> Integers:
        """[cohort, horizon]: the ages that a forecast from the origin covers."""
        return self.ages[:, None] + np.arange(1, horizon + 1)

    def at(self, ages: Integers) -> Floats:
        """Readings at a row of ages for each of the oldest `len(ages)` cohorts."""
        width = self.values.shape[1]
        inside = (ages >= 0) & (ages < width)
        readings = self.values.take(np.arange(len(ages))[:, None] * width + ages, mode="clip")
        return np.where(inside, readings, np.nan)

    def outcomes(self, origin: int, horizon: int) -> Floats:
        """[cohort, horizon]: what followed an earlier origin, NaN where still unknown."""
        ages = origin - self.births[self.births <= origin]
        return self.at(ages[:, None] + np.arange(1, horizon + 1))

    def totals(self, periods: Integers) -> Floats:
        """The same sums in any periods, NaN outside those."""
        inside = (periods >= self.first_period) & (periods <= self.origin)
        return np.where(inside, self.by_period[(periods - self.first_period) * inside], np.nan)


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Divide, giving NaN wherever the denominator is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def ratio_or(numerator: Floats, denominator: Floats, otherwise: float = 0) -> Floats:
    """Divide, giving `otherwise` wherever there is no finite ratio."""
    divided = ratio(numerator, denominator)
    return np.where(np.isfinite(divided), divided, otherwise)


def or_zero(values: Floats) -> Floats:
    """Zero for NaN. On small arrays, `np.nan_to_num` and `np.nansum` take several times as long."""
    return np.where(np.isnan(values), 0.0, values)
