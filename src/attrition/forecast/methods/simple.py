"""The two forecasts that a finance team makes in a spreadsheet."""

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.methods.known import Known
from attrition.forecast.triangle import ratio_or

NEW_LEVEL = 0.25  # of the larger year; a change this steady is seldom luck


def last_three(known: Known) -> Floats | None:
    """The mean of the last three periods: a moving average."""
    past = known.past
    return average_last_three(past.totals, known.plan.horizon) * past.hindsight if past else None


def last_year(known: Known) -> Floats | None:
    """The same period a year earlier, or else the latest period: the seasonal naive method."""
    plan, past = known.plan, known.past
    return repeat_last_year(past.totals, plan.horizon, plan.per_year) if past else None


def likeness_to_last_year(known: Known) -> float:
    """From 1 down to 0, as every period of the last quarter departs one way from a year before.

    A new level, such as a price rise, misled all methods alike, so their records do not show it.
    """
    per_year, totals = known.plan.per_year, known.past.totals if known.past else np.zeros(0)
    count = max(per_year // 4, 2)
    if len(totals) < per_year + count:
        return 1.0
    recent, before = totals[-count:], totals[-count - per_year : -per_year]
    changes = ratio_or(recent - before, np.maximum(np.abs(recent), np.abs(before)))
    return float(np.exp(-((max(changes.min(), -changes.max(), 0) / NEW_LEVEL) ** 2)))


def average_last_three(series: Floats, horizon: int) -> Floats:
    return np.full(horizon, series[-3:].mean())


def repeat_last_year(series: Floats, horizon: int, per_year: int) -> Floats:
    places = len(series) - per_year + np.arange(horizon) % per_year
    return series[np.where(places >= 0, places, -1)]
