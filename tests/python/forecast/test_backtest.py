from dataclasses import replace

import numpy as np
import pytest
from forecast.forecast_cases import GRID, MAX_RATIO, from_square, simulate, triangle
from numpy.testing import assert_allclose, assert_array_equal

from attrition.forecast.backtest import Errors, known_losses, replay, rolling_origins
from attrition.forecast.intervals import interval
from attrition.forecast.segment import forecast_segment


@pytest.mark.parametrize(
    ("periods", "horizon", "expected"),
    [
        (1, 12, []),
        (2, 12, [-1]),
        (6, 12, [-4, -3, -2, -1]),
        (40, 1, [-9, -8, -7, -6, -5, -4, -3, -2, -1]),
        (40, 12, [-20, -18, -15, -13, -10, -8, -6, -3, -1]),
    ],
)
def test_origins(periods, horizon, expected):
    assert rolling_origins(triangle([np.ones(periods)]), horizon) == expected


def test_the_loss_counts_only_outcomes_known_at_the_origin():
    outcomes = np.array([[10, 10], [10, np.nan]])
    errors = [Errors.measure(5, np.array([[[13.0, 20], [6, 99]]]), outcomes)]
    assert known_losses(errors, 5) == ([0], 0)
    assert known_losses(errors, 6) == ([(5 + 1) / 2], 20)
    assert known_losses(errors, 7) == ([(5 + 1) / 2 + 10], 30)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_after_an_origin_changes_what_is_chosen_or_forecast_at_it(seed):
    history = from_square(simulate(seed, 20, 60)["revenue"])
    later = history.births[:, None] + np.arange(20) > -5
    noise = np.random.default_rng(seed).normal(0, 50, later.shape)
    changed = replace(history, values=np.where(later, history.values * noise, history.values))
    first, second = (replay(t, GRID, range(-12, 1), 12, MAX_RATIO) for t in (history, changed))
    for one, other in zip(first, second, strict=True):
        if one.origin <= -5:
            assert one.specification == other.specification
            assert_array_equal(one.forecast, other.forecast)
            assert_array_equal(one.loss, other.loss)
    assert first[-1].loss != second[-1].loss


def test_the_floor_is_used_first_and_then_the_family_that_made_the_data():
    exponents = np.random.default_rng(0).uniform(-1, -0.1, (30, 1))
    history = from_square(1000 * np.arange(1, 31) ** exponents)
    choices = replay(history, GRID, [*rolling_origins(history, 12), 0], 12, MAX_RATIO)
    assert choices[0].specification.is_floor
    assert choices[-1].specification.estimator == "power"
    assert choices[-1].loss < choices[-1].floor_loss / 2


def test_thin_cohorts_are_not_forecast_to_vanish():
    square = simulate(0, 60, 2, ages=72)["paying_customers"].astype(float)
    history = from_square(square)
    choice = replay(history, GRID, [*rolling_origins(history, 12), 0], 12, MAX_RATIO)[-1]
    actual = np.take_along_axis(square, history.target_ages(12), axis=1)
    assert choice.forecast.sum() == pytest.approx(actual.sum(), rel=0.35)


def test_intervals_cover_about_four_in_five_unseen_outcomes():
    covered = {"active_customers": [], "revenue": []}
    for seed in range(4):
        squares = simulate(seed, 30, 600, ages=42)
        history = {metric: from_square(square) for metric, square in squares.items()}
        result = forecast_segment(history, squares["active_customers"][:, 0], GRID, 12, MAX_RATIO)
        for metric, shares in covered.items():
            actual = np.take_along_axis(squares[metric], history[metric].target_ages(12), axis=1)
            lower, upper = result.bounds[metric]
            shares.append(((lower <= actual) & (actual <= upper)).mean())
    assert_allclose([np.mean(shares) for shares in covered.values()], 0.82, atol=0.08)


def test_intervals_widen_past_the_furthest_horizon_tested():
    level = np.full((19, 4), 100.0)
    outcomes = np.full((19, 4), np.nan)
    outcomes[:, 0] = np.arange(91, 110)
    lower, upper = interval([0], [level], [outcomes], [level])
    assert_allclose(upper - 100, 100 - lower)
    assert_allclose((upper - lower)[0] / (upper - lower)[0, 0], np.sqrt([1, 2, 3, 4]))


def test_one_large_cohort_is_not_given_the_errors_of_many_silent_ones():
    random = np.random.default_rng(0)
    level = np.full((300, 12), 0.02)
    level[0] = 100
    outcomes = [random.poisson(level).astype(float) for _ in range(9)]
    lower, upper = interval(range(9), [level] * 9, outcomes, [level] * 9)
    assert_allclose(lower[0], 87, atol=6)
    assert_allclose(upper[0], 113, atol=6)
