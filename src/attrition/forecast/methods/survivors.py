"""The method for data in which churn is observed."""

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.history import History
from attrition.forecast.methods.known import Known
from attrition.forecast.models.sbg import BetaGeometric, never_rises
from attrition.forecast.triangle import Triangle

HALF_LIFE_YEARS = 0.25  # what a survivor brings follows a change of price within months
USUAL_WEIGHT = 20  # the usual value counts as this many of a cohort's own survivor-periods


def beta_geometric(known: Known) -> Floats | None:
    """Survivors by Fader and Hardie's (2007) curve, times what each has lately brought."""
    survivors, triangle = survivors_of(known.history, known.metric), known.triangle
    retention = survivors and BetaGeometric.fit(survivors)
    if not (survivors and retention):
        return None
    remaining = retention.project(survivors, known.plan.horizon)
    if survivors is triangle:
        return remaining
    ages = np.arange(triangle.values.shape[1])
    years_ago = np.abs(triangle.ages[:, None] - ages) / known.plan.per_year
    # A first period is unlike later ones.
    weights = 0.5 ** (years_ago / HALF_LIFE_YEARS) * (ages > 0) * ~np.isnan(triangle.values)
    brought, present = (np.nansum(weights * each.values, axis=1) for each in (triangle, survivors))
    if not present.any():
        return None
    usual = brought.sum() / present.sum()
    each: Floats = (brought + USUAL_WEIGHT * usual) / (present + USUAL_WEIGHT)
    return remaining * each[:, None]


def survivors_of(history: History, metric: str) -> Triangle | None:
    triangle = history.metrics[metric]
    if history.sizes is None and never_rises(triangle):
        return triangle
    return history.survivors
