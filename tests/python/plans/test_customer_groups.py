"""Repeat rates, breakdowns and survivorship."""

import numpy as np
import pandas as pd
import pytest
from lever_cases import Shop

START = pd.Timestamp("2023-01-01")


def orders_on(days_by_customer):
    rows = [
        (customer, START + pd.Timedelta(days=day), 10)
        for customer, days in days_by_customer.items()
        for day in days
    ]
    return pd.DataFrame(rows, columns=["customer_id", "occurred_at", "revenue"])


def test_repeat_rates_count_only_those_who_have_had_the_time(replay_orders):
    days = {"a": [0, 30], "b": [40, 40, 71], "c": [70], "d": [100, 105], "e": [130, 140]}
    orders = orders_on(days | {"refunded": [35, 36]})
    orders.loc[len(orders) - 1, "revenue"] = -10
    replay = replay_orders(orders, as_of=(START + pd.Timedelta(days=150)).date(), billing="none")
    rows = replay.query("from cohorts__repeat_purchase where is_all_cohorts")
    # At 30 days e is too new, and at 90 so are c and d, though d and e have ordered again.
    assert rows.customers_followed.tolist() == [5, 3, 0]
    assert rows.repeat_rate.dropna().tolist() == [2 / 5, 2 / 3]
    assert rows.median_days_among_repeaters.dropna().tolist() == [17.5, 30.5]
    # The share still waiting is 5/6, 4/6 and then 3/6, on days 5, 10 and 30.
    assert set(rows.median_days_to_second_order) == {30}


@pytest.fixture(scope="module")
def retail(replay_sql, shared_data):
    path = shared_data / "online_retail_lines/lines.parquet"
    columns = {"occurred_at": "InvoiceDate", "order_id": "InvoiceNo"}
    replay = replay_sql(
        {
            "attrition_activity": {"path": str(path), "columns": columns},
            "attrition_breakdowns": ["Country", "Description"],
            "attrition_acquisition_cost": 200,
            "attrition_margin": 0.4,
        }
    )
    lines = pd.read_parquet(path).dropna(subset="CustomerID")
    lines["day"] = pd.to_datetime(lines.InvoiceDate).dt.normalize()
    lines["amount"] = lines.Quantity * lines.UnitPrice
    lines["first_day"] = (
        lines.day.where(lines.amount > 0).groupby(lines.CustomerID).transform("min")
    )
    return replay, lines


def test_repeat_rates_on_the_retail_lines(retail):
    replay, lines = retail
    rows = replay.query("from cohorts__repeat_purchase where is_all_cohorts and within_days < 365")
    [begins] = replay.query(
        "select min(cohort) as day from cohort_sizes where not is_opening_cohort"
    ).day
    sales = lines[(lines.amount > 0) & (lines.first_day >= begins)]
    waits = (sales.day - sales.first_day).dt.days
    for row in rows.itertuples():
        had_time = sales.first_day <= lines.day.max() - pd.Timedelta(days=row.within_days)
        repeated = waits.between(1, row.within_days)[had_time].groupby(sales.CustomerID).any()
        assert (row.customers_followed, row.repeat_customers) == (len(repeated), repeated.sum())
    assert len(rows) == 2


def test_payback_on_the_retail_lines(retail):
    replay, lines = retail
    rows = replay.query("from plan__payback where payback = 'observed'")
    lines = lines[lines.day < "2011-12-01"]
    joined = lines.day.where(lines.amount >= 0).groupby(lines.CustomerID).transform("min")
    for row in rows.itertuples():
        own = lines[(joined.dt.to_period("M") == row.cohort.to_period("M"))]
        own = own[own.day >= row.cohort]
        so_far = 0.4 * own.groupby(own.day.dt.month).amount.sum().cumsum()
        assert row.cost == 200 * own.CustomerID.nunique()
        assert row.observed_value == pytest.approx(so_far.iloc[-1])
        assert row.months_to_pay_back == (so_far < row.cost).sum() + 1
    assert len(rows) >= 6


def test_a_year_that_ends_on_its_peak_does_not_hide_churn(retail):
    replay, _ = retail
    rows = replay.query("from plan__scenarios where scenario = 'tenth_less_churn'")
    assert (rows.lift > 0).all()


def test_a_column_of_many_values_keeps_its_largest_and_adds_up(retail):
    replay, _ = retail
    # Any weights must add up, so these spare the test the customers' fit.
    weights = (
        "select *, 1e0 as expected_revenue_52w, 1e0 as usual_yearly_revenue from stg_customers"
    )
    replay.give("customers__outlook", replay.query(weights))
    groups = replay.query("from cohorts__breakdowns where age = 0")
    groups["forecast"] = groups.customers * groups.forecast_value
    [whole] = replay.query("""
        select sum(cohort_size) filter (age = 0) as customers,
            sum(revenue) filter (is_forecast) as forecast
        from cohorts__customer_value where not is_opening_cohort
    """).itertuples()
    for _, rows in groups.groupby("breakdown"):
        assert len(rows) == 21
        assert "(other)" in set(rows.group_name)
        assert rows.customers.sum() == whole.customers
        assert rows.forecast.sum() == pytest.approx(whole.forecast)


