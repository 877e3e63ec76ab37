from itertools import product

import numpy as np
import pandas as pd
import pytest
from forecast.forecast_cases import GRID, MAX_RATIO, forecast, from_square, triangle
from numpy.testing import assert_allclose

from attrition.forecast.grid.guard import count_outliers
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.triangle import Triangle

HAND = triangle([[100, 50, 40, 30], [200, 60, 30], [50, 10], [80]])


def test_the_seed_lists_every_combination_once_with_the_floor_first():
    assert len({(s.basis, s.estimator, s.window_size) for s in GRID}) == len(GRID) == 72
    assert [s.specification for s in GRID if s.is_floor] == [GRID[0].specification]
    assert GRID[0].specification == "survival_recency_weighted_6"


@pytest.mark.parametrize(
    ("name", "cohort", "expected"),
    [
        ("level_mean_all", 3, [40, 35]),
        ("level_median_all", 3, [50, 35]),
        ("level_latest_all", 3, [10, 30]),
        ("survival_mean_all", 3, [80 * (0.5 + 0.3 + 0.2) / 3, 80 * (0.4 + 0.15) / 2]),
        ("survival_pooled_all", 3, [80 * 120 / 350, 80 * 70 / 300]),
        ("survival_recency_weighted_6", 3, [80 * (0.5 + 0.6 + 0.6) / 6, 80 * (0.4 + 0.3) / 3]),
        ("decay_mean_all", 2, [10 * 0.65, 10 * 0.65 * 0.75]),
        ("decay_pooled_all", 2, [10 * 70 / 110, 10 * 70 / 110 * 0.75]),
        # One reading is too few for a curve of its own, so it follows the prior cohorts.
        ("level_power_all", 3, [(50 + 120 + 30) / 6, (40 + 60) / 3]),
    ],
)
def test_forecasts_derived_by_hand(name, cohort, expected):
    assert_allclose(forecast(HAND, name, 2)[cohort], expected)


def test_a_blend_weighs_own_readings_against_prior_cohorts():
    own = forecast(HAND, "level_power_all")[1]
    assert_allclose(forecast(HAND, "level_blend_all")[1], (3 * own + 1 * 30) / 4)


def test_a_window_holds_the_latest_cohorts_to_have_reached_the_age():
    history = from_square(np.repeat(np.arange(1.0, 16)[:, None], 15, axis=1))
    assert_allclose(forecast(history, "level_mean_6", 2)[-1], [11.5, 10.5])
    assert_allclose(forecast(history, "level_mean_12", 2)[-1], [8.5, 7.5])
    assert_allclose(forecast(history, "level_mean_all", 2)[-1], [7.5, 7])


@pytest.mark.parametrize(
    ("basis", "window"), list(product(["level", "survival", "decay"], [6, "all"]))
)
@pytest.mark.parametrize(
    ("estimator", "curve"),
    [("exponential", lambda age: 900 * 0.85**age), ("power", lambda age: 900 * (age + 1) ** -0.6)],
)
def test_known_curves_are_recovered(basis, window, estimator, curve):
    history = triangle([curve(np.arange(10))])
    assert_allclose(
        forecast(history, f"{basis}_{estimator}_{window}", 12)[0], curve(np.arange(10, 22))
    )


def test_own_curves_agree_with_least_squares_and_skip_readings_with_no_logarithm():
    readings = np.array([90, 70, 41, 0, 35, -4, 22, 25, 18])
    ages = np.array([4, 6, 7, 8])
    slope, intercept = np.polyfit(np.log1p(ages), np.log(readings[ages]), 1)
    history = triangle([readings])
    assert_allclose(forecast(history, "level_power_6"), np.exp(intercept) * 10**slope)
    assert_allclose(forecast(history, "decay_power_6"), 18 * (10 / 9) ** slope)


def test_a_rising_curve_is_capped():
    assert_allclose(forecast(triangle([[1, 3, 9]]), "level_exponential_6", 3)[0], [27, 45, 45])


def test_constant_decay_continues_at_ages_no_cohort_has_reached():
    history = from_square(np.tile(500 * 0.9 ** np.arange(8), (8, 1)))
    exact = [s for s in GRID if s.estimator not in ("power", "blend")]
    for paths in forecast_grid(history, exact, 12, MAX_RATIO):
        assert_allclose(paths, 500 * 0.9 ** history.target_ages(12))


def test_a_ratio_of_110_is_guarded():
    history = triangle([[100, 1, 110, 100], [100, 50, 40], [100, 50]])
    assert count_outliers(history, MAX_RATIO) == 1
    assert_allclose(forecast(history, "decay_mean_all")[2], 40)
    assert_allclose(forecast(history, "decay_pooled_all")[2], 40)
    assert_allclose(forecast(history, "decay_mean_all", max_ratio=np.inf)[2], 50 * 110.8 / 2)


def test_a_return_after_an_empty_period_has_no_ratio_but_counts_in_the_sums():
    history = triangle([[5, 0, 1, 1], [5, 4, 2], [5, 2]])
    assert_allclose(forecast(history, "decay_mean_all")[2], 2 * 2 / 4)
    assert_allclose(forecast(history, "decay_pooled_all")[2], 2 * 3 / 4)


def test_an_opening_cohort_neither_teaches_nor_borrows():
    history = triangle([[900, 800, 800, 800], [100, 20, 20], [100, 20], [100]], opening=True)
    for name in ("level_mean_all", "survival_mean_all", "decay_mean_all"):
        assert_allclose(forecast(history, name, 4), [[800] * 4] + [[20] * 4] * 3)


def test_a_free_first_period_does_not_forecast_zero_for_ever():
    assert_allclose(forecast(triangle([[0, 30, 30], [0, 30], [0]]), "survival_mean_6", 3), 30)


def test_chain_ladder_reproduces_the_raa_factors_and_reserve(shared_data):
    cells = pd.read_csv(shared_data / "published/raa/triangle.csv")
    published = pd.read_csv(shared_data / "published/raa/published.csv").groupby("quantity").value
    history = Triangle.from_cells(
        *(cells[name].to_numpy() for name in ("origin", "age", "cumulative")),
        is_opening=np.zeros(len(cells), bool),
        origin=1990,
    )
    latest = history.at(history.ages[:, None])
    paths = np.hstack([latest, forecast(history, "decay_pooled_all", 9, max_ratio=np.inf)])
    assert_allclose(paths[-1, 1:] / paths[-1, :-1], published.get_group("factor"), atol=1e-6)
    reserve = (paths[np.arange(10), 9 - history.ages] - latest[:, 0]).sum()
    assert reserve == pytest.approx(published.get_group("reserve").item(), abs=0.01)
