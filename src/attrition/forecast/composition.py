"""The grid's choices carried through the chain: size, active customers, payers, revenue."""

from collections.abc import Mapping

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.history import History, Plan
from attrition.forecast.methods.known import Known
from attrition.forecast.specifications import Specification
from attrition.forecast.triangle import Triangle, ratio_or


def chain_totals(
    known: History,
    plan: Plan,
    studied: Mapping[str, Known],
    choices: Mapping[str, tuple[Specification, Floats]],
) -> dict[str, dict[str, Floats]]:
    """[horizon] totals, new cohorts included, for the routes `direct` and `composed`.

    `choices` holds each metric's specification and its forecast of the existing cohorts.
    """
    steps = np.arange(plan.horizon)
    ages = steps - steps[:, None]  # [new cohort, horizon]

    def with_new_cohorts(metric: str, first: float, scale: Floats) -> Floats:
        specification, existing = choices[metric]
        curve = _newborn_curve(known.metrics[metric], first, specification, plan)
        return np.vstack([existing, np.where(ages >= 0, curve[ages] * scale[:, None], 0)])

    direct, firsts = {}, {}
    for metric, each in studied.items():
        usual = each.arrivals.sizes.mean()
        firsts[metric] = each.first_value * usual
        direct[metric] = with_new_cohorts(
            metric, firsts[metric], each.arrivals.sizes / (usual or 1)
        )
    composed: dict[str, Floats] = {}
    for metric, (above, below) in known.derived.items():
        first = ratio_or(np.array(firsts[above]), np.array(firsts[below]))
        rate = with_new_cohorts(metric, float(first), np.ones(plan.horizon))
        composed[above] = composed.get(below, direct[below]) * rate
    return {
        route: {metric: cells.sum(axis=0) for metric, cells in forecasts.items()}
        for route, forecasts in (("direct", direct), ("composed", composed))
    }


def _newborn_curve(
    triangle: Triangle, first: float, specification: Specification, plan: Plan
) -> Floats:
    """By age from 0: what the specification expects of a cohort that starts at `first`."""
    row = np.full(triangle.values.shape[1], np.nan)
    row[0] = first
    extended = Triangle(
        np.vstack([triangle.values, row]),
        np.append(triangle.births, triangle.origin),
        np.append(triangle.is_opening, False),
        triangle.origin,
    )
    path = forecast_grid(extended, [specification], plan.horizon, plan.max_ratio)[0, -1]
    return np.append(first, path)
