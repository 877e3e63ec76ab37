"""Businesses that can be rerun with a lever changed from one day on, and all else the same."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

FIRST_DAY = pd.Timestamp("2021-01-01")
MONTH = 365.25 / 12


def _days_in(years):
    return (FIRST_DAY + pd.DateOffset(years=years) - FIRST_DAY).days


def _arrivals(customers, appeal, lever_day, acquisition):
    """Twice as many are drawn as join, so that a rerun can let more of the same people in."""
    drawn = np.arange(2 * customers)
    day = np.searchsorted(appeal.cumsum() / appeal.sum(), (drawn + 0.5) / len(drawn))
    ticket = drawn * (5**0.5 - 1) / 2 % 1
    return day, ticket < np.where(day >= lever_day, acquisition, 1) / 2


@dataclass(frozen=True)
class Shop:
    """Customers order at their own pace until they leave, which nobody sees. Rates are monthly."""

    customers: int = 20_000
    years: int = 3
    leaving: float = 0.05
    frailty: float = 0  # the variance between customers in their rate of leaving
    early_leaving: float = 0  # an extra rate that wears off over about four months
    season: float = 0
    growth: float = 0
    seed: int = 0

    @property
    def as_of(self):
        return (FIRST_DAY + pd.DateOffset(years=self.years, days=-1)).date()

    def variables(self, folder):
        self.orders().to_parquet(folder / "orders.parquet")
        return {"attrition_activity": str(folder / "orders.parquet"), "attrition_as_of": self.as_of}

    def outcome(self, **levers):
        """Each metric summed over the twelve months after `as_of`."""
        later = self.orders(**levers)
        later = later[later.occurred_at > pd.Timestamp(self.as_of)]
        active = later.groupby(later.occurred_at.dt.month).customer_id.nunique()
        return {"revenue": later.revenue.sum(), "active_customers": active.sum()}

    def orders(self, churn=1.0, acquisition=1.0, price=1.0):
        """To a year past `as_of`. The levers apply from the day after it."""
        random = np.random.default_rng(self.seed)
        lever_day, last_day = (_days_in(years) for years in (self.years, self.years + 1))
        days = np.arange(last_day)
        demand = 1 + self.season * np.cos(2 * np.pi * (days - 340) / 365.25)
        appeal = demand * (1 + self.growth) ** (days / 365.25)

        joined, joins = _arrivals(self.customers, appeal, lever_day, acquisition)
        drawn = len(joined)
        own = random.gamma(1 / self.frailty, self.frailty, drawn) if self.frailty else 1
        patience = random.exponential(size=drawn) / own
        pace, basket = random.gamma(2, 0.3, drawn), random.lognormal(4, 0.4, drawn)

        counts = random.poisson(pace * (1 + self.season) * (len(days) - joined) / MONTH)
        repeater = np.repeat(np.arange(drawn), counts)
        day = random.integers(joined[repeater], len(days))
        is_wanted = random.random(len(day)) < demand[day] / (1 + self.season)
        before = self._hazard_by(np.clip(lever_day - joined[repeater], 0, day - joined[repeater]))
        endured = before + churn * (self._hazard_by(day - joined[repeater]) - before)
        is_placed = np.r_[joins, joins[repeater] & is_wanted & (endured < patience[repeater])]

        customer, day = np.r_[np.arange(drawn), repeater], np.r_[joined, day]
        revenue = basket[customer] * random.gamma(8, 1 / 8, len(day))
        return pd.DataFrame(
            {
                "customer_id": customer,
                "occurred_at": FIRST_DAY + pd.to_timedelta(day, "D"),
                "revenue": (revenue * np.where(day >= lever_day, price, 1)).round(2),
            }
        )[is_placed]

    def _hazard_by(self, days):
        months = days / MONTH
        return self.leaving * months - 4 * self.early_leaving * np.expm1(-months / 4)


@dataclass(frozen=True)
class Subscribers:
    """Customers may leave at each renewal, and are likelier to at the first few."""

    customers: int = 6_000
    years: int = 3
    yearly_share: float = 0.3
    leaving: float = 0.04  # at a monthly renewal, and six times that at a yearly one
    frailty: float = 0
    returning: float = 0
    growth: float = 0.2
    seed: int = 0

    as_of = Shop.as_of

    def variables(self, folder):
        rows = self._spells()[0].query("started_at.dt.date <= @self.as_of")
        rows["ended_at"] = rows.ended_at.where(rows.ended_at.dt.date <= self.as_of)
        rows.to_parquet(folder / "subscriptions.parquet")
        path = str(folder / "subscriptions.parquet")
        return {"attrition_subscriptions": path, "attrition_as_of": self.as_of}

    def outcome(self, churn=1.0, acquisition=1.0, price=1.0):
        """Each metric summed over the twelve months after `as_of`."""
        rows, first, end, cycle = self._spells(churn, acquisition)
        month = np.arange(12 * self.years, 12 * self.years + 12)[:, None]
        is_held = (first <= month) & (month < end)
        amounts = price * rows.amount.to_numpy()
        return {
            "revenue": (amounts * is_held * ((month - first) % cycle == 0)).sum(),
            "active_customers": is_held.sum(),
            "mrr": (amounts / cycle * is_held).sum(),
        }

    def _spells(self, churn=1.0, acquisition=1.0):
        """The rows of an export, and each one's first month, last month plus one and cycle."""
        random, months = np.random.default_rng(self.seed), 12 * (self.years + 1)
        appeal = (1 + self.growth) ** (np.arange(months) / 12)
        first, joins = _arrivals(self.customers, appeal, 12 * self.years, acquisition)
        drawn = len(first)
        cycle = np.where(random.random(drawn) < self.yearly_share, 12, 1)
        plan, day = random.choice(3, drawn, p=[0.5, 0.35, 0.15]), random.integers(0, 28, drawn)
        risk = self.leaving * np.where(cycle == 12, 6, 1) * np.array([1.3, 0.9, 0.6])[plan]
        risk *= random.gamma(1 / self.frailty, self.frailty, drawn) if self.frailty else 1

        spells = []
        for _ in range(2):  # each customer's first spell, and one return
            month = np.arange(months)[:, None]
            renewal = np.maximum(month - first, 0) / cycle
            chance = risk * (1 + 0.6**renewal) * np.where(month >= 12 * self.years, churn, 1)
            leaves = (renewal > 0) & (renewal % 1 == 0) & (random.random(chance.shape) < chance)
            end = np.where(leaves.any(axis=0), leaves.argmax(axis=0), months)
            spells.append(np.stack([np.arange(drawn), first, end])[:, joins & (first < months)])
            joins = joins & (random.random(drawn) < self.returning)
            first = end + 1 + random.geometric(0.25, drawn)

        who, first, end = np.concatenate(spells, axis=1)
        dates = {
            name: (np.datetime64(FIRST_DAY, "M") + month).astype("datetime64[D]") + day[who]
            for name, month in {"started_at": first, "ended_at": end}.items()
        }
        rows = {
            "customer_id": who,
            "plan": np.array(["Basic", "Plus", "Team"])[plan[who]],
            "amount": np.array([19, 49, 149])[plan[who]] * np.where(cycle[who] == 12, 10, 1),
            "interval": np.where(cycle[who] == 12, "year", "month"),
        }
        return pd.DataFrame(rows | dates), first, end, cycle[who]


SCENARIOS = {
    "fewer_leave": {"churn": 0.8},
    "more_leave": {"churn": 1.25},
    "more_join": {"acquisition": 1.25},
    "dearer": {"price": 1.1},
    "all_three": {"churn": 0.5, "acquisition": 1.5, "price": 1.05},
}


def lifts_over_truth(business, replay, rerun_customers):
    """By scenario and metric, the lift that plan__scenarios gives over that of a rerun.

    Few customers' fates turn on a lever, so a rerun must be large or its own luck would be judged.
    """
    lifts = replay.query("from plan__scenarios").groupby(["scenario", "metric"]).lift.sum()
    rerun = replace(business, customers=rerun_customers)
    unchanged, scale = rerun.outcome(), rerun_customers / business.customers
    return {
        (name, metric): scale * lifts[name, metric] / (amount - unchanged[metric])
        for name, levers in SCENARIOS.items()
        for metric, amount in rerun.outcome(**levers).items()
        if amount != unchanged[metric]
    }
