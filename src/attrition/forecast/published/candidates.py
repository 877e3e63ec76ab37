"""Every forecast of one metric from one origin."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.history import COUNTS, History, Plan
from attrition.forecast.models.apc import Projection, modelled_periods, project_apc
from attrition.forecast.models.arrivals import Arrivals, forecast_arrivals
from attrition.forecast.models.first_year import damp_first_year
from attrition.forecast.models.sbg import BetaGeometric, never_rises
from attrition.forecast.specifications import Specification
from attrition.forecast.triangle import Triangle

SBG = "sbg"
ADJUSTED = [
    Specification(
        specification="adjusted_decay", basis="decay", estimator="pooled", window_size=12
    ),
    Specification(
        specification="adjusted_survival", basis="survival", estimator="pooled", window_size=12
    ),
]
PLAIN_DECAY = ADJUSTED[0].model_copy(update={"specification": "decay_pooled_12"})
FIRST_VALUE_HALF_LIFE_YEARS = 0.5


@dataclass(frozen=True)
class Candidates:
    paths: dict[str, Floats]  # [cohort, horizon] for each member of the default
    model: Projection
    arrivals: Arrivals
    first_value: float  # at age 0, for each unit of a new cohort's size


def propose(history: History, plan: Plan) -> dict[str, Candidates]:
    """Candidates for each metric that is forecast directly, from the end of `history`."""
    proposed = {}
    arrivals = None
    of_customers = history.survivors and BetaGeometric.fit(history.survivors)
    for metric in history.direct:
        triangle, sizes = history.metrics[metric], cohort_sizes(history, metric)
        if arrivals is None or history.sizes is None:
            are_counts = history.sizes is not None
            arrivals = forecast_arrivals(triangle, sizes, plan.horizon, plan.per_year, are_counts)
        first = first_value(triangle, sizes, plan.per_year)
        firsts = np.full(plan.horizon, first)
        exposure = np.maximum(sizes, 0.1 * sizes.mean()) if history.sizes is None else sizes
        project = partial(
            project_apc,
            first_values=firsts,
            arrivals=arrivals,
            per_year=plan.per_year,
            is_count=metric in COUNTS,
        )
        model = damp_first_year(project(triangle, exposure[:, None]), triangle, plan.per_year)
        paths = model.paths | _adjusted(triangle, model.calendar, plan)
        plain = forecast_grid(triangle, [PLAIN_DECAY], plan.horizon, plan.max_ratio)
        paths[PLAIN_DECAY.specification] = plain[0]

        survivors = survivors_of(history, metric)
        retention = BetaGeometric.fit(triangle) if survivors is triangle else of_customers
        if survivors and retention:
            remaining = retention.project(survivors, plan.horizon)
            if survivors is not triangle:
                present = _present(survivors, remaining, plan)
                remaining = project(triangle, present, is_count=False).paths["apc_recent"]
            paths[SBG] = remaining
        proposed[metric] = Candidates(paths, model, arrivals, first)
    return proposed


def survivors_of(history: History, metric: str) -> Triangle | None:
    triangle = history.metrics[metric]
    if history.sizes is None and never_rises(triangle):
        return triangle
    return history.survivors


def cohort_sizes(history: History, metric: str) -> Floats:
    """Customers; or, in a ready-made triangle, the value at age 0 if that says anything."""
    if history.sizes is not None:
        return history.sizes
    first = np.maximum(history.metrics[metric].values[:, 0], 0)
    if not 2 * (first > 0).sum() > (~np.isnan(first)).sum():
        return np.ones(len(first))
    return np.where(np.isnan(first), np.nanmean(first), first)


def first_value(triangle: Triangle, sizes: Floats, per_year: int) -> float:
    """Age 0 for each unit of size, leaning on the latest cohorts."""
    first = triangle.values[:, 0]
    weights = 0.5 ** (triangle.ages / per_year / FIRST_VALUE_HALF_LIFE_YEARS)
    weights *= ~np.isnan(first) & ~triangle.is_opening
    return float(weights @ np.nan_to_num(first) / (weights @ sizes)) if weights @ sizes else 0.0


def _adjusted(triangle: Triangle, calendar: Floats, plan: Plan) -> dict[str, Floats]:
    """Two specifications of the grid, run with the calendar taken out and then put back."""
    ages = np.arange(triangle.values.shape[1])
    first = triangle.origin + plan.horizon + 1 - len(calendar)
    place = triangle.births[:, None] + ages - first
    factors = np.where((ages > 0) & (place >= 0), calendar[np.clip(place, 0, len(calendar) - 1)], 1)
    plain = replace(triangle, values=triangle.values / factors)
    paths = forecast_grid(plain, ADJUSTED, plan.horizon, plan.max_ratio) * calendar[-plan.horizon :]
    return {each.specification: path for each, path in zip(ADJUSTED, paths, strict=True)}


def _present(survivors: Triangle, remaining: Floats, plan: Plan) -> Floats:
    """[cohort, period]: survivors as counted, and then as projected."""
    periods = modelled_periods(survivors, plan.horizon, plan.per_year)
    present = survivors.at(periods - survivors.births[:, None])
    present[:, -plan.horizon :] = remaining
    # Customers can be active after they churn, so no cohort is ever quite empty.
    return np.fmax(present, 0.1)
