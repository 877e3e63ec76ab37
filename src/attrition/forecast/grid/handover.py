"""Ways to carry a cohort on once it passes a switch age."""

from typing import get_args

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.grid.guard import is_outlier
from attrition.forecast.grid.prior_cohorts import Evidence, at_ages
from attrition.forecast.triangle import Triangle, ratio
from attrition.settings import HandoverMethod

METHODS = get_args(HandoverMethod)
WINDOW = 6


class Handovers:
    """`active` is the history and forecast of active customers, for the method that needs them."""

    def __init__(
        self, triangle: Triangle, max_ratio: float, active: tuple[Triangle, Floats] | None
    ) -> None:
        self.triangle, self.active = triangle, active
        self.evidence = Evidence.gather(triangle, "decay", max_ratio)
        by_age = self.evidence.estimate("recency_weighted", WINDOW)
        self.by_age = np.where(is_outlier(by_age, np.ones(1), max_ratio), np.nan, by_age)

    def apply(self, path: Floats, age: int, method: str) -> Floats:
        """Follow [cohort, horizon] `path` up to `age`, and `method` from there."""
        triangle = self.triangle
        ages = triangle.target_ages(path.shape[1])
        is_past = (ages > age) & ~triangle.is_opening[:, None]
        start = self._at_switch(triangle, path, age)
        if method == "carry_flat":
            carried = start
        elif method == "active_times_conversion":
            if self.active is None:
                return path
            carried = self.active[1] * ratio(start, self._at_switch(*self.active, age))
        else:
            steps = np.full(ages.shape, self._pooled(age))
            if method == "per_age_decay":
                own = at_ages(self.by_age, ages)
                steps = np.where(np.isnan(own), steps, own)
            carried = start * np.where(is_past, steps, 1).cumprod(axis=1)
            carried = np.minimum(carried, max(triangle.peak, path.max(initial=0)))
        return np.where(is_past & ~np.isnan(carried), carried, path)

    def _pooled(self, age: int) -> float:
        """One rate for all ages past the switch."""
        after, before = (each[age + 1 :].sum() for each in self.evidence.pairs)
        return float(after / before) if before else 1.0

    @staticmethod
    def _at_switch(triangle: Triangle, path: Floats, age: int) -> Floats:
        """[cohort, 1]: the forecast at that age, or the last reading of an older cohort."""
        steps = age - triangle.ages
        at_switch = path[np.arange(len(path)), (steps - 1).clip(0, path.shape[1] - 1)]
        return np.where(steps[:, None] > 0, at_switch[:, None], triangle.latest)
