"""The default forecast against four baselines, on reference files and simulated businesses.

The error is the WAPE of each later period's sum over the cohorts that existed at the origin,
averaged over origins. `python benchmarks/forecast_accuracy.py [three | files | simulated]`, where
`three` is the quick part of `files`.
"""

import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv
from forecast_histories import BUSINESSES, FILES, read_history, simulate

from attrition.forecast.grid.backtest import Backtest
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.grid.selection import winner
from attrition.forecast.history import Plan, rolling_origins
from attrition.forecast.models.glm import Design, Term, fit_glm
from attrition.forecast.published.candidates import propose
from attrition.forecast.published.estimates import COHORT, HORIZON, PERIOD
from attrition.forecast.published.outlook import replay
from attrition.forecast.segment import SegmentForecast
from attrition.forecast.specifications import read_specifications
from attrition.settings import Settings

GRID = read_specifications(
    pyarrow.csv.read_csv(Path(__file__).parents[1] / "seeds" / "forecast_specifications.csv")
)
CHAIN_LADDER = next(each for each in GRID if each.specification == "decay_pooled_all")
BASELINES = ["floor", "per_metric", "chain_ladder", "ridge_poisson"]
# As listed in the reference data's README, for the same three origins and in the same order.
LISTED_PER_METRIC = [0.237, 0.297, 0.490, 0.651, 0.218, 0.350]
MONTHS_BACK = (8, 7, 6)
LEAST_HISTORY, LEAST_OUTCOMES = 8, 3
SEEDS = 4


def ridge_poisson(triangle, horizon, per_year):
    """Log age, and one effect for each time of year and each cohort, fitted from age 1."""
    periods = np.arange(triangle.first_period, triangle.origin + horizon + 1)
    ages = np.maximum(periods - triangle.births[:, None], 0)
    values = np.where(ages > 0, triangle.at(ages), np.nan)
    terms = [
        [Term(np.log1p(np.arange(ages.max() + 1))[:, None], 1, is_learned=False)],
        [Term(np.eye(per_year), 1, is_learned=False), Term(np.ones((per_year, 1)), 99, False)],
    ]
    levels = [ages, np.broadcast_to(periods % per_year, ages.shape)]
    design = Design(np.zeros(ages.shape), levels, terms, np.ones(len(ages)))
    return fit_glm(design, values, np.ones(1), dispersion=1).means()[:, -horizon:]


def evaluate(history, origins, per_year):
    """A row for each origin and metric. Each forecast is made as a build at that origin would."""
    plan = Plan(GRID, per_year, per_year, Settings().max_decay_ratio)
    first = history.metrics["revenue"].first_period
    proposals = cache(lambda origin: propose(history.as_of(origin), plan))
    grids = cache(lambda metric, origin: Backtest.run(history.metrics[metric], [origin], plan))
    for origin in origins:
        replayed = [*rolling_origins(first, origin, per_year), origin]
        known = history.as_of(origin)
        outlooks = replay(known, plan, {each: proposals(each) for each in replayed}, {})
        made = SegmentForecast.from_outlooks(known, outlooks)
        for metric, triangle in history.metrics.items():
            past = known.metrics[metric]
            scores = {each: grids(metric, each).scores[each] for each in replayed}
            chosen = GRID[winner(Backtest(scores, {}, {}, {}).losses(origin))]
            floor, per_metric, chain_ladder = forecast_grid(
                past, [GRID[0], chosen, CHAIN_LADDER], per_year, plan.max_ratio
            )
            paths = {
                "default": outlooks[-1].cohorts[metric],
                "floor": floor,
                "per_metric": per_metric,
                "chain_ladder": chain_ladder,
                "ridge_poisson": ridge_poisson(past, per_year, per_year),
            }
            row = {"origin": origin, "metric": metric}
            yield row | measure(triangle, origin, paths, made, metric)


def measure(triangle, origin, paths, made, metric):
    steps = min(made.outlooks[-1].cohorts[metric].shape[1], triangle.origin - origin)
    cells, totals = triangle.outcomes(origin, steps), triangle.totals(origin + 1 + np.arange(steps))
    total = made.estimates[PERIOD][metric][-1].forecast[:steps]

    def wape(forecast, actual):
        return np.abs(forecast - actual).sum() / actual.sum()

    def held(level, actual):
        lower, upper = made.bounds[level][-1][metric][..., :steps]
        return (lower <= actual) & (actual <= upper)

    return {
        **{name: wape(p.sum(axis=0)[:steps], cells.sum(axis=0)) for name, p in paths.items()},
        "with_new": wape(total, totals),
        "bias": total.sum() / totals.sum() - 1,
        "held_totals": held(PERIOD, totals).mean(),
        "held_sum": held(HORIZON, totals.cumsum())[-1],
        "held_cohorts": held(COHORT, cells).mean(),
    }


def show(title, results):
    table = results.drop(columns="origin").groupby(["data", "metric"], sort=False).mean()
    errors = ["default", *BASELINES, "with_new"]
    overall = table.mean()
    overall[errors] = np.exp(np.log(table[errors]).mean())
    table.loc[("overall", ""), :] = overall
    print(f"\n{title} (overall errors are geometric means)\n{table.round(3).to_string()}")
    return overall


def on_files(only_three=False):
    frames = []
    for name in FILES:
        history = read_history(name)
        triangle = history.metrics["revenue"]
        origins = range(
            triangle.first_period + LEAST_HISTORY - 1, triangle.origin - LEAST_OUTCOMES + 1
        )
        if only_three:
            origins = [triangle.origin - back for back in MONTHS_BACK]
        frame = pd.DataFrame(evaluate(history, origins, 12))
        frames.append(frame.assign(data=name, origin=triangle.origin - frame.origin))
    results = pd.concat(frames)
    three = show("Three origins", results[results.origin.isin(MONTHS_BACK)])
    listed = np.exp(np.log(LISTED_PER_METRIC).mean())
    print(f"Default over the listed per-metric choice: {three.default / listed:.3f}")
    if not only_three:
        show("All usable origins", results)


def on_simulations():
    frames = []
    for place, (name, options) in enumerate(BUSINESSES.items()):
        for seed in range(SEEDS):
            history, per_year = simulate([place, seed], **options), options.get("per_year", 12)
            origin = history.metrics["revenue"].origin - per_year
            frames.append(pd.DataFrame(evaluate(history, [origin], per_year)).assign(data=name))
    show(f"Simulated businesses, {SEEDS} of each", pd.concat(frames))


if __name__ == "__main__":
    parts = {"three": partial(on_files, True), "files": on_files, "simulated": on_simulations}
    for part in sys.argv[1:] or ["files", "simulated"]:
        parts[part]()