def test_groups_are_compared_at_equal_ages(replay_orders):
    shop = Shop(customers=400, years=2)
    orders = shop.orders().query("occurred_at.dt.date <= @shop.as_of")
    first_day = orders.groupby("customer_id").occurred_at.transform("min")
    # One channel is new, and only a first order's channel counts.
    channel = np.where((first_day >= "2022-06-01") & (orders.customer_id % 2 == 0), "new", "old")
    orders["Channel"] = np.where(orders.occurred_at == first_day, channel, "email")
    replay = replay_orders(orders, breakdowns="Channel", as_of=shop.as_of)
    rows = replay.query("from cohorts__breakdowns").set_index(["group_name", "age"])

    ages = orders.occurred_at.dt.to_period("M").astype(int) - first_day.dt.to_period("M").astype(
        int
    )
    assert set(rows.index.unique(0)) == {"new", "old"}
    for name in ("new", "old"):
        followed = (channel == name) & (first_day < "2022-10-01")
        values = orders[followed & (ages <= 3)].groupby("customer_id").revenue.sum()
        row = rows.loc[name, 3]
        assert row.customers_followed == len(values)
        assert row.retention == orders[followed & (ages == 3)].customer_id.nunique() / len(values)
        assert row.value == pytest.approx(values.mean())
        assert np.log(row.value_upper / row.value) == pytest.approx(
            1.959964 * values.sem() / values.mean()
        )
    assert rows.first_year_value["old", 0] == rows.value["old", 11]
    assert np.isnan(rows.first_year_value["new", 0])
    assert rows.value_with_forecast["new", 11] > rows.value["new", 3]


def test_a_first_order_of_several_lines_goes_by_its_largest(replay_orders):
    lines = pd.DataFrame(
        [
            ("a", "2024-01-02 09:00", 0, "sample"),
            ("a", "2024-01-05 09:00", 4, "tea"),
            ("a", "2024-01-05 09:00", 4, "tea"),
            ("a", "2024-01-05 09:00", 7, "cup"),
            ("a", "2024-01-05 15:00", 90, "pot"),
            ("b", "2024-01-06 09:00", 5, None),
            ("b", "2024-02-29 09:00", 5, "tea"),
        ],
        columns=["customer_id", "occurred_at", "revenue", "Product"],
    )
    groups = replay_orders(lines, breakdowns=["Product"]).query("from breakdown_groups")
    assert dict(groups[["customer_id", "group_name"]].values) == {"a": "tea", "b": "(none)"}


def test_survivorship_by_hand(replay_orders):
    # Ten leave after 100 days having paid 10, and ten are still here after 400 having paid 20.
    days = {f"left{n}": [0] for n in range(10)} | {f"here{n}": [0, 300] for n in range(10)}
    customers = pd.DataFrame({"customer_id": list(days), "signed_up_at": START})
    customers["churned_at"] = [START + pd.Timedelta(days=100)] * 10 + [None] * 10
    as_of = (START + pd.Timedelta(days=400)).date()
    replay = replay_orders(
        orders_on(days), customers=customers, as_of=as_of, grain="year", billing="none"
    )
    rows = replay.query("from cohorts__survivorship").set_index("method")
    lifetimes = rows.lifetime_months * 30.4375
    assert lifetimes[["current_only", "leavers_only"]].tolist() == pytest.approx([400, 100])
    assert rows.lifetime_value[["current_only", "leavers_only"]].tolist() == [20, 10]
    # In the last 365 days: ten left, of ten who stayed 65 days and ten who stayed throughout.
    assert lifetimes["one_over_churn"] == pytest.approx(65 + 365)
    everyone = rows.loc["all_cohorts"]
    assert everyone.observed_lifetime_months * 30.4375 == pytest.approx(100 + 300 / 2)
    assert everyone.observed_lifetime_value == pytest.approx(15)
    # Nobody has left since day 100, so nearly all of a lifetime would be a guess.
    assert everyone[["lifetime_months", "lifetime_value"]].isna().all()
    assert rows.lifetime_gap.isna().all()
    assert len(replay.query("from lifetime_notes")) == 1


def test_only_the_all_cohort_figure_finds_the_true_lifetime_of_a_growing_business(replay_orders):
    random, count = np.random.default_rng(0), 4_000
    joined = 1460 - (random.exponential(500, count) % 1460).astype(int)
    # Half leave within weeks and half within years, for a mean of 330 days.
    lives = random.exponential(np.where(np.arange(count) % 2, 60, 600)).astype(int)
    days = {n: range(joined[n], min(joined[n] + lives[n], 1460) + 1, 45) for n in range(count)}
    customers = pd.DataFrame(
        {
            "customer_id": range(count),
            "signed_up_at": START + pd.to_timedelta(joined, "D"),
            "churned_at": START + pd.to_timedelta(joined + lives, "D"),
        }
    )
    replay = replay_orders(orders_on(days), customers=customers, billing="none")
    rows = replay.query("from cohorts__survivorship").set_index("method")
    everyone = rows.loc["all_cohorts"]
    assert everyone.lifetime_months == pytest.approx(330 / 30.4375, rel=0.06)
    assert everyone.lifetime_value == pytest.approx(10 * (lives // 45 + 1).mean(), rel=0.06)
    assert (rows.lifetime_gap[["leavers_only", "one_over_churn"]] < -0.15).all()
