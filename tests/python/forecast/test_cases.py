"""Orders that once misled the forecast, from a file through the SQL to the fit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from forecast.forecast_cases import SMALL_SEED, cells_of, from_square, of_kind, published
from numpy.testing import assert_allclose

from attrition.forecast.cells import read_history
from attrition.forecast.fit import fit_forecasts
from attrition.forecast.history import History, LargeCustomer, Series
from attrition.forecast.models.structural import forecast_structure
from attrition.forecast.stage import Stage
from attrition.forecast.triangle import Triangle
from attrition.settings import Settings

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MONTHS = 30
SEASON = np.array([1.0] * 9 + [1.6, 1.8, 2.2])


def shop(months=MONTHS, season=None):
    """[cohort, age] customers and revenue. A hundred join each month, and 40% of them stay on."""
    random = np.random.default_rng(0)
    cohort, age = np.indices((months, months))
    busy = 1 if season is None else season[(cohort + age) % 12]
    active = random.poisson(100 * 0.4**age) * 1.0
    return active, random.gamma(8 * active, 2.5) * busy


def history_of(active, revenue, *large):
    """Each large customer is their revenue in every month, which is added to the shop's."""
    revenue, customers = revenue.copy(), []
    for paid in large:
        cohort = int(np.flatnonzero(paid)[0])
        revenue[cohort, : len(paid) - cohort] += paid[cohort:]
        first = 1 - len(paid)
        customers.append(LargeCustomer(first + cohort, first + cohort, Series(first, paid)))
    metrics = {"active_customers": from_square(active), "revenue": from_square(revenue)}
    return History(metrics, active[:, 0], large_customers=customers)


def year_of(history, metric="revenue"):
    """The next year's total, and its bounds."""
    year = published(history).estimates["horizon", metric]
    return year.forecast[-1], *year.bounds()[:, -1]


def paying(amount, months):
    return amount * np.isin(np.arange(MONTHS), months)


USUAL_YEAR = 12 * 100 * 20 / 0.6


@pytest.mark.parametrize(
    ("paid", "adds"),
    [
        pytest.param(paying(50_000.0, [MONTHS - 2]), 0, id="a giant first order"),
        pytest.param(paying(50_000.0, [25]) + paying(20, range(26, 30)), 240, id="then small ones"),
        pytest.param(paying(20.0, [5]) - paying(20_000, [26]), 0, id="a giant refund"),
        pytest.param(paying(5000.0, range(1, MONTHS)), 60_000, id="a dominant customer"),
        pytest.param(paying(5000.0, range(1, MONTHS - 3)), 0, id="who has left"),
        pytest.param(paying(15_000.0, range(1, MONTHS, 3)), 60_000, id="who pays each quarter"),
        pytest.param(paying(60_000.0, [2, 14, 26]), 60_000, id="who pays each year"),
    ],
)
def test_a_large_customer_adds_only_what_they_will_bring(paid, adds):
    forecast, lower, upper = year_of(history_of(*shop(), paid))
    assert forecast == pytest.approx(USUAL_YEAR + adds, rel=0.03)
    assert 0.65 * forecast < lower < USUAL_YEAR + adds < upper < 1.35 * forecast


def test_large_orders_that_keep_coming_are_expected_to_go_on():
    orders = [paying(4000.0, [month]) for month in range(1, MONTHS, 2)]
    forecast, *_ = year_of(history_of(*shop(), *orders))
    assert forecast == pytest.approx(USUAL_YEAR + 6 * 4000, rel=0.1)


def test_a_dominant_customer_who_takes_refunds_leaves_every_cohort_a_range():
    lumpy = paying(9000.0, [3, 8, 10, 15, 19, 22, 28]) - paying(3000.0, [20, 26])
    history = history_of(*shop(), lumpy, paying(5000.0, range(2, MONTHS)))
    made = published(history).estimates["cohort", "revenue"]
    lower, upper = made.bounds()
    assert made.forecast.min() < 0
    assert ((lower <= made.forecast) & (made.forecast <= upper)).all()


