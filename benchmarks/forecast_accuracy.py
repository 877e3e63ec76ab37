"""The default forecast against simple methods, AutoETS and the study's methods.

Each forecast is the one that a build as of its origin would publish. An error is a WAPE: summed
absolute errors over summed outcomes. `python benchmarks/forecast_accuracy.py [PART ...]`:

    totals     each month's total, from every origin with six periods, with sets left out in turn
    cohorts    each month's sum over the cohorts that existed at the origin
    simulated  both, on simulated businesses
    ets        statsforecast's AutoETS on the cases of `totals`; needs `pip install statsforecast`
"""

import sys
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv
from forecast_histories import BUSINESSES, FILES, METRICS, read_history, simulate
from forecast_left_out import left_out_errors

from attrition.forecast.grid.backtest import Backtest
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.grid.selection import winner
from attrition.forecast.history import Plan
from attrition.forecast.models.glm import Design, Term, fit_glm
from attrition.forecast.origins import rolling_origins
from attrition.forecast.published.estimates import HORIZON, PERIOD
from attrition.forecast.published.replay import Replay
from attrition.forecast.specifications import read_specifications
from attrition.forecast.tables import bounds_of
from attrition.settings import Settings

GRID = read_specifications(
    pyarrow.csv.read_csv(Path(__file__).parents[1] / "seeds" / "forecast_specifications.csv")
)
CHAIN_LADDER = next(each for each in GRID if each.specification == "decay_pooled_all")
SIMPLE = ["last_three", "last_year"]
STUDY_FILES = ["online_retail_ii", "rails", "curl"]
MONTHS_BACK = (8, 7, 6)
LEAST_HISTORY, SHORT_HISTORY = 6, 12
LEAST_COHORT_HISTORY, LEAST_OUTCOMES = 8, 3
ETS_YEARS = 6
SEEDS = 4


def replay_of(history, per_year=12):
    plan = Plan(GRID, per_year, per_year, Settings().max_decay_ratio)
    return Replay(history.as_of, plan, history.first_period, history.opening_end + 1)


@cache
def on_file(name):
    """Its history, its replay, and a function from an origin to the forecast made there."""
    history = read_history(name)
    replay = replay_of(history)
    return history, replay, cache(replay.draft)


def every_origin(history):
    return range(history.first_period + LEAST_HISTORY - 1, history.origin)


def total_cases(history, draft, per_year=12):
    """A row for each metric and later period. The simple methods are worked out afresh here."""
    origin = draft.outlook.origin
    bounds = {
        level: bounds_of({m: draft.estimates[level, m] for m in METRICS}, history)
        for level in (PERIOD, HORIZON)
    }
    for metric in METRICS:
        series = history.totals(metric)
        seen = len(series) - (history.origin - origin)
        outcomes = series[seen : seen + per_year]
        for step, actual in enumerate(outcomes):
            lower, upper = bounds[PERIOD][metric][:, step]
            low_sum, high_sum = bounds[HORIZON][metric][:, step]
            year_before = seen + step - per_year
            yield {
                "metric": metric,
                "seen": seen,
                "actual": actual,
                "default": draft.outlook.total(metric)[step],
                "last_three": series[seen - 3 : seen].mean(),
                "last_year": series[year_before if year_before >= 0 else seen - 1],
                "held": lower <= actual <= upper,
                "held_sum": low_sum <= outcomes.sum() <= high_sum
                if step == per_year - 1
                else np.nan,
            }


def score_totals(cases):
    """For each series. `ratio` is over the better simple method, chosen in hindsight."""

    def score(own):
        errors = own[["default", *SIMPLE]].sub(own.actual, axis=0).abs().sum() / own.actual.sum()
        return pd.Series(
            {
                **errors,
                "ratio": errors.default / errors[SIMPLE].min(),
                "bias": own.default.sum() / own.actual.sum() - 1,
                "held": own.held.mean(),
                "held_short": own.held[own.seen <= SHORT_HISTORY].mean(),
                "held_year": own.held_sum.astype(float).mean(),
            }
        )

    return cases.groupby(["data", "metric"], sort=False).apply(score)


def show(title, table):
    plain = table.filter(regex="held|bias").columns
    overall = np.exp(np.log(table.drop(columns=plain)).mean())
    table = table.copy()
    table.loc[("overall", ""), :] = pd.concat([overall, table[plain].mean()])
    print(f"\n{title} (overall errors are geometric means)\n{table.round(3).to_string()}")


