"""The published forecast, made afresh at each origin from what was known there."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.grid.handover import Handovers
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.history import ACTIVE, History, Plan
from attrition.forecast.published.candidates import Candidates
from attrition.forecast.published.coherence import reconcile
from attrition.forecast.published.combination import weigh
from attrition.forecast.triangle import ratio

PER_METRIC = "per_metric"


@dataclass(frozen=True)
class Outlook:
    """Each mapping is keyed by metric."""

    origin: int
    cohorts: dict[str, Floats]  # [cohort, horizon]
    new_cohorts: dict[str, Floats]  # [horizon], for the metrics that are forecast directly
    weights: dict[str, dict[str, float]]
    candidates: Mapping[str, Candidates]


def replay(
    history: History,
    plan: Plan,
    proposals: Mapping[int, Mapping[str, Candidates]],
    winners: Mapping[str, Mapping[int, Floats]],
) -> list[Outlook]:
    """An outlook for each origin of `proposals`, earliest first.

    `winners` holds the per-metric winner's forecast at each origin, for metrics pinned to it.
    """
    origins = sorted(proposals)
    return [
        _outlook(
            history.as_of(origin), plan, {o: proposals[o] for o in origins if o <= origin}, winners
        )
        for origin in origins
    ]


def _outlook(
    known: History,
    plan: Plan,
    proposals: Mapping[int, Mapping[str, Candidates]],
    winners: Mapping[str, Mapping[int, Floats]],
) -> Outlook:
    *past, origin = proposals
    candidates = proposals[origin]
    cohorts, weights = {}, {}
    for metric, triangle in known.metrics.items():
        paths = dict(candidates[metric].paths) if metric in candidates else {}
        pin = plan.pins.get(metric, "")
        if pin == PER_METRIC:
            paths[pin] = winners[metric][origin]
        for listed in plan.specifications:
            if listed.specification == pin:
                paths[pin] = forecast_grid(triangle, [listed], plan.horizon, plan.max_ratio)[0]
        if pin in paths:
            weights[metric] = {pin: 1.0}
        elif paths:
            weights[metric] = weigh(
                list(paths),
                [proposals[each][metric].paths for each in past],
                [triangle.outcomes(each, plan.horizon) for each in past],
            )
        else:
            continue
        cohorts[metric] = np.sum([w * paths[name] for name, w in weights[metric].items()], axis=0)

    # Active customers come first, since another metric's handover may follow them.
    for metric, handover in sorted(plan.handovers.items(), key=lambda item: item[0] != ACTIVE):
        if metric in candidates:
            has_active = known.share_cohorts(metric, ACTIVE)
            active = (known.metrics[ACTIVE], cohorts[ACTIVE]) if has_active else None
            methods = Handovers(known.metrics[metric], plan.max_ratio, active)
            cohorts[metric] = methods.apply(cohorts[metric], handover.age, handover.method)
    sizes = None if known.sizes is None else known.sizes[:, None]
    for metric, (above, below) in known.derived.items():
        if metric in cohorts:
            # A pinned ratio sets its numerator.
            cohorts[above] = reconcile(cohorts, known, sizes)[below] * cohorts.pop(metric)
            del weights[above]
    cohorts = reconcile(cohorts, known, sizes)

    new = {metric: each.model.new_cohorts[None] for metric, each in candidates.items()}
    arrived = None if sizes is None else candidates[ACTIVE].arrivals.sizes.cumsum()
    new_cohorts = {metric: row[0] for metric, row in reconcile(new, known, arrived).items()}
    return Outlook(origin, cohorts | _ratios(cohorts, known), new_cohorts, weights, candidates)


def _ratios(forecasts: Mapping[str, Floats], known: History) -> dict[str, Floats]:
    """Divide the parts. Where nobody is expected, give the ratio over the segment's history."""
    derived = {}
    for metric, (above, below) in known.derived.items():
        usual = ratio(*np.array([np.nansum(known.metrics[part].values) for part in (above, below)]))
        divided = ratio(forecasts[above], forecasts[below])
        derived[metric] = np.where(forecasts[below] > 0, divided, usual)
    return derived