def small_shop(kind, revenue, first_period):
    """The fit of eight months of about 3,300, with revenue of that kind from `first_period` on."""
    cells = cells_of(dict(zip(("active_customers", "revenue"), shop(8), strict=True)))
    periods = first_period + np.arange(len(revenue))
    other = pd.DataFrame({"period_index": periods, "revenue": revenue})
    other = other.assign(kind=kind, segment="all", is_complete=True)
    return fit_of(cells, None, pa.table(other))


def test_steady_refunds_with_no_customer_are_expected_to_go_on():
    totals = of_kind(small_shop("no_customer", [-500.0] * 8, 0), "total")
    assert_allclose(totals.query("metric == 'total_revenue'").without_customer, -500, rtol=0.1)


@pytest.mark.parametrize(
    ("revenue", "first_period", "reason"),
    [
        pytest.param([330_000.0] * 24, -24, "other units", id="in cents"),
        pytest.param([3.3] * 24, -24, "other units", id="in thousands"),
        pytest.param([3300.0] * 2, 9, "does not lead up", id="after the data"),
        pytest.param([3000.0] * 25 + [0] * 7, -24, None, id="with rows not yet filled in"),
    ],
)
def test_wrong_earlier_totals_do_not_move_the_forecast(revenue, first_period, reason):
    result = small_shop("earlier", revenue, first_period)
    year = of_kind(result, "summary").query("metric == 'total_revenue'")
    assert_allclose(year.forecast, USUAL_YEAR / 3, rtol=0.2)
    unused = [each for each in of_kind(result, "note").reason if "is not used" in each]
    assert [reason in each for each in unused] == [True] * bool(reason)


def test_future_cohorts_get_refunds_too():
    active, revenue = np.zeros((2, 14, 14))
    active[:, 0], revenue[:, 0], revenue[:, 1] = 50, 5000, -1000
    outlook = published(history_of(active, revenue)).outlook
    assert_allclose(outlook.total("revenue"), 4000, rtol=0.01)
    assert_allclose(outlook.cohorts["revenue"][-1, :2], [-1000, 0])


@pytest.mark.parametrize("gap", [(21, 22), (27, 28)])
def test_months_that_the_export_lacks_are_passed_over(gap):
    is_kept = ~np.isin(np.add.outer(np.arange(MONTHS), np.arange(MONTHS)), gap)
    active, revenue = shop()
    history = replace(history_of(active * is_kept, revenue * is_kept), sizes=active[:, 0])
    forecast, lower, upper = year_of(history)
    assert forecast == pytest.approx(USUAL_YEAR, rel=0.06)
    assert upper - lower < 0.2 * USUAL_YEAR


@pytest.mark.parametrize("last_december", [0.01, 0.5])
def test_an_off_season_is_repeated_and_an_odd_one_changes_no_other_month(last_december):
    periods = np.add.outer(np.arange(36), np.arange(36))
    busy = np.select([periods == 35, periods % 12 == 11], [last_december, 0.01], 1)
    active = np.random.default_rng(0).binomial(shop(36)[0].astype(int), busy) * 1.0
    history = History({"active_customers": from_square(active)}, np.maximum(active[:, 0], 1))
    months = published(history).outlook.total("active_customers")
    assert_allclose(months[:11], 100 / 0.6, rtol=0.25)
    assert months[11] < (last_december + 0.05) * 100 / 0.6


@pytest.mark.parametrize(("last_winter", "expected"), [(20, 3000), (3000, 0)])
def test_a_silent_winter_is_an_end_only_if_earlier_ones_were_busy(last_winter, expected):
    series = np.array(([3000.0] * 8 + [last_winter] * 4) * 2 + [3000] * 8 + [0] * 4)
    assert_allclose(forecast_structure(series, 6, 12, Stage.SETTLED).totals, expected, rtol=0.2)


