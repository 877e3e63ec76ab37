"""The company as one segment, which is the same however its customers are cut into segments."""

from collections.abc import Sequence

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.history import RATIOS, History, add_series
from attrition.forecast.triangle import Triangle


def can_pool(segments: Sequence[History]) -> bool:
    """Ready-made triangles may differ in their metrics, lack cells, or hold ratios alone."""
    first, earliest = segments[0], min(each.first_period for each in segments)
    return first.sizes is not None or all(
        each.direct == first.direct
        and each.share_cohorts(*each.direct)
        and each.first_period in (earliest, each.metrics[each.direct[0]].births[0])
        and not RATIOS.keys() & set(each.direct)
        and not any(np.isnan(each.totals(metric)).any() for metric in each.direct)
        for each in segments
    )


def pool(segments: Sequence[History]) -> History:
    first = segments[0]
    sizes = [each.sizes for each in segments if each.sizes is not None]
    weights: list[Floats | None] = [each.sizes for each in segments]
    # Only segments of subscribers have MRR.
    shared = [m for m in first.direct if all(m in each.metrics for each in segments)]
    metrics = {m: _add([each.metrics[m] for each in segments], weights) for m in shared}
    survivors = [each.survivors for each in segments if each.survivors]
    births = [each.metrics[first.direct[0]].births for each in segments]
    return History(
        metrics,
        _by_cohort(births, sizes) if sizes else None,
        _add(survivors, weights) if survivors else None,
        [customer for each in segments for customer in each.large_customers],
        earlier=first.earlier,
        filled={m: add_series([each.totals(m) for each in segments]) for m in metrics},
        gaps=sorted({period for each in segments for period in each.gaps}),
    ).with_ratios()


def _add(triangles: Sequence[Triangle], sizes: Sequence[Floats | None]) -> Triangle:
    """A cohort is an opening one if most of its customers are in one."""
    births = np.unique(np.concatenate([each.births for each in triangles]))
    origin = triangles[0].origin
    ages = np.arange(origin - births[0] + 1)
    values = np.where(births[:, None] + ages <= origin, 0.0, np.nan)
    votes = np.zeros(len(births))
    for each, size in zip(triangles, sizes, strict=True):
        rows = np.searchsorted(births, each.births)
        values[rows, : each.values.shape[1]] += each.values
        votes[rows] += np.where(each.is_opening, 1, -1) * (1 if size is None else size)
    return Triangle(values, births, votes > 0, origin)


def _by_cohort(births: Sequence[Integers], sizes: Sequence[Floats]) -> Floats:
    rows = np.unique(np.concatenate(births), return_inverse=True)[1]
    return np.bincount(rows, np.concatenate(sizes)).astype(float)
