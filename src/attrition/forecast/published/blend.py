"""One metric's forecast from one origin, before it is made to agree with any other."""

from dataclasses import dataclass, replace

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.history import Contracted
from attrition.forecast.published.candidates import Candidates
from attrition.forecast.published.combination import COHORTS, Weights, average, rivals
from attrition.forecast.published.reconciliation import scale_to, share_out
from attrition.forecast.triangle import ratio_or

CONTRACTS = "contracts"


@dataclass(frozen=True)
class Blend:
    """Dominant customers are not in it. Arrays end in [horizon]."""

    candidates: Candidates
    weights: dict[str, float]
    cells: Floats  # [cohort, horizon]
    new_cohorts: Floats
    variance: Floats  # of each period's total
    running_variance: Floats  # of the total up to each period

    @property
    def total(self) -> Floats:
        total: Floats = self.cells.sum(axis=0) + self.new_cohorts
        return total

    def moved_to(self, total: Floats) -> "Blend":
        """Existing and new cohorts give way in proportion to the model's doubt about each."""
        parts = np.array([self.cells.sum(axis=0), self.new_cohorts])
        existing, new = share_out(total, parts, self.candidates.known.model.deviations)
        return replace(self, cells=scale_to(existing, self.cells), new_cohorts=new)


def blend_methods(candidates: Candidates, weights: Weights, is_pinned: bool) -> Blend:
    model, past = candidates.known.model, candidates.known.past
    cells = average(candidates.cells, weights.cells)
    if past is None or (is_pinned and COHORTS in weights.totals):
        return _blend(candidates, weights.published, cells, model.new_cohorts, model.covariance)
    summed = cells.sum(axis=0) + model.new_cohorts
    totals = rivals(candidates, summed)
    total = average(totals, weights.totals)
    # Each model's own doubt, and then how far the methods disagree.
    held_back = ratio_or(totals[COHORTS], summed, 1).clip(0, 1)
    of_cohorts = weights.totals.get(COHORTS, 0)
    covariance = of_cohorts * model.covariance * (held_back[:, None] * held_back)
    covariance += (1 - of_cohorts) * past.structure.covariance
    if names := [name for name in weights.totals if name in totals]:
        departures = np.array([totals[name] for name in names]) - total
        covariance += (departures.T * [weights.totals[name] for name in names]) @ departures
    blend = _blend(candidates, weights.published, cells, model.new_cohorts, covariance)
    return blend.moved_to(total)


def blend_pinned(candidates: Candidates, pin: str, cells: Floats) -> Blend:
    model = candidates.known.model
    return _blend(candidates, {pin: 1.0}, cells, model.new_cohorts, model.covariance)


def blend_contracts(candidates: Candidates, contracted: Contracted) -> Blend:
    births = candidates.known.triangle.births.tolist()
    nothing = np.zeros(len(contracted.new_cohorts))
    cells = np.array([contracted.by_cohort.get(birth, nothing) for birth in births])
    unborn = [path for birth, path in contracted.by_cohort.items() if birth not in births]
    new = sum(unborn, contracted.new_cohorts)
    variances = contracted.variance, contracted.running_variance
    return Blend(candidates, {CONTRACTS: 1.0}, cells, new, *variances)


def period_and_running(covariance: Floats) -> tuple[Floats, Floats]:
    """The variance of each period, and of the sum up to it."""
    running = covariance.cumsum(axis=0).cumsum(axis=1).diagonal()
    return np.maximum(covariance.diagonal(), 0), np.maximum(running, 0)


def _blend(
    candidates: Candidates,
    weights: dict[str, float],
    cells: Floats,
    new: Floats,
    covariance: Floats,
) -> Blend:
    return Blend(candidates, weights, cells, new, *period_and_running(covariance))