def test_after_acquisition_stops_its_hump_is_not_taken_for_a_season():
    ages, births = np.arange(21), np.arange(3)
    active = np.random.default_rng(0).poisson(500 * np.ones((3, 1)) / np.sqrt(1 + 3 * ages)) * 1.0
    triangle = Triangle(active, births, births == 0, 20)
    history = History({"active_customers": triangle}, active[:, 0]).as_of(8)
    actual = triangle.totals(np.arange(9, 21)).sum()
    assert 0.75 * actual < year_of(history, "active_customers")[0] < 1.1 * actual


def test_fast_growth_is_carried_on_and_its_range_leans_upwards():
    sizes = 20 * np.exp(0.3 * np.arange(14))
    active = np.random.default_rng(0).poisson(np.outer(sizes, 0.5 ** np.arange(14))) * 1.0
    triangle = Triangle(active, np.arange(14), np.zeros(14, bool), 13)
    history = History({"active_customers": triangle}, active[:, 0]).as_of(7)
    made = published(history, horizon=6).estimates["period", "active_customers"]
    actual, (lower, upper) = triangle.totals(np.arange(8, 14)), made.bounds()
    assert made.forecast.sum() > 0.6 * actual.sum()
    assert ((lower > 0) & (lower < actual) & (actual < upper)).all()


def test_lumpy_revenue_is_not_forecast_high():
    forecasts = []
    for seed in range(3):
        active, revenue = shop()
        luck = np.random.default_rng(seed).lognormal(-0.5, 1, revenue.shape)
        forecasts.append(year_of(history_of(active, revenue * luck))[0])
    assert np.mean(forecasts) == pytest.approx(USUAL_YEAR, rel=0.15)


def test_a_plain_season_is_forecast_as_well_as_by_last_year():
    active, revenue = shop(26, SEASON)
    expected = USUAL_YEAR / 12 * np.roll(SEASON, -2)
    history = history_of(active, revenue)
    misses = [published(history).outlook.total("revenue"), history.totals("revenue")[-12:]]
    ours, last_year = np.abs(np.array(misses) - expected).sum(axis=1)
    assert ours < 1.1 * last_year


def test_the_range_holds_a_season_that_has_not_been_seen():
    made = published(history_of(*shop(9, SEASON))).estimates["period", "revenue"]
    lower, upper = made.bounds()
    assert upper[0] > USUAL_YEAR / 12 * SEASON[9]
    # Next spring has been seen once.
    assert (upper - lower)[5] < 0.6 * (upper - lower)[0]


@pytest.fixture(scope="module")
def inputs_of(replay_sql, tmp_path_factory):
    """Nine months in which 40 regulars, a large customer and guests pay 400, 600 and 250."""
    folder, days = tmp_path_factory.mktemp("shop"), pd.date_range("2024-01-01", "2024-09-30")
    rows = []
    for _, month in days.groupby(days.month).items():
        rows += [("shop", f"c{each}", month[each % len(month)], 10) for each in range(40)]
        rows += [("shop", "large", month[-1], 600), ("shop", None, month[3], 200)]
        rows += [("stall", None, month[3], 50)]
    columns = ["segment", "customer_id", "occurred_at", "revenue"]
    pd.DataFrame(rows, columns=columns).to_csv(folder / "orders.csv", index=False)

    def read(earlier=None, **variables):
        variables["attrition_activity"] = {"path": str(folder / "orders.csv")}
        variables["attrition_billing"] = "none"
        if earlier is not None:
            earlier.to_csv(folder / "earlier.csv", index=False)
            variables["attrition_earlier_totals"] = {"path": str(folder / "earlier.csv")}
        sql = replay_sql(variables)
        names = ("forecast_history", "forecast_large_customers", "forecast_other_revenue")
        return [pa.table(sql.query(f"from {name}")) for name in names]

    return read


def fit_of(cells, large, other):
    settings = Settings(horizon=4)
    return fit_forecasts(cells, SMALL_SEED, settings, large_customers=large, other_revenue=other)


