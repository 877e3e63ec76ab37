"""80% intervals from the errors of forecasts made at earlier origins."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri, stdtrit

from attrition.forecast.triangle import Floats

TAILS = (0.1, 0.9)
MIN_ERRORS = 9  # the fewest whose range holds the next one 80% of the time
GROUP_ERRORS = 60
SIZE_GROUPS = 5
# Noise grows with the square root of a cell's size and shared shocks in proportion to it.
ERROR_GROWTH = 0.75


def interval(
    origins: Sequence[int],
    forecasts: Sequence[Floats],
    outcomes: Sequence[Floats],
    sizes: Sequence[Floats],
) -> tuple[Floats, Floats]:
    """Bounds for the last of `forecasts`, NaN if the earlier ones have too few known outcomes.

    Each array is [cohort, horizon], one for each origin. A cell borrows the scaled errors of past
    cells with a nearby horizon and a similar entry in `sizes`.
    """
    forecast, size = forecasts[-1], sizes[-1]
    bounds = np.full((2, *forecast.shape), np.nan)
    actual, past = np.concatenate(outcomes), np.concatenate(forecasts)
    known = ~np.isnan(actual - past)
    if known.sum() < MIN_ERRORS:
        return bounds[0], bounds[1]

    past, past_size = past[known], np.concatenate(sizes)[known]
    past_row, past_step = np.nonzero(known)
    past_period = np.repeat(origins, [len(each) for each in forecasts])[past_row] + past_step
    # Keeps a forecast of zero from claiming certainty.
    least = 0.1 * np.abs(actual[known]).mean() or 1.0
    errors = (actual[known] - past) / (np.abs(past) + least) ** ERROR_GROWTH
    scale = (np.abs(forecast) + least) ** ERROR_GROWTH
    furthest = past_step.max()

    for step in range(forecast.shape[1]):
        distance = np.abs(past_step - min(step, furthest))
        enough = min(GROUP_ERRORS * SIZE_GROUPS, len(distance) // 2 + MIN_ERRORS, len(distance))
        near = distance <= max(np.partition(distance, enough - 1)[enough - 1], step // 4)
        offsets = _tails_by_size(errors[near], past_size[near], size[:, step])
        # Past the furthest horizon tested, errors are taken to grow like a random walk.
        widening = np.sqrt(max((step + 1) / (furthest + 1), 1))
        widening *= _allowance(len(np.unique(past_period[near])))
        bounds[:, :, step] = forecast[:, step] + offsets * scale[:, step] * widening
    return np.minimum(bounds[0], forecast), np.maximum(bounds[1], forecast)


def _allowance(periods: int) -> float:
    """Cohorts share a period's shocks, so errors seen in few periods understate the next ones."""
    return float(stdtrit(periods, TAILS[1]) / ndtri(TAILS[1]) * np.sqrt(1 + 1 / periods))


def _tails_by_size(errors: Floats, past_size: Floats, size: Floats) -> Floats:
    """[2, len(size)]: the tails of the errors in the size group that each cell falls in."""
    groups = np.clip(len(errors) // GROUP_ERRORS, 1, SIZE_GROUPS)
    edges = np.quantile(past_size, np.arange(1, groups) / groups)
    past_group, group = np.searchsorted(edges, past_size), np.searchsorted(edges, size)
    tails = np.empty((2, len(size)))
    for each in np.unique(group):
        similar = errors[past_group == each]
        sample = similar if len(similar) >= MIN_ERRORS else errors
        tails[:, group == each] = np.quantile(sample, TAILS, method="weibull")[:, None]
    return tails
