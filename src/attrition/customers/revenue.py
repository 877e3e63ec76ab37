"""Each customer's revenue in each of the next four quarters, before the forecast sets its level."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from attrition.arrays import Floats, Integers
from attrition.churn.panel import HORIZON_WEEKS
from attrition.customers.baseline import Baseline
from attrition.customers.features import QUARTERS, a_year_before
from attrition.customers.trees import Trees, thin

# The outcome is revenue in the customer's own orders, so a leaf needs about a hundred of them.
_POISSON = {
    "objective": "count:poisson",
    "max_delta_step": 0.7,
    "min_child_weight": 100,
    "reg_lambda": 100,
    "gamma": 25,  # A split must beat chance, and revenue is several times noisier than a count.
}
# A quarter counts for at most this many times one order more than was expected of it, so that a
# windfall teaches the trees nothing.
_LARGEST_SURPRISE = 10


@dataclass(frozen=True)
class RevenueModel:
    baseline: Baseline
    trees: Trees
    level: float  # What the last year's quarters brought, over what the baseline expected.

    @classmethod
    def fit(cls, baseline: Baseline, past: pd.DataFrame, features: Floats) -> Self:
        """Learn from each quarter that followed a landmark in `past` and is over."""
        orders = baseline.orders_by_quarter(past, QUARTERS)
        revenue = past[[f"revenue_ahead_{n + 1}" for n in range(QUARTERS)]].to_numpy()
        ends = past["week"].to_numpy()[:, None] + HORIZON_WEEKS * np.arange(1, QUARTERS + 1)
        row, quarter = np.nonzero(ends <= 0)
        start = orders[row, quarter]
        outcome = revenue[row, quarter] / baseline.order_size(past)[row]
        outcome = outcome.clip(0, _LARGEST_SURPRISE * (1 + start))
        if not outcome.any():
            return cls(baseline, Trees(), 1.0)

        # Each quarter of the calendar has a level of its own, so the trees learn who, not when.
        last_weeks, period = np.unique(ends[row, quarter], return_inverse=True)
        found, expected = (np.bincount(period, each) + 1 for each in (outcome, start))
        start = start * (found / expected)[period]
        kept, weight = thin(np.sqrt(start) + (outcome > 0))
        rows = _rows(past, features, orders, row[kept], quarter[kept])
        trees = Trees.grow(_POISSON, rows, outcome[kept], np.log(start[kept]), weight)
        is_recent = last_weeks > last_weeks[-1] - HORIZON_WEEKS * QUARTERS
        return cls(baseline, trees, float(found[is_recent].sum() / expected[is_recent].sum()))

    def by_quarter(self, histories: pd.DataFrame, features: Floats) -> Floats:
        """Customers by quarters ahead."""
        orders = self.baseline.orders_by_quarter(histories, QUARTERS)
        row, quarter = np.indices(orders.shape).reshape(2, -1)
        correction = self.trees.correction(_rows(histories, features, orders, row, quarter))
        size = self.baseline.order_size(histories)[:, None]
        revenue: Floats = self.level * size * orders * np.exp(correction.reshape(orders.shape))
        return revenue

    def yearly_retention(self, histories: pd.DataFrame) -> Floats:
        """The share of a year's revenue that is left a year later, as BG/NBD has it."""
        orders = self.baseline.orders_by_quarter(histories, 2 * QUARTERS)
        first, second = orders[:, :QUARTERS].sum(axis=1), orders[:, QUARTERS:].sum(axis=1)
        share: Floats = (second / first).clip(0, 1)
        return share


def _rows(
    histories: pd.DataFrame, features: Floats, orders: Floats, row: Integers, quarter: Integers
) -> Floats:
    """What the trees see of each pair of a row and a quarter ahead."""
    seasons = np.array([a_year_before(histories, n, "spend") for n in range(QUARTERS)])
    return np.column_stack([features[row], seasons[quarter, :, row], quarter, orders[row, quarter]])
