"""The default: an average of candidates, moved from fixed shares by how each has done."""

from collections.abc import Mapping, Sequence

import numpy as np

from attrition.arrays import Floats

SHARES = {
    "apc": 0.7,
    "apc_recent": 0.1,
    "apc_latest": 0.05,
    "adjusted_decay": 0.05,
    "adjusted_survival": 0.1,
    # It rests on no prior, so it takes over where it has been all but exact, as with contracts.
    "decay_pooled_12": 0.001,
    "sbg": 0.5,
}
# Errors from nearby origins overlap, so it takes this many periods to count as one more opinion.
PERIODS_PER_OPINION = 4
MOST_OPINIONS = 4


def weigh(
    members: Sequence[str],
    past_paths: Sequence[Mapping[str, Floats]],
    past_outcomes: Sequence[Floats],
) -> dict[str, float]:
    """Weights that sum to 1. Outcomes are [cohort, horizon] for each past origin, NaN if unknown.

    The loss is squared error, of cells and of their totals. The mean minimises it; absolute error
    would reward the median, which for thin cohorts is zero.
    """
    losses, scale, periods = np.zeros(len(members)), 0.0, 0
    for paths, outcomes in zip(past_paths, past_outcomes, strict=True):
        known = ~np.isnan(outcomes)
        if not all(member in paths for member in members):
            continue
        misses = np.where(known, np.stack([paths[member] for member in members]) - outcomes, 0)
        losses += (misses**2).sum(axis=(1, 2)) + (misses.sum(axis=1) ** 2).sum(axis=1)
        scale += float(np.nansum(outcomes**2))
        periods = max(periods, int(known.any(axis=0).sum())) + bool(periods and known.any())
    weights = np.array([SHARES[member] for member in members])
    if losses.any():
        # Differences far below the data's own size are rounding.
        losses += 1e-12 * (scale + losses.max())
        weights *= (losses.min() / losses) ** min(periods / PERIODS_PER_OPINION, MOST_OPINIONS)
    return dict(zip(members, (weights / weights.sum()).tolist(), strict=True))
