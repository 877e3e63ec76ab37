"""The churn marts, built by dbt and checked against independent calculations."""

import numpy as np
import pandas as pd
import pytest
from churn.churn_inputs import AS_OF, CHURN, day, write_once
from lifelines import AalenJohansenFitter, CoxPHFitter
from sklearn.metrics import roc_auc_score

from attrition.simulate.business import simulate_business

WEEKLY_RATIOS = "from churn__hazard_ratios where model = 'time_varying'"


def notes(built, segment):
    found = built.query("select segment, reason from main_internal.churn_notes")
    return " ".join(found.reason[found.segment == segment])


@pytest.fixture(scope="module")
def inferred(build, scratch):
    """Activity alone, with a segment for each case."""
    random = np.random.default_rng(2)
    weeks = {("new", number): [-2, -1] for number in range(5)}
    for number in range(400):
        start = random.integers(-200, 0)
        weeks["yearly", number] = range(start, 0, 52)
        weeks["monthly", number] = range(start, min(start + 4 * random.geometric(0.1), 0), 4)
        weeks["rare", number] = [start, *(w for w in range(start, 0) if random.random() < 0.005)]
    rows = [
        {"segment": segment, "customer_id": f"c{number}", "occurred_at": day(week)}
        | {"revenue": random.integers(1, 30)}  # One price on a rhythm would be a subscription.
        for (segment, number), active in weeks.items()
        for week in active
    ]
    walk_in = {"segment": "rare", "customer_id": None, "occurred_at": day(-3)}
    rows.append(walk_in | {"revenue": sum(row["revenue"] for row in rows) / 4})
    variables = {
        "attrition_as_of": str(AS_OF.date()),
        "attrition_activity": {"path": write_once(scratch / "churn_rhythms.csv", rows)},
        "attrition_churn_sample_weeks": 30_000,
    }
    built = build(variables, CHURN)
    assert built.returncode == 0, built.output
    return built


def test_the_demo_scores_exactly_those_who_have_not_churned(demo):
    columns = "select segment, customer_id from"
    pd.testing.assert_frame_equal(
        demo.query(f"{columns} churn__scores order by all"),
        demo.query(f"{columns} main_internal.churn_lives where not has_churned order by all"),
    )
    assert demo.query("from churn__lapsed_customers").empty


def test_the_demo_is_calibrated_out_of_time(demo):
    deciles = demo.query("from churn__calibration")
    assert deciles.predicted.between(deciles.observed_lower, deciles.observed_upper).mean() >= 0.8
    assert (deciles.predicted * deciles.customers).sum() == pytest.approx(
        deciles.lost.sum(), rel=0.2
    )


def test_the_scores_come_from_a_winner_that_is_near_the_best_on_later_weeks(demo):
    winners = demo.query("from churn__model_comparison where is_winner order by segment")
    used = demo.query("select distinct segment, model from churn__scores order by segment")
    assert list(used.model) == list(winners.model)
    assert winners.gain_over_best.min() > -0.04


def test_the_demo_s_riskiest_decile_lies_inside_its_interval(demo):
    top = demo.query("from churn__model_calibration where decile = 10 and model != 'recency'")
    assert len(top) == 2 * 4 * 3
    assert top.is_inside.mean() >= 0.9


def test_revenue_at_risk_adds_up_the_scores(demo):
    totals = demo.query("from churn__revenue_at_risk").set_index("segment")
    for segment, scores in demo.query("from churn__scores").groupby("segment"):
        total = totals.loc[segment]
        by_priority, by_risk = (
            scores.nlargest(int(np.ceil(len(scores) / 10)), column)
            for column in ("priority", "churn_probability")
        )
        assert total.revenue_at_risk == pytest.approx(scores.priority.sum())
        assert total.list_overlap == pytest.approx(by_risk.index.isin(by_priority.index).mean())
        assert total.revenue_at_risk_in_risk_list == pytest.approx(by_risk.priority.sum())


def test_nothing_predicts_churn_that_is_independent_of_behaviour(build, tmp_path):
    business = simulate_business(4000, seed=7, independent_churn=True)
    paths = {name: str(tmp_path / f"{name}.parquet") for name in ("activity", "customers")}
    for name, path in paths.items():
        getattr(business, name).to_pandas().to_parquet(path)
    signals = ["sessions", "support_tickets", "discount"]
    variables = {
        "attrition_activity": {"path": paths["activity"], "signals": signals},
        "attrition_customers": {"path": paths["customers"], "attributes": ["channel", "seats"]},
        "attrition_churn_strata": ["channel"],
        "attrition_churn_cluster_by": "customer_id",
    }
    built = build(variables, "+churn__model_comparison +churn__hazard_ratios")
    assert built.returncode == 0, built.output

    rows = built.query("from churn__model_comparison")
    assert len(rows) == 2 * 2 * 5 * 2
    errors = (rows.concordance - 0.5) / ((rows.concordance_upper - rows.concordance) / 1.96)
    assert errors.abs().max() < 3.2  # The 5% limit for the largest of 40.
    assert rows.concordance.mean() == pytest.approx(0.5, abs=0.02)
    ratios = built.query(WEEKLY_RATIOS)
    assert set(ratios.stratified_on) == {"channel"}
    assert (ratios.p_value < 0.05).mean() < 0.2


