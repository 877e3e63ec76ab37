"""80% intervals from the errors of forecasts made at earlier origins."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from attrition.forecast.triangle import Floats, Integers

TAILS = (0.1, 0.9)
MIN_ERRORS = 9  # the fewest whose range holds the next one 80% of the time
NEIGHBOURS = 60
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
    step = np.broadcast_to(np.arange(forecast.shape[1]), forecast.shape)

    # Cells are placed on a coarse lattice, so that each point of it is looked up only once.
    least_size = 0.1 * np.abs(past_size).mean() or 1.0
    past_points, past_point, counts = np.unique(
        _place(past_step, past_size / least_size), return_inverse=True, return_counts=True
    )
    place = _place(np.minimum(step, furthest), size / least_size)
    enough = min(NEIGHBOURS, len(errors) // 2 + MIN_ERRORS, len(errors))
    for point in np.unique(place):
        distance = np.abs(past_points - point)
        nearest = np.argsort(distance)
        reach = distance[nearest][np.searchsorted(counts[nearest].cumsum(), enough)]
        near = np.flatnonzero((distance <= reach)[past_point])
        tails = np.quantile(errors[near], TAILS, method="weibull")
        bounds[:, place == point] = tails[:, None] * _allowance(len(np.unique(past_period[near])))

    # Past the furthest horizon tested, errors are taken to grow like a random walk.
    bounds = forecast + bounds * scale * np.sqrt(np.maximum((step + 1) / (furthest + 1), 1))
    return np.minimum(bounds[0], forecast), np.maximum(bounds[1], forecast)


def _allowance(periods: int) -> float:
    """Cohorts share a period's shocks, so errors seen in few periods understate the next ones."""
    return float(stdtrit(periods, TAILS[1]) / ndtri(TAILS[1]) * np.sqrt(1 + 1 / periods))


def _place(step: Integers, size: Floats) -> NDArray[np.complex128]:
    """A point in a plane where one unit is a doubling of the horizon or of the size."""
    points: NDArray[np.complex128] = np.log2(step + 1) + 1j * np.log2(np.abs(size) + 1)
    return points.round()
