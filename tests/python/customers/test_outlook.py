"""States, values and lists, on a shop whose customers each stand for a case."""

import numpy as np
import pandas as pd
import pytest

AS_OF = pd.Timestamp("2024-06-30")
EVERY_WEEK = range(700, -1, -7)


def weekly(last, first, amount):
    """Orders that vary about the amount, since one price every week is a subscription."""
    return {day: amount * (0.7, 1, 1.3)[day // 7 % 3] for day in range(last, first + 1, 7)}


# Days before the as-of date, and the amount of each order.
CASES = {
    "weekly": weekly(0, 700, 100),
    "weekly, five weeks silent": dict.fromkeys(range(700, 34, -7), 100),
    "weekly, twelve weeks silent": dict.fromkeys(range(700, 83, -7), 100),
    "weekly, a year silent": dict.fromkeys(range(700, 350, -7), 100),
    "yearly": dict.fromkeys([930, 565, 200], 2000),
    "smaller orders": {day: 100 if day > 90 else 20 for day in EVERY_WEEK},
    "fewer, larger orders": weekly(91, 700, 200) | {0: 900, 30: 900, 60: 900},
    "fewer visits": dict.fromkeys(range(94, 700, 2), 0) | weekly(0, 700, 80),
    "one giant order": {400: 50, 300: 50, 260: 90_000},
}


def crowd(seed=0, size=150):
    """Steady buyers who leave now and then."""
    random = np.random.default_rng(seed)
    for number in range(size):
        first, gap = random.integers(0, 900), random.lognormal(3.3, 0.6)
        days = first - np.append(0, random.exponential(gap, random.geometric(0.08)).cumsum())
        size = random.lognormal(3.5, 0.4)
        yield f"c{number}", {int(day): round(size * random.gamma(6) / 6, 2) for day in days}


def write(path, customers, segment=lambda _: "all"):
    rows = [
        (segment(name), name, (AS_OF - pd.Timedelta(days=day)).date(), amount)
        for name, orders in customers.items()
        for day, amount in orders.items()
    ]
    columns = ["segment", "customer_id", "occurred_at", "revenue"]
    pd.DataFrame(rows, columns=columns).to_csv(path, index=False)
    return {"attrition_activity": str(path), "attrition_as_of": str(AS_OF.date())}


@pytest.fixture(scope="module")
def variables(tmp_path_factory):
    """The crowd's orders run on past the as-of date."""
    path = tmp_path_factory.mktemp("shop") / "orders.csv"
    return write(path, dict(crowd()) | CASES, lambda name: "tiny" if name == "weekly" else "big")


@pytest.fixture(scope="module")
def shop(replay_sql, variables):
    return replay_sql(variables)


def by_customer(built, table):
    return built.query(f"from {table}").set_index("customer_id").sort_index()


def test_states_follow_each_customer_s_own_rhythm(shop):
    outlook = by_customer(shop, "customers__outlook")
    assert len(outlook) == 150 + len(CASES)
    assert outlook.state[list(CASES)[:5]].tolist() == [
        *("active", "overdue", "overdue", "lapsed", "active")
    ]
    assert outlook.rhythm["weekly, twelve weeks silent"] == (
        "Used to order about every 7 days; last order 12 weeks ago"
    )


def test_expected_revenue_adds_up_to_the_forecast_in_each_segment(shop):
    outlook = shop.query("from customers__outlook").groupby("segment").sum(numeric_only=True)
    months = shop.query("from forecast__totals where metric = 'revenue' order by horizon")
    for segment, own in months.groupby("segment"):
        lengths = own.period.dt.days_in_month
        daily = (own.existing_cohorts / lengths).repeat(lengths)
        assert outlook.expected_revenue_13w[segment] == pytest.approx(daily[:91].sum())
        assert outlook.expected_revenue_52w[segment] == pytest.approx(daily[:364].sum())


def test_a_regular_is_safe_even_in_a_segment_of_one(shop):
    scores = by_customer(shop, "churn__scores")
    assert scores.churn_probability["weekly"] < 0.05
    assert scores.churn_probability["weekly, twelve weeks silent"] > 0.6
    assert scores.expected_value["weekly"] == pytest.approx(1300, rel=0.15)


def test_the_released_tables_agree_with_the_outlook(shop):
    outlook, scores = by_customer(shop, "customers__outlook"), by_customer(shop, "churn__scores")
    current = outlook[outlook.state != "lapsed"]
    assert scores.expected_value.equals(current.expected_revenue_13w)
    assert scores.churn_probability.equals(current.churn_probability)
    assert by_customer(shop, "churn__change_points").state.equals(outlook.state)
    assert {*by_customer(shop, "churn__lapsed_customers").index} == {*outlook.index} - {
        *scores.index
    }
    assert scores.reason_1.notna().all()


def test_the_lists_hold_the_right_customers_with_their_own_figures(shop):
    actions = by_customer(shop, "customers__actions")
    assert not {"weekly", "yearly"} & {*actions.index}
    slipping = actions.loc["smaller orders"]
    assert (slipping.list, slipping["rank"]) == ("keep", 1)
    assert slipping.reason.startswith("Spent 260 in the last 13 weeks, against a usual 1,300.")
    first = actions[actions.list == "win_back"].sort_values("rank").index[:3]
    assert all(name.startswith("weekly") for name in first)
    assert actions.revenue_at_stake["one giant order"] < 2000
    assert actions.reason["one giant order"].endswith("most of it on one order")


def test_spend_that_has_not_fallen_is_not_counted_as_lost(shop):
    actions = by_customer(shop, "customers__actions")
    assert "fewer, larger orders" not in actions.index
    row = actions.loc["fewer visits"]
    assert row.reason.startswith("Active on 13 days in the last 13 weeks")
    assert row.revenue_at_stake < 0.1 * row.usual_yearly_revenue


def test_revenue_that_is_all_zero_ranks_by_active_days(replay_sql, tmp_path):
    free = {name: dict.fromkeys(days, 0) for name, days in (dict(crowd(size=40)) | CASES).items()}
    given = write(tmp_path / "visits.csv", free) | {"attrition_billing": "none"}
    listed = by_customer(replay_sql(given), "customers__actions")
    assert listed["rank"]["weekly, twelve weeks silent"] <= 3
    assert listed.reason["weekly, twelve weeks silent"] == (
        "Used to be active about every 7 days; last active 12 weeks ago. "
        "Active on 52 days in the year to their last activity"
    )


def test_with_customers_alone_the_latest_leavers_who_can_return_come_first(replay_sql, tmp_path):
    (tmp_path / "customers.csv").write_text(
        "customer_id,signed_up_at,churned_at,churn_reason\n"
        "a,2022-01-01,2024-01-10,studied enough\nb,2022-01-01,2024-05-10,\nc,2024-06-01,,\n"
        "d,2022-01-01,2024-05-11,Customer died\ne,2022-01-01,2024-05-12,OUT_OF_BUSINESS\n"
        "f,2022-01-01,2023-12-20,my laptop died\ng,2022-01-01,2023-12-01,new card after fraud\n"
        "h,2022-01-01,2024-05-13,Fraud\n"
    )
    built = replay_sql({"attrition_customers": str(tmp_path / "customers.csv")})
    assert built.query("from customers__actions order by rank").reason.tolist() == [
        *("Left on 2024-05-10", "Left on 2024-01-10 (reason: studied enough)"),
        "Left on 2023-12-20 (reason: my laptop died)",
        "Left on 2023-12-01 (reason: new card after fraud)",
    ]


def test_subscribers_are_told_of_in_true_words(replay_sql, tmp_path):
    (tmp_path / "plans.csv").write_text(
        "customer_id,started_at,ended_at,cancelled_at,amount,interval\n"
        "stays,2023-01-05,,,10,month\nleft,2023-01-05,2024-03-05,,30,month\n"
        "leaving,2023-01-05,2024-07-05,2024-06-20,20,month\n"
    )
    given = {"attrition_subscriptions": str(tmp_path / "plans.csv")}
    built = replay_sql(given | {"attrition_as_of": str(AS_OF.date())})
    rhythms = by_customer(built, "customers__outlook").rhythm
    assert rhythms["leaving"] == "Billed monthly; has given notice"
    assert by_customer(built, "customers__actions").reason["left"].endswith("Paid 30 a month")
    [note] = built.query("from churn_route_notes").reason
    assert note.startswith("Bills come by the calendar")


def test_a_long_plan_counted_in_days_is_kept_before_its_renewal(replay_sql, tmp_path):
    (tmp_path / "plans.csv").write_text(
        "customer_id,started_at,amount,interval,interval_count\n"
        "due,2023-08-01,1200,day,365\nfar off,2024-02-01,1200,day,365\nshort,2024-06-20,50,day,30\n"
    )
    given = {"attrition_subscriptions": str(tmp_path / "plans.csv")}
    built = replay_sql(given | {"attrition_as_of": str(AS_OF.date())})
    listed = by_customer(built, "customers__actions").list
    assert listed["due"] == "keep"
    assert "far off" not in listed


def test_a_fall_in_order_size_alone_raises_an_alarm(shop):
    scores = by_customer(shop, "churn__scores")
    assert scores.deteriorated_on["smaller orders"] == AS_OF - pd.Timedelta(days=90)
    assert not scores.is_deteriorating["weekly"]


def test_new_means_absent_from_the_list_of_four_weeks_earlier(shop, replay_sql, variables):
    earlier = replay_sql(variables | {"attrition_as_of": "2024-06-02"})
    was_listed = by_customer(earlier, "customers__actions").list
    actions = by_customer(shop, "customers__actions")
    assert 0 < actions.is_new.mean() < 1
    assert actions.is_new.tolist() == (was_listed.reindex(actions.index) != actions.list).tolist()


def test_parts_of_the_customers_give_what_the_whole_does(shop, monkeypatch):
    names = ("customer_fit", "churn_alarms", "churn_detections")
    whole = [shop.query(f"from {name} order by all") for name in names]
    monkeypatch.setattr("attrition.engines.local.CUSTOMERS_IN_PART", 60)
    in_parts = shop.asking({})
    for name, rows in zip(names, whole, strict=True):
        pd.testing.assert_frame_equal(in_parts.query(f"from {name} order by all"), rows)


@pytest.mark.parametrize("has_activity", [False, True])
def test_a_lasting_risk_is_not_new_outside_the_sample_either(replay_sql, tmp_path, has_activity):
    """One customer in five is on a plan that leaves six times as fast."""
    random, size = np.random.default_rng(0), 500 if has_activity else 4000
    is_risky, joined = random.random(size) < 0.2, random.integers(60, 500, size)
    left = joined - random.exponential(np.where(is_risky, 250, 1500)).astype(int)
    customers = pd.DataFrame({"customer_id": range(size), "plan": np.where(is_risky, "a", "b")})
    customers["signed_up_at"] = AS_OF - pd.to_timedelta(joined, "D")
    customers["churned_at"] = (AS_OF - pd.to_timedelta(left, "D")).where(left > 0)
    customers.to_csv(tmp_path / "customers.csv", index=False)
    given = {
        "attrition_customers": {"path": str(tmp_path / "customers.csv"), "attributes": ["plan"]},
        "attrition_churn_sample_weeks": 10_000,
    }
    if has_activity:
        orders = {number: {day: 20 + number % 2} for number, day in enumerate(joined.tolist())}
        given |= write(tmp_path / "orders.csv", orders | {"last": {0: 20}})
    built = replay_sql(given)
    outside = built.query("from churn_sample where not is_sampled").customer_id
    kept = built.query("from customers__actions where list = 'keep'")
    is_new = kept.is_new[kept.customer_id.isin(outside)]
    assert len(is_new) > 5
    assert is_new.mean() < 0.3


def test_lifetime_value_discounts_three_years(shop):
    regular = by_customer(shop, "customers__outlook").loc["weekly"]
    most = regular.expected_revenue_52w * (1.1**-0.5 + 1.1**-1.5 + 1.1**-2.5)
    assert regular.lifetime_value_years == 3
    assert 0.6 * most < regular.lifetime_value < most


@pytest.mark.parametrize("kept", [0.6, 1.0])
def test_lifetime_value_follows_the_share_that_a_shop_keeps_each_year(replay_sql, tmp_path, kept):
    """Nobody stops, and orders shrink with each year of tenure, which BG/NBD cannot see."""
    random, customers = np.random.default_rng(1), {}
    for number, first in enumerate(random.integers(0, 1100, 200).tolist()):
        days = first - np.append(0, random.exponential(30, 80).cumsum()).astype(int)
        customers[f"c{number}"] = {
            day: round(100 * random.gamma(9) / 9 * kept ** ((first - day) / 364), 2)
            for day in days[days >= 0].tolist()
        }
    built = replay_sql(write(tmp_path / "orders.csv", customers))
    totals = built.query("from customers__outlook").sum(numeric_only=True)
    right = sum(kept**year / 1.1 ** (year + 0.5) for year in range(3))
    assert totals.lifetime_value / totals.expected_revenue_52w == pytest.approx(right, rel=0.06)


def test_a_month_that_is_quiet_for_everyone_troubles_nobody(replay_sql, tmp_path):
    """All but one customer order twice a week, until the shop closes for five weeks."""
    days = [day for day in range(35, 400) if day % 7 in (0, 3)]
    customers = {f"c{number}": dict.fromkeys(days, 50) for number in range(60)}
    customers["left before"] = dict.fromkeys(days[16:], 50)
    customers["last row"] = {0: 50}
    built = replay_sql(write(tmp_path / "orders.csv", customers))
    troubled = built.query("from churn_warnings where state != 'active' or replay_weeks > 0")
    assert troubled.customer_id.tolist() == ["left before"]


@pytest.mark.parametrize("grain", ["quarter", "year"])
def test_every_grain_and_a_short_horizon_give_a_target_for_the_days_covered(
    replay_sql, tmp_path, grain
):
    steady = {f"c{number}": weekly(number, 1300, 10) for number in range(7)}
    given = {"attrition_grain": grain, "attrition_horizon": 2}
    built = replay_sql(write(tmp_path / "orders.csv", steady) | given)
    targets = built.query("from customer_targets where metric = 'revenue'")
    assert targets.covered_share.sum() * 91 == pytest.approx({"quarter": 184, "year": 364}[grain])
    assert (targets.forecast / targets.covered_share).tolist() == pytest.approx(
        [910] * len(targets), rel=0.15
    )


def test_online_retail_s_lists_and_both_ends_of_its_scores(online_retail):
    outlook = by_customer(online_retail, "customers__outlook")
    assert len(outlook) == 5852
    listed = outlook.loc[
        online_retail.query("from customers__actions where list = 'win_back'").customer_id
    ]
    silent_days = (pd.Timestamp("2011-12-09") - listed.last_active_on).dt.days
    assert len(listed) > 200
    assert not (silent_days <= listed.usual_gap_days).any()
    assert (outlook.churn_probability < 0.02).sum() > 20
    ends = online_retail.query("from churn__calibration where decile in (1, 10)")
    assert ends.predicted.tolist() == pytest.approx(ends.observed.tolist(), abs=0.04)


def test_the_demo_s_outlook_covers_everyone_and_expects_nothing_of_those_who_left(demo):
    outlook = demo.query("""
        from main_internal.stg_customers left join customers__outlook using (segment, customer_id)
    """)
    assert outlook.state.notna().all()
    assert (outlook.expected_revenue_52w[outlook.churned_on.notna()] == 0).all()
    assert set(demo.query("from customers__actions").list) == {"keep", "win_back"}
