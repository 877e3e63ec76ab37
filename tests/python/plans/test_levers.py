"""Scenarios, targets and revisions, on businesses that can be rerun."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from lever_cases import SCENARIOS, Shop, Subscribers, lifts_over_truth

BUSINESSES = {
    "shop": Shop(leaving=0.08, frailty=0.3, season=0.2, growth=0.1),
    "subscriptions": Subscribers(returning=0.15),
}
FITS = ("forecast_fit", "plan_cells", "forecast__summary", "forecast__totals", "customer_clock")


@pytest.fixture(scope="module", params=BUSINESSES)
def case(request, replay_sql, tmp_path_factory):
    business = BUSINESSES[request.param]
    variables = business.variables(tmp_path_factory.mktemp(request.param))
    return business, replay_sql(variables | {"attrition_scenarios": SCENARIOS})


def scenarios(replay, **levers):
    rows = replay.asking({"attrition_scenarios": levers}, FITS).query("from plan__scenarios")
    return rows.set_index(["scenario", "metric", "horizon"]).sort_index()


def test_each_lift_is_within_a_tenth_of_a_rerun_s(case):
    ratios = lifts_over_truth(*case, rerun_customers=30_000)
    assert len(ratios) >= 9
    assert ratios == pytest.approx(dict.fromkeys(ratios, 1), abs=0.1)


def test_no_change_is_the_forecast_and_a_plan_replaces_who_joins(case):
    _, replay = case
    totals = replay.query("from forecast__totals").set_index(["metric", "horizon"])
    expected = totals.new_customers["revenue"].tolist()
    march = totals.period["revenue", 3].strftime("%Y-%m")
    rows = scenarios(
        replay,
        same={},
        as_expected={"new_customers": expected},
        doubled={"new_customers": [2 * count for count in expected]},
        twice={"acquisition": 2},
        nobody={"new_customers": 0},
        one_month={"new_customers": {"2020-01": 9, march: expected[2] + 100}},
    )
    same, bounds = rows.loc["same"], ["forecast", "lower", "upper"]
    pd.testing.assert_frame_equal(same[bounds], totals.loc[same.index, bounds], check_exact=True)
    forecasts = rows.forecast.unstack(0)
    assert forecasts.as_expected.tolist() == pytest.approx(forecasts.same.tolist())
    assert forecasts.doubled.tolist() == pytest.approx(forecasts.twice.tolist())
    assert forecasts.nobody.tolist() == pytest.approx(totals.existing_cohorts[same.index].tolist())
    joined = rows.lift["one_month", "active_customers"]
    assert joined[:2].tolist() == [0, 0]
    assert joined[3] == pytest.approx(100, rel=0.1)


@pytest.mark.parametrize("over", [1.04, 0.97])
def test_a_target_s_answers_reach_it_and_no_more(case, over):
    _, replay = case
    summary = replay.query("from forecast__summary").set_index("metric")
    goals = {
        m: over * summary.last_period_forecast[m]
        for m in {"active_customers", "mrr"} & {*summary.index}
    }
    goals["revenue"] = over * summary.forecast["revenue"]
    asked = replay.asking({"attrition_target": {m: float(g) for m, g in goals.items()}}, FITS)
    answers = asked.query("from plan__target").set_index("metric")
    assert answers.verdict.to_dict() == dict.fromkeys(
        goals, "either_lever" if over > 1 else "on_track"
    )
    assert ((answers.chance < 0.5) == (over > 1)).all()

    needed = answers[["churn_needed", "acquisition_needed", "price_needed"]].stack().dropna()
    levers = {f"{m} {name}": {name.removesuffix("_needed"): x} for (m, name), x in needed.items()}
    assert len(levers) == 3 * len(goals) - 1
    rows = scenarios(replay, **levers)
    for name in levers:
        metric = name.split()[0]
        path = rows.forecast[name, metric]
        assert 1 <= (path.sum() if metric == "revenue" else path[12]) / goals[metric] < 1.0002, name


def test_the_chance_follows_the_interval_and_an_impossible_target_says_so(case):
    _, replay = case
    summary = replay.query("from forecast__summary").set_index("metric")
    goals = {
        "revenue": float(summary.upper["revenue"]),
        "active_customers": 100 * float(summary.last_period_forecast["active_customers"]),
    }
    answers = replay.asking({"attrition_target": goals}, FITS).query("from plan__target")
    impossible, stretch = answers.itertuples()
    assert stretch.chance == pytest.approx(0.1)
    assert impossible.verdict == "impossible"
    assert pd.isna([impossible.acquisition_needed, impossible.churn_needed]).all()
    assert impossible.forecast < impossible.with_no_churn < impossible.target


def test_a_revision_starts_from_a_build_as_of_then_and_finds_the_cause(replay_orders):
    shop = Shop(customers=1_500, years=2)
    # Twice as many join in the last month, and every tenth order has no customer.
    orders = shop.orders(acquisition=2).astype({"customer_id": "Int64"})
    orders.loc[orders.index[::10], "customer_id"] = None
    rows = replay_orders(orders, as_of=shop.as_of + timedelta(31)).query("from forecast__revisions")
    then = replay_orders(orders, as_of=shop.as_of).query("from forecast__totals")

    both = rows.merge(then, on=["segment", "metric", "period"], suffixes=("", "_then"))
    assert len(both) == len(rows) == 12 * rows.metric.nunique()
    assert both.previous_forecast.tolist() == pytest.approx(both.forecast_then.tolist(), rel=1e-9)
    parts = rows.from_existing + rows.from_acquisition + rows.from_no_customer
    assert parts.tolist() == pytest.approx(rows.change.tolist())
    ended = rows[rows.horizon == 0].set_index("metric")
    january = orders[orders.occurred_at.dt.strftime("%Y-%m") == "2023-01"]
    assert ended.actual["total_revenue"] == pytest.approx(january.revenue.sum())
    assert ended.actual["active_customers"] == january.customer_id.nunique()
    active = ended.loc["active_customers"]
    assert active.from_latest_cohort == active.from_acquisition > abs(active.from_existing)


def test_more_churn_never_brings_more_customers(replay_orders):
    # Half are on yearly plans. The rest renew 11 times, and a fifth leave at each.
    def left(churn):
        return (1 + (1 - 0.2 * churn) ** 11) / (1 + 0.8**11)

    near, far = np.log([left(0.9), left(0)])
    bend = (far - near / 0.1) / 0.9
    churns = [1.25, 1.5, 2, 5]
    replay = replay_orders(None, scenarios={str(churn): {"churn": churn} for churn in churns})
    row = {"segment": ["all"], "metric": "mrr", "horizon": 1}
    totals = {"period": 0, "forecast": 1.0, "lower": 1.0, "upper": 1.0}
    cell = {"joins_in": 0, "amount": 1.0, "new_customers": 0.0, "amount_per_customer": 0.0}
    replay.give("forecast__totals", pd.DataFrame(row | totals))
    replay.give("plan_cells", pd.DataFrame(row | cell | {"exposure": far - bend, "bend": bend}))
    replay.give("plan_arrivals", pd.DataFrame({"scenario": [""], "horizon": 1, "new_customers": 0}))
    rows = replay.query("from plan__scenarios order by churn")
    assert rows.forecast.is_monotonic_decreasing
    assert rows.forecast[1:].tolist() == pytest.approx([left(each) for each in churns], abs=0.025)


def test_with_no_amounts_a_target_for_revenue_gets_a_note_and_no_verdict(replay_orders):
    shop = Shop(customers=100, years=1)
    goals = {"revenue": 100, "active_customers": 500}
    replay = replay_orders(shop.orders().drop(columns="revenue"), as_of=shop.as_of, target=goals)
    assert replay.query("from plan__target").metric.tolist() == ["active_customers"]
    assert replay.query("from plan_notes").reason.str.contains("no forecast of revenue").any()


def test_a_segment_with_no_rate_of_leaving_still_counts_in_a_scenario(case):
    _, replay = case
    other = replay.asking({}, ("forecast_fit", "subscription_fit", "plan_leaving"))
    for name in ("forecast__totals", "forecast__cohorts"):
        rows = replay.query(f"from {name}")
        other.give(name, pd.concat([rows, rows.assign(segment="unmeasured")]))
    rows = other.query("from plan__scenarios")
    assert rows.groupby("scenario").size().nunique() == 1
    assert rows.query("segment == 'unmeasured' and acquisition == price == 1").lift.abs().max() == 0
