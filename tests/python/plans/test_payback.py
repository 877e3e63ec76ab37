"""Two customers join each month of 2024's first half, and each pays the same every month."""

import duckdb
import pandas as pd
import pytest

MONTHS = pd.date_range("2024-01-01", periods=6, freq="MS")
PRICES = {"Search": 100, "Friend": 20}
ORDERS = pd.DataFrame(
    [
        (f"{channel}{joined.month}", month + pd.Timedelta(days=2), price, channel)
        for channel, price in PRICES.items()
        for joined in MONTHS
        for month in MONTHS[joined <= MONTHS]
    ],
    columns=["customer_id", "occurred_at", "revenue", "Source"],
)
# In place of the fit, three more months at the same 120.
FORECAST = """
    select 'all' as segment, 'revenue' as metric, make_date(2024, joined, 1) as cohort,
        month - joined as age, make_date(2024, month, 1) as period, 120e0 as forecast
    from range(1, 7) as cohorts (joined), range(7, 10) as months (month)
"""
OUTLOOK = (
    ORDERS.groupby("customer_id", as_index=False)
    .agg(usual_yearly_revenue=("revenue", "max"))
    .assign(segment="all", expected_revenue_52w=lambda rows: 12 * rows.usual_yearly_revenue)
)


@pytest.fixture
def payback(replay_orders):
    def run(cost, orders=ORDERS, **variables):
        variables = {"as_of": "2024-06-30", "margin": 0.5, "billing": "none"} | variables
        replay = replay_orders(orders, acquisition_cost=cost, **variables)
        forecast = FORECAST if "revenue" in orders else FORECAST.replace("120e0", "0e0")
        replay.give("forecast__cohorts", duckdb.sql(forecast).to_arrow_table())
        replay.give("customers__outlook", OUTLOOK)
        return replay.query("select *, month(cohort) as joined from plan__payback")

    return run


def test_a_cost_for_each_customer(payback):
    # A cohort costs 300 and earns 60 a month, so it pays back at the end of its fifth.
    rows = payback(150).set_index("joined")
    assert rows.payback.tolist() == 2 * ["observed"] + 3 * ["forecast"] + ["not_within_forecast"]
    assert rows.months_to_pay_back.dropna().tolist() == [5] * 5
    march = rows.loc[3]
    assert (march.cost, march.observed_value, march.forecast_value) == (300, 240, 180)
    assert (march.observed_months, march.forecast_months) == (4, 3)
    assert (march.value_per_customer, march.value_to_cost) == (210, 1.4)


def test_a_refund_undoes_a_payback(payback):
    refund = pd.DataFrame([("Search1", pd.Timestamp("2024-03-09"), -250, "Search")])
    orders = pd.concat([ORDERS, refund.set_axis(ORDERS.columns, axis=1)])
    # Against a cost of 100, January's margin so far runs 60, 120, 55, 115.
    assert payback(50, orders).months_to_pay_back.tolist() == [4, 2, 2, 2, 2, 2]


def test_spend_by_channel(payback):
    spend = pd.DataFrame(
        [("2024-02", "search", 150), ("2024-02", "Radio", 40), ("2024-02", None, 20)],
        columns=["period", "channel", "spend"],
    )
    rows = payback((spend, {"by": "Source"})).set_index("channel")
    assert set(rows.joined) == {2}  # no other month's spend is known
    assert rows.cost.to_dict() == {"all": 210, "Friend": 0, "Radio": 40, "search": 150}
    assert rows.months_to_pay_back.dropna().to_dict() == {"all": 4, "Friend": 0, "search": 3}
    assert rows.customers["Radio"] == 0
    assert rows.forecast_value.to_dict() == pytest.approx(
        {"all": 180, "Friend": 30, "Radio": 0, "search": 150}
    )


@pytest.mark.parametrize(
    ("periods", "each", "costs"),
    [
        (["2024-Q1"], 910, {1: 310, 2: 290, 3: 310}),
        (["2024-01-01", "2024-04-01"], 910, {1: 310, 2: 290, 3: 310, 4: 300, 5: 310, 6: 300}),
        (["2024-01-31", "2024-02-29", "2025-01-31"], 70, {1: 70, 2: 70}),
        (pd.date_range("2024-01-15", periods=8, freq="7D"), 70, {2: 290}),
        (pd.date_range("2024-01-20", "2024-03-10"), 10, {2: 290}),
    ],
    ids=["label", "quarters", "month ends", "weeks", "days"],
)
def test_spend_is_spread_over_the_days_that_it_covers(replay_orders, periods, each, costs):
    spend = pd.DataFrame({"period": periods, "spend": each})
    replay = replay_orders(ORDERS, acquisition_cost=spend, as_of="2024-06-30")
    rows = replay.query("select month(cohort) as joined, spend from plan_spend")
    assert dict(rows.values) == pytest.approx(costs)


def test_the_company_s_spend_is_shared_among_segments_by_their_customers(payback):
    extra = ORDERS[ORDERS.Source == "Friend"].assign(customer_id=lambda o: o.customer_id + "b")
    orders = pd.concat([ORDERS, extra]).rename(columns={"Source": "segment"})
    rows = payback(pd.DataFrame({"period": ["2024-02"], "spend": [90]}), orders)
    assert dict(zip(rows.segment, rows.cost, strict=True)) == pytest.approx(
        {"Friend": 60, "Search": 30}
    )


def test_with_no_amounts_there_is_no_payback(payback):
    assert payback(150, ORDERS.drop(columns="revenue")).empty


def test_no_segment_bears_the_spend_of_another_s_opening_cohort(replay_orders):
    old = ORDERS[ORDERS.customer_id == "Friend1"]
    orders = pd.concat([ORDERS, *(old.assign(customer_id=f"old{n}") for n in range(40))])
    spend = pd.DataFrame({"period": ["2024-01", "2024-02"], "spend": 90})
    replay = replay_orders(
        orders.rename(columns={"Source": "segment"}),
        acquisition_cost=spend,
        as_of="2024-06-30",
        billing="none",
    )
    sizes = replay.query("from cohort_sizes")
    sizes["is_opening_cohort"] = sizes.cohort_size > 1
    replay = replay.asking({}, keep=())
    replay.give("cohort_sizes", sizes.assign(cohort=sizes.cohort.dt.date))
    replay.give("forecast__cohorts", duckdb.sql(FORECAST).to_arrow_table())
    rows = replay.query("select month(cohort) as joined, cost from plan__payback")
    assert rows.values.tolist() == [[2, 45], [2, 45]]
