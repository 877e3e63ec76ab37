"""Every method's forecast of each metric, from one origin."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.earlier import lengthen
from attrition.forecast.history import ACTIVE, COUNTS, PAYING, RATIOS, REVENUE, History, Plan
from attrition.forecast.methods.known import Known, Past
from attrition.forecast.methods.registry import METHODS
from attrition.forecast.models.apc import Projection, project_apc
from attrition.forecast.models.arrivals import Arrivals, forecast_arrivals
from attrition.forecast.models.structural import forecast_structure
from attrition.forecast.models.terms import renews_yearly
from attrition.forecast.origins import PERIODS_BEFORE_AN_ORIGIN
from attrition.forecast.published.borrowing import borrow_model
from attrition.forecast.stage import Stage, find_stage
from attrition.forecast.triangle import Triangle, ratio_or
from attrition.forecast.unusual.gaps import without_gaps
from attrition.forecast.unusual.large_customers import Apart, set_apart

# In years. The short one is for a change of price, and must have half the other's squared error.
FIRST_VALUE_HALF_LIVES, CLEARLY_BETTER = (0.5, 1 / 12), 2
# Under both, a segment's own ageing is mostly noise, and the company's is mostly not its own.
SMALL_SEGMENT_CUSTOMERS, SMALL_SEGMENT_SHARE = 50, 0.1
SMALLEST_EXPOSURE = 0.1  # of the mean cohort: one that starts at nothing may still bring something


@dataclass(frozen=True)
class Candidates:
    known: Known
    apart: Apart | None  # dominant customers, who are in no method's forecast

    @cached_property
    def cells(self) -> dict[str, Floats]:
        """[cohort, horizon], from each method of cohorts."""
        return {name: each for name, each in self._made.items() if each.ndim == 2}

    @cached_property
    def totals(self) -> dict[str, Floats]:
        """[horizon], from each method of totals."""
        return {name: each for name, each in self._made.items() if each.ndim == 1}

    @cached_property
    def _made(self) -> dict[str, Floats]:
        made = {name: method.forecast(self.known) for name, method in METHODS.items()}
        return {name: each for name, each in made.items() if each is not None}


Proposal = dict[str, Candidates]  # for each metric that is forecast directly


def propose(history: History, plan: Plan, company: Proposal | None = None) -> Proposal:
    """From the end of `history`. `company` is the same for all segments together."""
    history, apart = without_gaps(history, plan.per_year), None
    is_set = plan.is_pinned(REVENUE) or REVENUE in plan.handovers or history.contracts
    if not is_set:
        history, apart = set_apart(history, plan)
    proposal: Proposal = {}
    for metric in history.direct:
        is_alike = company is None or company.get(PAYING) is company.get(ACTIVE)
        if metric == PAYING and history.all_pay and is_alike:
            proposal[metric] = proposal[ACTIVE]
            continue
        # Customers arrive once, and every metric of theirs is at the same stage.
        first = proposal[ACTIVE].known if history.sizes is not None and proposal else None
        whole = company[metric].known if company and metric in company else None
        known = _study(history, metric, plan, first, whole)
        if apart and metric == REVENUE and known.past:
            # The earlier totals held the dominant customers too.
            apart = replace(apart, cells=apart.cells * known.past.hindsight)
        proposal[metric] = Candidates(known, apart if metric == REVENUE else None)
    return proposal


def _study(
    history: History, metric: str, plan: Plan, first: Known | None, company: Known | None
) -> Known:
    """Fit the models that several methods share."""
    triangle, sizes = history.metrics[metric], _cohort_sizes(history, metric)
    are_counts, first_value = history.sizes is not None, _first_value(triangle, sizes, plan)
    own = history.totals(metric)
    own = own[np.flatnonzero(np.isnan(own)).max(initial=-1) + 1 :]
    totals = own
    if history.earlier and company is None and len(own):
        totals = lengthen(own, triangle.origin, history.earlier, plan.per_year)
    stage = first.stage if first else find_stage(totals, triangle, sizes, plan.per_year, are_counts)

    is_borrowed = company is not None and _should_borrow(history, company.history)
    if company and is_borrowed:
        fit = partial(borrow_model, company, triangle, sizes)
    else:
        fit = partial(_fit_own_model, history, metric, plan, first, sizes, first_value)
    is_guide = metric not in RATIOS and _is_guide(totals, triangle, plan.per_year)
    past = _read_past(own, totals, plan, stage) if is_guide else None
    return Known(metric, history, plan, stage, first_value, fit, past, company, is_borrowed)


def _fit_own_model(
    history: History,
    metric: str,
    plan: Plan,
    first: Known | None,
    sizes: Floats,
    first_value: float,
) -> tuple[Arrivals, Projection]:
    triangle, are_counts = history.metrics[metric], history.sizes is not None
    arrivals = (first and first.arrivals) or forecast_arrivals(
        triangle, sizes, plan.horizon, plan.per_year, are_counts, history.gaps
    )
    exposure = sizes if are_counts else np.maximum(sizes, SMALLEST_EXPOSURE * sizes.mean())
    return arrivals, project_apc(
        triangle, exposure, first_value, arrivals, plan.per_year, metric in COUNTS
    )


def _should_borrow(own: History, company: History) -> bool:
    if own.sizes is None or company.sizes is None:
        return False
    is_small = own.sizes.sum() < min(
        SMALL_SEGMENT_CUSTOMERS, SMALL_SEGMENT_SHARE * company.sizes.sum()
    )
    is_young = own.origin - own.first_period + 1 < PERIODS_BEFORE_AN_ORIGIN
    return bool(is_small or (is_young and own.first_period > company.first_period))


def _is_guide(totals: Floats, triangle: Triangle, per_year: int) -> bool:
    """When annual plans have only begun to renew, the totals so far are mostly without renewals."""
    is_renewing = len(totals) < 2 * per_year and renews_yearly(triangle, per_year)
    return len(totals) >= PERIODS_BEFORE_AN_ORIGIN and not is_renewing


def _read_past(own: Floats, totals: Floats, plan: Plan, stage: Stage) -> Past:
    structure = forecast_structure(totals, plan.horizon, plan.per_year, stage)
    hindsight = np.ones(plan.horizon)
    if len(own) < min(len(totals), 2 * plan.per_year):
        unaided = forecast_structure(own, plan.horizon, plan.per_year, stage)
        hindsight = ratio_or(structure.totals, unaided.totals, 1)
    return Past(totals, structure, hindsight)


def _cohort_sizes(history: History, metric: str) -> Floats:
    """Customers; or, in a ready-made triangle, the value at age 0 if that says anything."""
    if history.sizes is not None:
        return history.sizes
    first = np.maximum(history.metrics[metric].values[:, 0], 0)
    if not 2 * (first > 0).sum() > (~np.isnan(first)).sum():
        return np.ones(len(first))
    return np.where(np.isnan(first), np.nanmean(first), first)


def _first_value(triangle: Triangle, sizes: Floats, plan: Plan) -> float:
    """Age 0 for each unit of size, by exponential smoothing over cohorts."""
    is_read = ~np.isnan(triangle.values[:, 0]) & ~triangle.is_opening
    first, sizes = triangle.values[is_read, 0], sizes[is_read]
    years = triangle.ages[is_read] / plan.per_year
    if not len(first):
        return 0.0
    values, losses = [], []
    for half_life in FIRST_VALUE_HALF_LIVES:
        weights = 0.5 ** np.minimum((years - years[-1]) / half_life, 500)
        smoothed = ratio_or((weights * first).cumsum(), (weights * sizes).cumsum())
        misses = (first[1:] - sizes[1:] * smoothed[:-1])[years[1:] < 1]
        values.append(float(smoothed[-1]))
        losses.append(misses @ misses)
    return values[int(CLEARLY_BETTER * losses[1] < losses[0])]