def on_totals():
    frames = []
    for name in FILES:
        history, _, draft = on_file(name)
        cases = [row for o in every_origin(history) for row in total_cases(history, draft(o))]
        frames.append(pd.DataFrame(cases).assign(data=name))
    cases = pd.concat(frames, ignore_index=True)
    table = score_totals(cases)
    left_out = left_out_errors(
        {name: (*on_file(name)[:2], every_origin(on_file(name)[0])) for name in FILES}
    )
    table["ratio_left_out"] = pd.Series(left_out) / table[SIMPLE].min(axis=1)
    show("Totals", table)
    short = cases.held[cases.seen <= SHORT_HISTORY]
    print(f"Held over all cases: {cases.held.mean():.3f}; on short histories: {short.mean():.3f}")


def on_ets():
    from statsforecast.models import AutoETS

    warnings.simplefilter("ignore")
    errors = {}
    for name in FILES:
        history = read_history(name)
        for metric in METRICS:
            series, missed, happened = history.totals(metric), 0, 0
            for seen in range(LEAST_HISTORY, len(series)):
                known, actual = series[:seen][-12 * ETS_YEARS :], series[seen : seen + 12]
                # It needs seven periods.
                forecast = known[-1]
                if seen > LEAST_HISTORY:
                    forecast = AutoETS(season_length=12).forecast(known, len(actual))["mean"]
                missed += np.abs(np.maximum(forecast, 0) - actual).sum()
                happened += actual.sum()
            errors[name, metric] = missed / happened
    show("AutoETS", pd.Series(errors).to_frame("auto_ets"))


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


def cohort_cases(history, plan, drafts):
    """A row for each origin and metric, with the error of the default and of four baselines."""
    grids = cache(lambda metric, origin: Backtest.run(history.metrics[metric], [origin], plan))
    for draft in drafts:
        origin = draft.outlook.origin
        replayed = [*rolling_origins(history.first_period, origin, plan.horizon), origin]
        for metric, past in draft.known.metrics.items():
            scores = {each: grids(metric, each).scores[each] for each in replayed}
            chosen = GRID[winner(Backtest(scores, {}, {}, {}).losses(origin))]
            floor, per_metric, chain_ladder = forecast_grid(
                past, [GRID[0], chosen, CHAIN_LADDER], plan.horizon, plan.max_ratio
            )
            paths = {
                "default": draft.outlook.cohorts[metric],
                "floor": floor,
                "per_metric": per_metric,
                "chain_ladder": chain_ladder,
                "ridge_poisson": ridge_poisson(past, plan.horizon, plan.per_year),
            }
            steps = min(plan.horizon, history.origin - origin)
            actual = history.metrics[metric].outcomes(origin, steps).sum(axis=0)
            yield {"back": history.origin - origin, "metric": metric} | {
                name: np.abs(path.sum(axis=0)[:steps] - actual).sum() / actual.sum()
                for name, path in paths.items()
            }


def mean_errors(cases):
    return cases.drop(columns="back").groupby(["data", "metric"], sort=False).mean()


def on_cohorts():
    frames = []
    for name in STUDY_FILES:
        history, replay, draft = on_file(name)
        first = history.first_period + LEAST_COHORT_HISTORY - 1
        drafts = map(draft, range(first, history.origin - LEAST_OUTCOMES + 1))
        frames.append(pd.DataFrame(cohort_cases(history, replay.plan, drafts)).assign(data=name))
    cases = pd.concat(frames)
    show("Existing cohorts, three origins", mean_errors(cases[cases.back.isin(MONTHS_BACK)]))
    show("Existing cohorts, all origins", mean_errors(cases))


def on_simulations():
    totals, cohorts = [], []
    for place, (name, options) in enumerate(BUSINESSES.items()):
        for seed in range(SEEDS):
            history, per_year = simulate([place, seed], **options), options.get("per_year", 12)
            replay = replay_of(history, per_year)
            draft = replay.draft(history.origin - per_year)
            totals += [row | {"data": name} for row in total_cases(history, draft, per_year)]
            cohorts += [row | {"data": name} for row in cohort_cases(history, replay.plan, [draft])]
    show(f"Simulated totals, {SEEDS} of each", score_totals(pd.DataFrame(totals)))
    show("Simulated existing cohorts", mean_errors(pd.DataFrame(cohorts)))


if __name__ == "__main__":
    parts = {"totals": on_totals, "cohorts": on_cohorts, "simulated": on_simulations, "ets": on_ets}
    for part in sys.argv[1:] or ["totals", "cohorts", "simulated"]:
        parts[part]()
