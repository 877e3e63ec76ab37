"""The error of totals on each set, with the tuned constants chosen on the other sets alone.

Those are, for each stage of a business, the methods' starting shares and the structural model's
odds. A stage that no other set is ever at keeps equal shares. The choice of methods and the rules
that tell a stage were also made with these sets in view, and cannot be left out.
"""

from itertools import product

import numpy as np
from forecast_histories import METRICS

from attrition.forecast.models.structural import forecast_structure
from attrition.forecast.origins import trial_origins
from attrition.forecast.published.combination import COHORTS, average, rivals, weigh
from attrition.forecast.stage import Stage

COHORT_METHODS = ({"apc": 2, "apc_recent": 1}, {"decay_pooled_12": 1})
ODDS = (Stage.GROWING, Stage.SETTLED)
# [choice, method]. The first is equal shares, and wins ties.
SHARES = np.array(list(product((0.1, 0.02, 0.4), repeat=len(COHORT_METHODS) + 3)))
ROUNDS = 3


def left_out_errors(sets):
    """`sets` holds a history, its replay and its origins under each name."""
    tables = {
        (name, metric): _errors(metric, *given)
        for name, given in sets.items()
        for metric in METRICS
    }
    errors = {}
    for name in sets:
        others = np.array([table for key, table in tables.items() if key[0] != name])
        stages, chosen = np.arange(len(Stage)), np.zeros(len(Stage), int)
        for stage in [*stages] * ROUNDS:
            rest = others[:, stages, chosen].sum(axis=1) - others[:, stage, chosen[stage]]
            chosen[stage] = np.log(rest[:, None] + others[:, stage]).sum(axis=0).argmin()
        errors |= {(name, m): tables[name, m][stages, chosen].sum() for m in METRICS}
    return errors


def _errors(metric, history, replay, origins):
    """[stage, choice of odds and shares]: its part of the series' error."""
    plan, series = replay.plan, history.totals(metric)
    steps = np.arange(1, plan.horizon + 1)

    def summed(made, weights):
        existing = average(made.cells, weights).sum(axis=0)
        return rivals(made, existing + made.known.model.new_cohorts)[COHORTS]

    def paths(origin, odds):
        made = replay.proposal(origin)[metric]
        if made.known.past is None:
            return [summed(made, COHORT_METHODS[0])] * SHARES.shape[1]
        structure = forecast_structure(made.known.past.totals, plan.horizon, plan.per_year, odds)
        cohorts = [summed(made, weights) for weights in COHORT_METHODS]
        return [*cohorts, structure.totals, made.totals["last_three"], made.totals["last_year"]]

    missed, happened = np.zeros((len(Stage), len(ODDS), len(SHARES))), 0
    for origin in origins:
        made = replay.proposal(origin)[metric]
        actual = series[len(series) - (history.origin - origin) :][: plan.horizon]
        happened += actual.sum()
        tried = trial_origins(replay.first_period, origin, plan.horizon, plan.per_year)
        for place, odds in enumerate(ODDS):
            records = weigh(
                dict.fromkeys(range(SHARES.shape[1]), 1.0),
                [dict(enumerate(np.array(paths(each, odds))[:, None])) for each in tried],
                [made.known.triangle.totals(each + steps)[None] for each in tried],
                tried,
                plan.per_year,
            )
            weights = SHARES * list(records.values())
            forecasts = weights / weights.sum(axis=1, keepdims=True) @ paths(origin, odds)
            if made.apart:
                forecasts += made.apart.cells.sum(axis=0)
            missed[made.known.stage, place] += np.abs(forecasts[:, : len(actual)] - actual).sum(
                axis=1
            )
    return missed.reshape(len(Stage), -1) / happened
