"""The cohort model of a segment too small or too young for one: a share of the company's."""

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.methods.known import Known
from attrition.forecast.models.apc import Projection
from attrition.forecast.models.arrivals import Arrivals
from attrition.forecast.triangle import Triangle, ratio_or

SHARE_HALF_LIFE_YEARS = 0.5  # as for what a new cohort brings at first
DOUBT = 0.5  # a segment may well do half as much again as its share, or half as much
# Every segment begins with an arrival, so it takes this many to half believe in a launch.
CUSTOMERS_OF_A_LAUNCH = 10


def borrow_model(company: Known, own: Triangle, sizes: Floats) -> tuple[Arrivals, Projection]:
    """Each cohort keeps its share of the company's cohort, and new ones that of recent arrivals."""
    whole, model, per_year = company.triangle, company.model, company.plan.per_year
    rows, ages = np.searchsorted(whole.births, own.births), np.arange(own.values.shape[1])
    weights = 0.5 ** (np.abs(own.ages[:, None] - ages) / per_year / SHARE_HALF_LIFE_YEARS)
    both = np.stack([own.values, whole.values[rows, : len(ages)]])
    shares = _share(*np.nansum(weights * np.maximum(both, 0), axis=2))[:, None]

    recency = 0.5 ** (whole.ages / per_year / SHARE_HALF_LIFE_YEARS) * ~whole.is_opening
    trust = sizes.sum() / (sizes.sum() + CUSTOMERS_OF_A_LAUNCH)
    recency *= np.where(whole.births < own.births[0], 1 - trust, 1)

    def share_of_new(part: Floats, together: Floats) -> float:
        return float(
            _share(*np.array([np.nansum(recency[rows] * part), np.nansum(recency * together)]))
        )

    joining = share_of_new(sizes, np.asarray(company.history.sizes))
    bringing = share_of_new(*(np.maximum(each.values[:, 0], 0) for each in (own, whole)))
    cells, new = shares * model.cells[rows], bringing * model.new_cohorts
    totals = cells.sum(axis=0) + new
    arrivals = Arrivals(
        joining * company.arrivals.sizes,
        joining**2 * company.arrivals.covariance,
        company.arrivals.pace,
    )
    return arrivals, Projection(
        cells,
        shares * model.corrected[rows],
        new,
        bringing * model.next_cohort,
        model.cell_noise,
        model.cell_uncertainty[rows] + DOUBT**2,
        DOUBT**2 * np.outer(totals, totals) + np.diag(model.cell_noise * np.abs(totals)),
        (DOUBT * new) ** 2 + model.cell_noise * np.abs(new),
    )


def _share(part: Floats, whole: Floats) -> Floats:
    return np.minimum(ratio_or(part, whole), 1)
