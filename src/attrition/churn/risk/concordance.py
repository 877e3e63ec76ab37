"""Harrell's C, counted week by week, with errors for one score and for a pair of scores.

Harrell and others (1982), "Evaluating the yield of medical tests", JAMA 247(18). scikit-survival
gives the same value, but no error and no weekly scores, and compares every pair.
"""

from dataclasses import dataclass

import numpy as np

from attrition.arrays import Flags, Floats, Integers


@dataclass(frozen=True)
class Concordance:
    value: float
    influence: Floats  # How much each customer moves the value: an infinitesimal jackknife.

    @property
    def standard_error(self) -> float:
        return float(np.sqrt(np.sum(self.influence**2)))

    def __sub__(self, other: "Concordance") -> "Concordance":
        """The difference between two scores for the same customers, with its paired error."""
        return Concordance(self.value - other.value, self.influence - other.influence)


def customer_weeks(duration: Integers) -> tuple[Integers, Integers]:
    """A customer and a week of follow-up, from 0, for each week that each was followed."""
    customer = np.repeat(np.arange(len(duration)), duration)
    return customer, np.arange(len(customer)) - (duration.cumsum() - duration)[customer]


def concordance(
    duration: Integers, event: Flags, score: Floats, *, weekly: bool = False
) -> Concordance | None:
    """How often an event has the higher score than someone who got through that week.

    `score` has an entry for each customer or, if `weekly`, for each of `customer_weeks`. Tied
    scores count half. None when there is no such pair.
    """
    wins, pairs = np.zeros(len(duration)), np.zeros(len(duration))
    first = duration.cumsum() - duration
    for week in np.unique(duration[event]).tolist():
        ends = event & (duration == week)
        cases, others = np.flatnonzero(ends), np.flatnonzero((duration >= week) & ~ends)
        high, low = (
            score[first[who] + week - 1] if weekly else score[who] for who in (cases, others)
        )
        # Searching for sorted values is several times quicker.
        by_high, by_low = high.argsort(), low.argsort()
        high, low = high[by_high], low[by_low]
        wins[cases[by_high]] += _number_below(high, low)
        wins[others[by_low]] += len(cases) - _number_below(low, high)
        pairs[cases] += len(others)
        pairs[others] += len(cases)
    if not pairs.any():
        return None
    value = float(wins.sum() / pairs.sum())
    # Each pair was counted for both of its members.
    return Concordance(value, (wins - value * pairs) / (pairs.sum() / 2))


def _number_below(values: Floats, ordered: Floats) -> Floats:
    return (
        np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    ) / 2
