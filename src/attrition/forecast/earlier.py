"""Lengthening a metric's totals with the company's revenue from before the data began."""

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.history import Series

MOST_MISSING = 0.25  # of the earlier periods; more would leave the season to guesswork


def periods_before(earlier: Series, first_period: int, per_year: int) -> Floats:
    """The earlier totals up to the data's first period, or none if too many are missing.

    A hole, such as a first month that the data covers only in part, takes the year before it.
    """
    periods = np.arange(earlier.first_period, first_period)
    values = earlier.at(periods)
    if not len(values) or np.isnan(values).mean() > MOST_MISSING:
        return np.zeros(0)
    values = np.where(np.isnan(values), earlier.at(periods - per_year), values)
    known = ~np.isnan(values)
    return np.interp(periods, periods[known], values[known])


def lengthen(totals: Floats, origin: int, earlier: Series, per_year: int) -> Floats:
    """The earlier totals are scaled to meet the metric's, over the first year that both cover."""
    first_period = origin + 1 - len(totals)
    # A week's share of a month is not known until that month has ended.
    count = min(per_year, max(len(totals) - per_year // 10, 1))
    reference = earlier.at(first_period + np.arange(count))
    both = ~np.isnan(reference)
    if not reference[both].sum() > 0:
        return totals
    scale = totals[:count][both].sum() / reference[both].sum()
    return np.append(scale * periods_before(earlier, first_period, per_year), totals)