def test_covariates_match_a_direct_count_beyond_the_history_window(observed):
    rows = observed.query("""
        from main_internal.churn_customer_weeks
        join main_internal.churn_spells using (customer_key)
        where segment = 'ordinary' order by customer_key, week
    """)
    visits = observed.query("from main_internal.stg_activity where segment = 'ordinary'")
    visits["week"] = ((visits.occurred_on - AS_OF).dt.days - 1) // 7
    assert rows.week.min() == -60
    for row in rows.sample(300, random_state=0).itertuples():
        past = visits[(visits.customer_id == row.customer_id) & (visits.week < row.week)]
        seen = max(row.week - max(row.start_week, -100), 1)
        recent = past.signal_1[past.week >= row.week - 4].sum()
        assert row.signal_1_mean_4w == pytest.approx(recent / min(seen, 4))
        assert row.active_share_lifetime == pytest.approx(len(past) / seen)
        if seen >= 12 and len(past):
            late = (past.week >= row.week - 8).sum()
            rates = late / 8, (len(past) - late) / (seen - 8)
            assert row.activity_against_baseline == pytest.approx(np.subtract(*rates) / sum(rates))
        if len(past) > 1:
            gap = np.diff(np.sort(past.week)).mean()
            silence = row.week - past.week.max() - 1
            assert row.silence_in_usual_gaps == pytest.approx(silence / gap)


def test_a_harmful_signal_is_found_under_its_own_name(observed):
    ratios = observed.query(f"{WEEKLY_RATIOS} and segment = 'ordinary'")
    assert ratios.set_index("covariate").lower["Owner's complaints_mean_4w"] > 1
    assert "zero_mean_4w" in notes(observed, "ordinary")
    changes = observed.query("from churn__change_points where segment = 'ordinary'")
    assert set(changes.signals) == {"active days falling, Owner's complaints rising"}
    found = changes[(changes.standing == "churned") & (changes.status == "deterioration")]
    assert found.weeks_deteriorated.median() <= 3


def test_without_revenue_priority_is_the_probability(observed):
    scores = observed.query("from churn__scores")
    assert {"ordinary", "no activity"} <= set(scores.segment)
    assert scores.expected_value.isna().all()
    assert (scores.priority == scores.churn_probability).all()


def test_thin_segments_get_a_note_and_stay_in_the_change_points(observed):
    assert ": 0 churned customers" in notes(observed, "no events")
    assert "too few events" in notes(observed, "thirty")
    assert "too short to show a season" in notes(observed, "ordinary")
    assert "one that the segments share" in notes(observed, "same week") + notes(observed, "thirty")
    statuses = observed.query("from churn__change_points").groupby("segment").status
    assert statuses.size().sum() == len(observed.query("from main_internal.stg_customers"))
    assert set(statuses.get_group("same week")) == {"too_short"}
    assert set(statuses.get_group("no activity")) == {"no_activity"}


def test_a_segment_with_few_losses_is_scored_by_the_shared_model(observed):
    scores = observed.query("from churn__scores")
    current = observed.query("from main_internal.churn_customers where standing = 'at_risk'")
    assert scores.groupby("segment").size().equals(current.groupby("segment").size())
    risk = scores.groupby("segment").churn_probability.mean()
    assert risk["no events"] < risk["thirty"] / 2


def test_regular_invoices_give_even_scores_and_no_alarms(observed):
    scores = observed.query("from churn__scores where segment = 'invoiced'")
    assert scores.churn_probability.mean() == pytest.approx(1 - 0.96**3, abs=0.04)
    assert scores.churn_probability.std() < 0.04
    assert not scores.is_deteriorating.any()


def test_lapse_follows_each_segment_s_own_rhythm(inferred):
    lapsed = inferred.query("from churn__lapsed_customers")
    assert "yearly" not in set(lapsed.segment)
    assert lapsed[lapsed.segment == "rare"].silent_weeks.min() > 52
    assert set(lapsed[lapsed.segment == "monthly"].lapsed_after_weeks) == {13}
    assert "No hazard ratios" in notes(inferred, "new")


def test_a_sampled_segment_says_so_and_scores_everyone(inferred):
    assert "learn from a random" in notes(inferred, "yearly")
    assert len(inferred.query("from churn__scores where segment = 'yearly'")) == 400


def test_revenue_at_risk_leaves_out_the_lapsed_and_shows_what_has_no_customer(inferred):
    total = inferred.query("from churn__revenue_at_risk").set_index("segment").loc["monthly"]
    assert total.lapsed_customers == 400 - total.customers > 200
    assert total.revenue_share_without_customer == pytest.approx(0.2)