@pytest.fixture(scope="module")
def unpinned(inputs_of):
    cells, large, _ = inputs_of()
    return cells, large, fit_of(cells, large, None)


def earlier_totals(first, last, basis=1):
    months = pd.period_range(first, last, freq="M")
    return pd.DataFrame({"month": months, "revenue": 1250 * basis * SEASON[months.month - 1]})


def test_total_revenue_adds_guests_even_in_a_segment_with_no_customer(inputs_of):
    cells, large, other = inputs_of()
    assert set(large["customer_id"].to_pylist()) == {"large"}
    result = fit_of(cells, large, other)
    totals = of_kind(result, "total").query("metric == 'total_revenue' and horizon == 1")
    totals = totals.fillna({"segment": "company"}).set_index("segment").sort_index()
    expected = [[1250, 1000, 250], [1200, 1000, 200], [50, 0, 50]]
    assert_allclose(
        totals[["forecast", "existing_cohorts", "without_customer"]], expected, rtol=0.02
    )
    assert of_kind(result, "note").reason.str.contains("bring 60% of the revenue").sum() == 1


@pytest.mark.parametrize(
    "earlier",
    [earlier_totals("2022-01", "2023-12"), earlier_totals("2023-01", "2024-03", basis=1.2)],
    ids=["two years", "one year with tax, overlapping"],
)
def test_earlier_totals_supply_the_season(inputs_of, earlier):
    totals = of_kind(fit_of(*inputs_of(earlier)), "total")
    company = totals[totals.segment.isna() & (totals.metric == "total_revenue")]
    expected = 1250 * SEASON[[9, 10, 11, 0]]
    assert_allclose(company.forecast, expected, rtol=0.15)
    assert (company.upper_bound - company.lower_bound < 0.7 * expected).all()


@pytest.mark.parametrize(
    ("metric", "pin", "reason"),
    [
        ("revenue", "apc_latest", "is no longer a method"),
        ("revenue", "adjusted_decay", "is no longer a method"),
        ("revenue_per_payer", "adjusted_survival", "is no longer a method"),
        ("revenue", "sbg", "cannot be fitted here"),
        ("revenue_per_payer", "apc", "cannot be fitted here"),
    ],
)
def test_a_pin_that_cannot_be_followed_gives_the_default_and_a_note(unpinned, metric, pin, reason):
    cells, large, default = unpinned
    settings = Settings(horizon=4, forecast_pins={metric: pin})
    result = fit_forecasts(cells, SMALL_SEED, settings, large_customers=large)
    pd.testing.assert_frame_equal(of_kind(result, "total"), of_kind(default, "total"))
    told = [each for each in of_kind(result, "note").reason if "pinned" in each]
    assert told == [f"{metric} is pinned to {pin}, which {reason}, so it has the default."]


def test_earlier_totals_make_whole_weeks_and_quarters(inputs_of):
    months = pd.period_range("2023-09", "2023-12", freq="M")
    earlier = pd.DataFrame({"month": months, "revenue": 10 * months.days_in_month})
    for grain, expected in (("week", [70] * 17), ("quarter", [920])):
        other = inputs_of(earlier, attrition_grain=grain)[2].to_pandas()
        assert_allclose(other.query("kind == 'earlier'").revenue, expected)


def test_earlier_totals_that_stop_long_before_the_data_are_pointed_out(inputs_of):
    notes = of_kind(fit_of(*inputs_of(earlier_totals("2020-01", "2020-12"))), "note")
    assert notes.reason.str.startswith("attrition_earlier_totals is not used").sum() == 1


def test_the_year_after_the_first_of_online_retail_is_within_a_fifth(online_retail):
    cells = pa.table(online_retail.query("from main_internal.forecast_history"))
    first = min(cells["cohort_index"].to_pylist())
    history = read_history(cells, first + 23)[0]
    forecast, lower, upper = year_of(history.as_of(first + 11))
    actual = history.totals("revenue")[12:].sum()
    assert forecast == pytest.approx(actual, rel=0.2)
    assert lower < actual < upper
