"""The grid, forecast and scored, against a plain pandas loop over the same specifications.

python benchmarks/forecast_grid.py
"""

import numpy as np
import pandas as pd
from forecast_accuracy import GRID
from measure import measure_fit
from verdicts import faster, run_alone

from attrition.forecast.grid.backtest import Backtest
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.history import Plan
from attrition.forecast.origins import rolling_origins
from attrition.forecast.triangle import Triangle
from attrition.settings import Settings

SEGMENTS, COHORTS, HORIZON = 2, 60, 12
MAX_RATIO = Settings().max_decay_ratio
ORIGINS = rolling_origins(0, COHORTS - 1, HORIZON)
ESTIMATORS = {
    "mean": lambda rows: rows.ratio.mean(),
    "median": lambda rows: rows.ratio.median(),
    "latest": lambda rows: rows.ratio.iloc[-1],
    "pooled": lambda rows: rows.value.sum() / rows.base.sum(),
    "recency_weighted": lambda rows: np.average(rows.ratio, weights=range(1, len(rows) + 1)),
}


def simulated_panels():
    """A frame of cohort, age and value for each segment and metric."""
    random = np.random.default_rng(0)
    cohort, age = np.nonzero(np.add.outer(range(COHORTS), range(COHORTS)) < COHORTS)
    for _ in range(SEGMENTS):
        active = random.binomial(random.integers(2000, 4000, COHORTS)[cohort], (age + 1.0) ** -0.6)
        paying = random.binomial(active, 0.4)
        orders = paying + random.poisson(0.5 * paying)
        revenue = random.gamma(2 * orders, 20)
        for values in (active, paying, orders, revenue, paying / active, revenue / paying):
            yield pd.DataFrame({"cohort": cohort, "age": age, "value": values * 1.0})


def as_triangle(panel):
    columns = (panel[name].to_numpy() for name in ("cohort", "age", "value"))
    return Triangle.from_cells(*columns, np.zeros(len(panel), bool), COHORTS - 1)


def prior_curve(known, basis, estimator, window):
    """The estimate at each age, and the number of cohorts behind it."""
    values = known.groupby("cohort").value
    base = {"level": 1.0, "survival": values.transform("first"), "decay": values.shift()}[basis]
    rows = known.assign(base=base, ratio=known.value / base).dropna()
    if basis == "decay":
        rows = rows[rows.ratio <= MAX_RATIO]
    by_age = rows.groupby("age").tail(window or COHORTS).groupby("age")
    return by_age.apply(ESTIMATORS[estimator]), by_age.size()


def own_path(own, ages, basis, axis, window):
    recent = own.tail(window or COHORTS)
    x, y = axis(recent.age.to_numpy()), np.log(recent.value.to_numpy())
    slope, intercept = np.polyfit(x, y, 1)
    if basis == "decay":
        intercept = y[-1] - slope * x[-1]
    elif basis == "survival":
        intercept = np.log(own.value.iloc[0])
        slope = x @ (y - intercept) / (x @ x)
    return np.minimum(np.exp(intercept + slope * axis(ages)), MAX_RATIO * recent.value.max())


def pandas_forecast(known, specification):
    """[cohort, horizon], NaN at ages for which the specification has no evidence."""
    basis, estimator, window = (
        specification.basis,
        specification.estimator,
        specification.window_size,
    )
    is_own = specification.reads_own_history
    curve, counts = prior_curve(known, basis, "recency_weighted" if is_own else estimator, window)
    paths = []
    for _, own in known.groupby("cohort"):
        ages = own.age.iloc[-1] + np.arange(1, HORIZON + 1)
        path = curve.reindex(ages).to_numpy()
        if basis == "survival":
            path = path * own.value.iloc[0]
        elif basis == "decay":
            path = path.cumprod() * own.value.iloc[-1]
        if is_own and len(own) >= 3:
            axis = np.float64 if estimator == "exponential" else np.log1p
            prior, path = path, own_path(own, ages, basis, axis, window)
            if estimator == "blend":
                cohorts = counts.reindex(ages).to_numpy()
                share = cohorts / (cohorts + min(len(own), window or COHORTS))
                path = path + np.nan_to_num(share * (prior - path))
        paths.append(path)
    return np.minimum(paths, MAX_RATIO * known.value.max())


def pandas_grid(panel, origin):
    """Forecasts from one origin, and each specification's absolute error."""
    by_period = panel.assign(period=panel.cohort + panel.age)
    wide = by_period.pivot(index="cohort", columns="period", values="value")
    actual = wide.loc[:origin].reindex(columns=origin + np.arange(1, HORIZON + 1)).to_numpy()
    known = panel[by_period.period <= origin]
    paths = np.stack([pandas_forecast(known, specification) for specification in GRID])
    return paths, np.nansum(np.abs(paths - actual), axis=(1, 2))


def main():
    panels, plan = list(simulated_panels()), Plan(GRID, HORIZON, 12, MAX_RATIO)
    _, ours = measure_fit(
        lambda: len([Backtest.run(as_triangle(panel), ORIGINS, plan) for panel in panels])
    )
    revenue, middle, runs = panels[3], ORIGINS[len(ORIGINS) // 2], len(panels) * len(ORIGINS)
    (expected, _), part = measure_fit(lambda: pandas_grid(revenue, middle))
    found = forecast_grid(as_triangle(revenue).as_of(middle), GRID, HORIZON, MAX_RATIO)

    work = (
        f"Grid: {len(GRID)} specifications, {len(panels) // SEGMENTS} metrics, "
        f"{SEGMENTS} segments, {len(ORIGINS)} origins, {COHORTS} cohorts"
    )
    difference = np.abs(found / expected - 1)[np.isfinite(expected)].max()
    accuracy = (
        f"within {difference:.0e}, on the {np.isfinite(expected).mean():.0%} of forecasts "
        "that have evidence"
    )
    peer = f"pandas loop, extrapolated from 1 run of {runs}"
    return [faster(10, work, ours, peer, part.times(runs), accuracy, ("equal", difference < 1e-6))]


if __name__ == "__main__":
    run_alone(main)
