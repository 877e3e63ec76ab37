"""Small triangles and panels for the forecast tests."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from attrition.forecast.fit import fit_forecasts
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.history import History, Plan
from attrition.forecast.published.replay import Replay
from attrition.forecast.specifications import read_specifications
from attrition.forecast.triangle import Triangle
from attrition.settings import Settings

SEED = pyarrow.csv.read_csv(Path(__file__).parents[3] / "seeds" / "forecast_specifications.csv")
GRID = read_specifications(SEED)
# One of each basis and source, for tests that are not about the grid.
SMALL_SEED = SEED.filter(
    pc.field("specification").isin(
        ["survival_recency_weighted_6", "decay_pooled_all", "level_power_12"]
    )
)
MAX_RATIO = 5.0


def triangle(rows, opening=False):
    """Cohorts oldest first; each row ends at the origin, period 0."""
    values = np.full((len(rows), len(rows[0])), np.nan)
    for target, row in zip(values, rows, strict=True):
        target[: len(row)] = row
    births = np.array([1 - len(row) for row in rows])
    return Triangle(values, births, (births == births[0]) & opening, 0)


def from_square(square):
    return triangle([row[: len(square) - cohort] for cohort, row in enumerate(square)])


def forecast(history, name, horizon=1, max_ratio=MAX_RATIO):
    chosen = [each for each in GRID if each.specification == name]
    return forecast_grid(history, chosen, horizon, max_ratio)[0]


def simulate(seed, periods, size, ages=None):
    """[cohort, age] squares of the additive metrics, with power-law retention."""
    random = np.random.default_rng(seed)
    share = 0.5 * np.arange(1.0, (ages or periods) + 1) ** -0.5
    share[0] = 1
    active = random.binomial(random.integers(size // 2 + 1, size + 2, (periods, 1)), share)
    paying = random.binomial(active, 0.6)
    orders = paying + random.poisson(0.5 * paying)
    return {
        "active_customers": active,
        "paying_customers": paying,
        "orders": orders,
        "revenue": random.gamma(2 * orders, 20),
    }


def cells_of(squares, cohorts=None, opening=False, first_period=0, is_triangle=False):
    """The known cells of `squares`, as the fit reads them."""
    periods = len(next(iter(squares.values())))
    cohort, age = np.indices((periods, periods)).reshape(2, -1)
    known = (cohort + age < periods) & (cohort + age >= first_period)
    known &= np.isin(cohort, range(periods) if cohorts is None else cohorts)
    cohort, age = cohort[known], age[known]
    unknown = pa.nulls(len(age), pa.int64())
    shared = {
        "segment": ["all"] * len(age),
        "cohort_index": cohort,
        "age": age,
        "is_complete": [True] * len(age),
        "is_opening_cohort": (cohort == 0) & opening,
        "cohort_size": unknown if is_triangle else squares["active_customers"][cohort, 0],
        "survivors": unknown,
    }
    return pa.concat_tables(
        pa.table(shared | {"metric": [metric] * len(age), "value": square[cohort, age] * 1.0})
        for metric, square in squares.items()
    )


def fit(cells, seed=SMALL_SEED, contracts=None, **settings):
    return fit_forecasts(cells, seed, Settings(**settings), contracts=contracts)


def of_kind(table, kind):
    chosen = table.filter(pc.field("kind") == kind).select(["segment", kind]).flatten()
    return chosen.to_pandas().rename(columns=lambda name: name.split(".")[-1])


def history_of(squares):
    metrics = {metric: from_square(square) for metric, square in squares.items()}
    return History(metrics, squares["active_customers"][:, 0] * 1.0)


def published(history, horizon=12, per_year=12):
    """The default forecast from the end of one segment's history, with its intervals."""
    plan = Plan(GRID, horizon, per_year, MAX_RATIO)
    replay = Replay(history.as_of, plan, history.first_period, history.opening_end + 1)
    return replay.draft(history.origin)


def renamed(cells, segment):
    return cells.set_column(0, "segment", pa.array([segment] * len(cells)))
