"""Making the customer metrics agree with one another."""

from collections.abc import Mapping

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.history import ACTIVE, COUNTS, ORDERS, PAYING, REVENUE, History
from attrition.forecast.triangle import ratio_or


def reconcile(
    forecasts: Mapping[str, Floats], history: History, sizes: Floats | None
) -> dict[str, Floats]:
    """Size limits active customers, they limit payers, and only payers buy."""
    agreed = {m: np.maximum(f, 0) if m in COUNTS else f for m, f in forecasts.items()}
    if sizes is not None:
        agreed[ACTIVE] = np.minimum(agreed[ACTIVE], sizes)
    if history.share_cohorts(PAYING, ACTIVE):
        agreed[PAYING] = _cap(agreed[PAYING], agreed[ACTIVE])
    if history.share_cohorts(ORDERS, PAYING):
        agreed[ORDERS] = np.where(agreed[PAYING] > 0, np.maximum(agreed[ORDERS], agreed[PAYING]), 0)
    if history.share_cohorts(REVENUE, PAYING):
        agreed[REVENUE] = np.where(
            agreed[PAYING] > 0, agreed[REVENUE], np.minimum(agreed[REVENUE], 0)
        )
    return agreed


def _cap(values: Floats, limits: Floats) -> Floats:
    """What is cut from one cohort goes to those with room, or the total would come out low."""
    capped = np.minimum(values, limits)
    room = np.minimum(limits - capped, capped)
    share = ratio_or((values - capped).sum(axis=0), room.sum(axis=0))
    filled: Floats = np.minimum(capped + room * np.minimum(share, 1), limits)
    return filled


def limit_bounds(
    bounds: Mapping[str, Floats],
    forecasts: Mapping[str, Floats],
    history: History,
    sizes: Floats | None,
) -> dict[str, Floats]:
    """Keep [2, ...] bounds to values that can occur, and around their forecast."""
    limited: dict[str, Floats] = {}
    for metric in sorted(bounds, key=lambda name: name != ACTIVE):
        pair = bounds[metric]
        if metric in COUNTS and history.sizes is not None:
            # A lower bound of 0.02 customers would exclude zero, often the likeliest outcome.
            pair = pair.round()
        if metric == ACTIVE and sizes is not None:
            pair = np.minimum(pair, sizes)
        elif metric == PAYING and history.share_cohorts(PAYING, ACTIVE):
            pair = np.minimum(pair, limited[ACTIVE])
        elif history.derived.get(metric) == (PAYING, ACTIVE):
            pair = np.minimum(pair, 1)
        forecast = forecasts[metric]
        limited[metric] = np.array([np.minimum(pair[0], forecast), np.maximum(pair[1], forecast)])
    return limited
