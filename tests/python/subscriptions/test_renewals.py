"""Renewal chances, scores and the forecast from contracts."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from subscriptions.subscription_files import (
    later,
    pays,
    saved,
    simulated,
    simulated_invoices,
    true_mrr,
)

from attrition.subscriptions.hazard import _posterior

EARLIER = pd.Timestamp("2023-11-30")


def forecast_of(replayed, metric):
    return replayed.query(f"""
        select horizon, sum(forecast) as forecast, sqrt(max(variance)) as deviation
        from subscription_fit where metric = '{metric}'
        group by origin_index, horizon qualify origin_index = max(origin_index) over ()
        order by horizon
    """)


def test_the_fit_is_a_ridge_logistic_regression():
    random = np.random.default_rng(0)
    matrix, weights = random.normal(size=(400, 3)), random.random(400)
    left = random.random(400) < 1 / (1 + np.exp(-matrix @ [1, 0, -2]))
    effects, _ = _posterior(matrix, np.zeros(400), 1.0 * left, weights, np.full(3, 0.5))
    peer = LogisticRegression(C=0.25, fit_intercept=False, tol=1e-10).fit(matrix, left, weights)
    assert effects == pytest.approx(peer.coef_[0], abs=1e-5)


@pytest.fixture(scope="module")
def a_year_ago(replay_sql, tmp_path_factory):
    rows = simulated().drop(columns=["months", "paid_from"])
    variables = saved(tmp_path_factory.mktemp("earlier"), "subscriptions", rows)
    return replay_sql(variables | {"attrition_as_of": str(EARLIER.date())})


def test_scores_foresee_who_leaves(a_year_ago):
    scores = a_year_ago.query("from subscriber_outlook where state != 'lapsed'")
    assert set(scores.customer_id) == set(true_mrr(simulated(), EARLIER).index)
    stayed = true_mrr(simulated(), later(EARLIER, days=91)).index
    left = ~scores.customer_id.isin(stayed)
    assert roc_auc_score(left, scores.churn_probability) > 0.72
    assert abs(scores.churn_probability.sum() - left.sum()) < 2.5 * left.sum() ** 0.5


def test_a_notice_is_certain_and_a_paid_up_year_is_safe(a_year_ago):
    renewals = a_year_ago.query("from subscriptions__renewals")
    scores = a_year_ago.query("from subscriber_outlook").set_index("customer_id")
    assert renewals.mrr.sum() == pytest.approx(true_mrr(simulated(), EARLIER).sum())
    going = renewals[renewals.has_given_notice]
    assert (
        set(going.renewal_probability)
        == set(1 - scores.churn_probability[going.customer_id])
        == {0}
    )
    assert scores.reason[going.customer_id].str.startswith("Gave notice").all()
    paid_up = scores.loc[renewals[renewals.renews_on > later(EARLIER, days=91)].customer_id]
    assert paid_up.churn_probability.max() < 0.02
    assert paid_up.reason.str.contains("yearly .* plan is paid until").all()


def test_the_forecast_foresees_bills_and_mrr(a_year_ago):
    bills = simulated_invoices()
    billed = bills.revenue[bills.occurred_at.between(later(EARLIER, days=1), later(EARLIER, 12))]
    assert forecast_of(a_year_ago, "revenue").forecast.sum() == pytest.approx(billed.sum(), rel=0.1)
    last = forecast_of(a_year_ago, "mrr").iloc[-1]
    assert abs(last.forecast - true_mrr(simulated(), later(EARLIER, 12)).sum()) < 2 * last.deviation


def test_a_first_renewal_is_expected_before_any_has_come(replay_sql, tmp_path):
    rows = [
        {"customer_id": n, "started_at": later("2024-03-01", days=n % 28)}
        | {"amount": 1200, "interval": "year", "renews_at": later("2025-03-01", days=n % 28)}
        for n in range(300)
    ]
    replayed = replay_sql(saved(tmp_path, "subscriptions", rows))
    february, march = forecast_of(replayed, "revenue").iloc[1:3].itertuples()
    renewed = (march.forecast - february.forecast) / (300 * 1200)
    assert 0.55 < renewed < 0.85
    # Chance alone would be under 3 points.
    assert march.deviation / (300 * 1200) > 0.15
    assert "has come up for renewal yet" in " ".join(
        replayed.query("from subscription_notes").reason
    )


def test_falling_use_raises_the_risk_and_is_the_reason(replay_sql, tmp_path):
    random, rows = np.random.default_rng(1), []
    for number in range(160):
        # The last ten have just stopped using it, and have yet to cancel.
        months = 12 if number >= 100 else int(random.integers(4, 11))
        first = later("2024-01-03", days=number % 20)
        rows += pays(number, first, months, 50)
        stops = later(first, months - 2) if months < 12 else later("2024-11-20", 2 * (number < 150))
        rows += [row for row in pays(number, first, 90, 0, 0, 4) if row["occurred_at"] < stops]
    scores = replay_sql(saved(tmp_path, "activity", rows)).query(
        "from subscriber_outlook where state = 'active' order by churn_probability desc limit 10"
    )
    assert set(scores.customer_id.astype(int)) == set(range(150, 160))
    assert set(scores.reason_2) <= {"Falling use", "Little use lately"}


def test_a_small_segment_borrows_the_companys_churn(replay_sql, tmp_path):
    rows = [row for n in range(400) for row in pays(n, "2024-01-05", 1 + n % 3, 20, segment="big")]
    rows += pays("only", "2024-12-05", 1, 20, segment="small")
    renewals = replay_sql(saved(tmp_path, "activity", rows)).query("from subscriptions__renewals")
    assert renewals.renewal_probability.tolist() == pytest.approx([0.5], abs=0.03)


def test_the_published_forecast_of_subscribers_is_that_of_their_contracts(demo):
    published = demo.query(
        "from forecast__totals where segment = 'members' and metric = 'mrr' order by horizon"
    )
    contracted = demo.query("""
        select sum(forecast) as forecast from main_internal.subscription_fit where metric = 'mrr'
        group by origin_index, horizon qualify origin_index = max(origin_index) over ()
        order by horizon
    """)
    assert published.forecast.tolist() == pytest.approx(contracted.forecast.tolist())
    assert (published.lower < published.forecast).all()
