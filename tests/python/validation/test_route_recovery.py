import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score


def profile(activity):
    orders = activity[activity.revenue > 0]
    days = orders.assign(day=orders.occurred_at.dt.normalize())
    days = days.drop_duplicates(["customer_id", "day"]).sort_values("day")
    buyers = days.assign(week=((days.day - days.day.max()).dt.days - 1) // 7).groupby("customer_id")
    weeks = (buyers.week.max() - buyers.week.min() + 1).sum()
    return {
        "median_order_value": orders.revenue.median(),
        "median_days_between_orders": buyers.day.diff().dt.days.median(),
        "weeks_without_order_share": 1 - buyers.week.nunique().sum() / weeks,
        "repeat_buyer_share": (buyers.size() > 1).mean(),
    }


def refunded_share(revenue):
    return {"refunded_share": -revenue[revenue < 0].sum() / revenue[revenue > 0].sum()}


def test_the_simulator_s_profile_matches_pandas(demo):
    activity = demo.query("from main_internal.demo_activity")
    stated = demo.query("from validation__simulator").set_index("quantity").simulated
    assert stated.to_dict() == pytest.approx(profile(activity) | refunded_share(activity.revenue))


def test_the_retailer_s_profile_matches_its_data(demo, shared_data):
    orders = pd.read_csv(shared_data / "online_retail_ii/activity.csv", parse_dates=["occurred_at"])
    lines = pd.read_parquet(shared_data / "online_retail_lines/lines.parquet")
    lines = lines.dropna(subset="CustomerID")
    stated = demo.query("from validation__simulator").set_index("quantity").online_retail_ii
    measured = profile(orders) | refunded_share(lines.Quantity * lines.UnitPrice)
    assert stated.to_dict() == pytest.approx(measured, rel=1e-3)


def test_recovery_matches_scikit_learn_and_a_cross_table(demo):
    people = demo.query("""
        from churn__change_points join main_internal.demo_truth using (segment, customer_id)
        where segment = 'consumer' and standing = 'churned' and route != 'Early life'
    """)
    where = """where segment = 'consumer' and features = 'with own baseline'
        and population = '12 weeks seen, churned'"""
    recovery = demo.query(f"from validation__route_recovery {where}").iloc[0]
    fading = demo.query(f"from validation__routes {where} and route = 'Fading'").iloc[0]
    on_route, fades = people.route == "Fading", people.mechanism == "slow_fade"
    assert recovery.adjusted_rand_index == pytest.approx(
        adjusted_rand_score(people.mechanism, people.route)
    )
    assert fading.purity == pytest.approx(fades[on_route].mean())
    assert fading.recall == recovery.slow_fade_recall == pytest.approx(on_route[fades].mean())


def test_the_own_baseline_beats_the_last_weeks_alone(demo):
    recovery = demo.query("from validation__route_recovery").set_index(
        ["features", "segment", "population"]
    )[["adjusted_rand_index", "slow_fade_recall", "stable_low_recall"]]
    gain = recovery.loc["with own baseline"] - recovery.loc["last 12 weeks only"]
    assert len(gain) == 8
    assert (gain > 0.05).all(axis=None)


def test_each_first_attempt_at_a_detector_dates_incidents_worse(taught_detectors):
    built = taught_detectors
    assert built.returncode == 0, built.output
    assert len(built.query("from main_internal.demo_truth")) == 1500
    scores = built.query("from validation__detectors order by on_time_share desc")
    assert len(scores) == 4
    assert scores.configuration[0] == "bivariate, raw, minimum size 1"
    assert scores.lead_weeks[0] <= scores.true_lead_weeks[0] + 1
    assert scores.lead_weeks.iloc[-1] > 5
