"""Strategies for choosing from the grid. Each turns past losses into a choice for every cell.

Losses are absolute errors as [specification, age band, horizon]; a choice is [age band, horizon].
"""

from collections.abc import Callable, Sequence

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.specifications import Specification

Strategy = Callable[[Floats, Sequence[Specification]], Integers]


def best(losses: Floats, fallback: int = 0) -> Integers:
    """The lowest along the first axis. Differences of rounding tie, and `fallback` wins ties."""
    ranked = np.sort(losses, axis=0)
    is_lowest = losses <= ranked[0] + 1e-9 * ranked[(len(ranked) - 1) // 2]
    return np.where(is_lowest[fallback], fallback, np.argmax(is_lowest, axis=0))


def winner(losses: Floats) -> int:
    return int(best(losses.sum(axis=(1, 2))))


def floor(losses: Floats, _: Sequence[Specification]) -> Integers:
    return np.zeros(losses.shape[1:], np.int64)


def per_metric(losses: Floats, _: Sequence[Specification]) -> Integers:
    return np.full(losses.shape[1:], winner(losses))


def per_age_band(losses: Floats, _: Sequence[Specification]) -> Integers:
    return np.broadcast_to(best(losses.sum(axis=2), winner(losses))[:, None], losses.shape[1:])


def per_cell(losses: Floats, _: Sequence[Specification]) -> Integers:
    return best(losses, winner(losses))


def per_family(losses: Floats, specifications: Sequence[Specification]) -> Integers:
    """Each family sends its best specification overall, and each cell picks among those."""
    families = np.array([each.family for each in specifications])
    members = [np.flatnonzero(families == family) for family in np.unique(families)]
    sent = np.sort([each[winner(losses[each])] for each in members])
    choice: Integers = sent[best(losses[sent], winner(losses[sent]))]
    return choice


def handover_age(losses: Floats, specifications: Sequence[Specification]) -> Integers:
    young, old, band = handover(losses, specifications)
    bands = np.arange(losses.shape[1])[:, None]
    return np.broadcast_to(np.where(bands < band, young, old), losses.shape[1:])


def handover(losses: Floats, specifications: Sequence[Specification]) -> tuple[int, int, int]:
    """Prior cohorts for the young and own readings for the old: both picks, and the first old band.

    A band past the last means never.
    """
    is_own = np.array([each.reads_own_history for each in specifications])
    by_band = losses.sum(axis=2)
    bands = by_band.shape[1]
    if is_own.all() or not is_own.any():
        return winner(losses), winner(losses), bands
    prior, own = np.flatnonzero(~is_own), np.flatnonzero(is_own)
    options, totals = [], []
    for band in range(bands, -1, -1):
        before, after = by_band[:, :band].sum(axis=1), by_band[:, band:].sum(axis=1)
        young, old = int(prior[best(before[prior])]), int(own[best(after[own])])
        options.append((young, old, band))
        totals.append(before[young] + after[old])
    return options[int(best(np.array(totals)))]


STRATEGIES: dict[str, Strategy] = {
    each.__name__: each
    for each in (floor, per_metric, per_age_band, per_cell, per_family, handover_age)
}
