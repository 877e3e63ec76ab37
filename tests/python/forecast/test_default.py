import numpy as np
import pandas as pd
import pytest
from forecast.forecast_cases import from_square, history_of, published, simulate, triangle
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import PoissonRegressor

from attrition.forecast.history import History
from attrition.forecast.models.arrivals import forecast_arrivals
from attrition.forecast.models.glm import Design, Term, fit_glm
from attrition.forecast.models.information import Cells, root_of_inverse
from attrition.forecast.models.sbg import BetaGeometric
from attrition.forecast.published.combination import weigh
from attrition.forecast.published.intervals import Estimate, calibrate


def test_with_fixed_priors_the_regression_is_ridge_poisson():
    counts = np.random.default_rng(0).poisson(np.outer([5, 9, 20], [1, 2, 3, 4, 1])) * 1.0
    terms = [Term(np.eye(5), 0.5, is_learned=False), Term(np.ones((5, 1)), 1e3, is_learned=False)]
    row, column = np.indices(counts.shape)
    fit = fit_glm(Design(counts * 0, [column], [terms], np.full(3, 0.5)), counts, np.ones(1), 1)
    dummies = np.hstack([np.eye(3)[row.ravel()], np.eye(5)[column.ravel()]])
    peer = PoissonRegressor(alpha=1 / 0.5**2 / counts.size, tol=1e-10, max_iter=999)
    expected = peer.fit(dummies, counts.ravel()).predict(dummies)
    assert_allclose(fit.means().ravel(), expected, rtol=1e-4)

    design = np.hstack([dummies, np.ones((15, 1))])
    information = (design.T * expected) @ design + np.diag([4] * 8 + [0])
    slopes = (np.eye(5)[column.ravel()].T * expected) @ design
    covariance = slopes @ np.linalg.inv(information) @ slopes.T
    noise = np.diag(expected.reshape(3, 5).sum(axis=0))
    assert_allclose(fit.total_covariance(fit.means()), covariance + noise, rtol=0.01, atol=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_the_summed_tables_give_the_products_of_the_design_matrix(seed):
    random = np.random.default_rng(seed)
    row, period = np.nonzero(random.random((7, 9)) < 0.5)
    levels = random.permutation([row, period, np.abs(period - row)])
    bases = [np.hstack([np.eye(12), random.normal(size=(12, 2)), 2 * np.eye(12)]) for _ in levels]
    matrix = np.hstack([basis[at] for basis, at in zip(bases, levels, strict=True)])
    cells, weights = Cells(row, 8, levels, bases), random.random(len(row))
    assert sorted(cells.informed) == list(np.flatnonzero(matrix.any(axis=0)))

    matrix, by_row = matrix[:, cells.informed], cells.sum_by_row(weights)
    information, coupling = cells.information(weights, by_row)
    assert_allclose(information, (matrix.T * weights) @ matrix, atol=1e-12)
    assert_allclose(coupling, (matrix.T * weights) @ np.eye(8)[row], atol=1e-12)
    assert_allclose(cells.score(weights, by_row), weights @ matrix, atol=1e-12)
    coefficients = random.normal(size=matrix.shape[1])
    assert_allclose(cells.predict(coefficients, by_row), matrix @ coefficients + by_row[row])


def test_a_matrix_that_rounding_left_singular_still_has_an_inverse():
    root = root_of_inverse(np.ones((2, 2)))
    assert np.ones(2) @ root.T @ root @ np.ones(2) == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize("segment", ["high_end", "regular"])
def test_the_beta_geometric_fit_reproduces_the_published_parameters(shared_data, segment):
    survivors = 10 * pd.read_csv(shared_data / "published/sbg/retention.csv")[segment].to_numpy()
    expected = pd.read_csv(shared_data / "published/sbg/published.csv", index_col=0).loc[segment]
    history = triangle([survivors[:8]])
    fit = BetaGeometric.fit(history)
    assert_allclose([fit.alpha, fit.beta], [expected.alpha, expected.beta], atol=1e-3)
    if segment == "high_end":
        assert fit.log_likelihood == pytest.approx(expected.loglik_n1000, abs=0.05)
    assert_allclose(fit.project(history, 5)[0], survivors[8:], rtol=0.06)


def test_the_beta_geometric_fit_recovers_known_parameters_from_several_cohorts():
    share = stats.betanbinom.sf(np.arange(-1, 14), 1, 0.7, 3)
    history = from_square(np.outer(np.arange(1, 11) * 100, share))
    fit = BetaGeometric.fit(history)
    assert_allclose([fit.alpha, fit.beta], [0.7, 3], rtol=1e-4)
    assert_allclose(fit.project(history, 5)[0], 100 * share[10:], rtol=1e-4)
    assert BetaGeometric.fit(triangle([[5, 5, 5]])) is None


@pytest.mark.parametrize(("per_year", "periods"), [(12, 30), (4, 12), (52, 110)])
def test_a_season_is_carried_into_existing_and_new_cohorts(per_year, periods):
    cohort, age = np.indices((periods + per_year,) * 2)
    wave = np.exp(0.4 * np.sin(2 * np.pi * (cohort + age) / per_year))
    means = np.where(age == 0, 500, 200 * wave / np.sqrt(1 + age))
    square = np.random.default_rng(0).poisson(means) * 1.0
    history = history_of({"active_customers": square[:periods]})
    made = published(history, per_year, per_year)
    expected = np.bincount((cohort + age).ravel(), means.ravel())[periods:][:per_year]
    assert_allclose(made.outlook.total("active_customers"), expected, rtol=0.06)


@pytest.mark.parametrize("growth", [-0.5, 0, 0.7])
def test_arrivals_follow_a_steady_trend(growth):
    expected = 300 * np.exp(growth * np.arange(48) / 12)
    sizes = np.random.default_rng(0).poisson(expected[:36]) * 1.0
    arrivals = forecast_arrivals(from_square(np.ones((36, 36))), sizes, 12, 12, are_counts=True)
    assert arrivals.sizes.sum() == pytest.approx(expected[36:].sum(), rel=0.12)


def test_an_opening_cohort_says_nothing_of_new_cohorts():
    rows = [[5000] * 14] + [[100] + [20] * age for age in range(12, -1, -1)]
    history = triangle(rows, opening=True)
    now = published(History({"active_customers": history}, history.values[:, 0])).outlook
    assert_allclose(now.cohorts["active_customers"], [[5000] * 12] + [[20] * 12] * 13, rtol=0.02)
    assert_allclose(now.new_cohorts["active_customers"], 100 + 20 * np.arange(12), rtol=0.15)


def test_thin_cohorts_are_not_forecast_to_vanish():
    squares = simulate(0, 60, 2, ages=72)
    history = history_of(squares)
    forecasts = published(history).outlook.cohorts
    for metric, square in squares.items():
        actual = np.take_along_axis(square, history.metrics[metric].target_ages(12), axis=1)
        assert forecasts[metric].sum() == pytest.approx(actual.sum(), rel=0.2)


def test_weights_start_at_their_shares_and_move_with_the_evidence():
    shares, outcomes = {"worse": 0.2, "better": 0.1}, np.full((2, 8), 10.0)
    assert_allclose(list(weigh(shares, [], [], [], 12).values()), [2 / 3, 1 / 3])
    paths = {"worse": outcomes + 2, "better": outcomes - 1}
    assert weigh(shares, [paths], [outcomes], [0], 12)["worse"] == pytest.approx(1 / 3)


def test_bounds_are_gamma_quantiles_or_normal_ones_for_a_loss():
    made = Estimate(0, np.array([100.0, -100, 0, 7]), np.array([400.0, 400, 0, 0]), np.zeros(4))
    expected = [stats.gamma.ppf([0.1, 0.9], 25, scale=4), stats.norm.ppf([0.1, 0.9], -100, 20)]
    assert_allclose(made.bounds().T, [*expected, [0, 0], [7, 7]])


@pytest.mark.parametrize("true_sd", [0.4, 3])
def test_past_errors_correct_a_wrong_variance(true_sd):
    random = np.random.default_rng(0)
    level = np.full((50, 12), 100.0)
    made = [Estimate(o, level, level / 100, random.normal(level, true_sd)) for o in range(24)]
    first, last = calibrate(made[0], []), calibrate(made[-1], made[:-1])
    assert_allclose(np.sqrt(first.variance), 1, atol=0.4)
    assert_allclose(np.sqrt(last.variance), true_sd, rtol=0.3)


def test_intervals_of_cohorts_cover_about_four_in_five_unseen_outcomes():
    covered = []
    for seed in range(3):
        squares = simulate(seed, 24, 600, ages=36)
        history = history_of({m: squares[m] for m in ("active_customers", "revenue")})
        estimates = published(history).estimates
        for metric in history.metrics:
            lower, upper = estimates["cohort", metric].bounds()
            ages = history.metrics[metric].target_ages(12)
            actual = np.take_along_axis(squares[metric], ages, axis=1)
            covered.append(((lower <= actual) & (actual <= upper)).mean())
    assert 0.72 < np.mean(covered) < 0.9
