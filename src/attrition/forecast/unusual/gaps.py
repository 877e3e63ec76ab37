"""Periods with no rows amid busy ones, which the export is taken to have left out."""

from dataclasses import replace

import numpy as np

from attrition.arrays import Flags, Floats
from attrition.forecast.history import ACTIVE, History

FEWEST_NEIGHBOURS = 10  # active customers; with fewer, a period can be empty by chance
MOST_GAPS = 2  # in two years. More are the business's own rhythm, as with quarterly bills
LARGEST_SHARE = 1 / 3  # of a year, or of the history. A longer pause is a closure
QUIET = 0.5  # of the neighbours. A time of year that has been this quiet before is a season


def without_gaps(history: History, per_year: int) -> History:
    """Cells in a gap become unknown, and totals are drawn straight across it."""
    if history.sizes is None:
        return history
    is_gap = _find_gaps(history.totals(ACTIVE), per_year)
    if not is_gap.any():
        return history
    steps = np.arange(len(is_gap))
    gaps = history.origin - steps[::-1][is_gap]
    metrics, filled = {}, {}
    for metric, triangle in history.metrics.items():
        periods = triangle.births[:, None] + np.arange(triangle.values.shape[1])
        values = np.where(np.isin(periods, gaps), np.nan, triangle.values)
        metrics[metric] = replace(triangle, values=values)
    for metric in history.direct:
        filled[metric] = np.interp(steps, steps[~is_gap], history.totals(metric)[~is_gap])
    return replace(history, metrics=metrics, filled=filled, gaps=gaps.tolist())


def _find_gaps(active: Floats, per_year: int) -> Flags:
    """A silence that has not ended is no gap: the business may have stopped."""
    is_gap = np.zeros(len(active), bool)
    busy = np.flatnonzero(active > 0)
    pauses = np.flatnonzero(np.diff(busy) > 1)
    starts, ends = busy[pauses] + 1, busy[pauses + 1]
    for start, end in zip(starts, ends, strict=True):
        usual = min(active[start - 1], active[end])
        nearby = np.abs(starts - start) < 2 * per_year
        # Weeks slip against the calendar, so the same time of year is taken with some slack.
        slack = per_year // 52
        years_apart = np.arange(len(active)) - start + slack
        same_time = years_apart % per_year < end - start + 2 * slack
        other_years = active[same_time & (years_apart // per_year != 0)]
        is_gap[start:end] = (
            usual >= FEWEST_NEIGHBOURS
            and nearby.sum() <= MOST_GAPS
            and end - start <= LARGEST_SHARE * per_year
            and (ends - starts)[nearby].sum() <= LARGEST_SHARE * len(active)
            and len(active) >= per_year / 2
            and not (other_years < QUIET * usual).any()
        )
    return is_gap
