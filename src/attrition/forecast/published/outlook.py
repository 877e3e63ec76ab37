"""The forecasts of all a segment's metrics from one origin, made to agree with one another."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.grid.handover import Handovers
from attrition.forecast.history import ACTIVE, History, Plan
from attrition.forecast.published.blend import CONTRACTS, Blend
from attrition.forecast.published.coherence import reconcile
from attrition.forecast.triangle import or_zero, ratio, ratio_or


@dataclass(frozen=True)
class Outlook:
    """Each mapping is keyed by metric."""

    origin: int
    cohorts: dict[str, Floats]  # [cohort, horizon]
    new_cohorts: dict[str, Floats]  # [horizon], for the metrics that are forecast directly
    new_customers: Floats  # [horizon], NaN for a ready-made triangle
    weights: dict[str, dict[str, float]]
    blends: Mapping[str, Blend]

    def total(self, metric: str) -> Floats:
        total: Floats = self.cohorts[metric].sum(axis=0) + self.new_cohorts[metric]
        return total

    def next_cohort(self, metric: str) -> Floats:
        """The part of `new_cohorts` from those who join in the first period."""
        model = self.blends[metric].candidates.known.model
        share = ratio(model.next_cohort, model.new_cohorts)
        even = 1 / np.arange(1, len(share) + 1)
        return self.new_cohorts[metric] * np.where(np.isnan(share), even, share)


def settle(
    known: History,
    plan: Plan,
    blends: Mapping[str, Blend],
    pinned_ratios: Mapping[str, Floats],
    with_dominant: bool = True,
) -> Outlook:
    """Add the dominant customers, and apply handovers, pinned ratios and the rules of coherence."""
    cohorts = {metric: blend.cells for metric, blend in blends.items()}
    weights = {metric: blend.weights for metric, blend in blends.items()}
    for metric, blend in blends.items():
        if with_dominant and blend.candidates.apart:
            cohorts[metric] = blend.cells + blend.candidates.apart.cells

    # Active customers come first, since another metric's handover may follow them.
    for metric, handover in sorted(plan.handovers.items(), key=lambda item: item[0] != ACTIVE):
        if metric in blends:
            has_active = known.share_cohorts(metric, ACTIVE)
            active = (known.metrics[ACTIVE], cohorts[ACTIVE]) if has_active else None
            methods = Handovers(known.metrics[metric], plan.max_ratio, active)
            cohorts[metric] = methods.apply(cohorts[metric], handover.age, handover.method)
    sizes = None if known.sizes is None else known.sizes[:, None]
    for metric, path in pinned_ratios.items():
        # A pinned ratio sets its numerator.
        above, below = known.derived[metric]
        cohorts[above] = reconcile(cohorts, known, sizes)[below] * path
        weights[metric] = {plan.pins[metric]: 1.0}
        del weights[above]

    new = {metric: blend.new_cohorts[None] for metric, blend in blends.items()}
    joining = np.full(plan.horizon, np.nan) if sizes is None else _new_customers(blends[ACTIVE])
    contracted = [metric for metric, named in weights.items() if CONTRACTS in named]
    arrived = None if sizes is None else joining.cumsum()
    cohorts = reconcile(cohorts, known, sizes) | {m: cohorts[m] for m in contracted}
    new = reconcile(new, known, arrived) | {m: new[m] for m in contracted}
    new_cohorts = {metric: row[0] for metric, row in new.items()}
    cohorts |= _ratios(cohorts, known)
    return Outlook(known.origin, cohorts, new_cohorts, joining, weights, blends)


def _new_customers(active: Blend) -> Floats:
    """The model's arrivals, moved as far as the active customers among them were."""
    known = active.candidates.known
    moved = ratio_or(active.new_cohorts, known.model.new_cohorts, 1)
    joining: Floats = known.arrivals.sizes * moved
    return joining


def _ratios(forecasts: Mapping[str, Floats], known: History) -> dict[str, Floats]:
    """Divide the parts. Where nobody is expected, give the ratio over the segment's history."""
    derived = {}
    for metric, (above, below) in known.derived.items():
        derived[metric] = ratio(forecasts[above], forecasts[below])
        if (is_empty := ~(forecasts[below] > 0)).any():
            sums = np.array([or_zero(known.metrics[part].values).sum() for part in (above, below)])
            derived[metric][is_empty] = ratio(*sums)
    return derived
