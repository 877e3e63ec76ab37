"""BG/NBD and Gamma-Gamma, against customers played forward from known parameters."""

import numpy as np
import pandas as pd
import pytest

from attrition.customers.bg_nbd import BgNbd, Purchases
from attrition.customers.gamma_gamma import GammaGamma
from attrition.customers.season import match_forecast
from attrition.customers.trees import MOST_ROWS, thin

TRUTH = BgNbd(r=0.8, alpha=6, a=0.7, b=3)


@pytest.fixture(scope="module")
def played():
    """Histories, and each customer's purchases in the 13 weeks after them."""
    random, size = np.random.default_rng(0), 20_000
    rate = random.gamma(TRUTH.r, 1 / TRUTH.alpha, (size, 1))
    times = (random.exponential(size=(size, 150)) / rate).cumsum(axis=1)
    times[np.arange(150) >= random.geometric(random.beta(TRUTH.a, TRUTH.b, (size, 1)))] = np.inf
    age = random.uniform(20, 80, (size, 1))
    past = times <= age
    purchases = Purchases(1.0 * past.sum(axis=1), np.where(past, times, 0).max(axis=1), age[:, 0])
    return purchases, (~past & (times <= age + 13)).sum(axis=1)


def test_the_parameters_are_recovered(played):
    assert vars(BgNbd.fit(played[0])) == pytest.approx(vars(TRUTH), rel=0.12)


def test_expected_purchases_and_the_chance_of_any_come_true(played):
    purchases, later = played
    expected, chance = (
        TRUTH.expected_purchases(purchases, 13),
        TRUTH.chance_of_purchase(purchases, 13),
    )
    for fifth in np.array_split(np.argsort(expected), 5):
        assert expected[fifth].mean() == pytest.approx(later[fifth].mean(), rel=0.05, abs=0.02)
        assert chance[fifth].mean() == pytest.approx((later[fifth] > 0).mean(), abs=0.02)


@pytest.mark.parametrize("seed", range(20))
def test_any_parameters_give_a_finite_expectation_that_grows_with_the_horizon(seed):
    random = np.random.default_rng(seed)
    r, alpha, a, b = np.exp(random.uniform(-4, 4, 4))
    model = BgNbd(r, alpha, 1 if seed == 0 else a, b)
    age = random.uniform(0, 1000, 200)
    repeats = np.floor(random.choice([0, 0.01, 1, 7], 200) * age)
    purchases = Purchases(repeats, (repeats > 0) * age * random.random(200) ** 0.05, age)
    quarter, year = (model.expected_purchases(purchases, weeks) for weeks in (13, 52))
    assert (quarter >= model.chance_of_purchase(purchases, 13) - 1e-6).all()
    assert (quarter <= year + 1e-6).all()
    assert np.isfinite(year).all()


def test_gamma_gamma_beats_a_customer_s_own_mean_in_any_currency():
    random = np.random.default_rng(0)
    orders, scale = random.integers(1, 6, 5000), 50 / random.gamma(4, 1, 5000)
    mean = random.gamma(2 * orders, scale) / orders
    model = GammaGamma.fit(orders, mean)
    expected = model.expected_order(orders, mean)
    assert vars(model) == pytest.approx({"p": 2, "q": 4, "gamma": 50}, rel=0.2)
    assert np.abs(expected - 2 * scale).mean() < 0.9 * np.abs(mean - 2 * scale).mean()
    converted = GammaGamma.fit(orders, 1000 * mean).expected_order(orders, 1000 * mean)
    np.testing.assert_allclose(converted, 1000 * expected, rtol=1e-3)


def test_orders_of_one_size_predict_that_size():
    orders = np.arange(200) % 10
    same = np.full(200, 9.99)
    assert GammaGamma.fit(orders, same).expected_order(orders, same) == pytest.approx(
        same, rel=0.01
    )


def test_thinned_rows_stand_for_all():
    importance = np.random.default_rng(0).exponential(size=5 * MOST_ROWS) + 0.05
    rows, weights = thin(importance)
    assert len(rows) == pytest.approx(MOST_ROWS, rel=0.03)
    assert weights @ importance[rows] == pytest.approx(importance.sum(), rel=0.02)


@pytest.mark.parametrize(
    ("weeks", "error", "share"), [(104, 0.0, 1), (104, 0.5, 0.5), (104, 1.0, 0.2), (39, 1.0, 1)]
)
def test_an_unsure_forecast_moves_the_chances_less_once_a_year_has_been_seen(weeks, error, share):
    """Half came back in each past quarter, and the forecast is for three in four."""
    today = pd.DataFrame({"segment": "all", "is_in_forecast": True, "log_odds": np.zeros(40)})
    past = pd.DataFrame({"week": [-13, -13, -weeks, -weeks], "active_weeks_ahead": [0, 1, 0, 1]})
    target = {"segment": "all", "metric": "active_customers", "quarter_ahead": 1, "customers": 40}
    targets = pd.DataFrame([target | {"forecast": 30, "covered_share": 1, "relative_error": error}])
    shifts = match_forecast(today, past.assign(segment="all", chance=0.5), targets, 4)
    assert shifts.company == pytest.approx(share * np.log(3))
