"""Businesses whose history holds one large event. Each is scored on the year that followed."""

import numpy as np
import pytest
from forecast.forecast_cases import from_square, published

from attrition.forecast.history import History
from attrition.forecast.models.arrivals import forecast_arrivals
from attrition.forecast.triangle import Triangle

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def next_year(periods, share=lambda age: 0.5 / np.sqrt(age), price=lambda period: 20):
    """The forecast of existing cohorts' revenue, what they went on to bring, and last year's."""
    random, count = np.random.default_rng(0), periods + 12
    cohort, age = np.indices((count, count))
    sizes = random.poisson(200, count)
    shares = share(np.maximum(age, 1))
    active = random.binomial(sizes[:, None], np.where(age == 0, 1, shares)) * 1.0
    births = np.arange(count)
    metrics = {
        metric: Triangle(values, births, births < 0, count - 1)
        for metric, values in (
            ("active_customers", active),
            ("revenue", random.gamma(2 * active, 0.5) * price(cohort + age)),
        )
    }
    made = published(History(metrics, sizes * 1.0).as_of(periods - 1))
    revenue = metrics["revenue"]
    return (
        made.outlook.cohorts["revenue"].sum(),
        revenue.outcomes(periods - 1, 12).sum(),
        revenue.totals(periods - 1 - np.arange(12)).sum(),
    )


@pytest.mark.parametrize(("periods", "before", "within"), [(30, 0, 0.25), (30, 10, 0.12)])
def test_a_paywall_or_a_price_rise_is_not_expected_to_be_undone(periods, before, within):
    forecast, existing, _ = next_year(
        periods, price=lambda p: np.where(p < periods - 5, before, 20)
    )
    assert forecast == pytest.approx(existing, rel=within)


def test_sales_that_ended_are_not_expected_to_resume():
    forecast, _, previous = next_year(30, price=lambda period: 20 * (period < 24))
    assert forecast < 0.005 * previous


@pytest.mark.parametrize("periods", [13, 15])
def test_the_first_renewals_of_annual_plans_are_expected_of_every_cohort(periods):
    forecast, existing, _ = next_year(periods, lambda age: (age % 12 == 0) * 0.7 ** (age // 12))
    assert forecast == pytest.approx(existing, rel=0.15)


def test_a_first_year_that_ends_at_its_peak_is_not_taken_for_growth():
    """The same 5,000 customers buy each year, many of them rarely, and most in the last quarter."""
    random, months = np.random.default_rng(0), np.arange(24)
    rates = random.gamma(0.6, 0.5, (5000, 1)) * np.where(months % 12 >= 9, 2, 1)
    orders = random.poisson(rates)
    first = (orders > 0).argmax(axis=1)
    customer, month = np.nonzero(orders)
    active = np.zeros((24, 24))
    np.add.at(active, (first[customer], month - first[customer]), 1)
    triangle = Triangle(active, months, months == 0, 23)
    history = History({"active_customers": triangle}, active[:, 0]).as_of(11)
    year = published(history).estimates["horizon", "active_customers"]
    actual, (lower, upper) = triangle.totals(months[12:]).sum(), year.bounds()[:, -1]
    assert year.forecast[-1] == pytest.approx(actual, rel=0.15)
    assert lower < 0.9 * actual < upper


def arrivals_over_actual(periods, shape):
    sizes = np.random.default_rng(0).poisson(shape(np.arange(periods + 12.0))) * 1.0
    known = from_square(np.ones((periods, periods)))
    made = forecast_arrivals(known, sizes[:periods], 12, 12, are_counts=True)
    return made.sizes.sum() / sizes[periods:].sum()


@pytest.mark.parametrize(("periods", "launch"), [(14, 3), (19, 9)])
def test_a_launch_is_not_forecast_to_come_round_again(periods, launch):
    def shape(period):
        return np.where(period < launch, 10, 100 + 5000 * 0.4 ** (period - launch))

    assert 0.5 < arrivals_over_actual(periods, shape) < 3


def test_a_spike_that_has_passed_is_forgotten_and_a_step_is_kept():
    spike = arrivals_over_actual(30, lambda period: np.where(period == 26, 3000, 200))
    step = arrivals_over_actual(30, lambda period: np.where(period >= 26, 600, 200))
    assert [spike, step] == pytest.approx([1, 1], abs=0.15)
