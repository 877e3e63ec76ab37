"""Histories for the forecast benchmark: the reference files, and simulated businesses."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from measure import DATA

from attrition.forecast import cells
from attrition.forecast.history import History
from attrition.forecast.triangle import Triangle

sys.path.append(str(Path(__file__).parents[1] / "tests" / "python"))
from replayed_sql import ReplayedSql

FILES = {
    "online_retail_ii": "online_retail_ii/activity.csv",
    "purchases": "businesses/purchases.csv.gz",
    "tennis": "businesses/tennis.csv.gz",
    "grocery": "businesses/grocery.csv.gz",
    "startup": "businesses/startup.csv.gz",
    "rails": "contributors/rails.csv",
    "curl": "contributors/curl.csv",
}
METRICS = ("active_customers", "revenue")
# Each business departs from `simulate`'s defaults.
BUSINESSES = {
    "no season": {},
    "seasonal": {"season": 0.3},
    "strong growth": {"growth": 0.8},
    "decline": {"growth": -0.5, "size": 600},
    "thin cohorts": {"size": 5, "periods": 72},
    "8 periods": {"periods": 8},
    "8 periods, growing": {"periods": 8, "growth": 0.8},
    "weekly": {"per_year": 52, "periods": 110, "size": 60, "season": 0.2},
    "quarterly": {"per_year": 4, "periods": 16, "season": 0.2, "growth": 0.2},
    "yearly": {"per_year": 1, "periods": 9, "growth": 0.1},
    "subscriptions": {"subscriptions": True, "growth": 0.2},
    "subscriptions, 8 periods": {"subscriptions": True, "periods": 8},
    "opening cohort": {"periods": 48, "unseen": 24, "season": 0.3},
    "opening cohort, 12 periods": {"periods": 36, "unseen": 24, "season": 0.3},
    "subscriptions, opening cohort": {"subscriptions": True, "periods": 42, "unseen": 24},
}


def read_history(name):
    """Monthly active customers and revenue, by the project's own SQL."""
    sql = ReplayedSql({"attrition_activity": {"path": str(DATA / FILES[name])}})
    panel = pa.table(sql.query(f"from forecast_history where is_complete and metric in {METRICS}"))
    large = pa.table(sql.query("from forecast_large_customers"))
    history, _ = cells.read_history(
        panel, pc.max(pc.add(panel["cohort_index"], panel["age"])).as_py()
    )
    return replace(history, large_customers=list(cells.read_large_customers(large)))


def simulate(
    seed, periods=36, per_year=12, size=200, growth=0, season=0, subscriptions=False, unseen=0
):
    """`periods` and a year more, of customers with their own rates of leaving and buying.

    The data misses the first `unseen` periods, so older customers pass for new when next active.
    """
    random = np.random.default_rng(seed)
    count = periods + per_year
    years = np.arange(count) / per_year
    angle = 2 * np.pi * (years + random.random())
    wave = season * (np.cos(angle) + 0.5 * np.cos(2 * angle))

    def calendar(drift, shock):
        walk = random.normal(0, drift / np.sqrt(per_year), count).cumsum()
        return np.exp(wave + walk + random.normal(0, shock, count))

    sizes = np.maximum(random.poisson(size * np.exp(growth * years) * calendar(0.15, 0.1)), 1)
    demand = calendar(0.06, 0.04)
    active, revenue = np.zeros((2, count, count))
    for born, customers in enumerate(sizes):
        ages = np.arange(count - born)
        leaving = 1 - (1 - random.beta(0.8, 6, customers)) ** min(12 / per_year, 4)
        present = ages < random.geometric(np.clip(leaving, 1e-6, 1))[:, None]
        spend = random.lognormal(3, 0.8, (customers, 1))
        if subscriptions:
            orders = present
        else:
            rate = random.gamma(1.2, 5 / per_year, (customers, 1)) * random.lognormal(0, 0.1)
            orders = present * random.poisson(rate * demand[born:]) + (ages == 0)
            spend = spend * random.gamma(3, 1 / 3, orders.shape)
        is_seen = (orders > 0) & (born + ages >= unseen)
        first_seen = born + is_seen.argmax(axis=1)
        customer, age = np.nonzero(is_seen)
        cell = first_seen[customer], born + age - first_seen[customer]
        np.add.at(active, cell, 1)
        np.add.at(revenue, cell, (orders * spend)[customer, age])

    births = np.arange(unseen, count)

    def triangle(square):
        return Triangle(square[unseen:], births, births == (unseen or -1), count - 1)

    metrics = {"active_customers": triangle(active), "revenue": triangle(revenue)}
    survivors = triangle(active) if subscriptions else None
    return History(metrics, np.maximum(active[unseen:, 0], 1), survivors).as_of(count - 1)
