"""The default: an average of the methods, moved from their starting shares by how each has done.

Weighting by inverse squared error is from Bates and Granger (1969). The methods of cohorts are
averaged first, and their sum then competes with the methods of totals.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.methods.registry import METHODS
from attrition.forecast.published.candidates import Candidates

COHORTS = "cohorts"  # the methods of cohorts together, as one forecast of totals
# Errors from nearby origins overlap, so it takes a year of them to count as one more opinion, or
# else at least and at most this many periods.
FEWEST_PERIODS_PER_OPINION, MOST_PERIODS_PER_OPINION = 4, 8
MOST_OPINIONS = 2  # more would chase luck: a method with twice the error already gets a sixteenth


@dataclass(frozen=True)
class Weights:
    """Each of the two sums to 1."""

    cells: dict[str, float]
    totals: dict[str, float]

    @cached_property
    def published(self) -> dict[str, float]:
        of_cohorts = self.totals.get(COHORTS, 0)
        weights = {name: of_cohorts * weight for name, weight in self.cells.items() if of_cohorts}
        return weights | {name: w for name, w in self.totals.items() if name != COHORTS}


def choose_weights(present: Candidates, trials: Sequence[Candidates], pin: str | None) -> Weights:
    """`trials` are the same candidates from earlier origins, judged on what is known at present."""
    known = present.known
    shares = {
        name: each.shares[known.stage] * each.aptness(known) for name, each in METHODS.items()
    }
    origins = [each.known.triangle.origin for each in trials]
    if pin in present.cells:
        return Weights({pin: 1.0}, {COHORTS: 1.0})
    cells = weigh(
        {name: shares[name] for name in present.cells},
        [each.cells for each in trials],
        [known.triangle.outcomes(origin, known.plan.horizon) for origin in origins],
        origins,
        known.plan.per_year,
    )
    if pin in present.totals:
        return Weights(cells, {pin: 1.0})
    shares[COHORTS] = sum(shares[name] for name in cells)
    steps = np.arange(1, known.plan.horizon + 1)
    summed = [average(e.cells, cells).sum(axis=0) + e.known.model.new_cohorts for e in trials]
    totals = weigh(
        {name: shares[name] for name in [COHORTS, *present.totals]},
        [{name: path[None] for name, path in each.items()} for each in map(rivals, trials, summed)],
        [known.triangle.totals(origin + steps)[None] for origin in origins],
        origins,
        known.plan.per_year,
    )
    return Weights(cells, totals)


def rivals(candidates: Candidates, summed: Floats) -> dict[str, Floats]:
    """[horizon] totals from the sum of existing and new cohorts, and from each method of totals."""
    past = candidates.known.past
    if past:
        summed = np.minimum(summed * past.hindsight, past.structure.ceiling)
    return {COHORTS: summed, **candidates.totals}


def average(paths: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    """A method that had nothing to say is left out. If all were, the first that had is used."""
    names = [name for name in weights if name in paths] or [next(iter(paths))]
    shares = [weights.get(name, 1) for name in names]
    total = sum(shares)
    first, *rest = (
        paths[name] * (share / total if total > 0 else 1 / len(names))
        for name, share in zip(names, shares, strict=True)
    )
    return sum(rest, first)


def weigh(
    shares: Mapping[str, float],
    past_paths: Sequence[Mapping[str, Floats]],
    past_outcomes: Sequence[Floats],
    origins: Sequence[int],
    per_year: int,
) -> dict[str, float]:
    """Weights that sum to 1. Outcomes are [cohort, horizon] for each origin, NaN if unknown.

    The loss is squared error, of cells and of their totals. The mean minimises it; absolute error
    would reward the median, which for thin cohorts is zero.
    """
    losses, scale = np.zeros(len(shares)), 0.0
    periods: set[int] = set()
    for paths, outcomes, origin in zip(past_paths, past_outcomes, origins, strict=True):
        if not shares.keys() <= paths.keys():
            continue
        known = ~np.isnan(outcomes)
        misses = np.where(known, np.array([paths[name] for name in shares]) - outcomes, 0)
        losses += (misses**2).sum(axis=(1, 2)) + (misses.sum(axis=1) ** 2).sum(axis=1)
        scale += float((outcomes[known] ** 2).sum())
        periods.update((origin + np.flatnonzero(known.any(axis=0))).tolist())
    weights = np.array(list(shares.values()))
    if losses.any():
        # Differences far below the data's own size are rounding.
        losses += 1e-12 * (scale + losses.max())
        each = min(max(per_year, FEWEST_PERIODS_PER_OPINION), MOST_PERIODS_PER_OPINION)
        opinions = len(periods) / each
        weights *= (losses.min() / losses) ** min(opinions, MOST_OPINIONS)
    return dict(zip(shares, (weights / weights.sum()).tolist(), strict=True))
