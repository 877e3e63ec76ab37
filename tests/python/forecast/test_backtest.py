from dataclasses import replace

import numpy as np
import pytest
from forecast.forecast_cases import GRID, MAX_RATIO, from_square, history_of, simulate, triangle
from numpy.testing import assert_allclose, assert_array_equal

from attrition.forecast.composition import chain_totals
from attrition.forecast.grid.backtest import Backtest
from attrition.forecast.grid.handover import Handovers
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.grid.scores import SUMS, score
from attrition.forecast.grid.selection import STRATEGIES
from attrition.forecast.history import Plan
from attrition.forecast.origins import rolling_origins
from attrition.forecast.published.candidates import propose

PLAN = Plan(GRID, 12, 12, MAX_RATIO)
NAMED = {each.specification: each for each in GRID}


@pytest.mark.parametrize(
    ("periods", "horizon", "expected"),
    [
        (4, 12, []),
        (5, 12, [-1]),
        (8, 12, [-4, -3, -2, -1]),
        (40, 1, [-9, -8, -7, -6, -5, -4, -3, -2, -1]),
        (40, 12, [-20, -18, -15, -13, -10, -8, -6, -3, -1]),
    ],
)
def test_origins(periods, horizon, expected):
    assert rolling_origins(1 - periods, 0, horizon) == expected


def test_scores_by_hand():
    sums = score(np.array([[12.0, 1], [3, 99]]), np.array([[10, 0], [4, np.nan]]))
    assert dict(zip(SUMS, sums.sum(axis=(1, 2)), strict=True)) == {
        "cells": 3,
        "zero_cells": 1,
        "percentage_error": 2 / 10 + 1 / 4,
        "absolute_error": 4,
        "error": 2,
        "absolute_actual": 14,
    }


def test_changing_values_after_an_origin_changes_nothing_that_the_grid_chooses_at_it():
    history = from_square(simulate(0, 18, 60)["revenue"])
    later = history.births[:, None] + np.arange(18) > -5
    noise = np.random.default_rng(0).uniform(0, 0.9, later.shape)
    changed = replace(history, values=np.where(later, history.values * noise, history.values))
    one, other = (Backtest.run(each, [-11, -8, -6, -5, 0], PLAN) for each in (history, changed))
    for origin in (-11, -8, -6, -5):
        assert_array_equal(one.winning_paths[origin], other.winning_paths[origin])
        for pick in STRATEGIES.values():
            assert_array_equal(pick(one.losses(origin), GRID), pick(other.losses(origin), GRID))
    assert not np.array_equal(one.losses(0), other.losses(0))


def test_the_floor_is_used_first_and_then_the_family_that_made_the_data():
    exponents = np.random.default_rng(0).uniform(-1, -0.1, (30, 1))
    history = from_square(1000 * np.arange(1, 31) ** exponents)
    winners = Backtest.run(history, [-15, -8, 0], PLAN).winners
    assert GRID[winners[-15]].is_floor
    assert GRID[winners[0]].family == "own_power"


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("floor", [[0, 0], [0, 0], [0, 0]]),
        ("per_metric", [[1, 1], [1, 1], [1, 1]]),
        ("per_age_band", [[0, 0], [2, 2], [1, 1]]),
        ("per_cell", [[0, 1], [2, 2], [1, 1]]),
        ("per_family", [[1, 1], [2, 2], [1, 1]]),
        ("handover_age", [[0, 0], [2, 2], [2, 2]]),
    ],
)
def test_strategies_by_hand(strategy, expected):
    listed = [NAMED[name] for name in ("survival_mean_6", "survival_mean_12", "level_power_6")]
    # Nothing is known of the last age band.
    losses = np.array(
        [[[1, 3], [9, 9], [0, 0]], [[4, 2], [5, 5], [0, 0]], [[9, 9], [1, 1], [0, 0]]]
    )
    assert STRATEGIES[strategy](losses * 1.0, listed).tolist() == expected


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("carry_flat", [70, 70, 70]),
        ("per_age_decay", [70, 70 * (0.8 + 2 * 0.5) / 3, 70 * 0.6 * 0.75]),
        ("pooled_decay", [70, 70 * 100 / 150, 70 * (100 / 150) ** 2]),
        ("active_times_conversion", [70, 35, 7]),
    ],
)
def test_handovers_by_hand(method, expected):
    history = triangle([[100, 50, 40, 30], [200, 60, 30], [50, 10], [80]])
    active = history, np.tile([100.0, 50, 10], (4, 1))
    carried = Handovers(history, MAX_RATIO, active).apply(np.full((4, 3), 70.0), 1, method)
    assert_allclose(carried[3], expected)


def test_a_cohort_past_the_switch_age_is_carried_from_its_last_reading():
    history = triangle([[100, 50, 40, 30], [200, 60, 30]])
    carried = Handovers(history, MAX_RATIO, None).apply(np.zeros((2, 2)), 1, "carry_flat")
    assert_allclose(carried, 30)


def test_both_routes_of_the_chain_are_exact_on_a_steady_business():
    active = np.tile(100 * 0.8 ** np.arange(14), (14, 1))
    squares = {"active_customers": active, "paying_customers": active / 2, "revenue": active * 5}
    squares |= {"conversion_rate": active * 0 + 0.5, "revenue_per_payer": active * 0 + 10}
    history = history_of(squares)
    choices = {
        metric: (GRID[0], forecast_grid(each, GRID[:1], 12, MAX_RATIO)[0])
        for metric, each in history.metrics.items()
    }
    studied = {metric: each.known for metric, each in propose(history, PLAN).items()}
    totals = chain_totals(history, PLAN, studied, choices)
    for route in ("direct", "composed"):
        assert_allclose(totals[route]["revenue"], 2500 * (1 - 0.8 ** np.arange(15, 27)), rtol=1e-3)
