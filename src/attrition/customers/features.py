"""What the trees know of a customer at a landmark, mostly as departures from the baseline."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from attrition.arrays import Floats
from attrition.churn.design import FEWEST_CUSTOMERS_IN_LEVEL, MOST_LEVELS
from attrition.churn.panel import HORIZON_WEEKS
from attrition.customers.baseline import Baseline, orders_of, visits_of

QUARTERS = 4
_WEEKS_IN_MONTH = HORIZON_WEEKS / 3


@dataclass(frozen=True)
class Traits:
    """The attributes that are numbers, and the commonest values of the others and of `segment`."""

    numbers: list[str]
    levels: Mapping[str, list[str]]

    @classmethod
    def learn(cls, customers: pd.DataFrame, attributes: pd.DataFrame) -> Self:
        numbers, levels = [], {}
        for name, rows in _with_segment(customers, attributes).groupby("attribute", sort=True):
            counts = rows["attribute_value"].value_counts().sort_index()
            # A few stray entries such as "n/a" do not turn an amount into categories.
            if rows["attribute_number"].count() >= 0.9 * counts.sum() > 0:
                numbers.append(str(name))
            elif len(counts) > 1:
                common = counts[counts >= FEWEST_CUSTOMERS_IN_LEVEL].nlargest(MOST_LEVELS)
                levels[str(name)] = common.index.tolist()
        return cls(numbers, levels)

    def columns(self, histories: pd.DataFrame, attributes: pd.DataFrame) -> list[Floats]:
        given = _with_segment(histories.drop_duplicates("customer_key"), attributes)

        def by_row(name: str, column: str) -> pd.Series:
            own = given[given["attribute"] == name].set_index("customer_key")[column]
            return own.reindex(histories["customer_key"])

        columns = [by_row(name, "attribute_number").to_numpy(float) for name in self.numbers]
        for name, levels in self.levels.items():
            values = by_row(name, "attribute_value")
            columns += [(values == level).to_numpy(float) for level in levels]
        return columns


def _with_segment(customers: pd.DataFrame, attributes: pd.DataFrame) -> pd.DataFrame:
    # No header holds this character, so no attribute can have the name.
    segments = customers[["customer_key"]].assign(
        attribute="\0segment", attribute_value=customers["segment"], attribute_number=np.nan
    )
    own = attributes[attributes["customer_key"].isin(customers["customer_key"])]
    return pd.concat([segments, own]) if len(own) else segments


def behaviour(histories: pd.DataFrame, baseline: Baseline) -> dict[str, Floats]:
    """Amounts are in the customer's own expected orders, so the currency does not matter."""
    column = {name: histories[name].to_numpy(float) for name in histories.select_dtypes("number")}
    visits, orders = visits_of(histories), orders_of(histories)
    size = baseline.order_size(histories)
    weekly_visits = baseline.visits.weekly_rate(visits)
    weekly_spend = size * baseline.orders.weekly_rate(orders)
    silence = visits.age - visits.latest
    gaps = np.where(visits.repeats > 0, visits.repeats, np.nan)
    mean_gap = visits.latest / gaps
    spend = np.where(column["spend"] > 0, column["spend"], np.nan)

    def against_habit(amount: Floats, weekly: Floats, weeks: float) -> Floats:
        share: Floats = amount / (weekly * np.minimum(weeks, column["seen_weeks"]))
        return share

    def back(name: str, quarters: int) -> Floats:
        total: Floats = np.sum([column[f"{name}_back_{n + 1}"] for n in range(quarters)], axis=0)
        return total

    found = {
        "active_days": column["active_days"],
        "order_days": column["order_days"],
        "active_months": column["active_months"],
        "share_of_months_active": column["active_months"] / (visits.age / _WEEKS_IN_MONTH + 1),
        "days_per_active_month": column["active_days"] / column["active_months"].clip(1),
        "weeks_of_activity": visits.latest,
        "silence": silence,
        "order_silence": orders.age - orders.latest,
        "mean_gap": mean_gap,
        "silence_in_gaps": silence / mean_gap,
        "irregularity": np.where(
            gaps > 1, column["squared_gaps"] / gaps / (7 * mean_gap) ** 2, np.nan
        ),
        "chance_still_buying": baseline.visits.chance_still_buying(visits),
        "weekly_visits": weekly_visits,
        "order_size": size / baseline.sizes.gamma,
        "largest_order_share": column["largest_order"] / spend,
        "share_not_refunded": column["revenue"] / spend,
        "visits_last_month": against_habit(
            column["active_days_last_month"], weekly_visits, _WEEKS_IN_MONTH
        ),
        "spend_last_month": against_habit(
            column["spend_last_month"], weekly_spend, _WEEKS_IN_MONTH
        ),
    }
    for quarters in (1, 2, QUARTERS):
        weeks = HORIZON_WEEKS * quarters
        visited, spent = back("active_days", quarters), back("spend", quarters)
        found[f"visits_in_{weeks}_weeks"] = against_habit(visited, weekly_visits, weeks)
        found[f"spend_in_{weeks}_weeks"] = against_habit(spent, weekly_spend, weeks)
    for name in (name for name in column if name.startswith("signal_")):
        found[name] = column[name] / (1 if name.endswith("month") else column["seen_weeks"])
    return found


def a_year_before(histories: pd.DataFrame, quarter: int, measure: str) -> list[Floats]:
    """The share of the customer's last year that fell in the same season as a coming quarter.

    Also the weeks from that quarter's start to the anniversary of their last activity. The next
    quarter is number 0.
    """
    year = histories[[f"{measure}_back_{QUARTERS - n}" for n in range(QUARTERS)]].to_numpy()
    total = year.sum(axis=1)
    was_there = histories["seen_weeks"].to_numpy() > HORIZON_WEEKS * (QUARTERS - quarter - 1)
    share = year[:, quarter] / np.where(was_there & (total > 0), total, np.nan)
    silence = histories["days_since_last_active"].to_numpy(float) / 7
    return [share, -(silence + HORIZON_WEEKS * quarter) % (HORIZON_WEEKS * QUARTERS)]