def test_a_missed_payment_is_a_high_risk(inferred):
    scores = inferred.query("from churn__scores where segment = 'monthly'")
    missed = (AS_OF - scores.last_active_on).dt.days > 42
    assert scores.churn_probability[missed].mean() > 0.85
    assert scores.churn_probability[~missed & (scores.tenure_weeks > 4)].mean() < 0.35


def test_online_retail_splits_into_scored_and_lapsed(online_retail):
    scores = online_retail.query("from churn__scores")
    lapsed = online_retail.query("from churn__lapsed_customers")
    assert len(lapsed) > 0
    assert len(scores) + len(lapsed) == len({*scores.customer_id, *lapsed.customer_id}) == 5852
    assert len(online_retail.query("from churn__change_points")) == 5852
    assert set(scores.basis) == {"inferred"}
    assert set(online_retail.query("from churn__hazard_ratios").event) == {"next activity"}


def test_online_retail_ranks_better_than_recency(online_retail, shared_data):
    backtest = online_retail.query("""
        select customer_id, silence_probability as probability, active_weeks_ahead = 0 as was_lost
        from main_internal.customer_fit
        join main_internal.customer_histories using (customer_key, week)
        join main_internal.churn_spells using (customer_key)
        join main_internal.churn_customer_weeks using (customer_key, week)
        where week = -13 and not was_lapsed
    """).set_index("customer_id")
    orders = pd.read_csv(
        shared_data / "online_retail_ii/activity.csv",
        dtype={"customer_id": str},
        parse_dates=["occurred_at"],
    )
    later = orders.occurred_at >= "2011-09-10"
    lost = ~backtest.index.isin(orders.customer_id[later])
    last_order = orders[~later].groupby("customer_id").occurred_at.max()[backtest.index]
    assert (backtest.was_lost == lost).all()
    auc = roc_auc_score(lost, backtest.probability)
    assert auc > roc_auc_score(lost, -last_order.rank())
    [winner] = online_retail.query("from churn__model_comparison where is_winner").itertuples()
    assert winner.concordance == pytest.approx(auc, abs=1e-3)
    assert winner.gain_over_recency_lower > 0


def test_a_long_silence_never_reads_as_good_news(demo, online_retail):
    silence = f"{WEEKLY_RATIOS} and covariate like '%silence%'"
    assert demo.query(silence).lower.min() > 1
    assert online_retail.query(silence).lower.max() < 1  # The event there is a return.


def test_policies_with_no_activity_match_lifelines(build, shared_data):
    path = shared_data / "policy_lapses/customers.csv"
    customers = {"path": str(path), "attributes": ["smoker", "premium"]}
    built = build({"attrition_customers": customers, "attrition_as_of": "2010-04-30"}, CHURN)
    assert built.returncode == 0, built.output

    policies = pd.read_csv(path, parse_dates=["signed_up_at", "churned_at"])
    start, end = (
        ((policies[column] - pd.Timestamp("2010-04-30")).dt.days - 1) // 7
        for column in ("signed_up_at", "churned_at")
    )
    spells = pd.DataFrame(
        {
            "weeks": end.where(end < 0, -1) - start + 1,
            "left": end < 0,
            "smoker = Smoker": policies.smoker == "Smoker",
            "premium": policies.premium,
        }
    )
    expected = CoxPHFitter().fit(spells, "weeks", "left", fit_options={"precision": 1e-10}).summary
    ratios = built.query(WEEKLY_RATIOS).set_index("covariate").loc[expected.index]
    scale = ratios.standard_deviation.fillna(1)
    np.testing.assert_allclose(ratios.coefficient / scale, expected["coef"], rtol=1e-4)
    np.testing.assert_allclose(ratios.standard_error / scale, expected["se(coef)"], rtol=1e-4)
    assert len(built.query("from churn__scores")) == (~spells.left).sum()
    assert set(built.query("from churn__model_comparison").protocol) == {"frozen"}

    curves = built.query("from churn__cumulative_incidence order by tenure_weeks")
    codes, reasons = pd.factorize(policies.churn_reason.where(spells.left))
    assert set(curves.churn_reason) == set(reasons)
    # lifelines cannot take ties, so part them, with each week's exits before its censorings.
    parted = spells.weeks - np.linspace(0.1, 0.4, len(spells)) - 0.5 * spells.left
    for code, reason in enumerate(reasons, start=1):
        peer = AalenJohansenFitter(calculate_variance=False).fit(parted, codes + 1, code)
        ours = curves[curves.churn_reason == reason]
        theirs = peer.cumulative_density_.iloc[:, 0].asof(ours.tenure_weeks.to_numpy(float))
        np.testing.assert_allclose(ours.cumulative_incidence, theirs, atol=1e-9)
