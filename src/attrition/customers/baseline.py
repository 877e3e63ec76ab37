"""The standard models' view of rows of `customer_histories`, from which the trees start."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from attrition.arrays import Floats
from attrition.churn.panel import HORIZON_WEEKS
from attrition.customers.bg_nbd import BgNbd, Purchases
from attrition.customers.gamma_gamma import GammaGamma

# An order is a one-off beyond this many times the customer's others, if it is also beyond nearly
# every customer's mean order. SQL's copy is in customer_habits.
_ONE_OFF_MULTIPLE = 5
_ONE_OFF_QUANTILE = 0.99
# An order that was refunded in full still counts for this much, since Gamma-Gamma has no zero.
_LEAST_KEPT = 0.05
# BG/NBD is certain that a regular who falls silent has gone, and trees can only multiply what it
# expects. So everyone keeps this share of their rate, which halves after that many silent weeks.
_COMEBACK_SHARE, _COMEBACK_WEEKS = 0.04, 26


@dataclass(frozen=True)
class Baseline:
    visits: BgNbd  # Of days with any activity.
    orders: BgNbd  # Of days with an order.
    sizes: GammaGamma
    large_order: float

    @classmethod
    def fit(cls, histories: pd.DataFrame) -> Self:
        """`histories` has one row for each customer."""
        buyers = histories[histories["order_days"] > 0]
        means = buyers["spend"] / buyers["order_days"]
        large_order = float(means.quantile(_ONE_OFF_QUANTILE)) if len(buyers) else 0.0
        return cls(
            BgNbd.fit(visits_of(histories[histories["active_days"] > 0])),
            BgNbd.fit(orders_of(buyers)),
            GammaGamma.fit(buyers["order_days"].to_numpy(), _mean_order(buyers, large_order)),
            large_order,
        )

    def order_size(self, histories: pd.DataFrame) -> Floats:
        mean_order = _mean_order(histories, self.large_order)
        return self.sizes.expected_order(histories["order_days"].to_numpy(), mean_order)

    def orders_by_quarter(self, histories: pd.DataFrame, quarters: int) -> Floats:
        """Customers by quarters ahead, never zero."""
        purchases = orders_of(histories)
        so_far = [
            self.orders.expected_purchases(purchases, HORIZON_WEEKS * quarter)
            for quarter in range(1, quarters + 1)
        ]
        silence = purchases.age - purchases.latest
        comeback = _COMEBACK_SHARE / (1 + silence / _COMEBACK_WEEKS)
        least = comeback * HORIZON_WEEKS * self.orders.weekly_rate(purchases)
        orders: Floats = np.diff(np.column_stack(so_far), prepend=0).clip(0) + least[:, None]
        return orders


def visits_of(histories: pd.DataFrame) -> Purchases:
    return _purchases(histories, "active")


def orders_of(histories: pd.DataFrame) -> Purchases:
    return _purchases(histories, "order")


def _purchases(histories: pd.DataFrame, kind: str) -> Purchases:
    """Someone with no such day yet is timed from when they were first seen."""
    seen = 7.0 * histories["seen_weeks"]
    age, silence = (
        histories[f"days_since_{end}_{kind}"].astype(float).fillna(seen).to_numpy() / 7
        for end in ("first", "last")
    )
    return Purchases((histories[f"{kind}_days"].to_numpy() - 1).clip(0), age - silence, age)


def _mean_order(histories: pd.DataFrame, large_order: float) -> Floats:
    """Net of refunds, with a one-off giant order cut down to size."""
    orders, spend, revenue, largest = (
        histories[name].to_numpy() for name in ("order_days", "spend", "revenue", "largest_order")
    )
    others = (spend - largest) / (orders - 1).clip(1)
    excess = (largest - np.maximum(_ONE_OFF_MULTIPLE * others, large_order)).clip(0)
    usual = spend - excess
    mean: Floats = revenue.clip(_LEAST_KEPT * usual, usual) / orders.clip(1)
    return mean
