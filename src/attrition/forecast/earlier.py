"""Lengthening a metric's totals with the company's revenue from before the data began."""

from dataclasses import replace

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.history import Series
from attrition.forecast.origins import PERIODS_BEFORE_AN_ORIGIN

MOST_MISSING = 0.25  # of the earlier periods; more would leave the season to guesswork
# Times beyond every period of the year before. A business seldom moves so far just as its export
# begins, so the totals are probably in other units, or of more than the export covers.
LARGEST_JUMP = 2


def without_placeholders(earlier: Series, own: Series) -> Series:
    """A zero for a period in which the data has revenue is a row that was not yet filled in."""
    periods = earlier.first_period + np.arange(len(earlier.values))
    is_blank = (earlier.values == 0) & (own.at(periods, 0) != 0)
    return replace(earlier, values=np.where(is_blank, np.nan, earlier.values))


def find_fault(earlier: Series, own: Series, per_year: int) -> tuple[str, str] | None:
    """Why the earlier totals cannot be joined to the data's own revenue, and what is needed."""
    before = periods_before(earlier, own.first_period, per_year)[-per_year:]
    if not len(before):
        return (
            "it does not lead up to the start of the data.",
            "A row for each month, up to the one in which the activity begins.",
        )
    first = own.values[:PERIODS_BEFORE_AN_ORIGIN]
    jumps = first.min() > LARGEST_JUMP * before.max() or before.min() > LARGEST_JUMP * first.max()
    if jumps and not _overlap(earlier, own):
        return (
            "its amounts are far from the first ones in the data, as if in other units.",
            "A few months that the data also covers, by which it is then scaled.",
        )
    return None


def continued(earlier: Series, own: Series) -> Series:
    """Earlier totals that stop short of the data are taken to count what its revenue counts."""
    if _overlap(earlier, own):
        return earlier
    before = earlier.at(np.arange(earlier.first_period, own.first_period))
    return replace(earlier, values=np.append(before, own.values))


def _overlap(earlier: Series, own: Series) -> bool:
    return not np.isnan(earlier.at(own.first_period + np.arange(len(own.values)))).all()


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
