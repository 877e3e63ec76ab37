"""Sums of errors, from which SQL derives MAPE, WAPE and bias."""

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.triangle import ratio

SUMS = (
    "cells",
    "zero_cells",
    "percentage_error",
    "absolute_error",
    "error",
    "absolute_actual",
)
ABSOLUTE_ERROR, ERROR, ABSOLUTE_ACTUAL = map(SUMS.index, SUMS[3:])
MONTHS_AT_BAND_STARTS = (0, 3, 6, 9, 12, 18, 24, 36)


def band_starts(per_year: int) -> Integers:
    """The ages, in periods, at which a strategy or a handover may change method."""
    return np.unique(np.ceil(np.array(MONTHS_AT_BAND_STARTS) * per_year / 12).astype(np.int64))


def score(forecasts: Floats, outcomes: Floats, groups: Floats | None = None) -> Floats:
    """[sum, ..., group, horizon] from [..., cohort, horizon] forecasts. NaN is not scored.

    `groups` is [group, cohort], 1 for a member. Without it all cohorts are one group.
    """
    groups = np.ones((1, len(outcomes))) if groups is None else groups
    known, size = ~np.isnan(outcomes), np.abs(np.nan_to_num(outcomes))
    # A ratio has no forecast while its denominator has always been zero; that counts as 0.
    errors = (np.nan_to_num(forecasts) - np.nan_to_num(outcomes)) * known
    absolute = np.abs(errors)
    percentage = absolute * np.nan_to_num(ratio(np.ones(1), size))
    cells = (known, known & (size == 0), percentage, absolute, errors, size)
    return np.stack(np.broadcast_arrays(*(groups @ each for each in cells)))
