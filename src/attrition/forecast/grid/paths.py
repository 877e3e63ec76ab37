"""Every specification's forecast from one origin."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.grid.continuation import fill_gaps
from attrition.forecast.grid.own_curves import MIN_READINGS, OwnCurve
from attrition.forecast.grid.prior_cohorts import Evidence, at_ages, project
from attrition.forecast.specifications import OWN_HISTORY, Basis, Estimator, Specification
from attrition.forecast.triangle import Triangle


def forecast_grid(
    triangle: Triangle, specifications: Sequence[Specification], horizon: int, max_ratio: float
) -> Floats:
    """[specification, cohort, horizon], with no gaps."""

    @cache
    def evidence(basis: Basis) -> Evidence:
        return Evidence.gather(triangle, basis, max_ratio)

    @cache
    def own_curve(is_power: bool, window: int | None) -> OwnCurve:
        return OwnCurve.fit(triangle, is_power, window)

    @cache
    def from_prior(basis: Basis, estimator: Estimator, window: int | None) -> Floats:
        by_age = evidence(basis).estimate(estimator, window)
        path = project(triangle, basis, by_age, horizon, max_ratio)
        if basis != "level":
            # A young cohort with nothing to anchor on (a free first month) follows its elders.
            unanchored = np.isnan(path[:, 0]) & (triangle.ages < MIN_READINGS)
            path[unanchored] = from_prior("level", estimator, window)[unanchored]
        return path

    def forecast(basis: Basis, estimator: Estimator, window: int | None) -> Floats:
        if estimator not in OWN_HISTORY:
            return from_prior(basis, estimator, window)
        curve = own_curve(estimator != "exponential", window)
        own = curve.project(basis, horizon, max_ratio)
        prior = from_prior(basis, "recency_weighted", window)
        if estimator == "blend":
            cohorts = at_ages(evidence(basis).counts(window), triangle.target_ages(horizon))
            share = cohorts / np.maximum(cohorts + curve.readings, 1)
            own = np.where(np.isnan(prior), own, own + share * (prior - own))
        return np.where(np.isnan(own), prior, own)

    paths = np.stack([forecast(s.basis, s.estimator, s.window_size) for s in specifications])
    fill_gaps(paths, triangle)
    if triangle.peak:
        # Ratios that each pass the guard can still compound without limit.
        np.clip(paths, -max_ratio * triangle.peak, max_ratio * triangle.peak, out=paths)
    if np.nansum(triangle.values[:, 1:]) >= 0:
        # One large refund is no reason to expect a cohort to lose money from now on.
        np.maximum(paths, 0, out=paths)
    return paths
