"""Sums of errors, from which SQL derives MAPE, WAPE and bias."""

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.triangle import or_zero, ratio_or

SUMS = (
    "cells",
    "zero_cells",
    "percentage_error",
    "absolute_error",
    "error",
    "absolute_actual",
)
CELLS, ZERO_CELLS, PERCENTAGE_ERROR, ABSOLUTE_ERROR, ERROR, ABSOLUTE_ACTUAL = range(len(SUMS))
MONTHS_AT_BAND_STARTS = (0, 3, 6, 9, 12, 18, 24, 36)


def band_starts(per_year: int) -> Integers:
    """The ages, in periods, at which a strategy or a handover may change method."""
    return np.unique(np.ceil(np.array(MONTHS_AT_BAND_STARTS) * per_year / 12).astype(np.int64))


def score(forecasts: Floats, outcomes: Floats, groups: Floats | None = None) -> Floats:
    """[sum, ..., group, horizon] from [..., cohort, horizon] forecasts. NaN is not scored.

    `groups` is [group, cohort], 1 for a member. Without it all cohorts are one group.
    """
    groups = np.ones((1, len(outcomes))) if groups is None else groups
    known, actual = ~np.isnan(outcomes), or_zero(outcomes)
    size = np.abs(actual)
    sums = np.empty((len(SUMS), *forecasts.shape[:-2], len(groups), outcomes.shape[-1]))
    sums[CELLS], sums[ZERO_CELLS] = groups @ known, groups @ (known & (size == 0))
    sums[ABSOLUTE_ACTUAL] = groups @ size
    # A ratio has no forecast while its denominator has always been zero; that counts as 0.
    errors = or_zero(forecasts)
    errors -= actual
    errors *= known
    sums[ERROR] = groups @ errors
    sums[ABSOLUTE_ERROR] = groups @ np.abs(errors, out=errors)
    errors *= ratio_or(np.ones(1), size)
    sums[PERCENTAGE_ERROR] = groups @ errors
    return sums
