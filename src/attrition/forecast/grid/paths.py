"""Every specification's forecast from one origin."""

from collections.abc import Sequence

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.grid.continuation import Continuation
from attrition.forecast.grid.own_curves import MIN_READINGS, OwnCurve
from attrition.forecast.grid.prior_cohorts import Evidence, at_ages, project
from attrition.forecast.specifications import Basis, Estimator, Specification
from attrition.forecast.triangle import Triangle, or_zero


def forecast_grid(
    triangle: Triangle, specifications: Sequence[Specification], horizon: int, max_ratio: float
) -> Floats:
    """[specification, cohort, horizon], with no gaps."""
    return Grid(triangle, max_ratio).paths(specifications, horizon)


class Grid:
    """Keeps what the specifications share, for as long as one triangle is being forecast."""

    def __init__(self, triangle: Triangle, max_ratio: float) -> None:
        self.triangle, self.max_ratio = triangle, max_ratio
        self._continuation = Continuation.of(triangle)
        self._evidence: dict[Basis, Evidence] = {}
        self._own_curves: dict[tuple[bool, int | None], OwnCurve] = {}
        self._prior_paths: dict[tuple[Basis, Estimator, int | None, int], Floats] = {}

    def paths(self, specifications: Sequence[Specification], horizon: int) -> Floats:
        triangle = self.triangle
        paths = np.array([self._forecast(each, horizon) for each in specifications])
        self._continuation.fill_gaps(paths)
        # Ratios that each pass the guard can still compound without limit.
        most = self.max_ratio * triangle.peak or np.inf
        # One large refund is no reason to expect a cohort to lose money from now on.
        least = 0 if or_zero(triangle.values[:, 1:]).sum() >= 0 else -most
        return np.clip(paths, least, most, out=paths)

    def _forecast(self, specification: Specification, horizon: int) -> Floats:
        basis, estimator = specification.basis, specification.estimator
        window = specification.window_size
        if not specification.reads_own_history:
            return self._from_prior(basis, estimator, window, horizon)
        shape = (estimator != "exponential", window)
        if shape not in self._own_curves:
            self._own_curves[shape] = OwnCurve.fit(self.triangle, *shape)
        curve = self._own_curves[shape]
        own = curve.project(basis, horizon, self.max_ratio)
        prior = self._from_prior(basis, "recency_weighted", window, horizon)
        if estimator == "blend":
            ages = self.triangle.target_ages(horizon)
            cohorts = at_ages(self._evidence[basis].counts(window), ages)
            share = cohorts / np.maximum(cohorts + curve.readings, 1)
            own = np.where(np.isnan(prior), own, own + share * (prior - own))
        return np.where(np.isnan(own), prior, own)

    def _from_prior(
        self, basis: Basis, estimator: Estimator, window: int | None, horizon: int
    ) -> Floats:
        key, triangle = (basis, estimator, window, horizon), self.triangle
        if key in self._prior_paths:
            return self._prior_paths[key]
        if basis not in self._evidence:
            self._evidence[basis] = Evidence.gather(triangle, basis, self.max_ratio)
        by_age = self._evidence[basis].estimate(estimator, window)
        path = self._prior_paths[key] = project(triangle, basis, by_age, horizon, self.max_ratio)
        if basis != "level":
            # A young cohort with nothing to anchor on (a free first month) follows its elders.
            unanchored = np.isnan(path[:, 0]) & (triangle.ages < MIN_READINGS)
            if unanchored.any():
                path[unanchored] = self._from_prior("level", estimator, window, horizon)[unanchored]
        return path
