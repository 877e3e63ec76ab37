"""Damping growth while a business that is older than its data has shown no time of year twice.

Cohorts then overstate growth in two ways: a season that ends high looks like a rise, and old
customers who turn up late look like new ones. Totals over all cohorts are free of the second.
"""

from dataclasses import replace

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.models.apc import Projection
from attrition.forecast.triangle import Triangle, ratio

LIKELY_GROWTH = 0.2  # a year, in logs
# A yearly wave of unknown phase tilts a line through one year by this many times its residual.
TILT_OF_A_SEASON = 2.3
FADE_YEARS = 1 / 3
FEWEST_TOTALS = 3


def damp_first_year(model: Projection, triangle: Triangle, per_year: int) -> Projection:
    """Go halfway to a forecast made from the totals alone, and add the gap to the variance.

    It only ever lowers. A launch also passes for an opening cohort, and is not to be repeated.
    """
    # The first period may be cut short.
    totals = triangle.totals(np.arange(triangle.first_period + 1, triangle.origin + 1))
    seen_twice = max(len(totals) + 1 - per_year, 0) / per_year
    share = 0.5 * (1 - seen_twice / FADE_YEARS)
    is_readable = len(totals) >= FEWEST_TOTALS and (totals > 0).all()
    if not (triangle.is_opening.any() and share > 0 and is_readable):
        return model

    expected = model.paths["apc"].sum(axis=0) + model.new_cohorts
    ceiling, unsure = _from_totals(totals, len(expected), per_year)
    excess = np.nan_to_num(ratio(np.maximum(expected - ceiling, 0), expected))
    factors = 1 - share * excess
    # Deviations, as shares of `expected`: which of the two is right, and how much is season.
    doubts = np.stack([np.sqrt(share * (1 - share)) * excess, np.sqrt(share) * unsure * factors])
    return replace(
        model,
        paths={name: path * factors for name, path in model.paths.items()},
        new_cohorts=model.new_cohorts * factors,
        calendar=model.calendar * np.append(np.ones(len(model.calendar) - len(factors)), factors),
        cell_uncertainty=model.cell_uncertainty + (doubts**2).sum(axis=0) / factors**2,
        covariance=model.covariance + (doubts * expected).T @ (doubts * expected),
    )


def _from_totals(totals: Floats, horizon: int, per_year: int) -> tuple[Floats, Floats]:
    """The last year again, grown by the part of its rise that a season would not explain.

    With it comes the relative deviation that is left by not knowing that part.
    """
    logs = np.log(totals)
    steps = np.arange(len(logs) + horizon)
    years = (steps - (len(logs) - 1) / 2) / per_year
    past = years[: len(logs)]
    slope = past @ logs / (past @ past)
    residual = np.std(logs - slope * past, ddof=2)
    # Over less than a year, more of a wave passes for a line.
    tilt = TILT_OF_A_SEASON * residual / min(len(logs) / per_year, 1) ** 2
    trust = LIKELY_GROWTH**2 / (LIKELY_GROWTH**2 + tilt**2)
    growth = trust * slope
    levels = logs - growth * past
    by_time_of_year = np.full(per_year, levels.mean())
    by_time_of_year[steps[: len(logs)][-per_year:] % per_year] = levels[-per_year:]
    forecast = np.exp(by_time_of_year[steps % per_year] + growth * years)
    return forecast[len(logs) :], np.sqrt(trust) * tilt * years[len(logs) :]
