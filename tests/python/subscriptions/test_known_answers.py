"""The three exports of one business whose truth is known."""

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from attrition.drafts.configuration import draft_configuration


@pytest.mark.parametrize(
    ("export", "mrr_error", "least_auc"),
    [("subscriptions", None, 0.74), ("invoices", 0.02, 0.68), ("payments", 0.05, 0.68)],
)
def test_each_export_alone_gives_mrr_risk_and_next_year(
    replay_sql, shared_data, export, mrr_error, least_auc
):
    folder = shared_data / "subscriptions"
    variables = draft_configuration([str(folder / f"{export}.csv.gz")]).variables()
    rates = {"attrition_currency": "USD", "attrition_exchange_rates": {"EUR": 1.1}}
    replayed = replay_sql(variables | rates)
    months = pd.read_csv(folder / "truth_monthly.csv", parse_dates=["period"], index_col="period")
    mrr = replayed.query("from subscriptions__mrr").set_index("period").mrr
    if mrr_error is None:
        assert mrr.iloc[-1] == pytest.approx(170_601.78, abs=0.01)
    else:
        assert (mrr / months.mrr - 1)["2023":].abs().max() < mrr_error

    truth = pd.read_csv(folder / "truth_customers.csv", index_col="customer_id").left_in_13_weeks
    scores = replayed.query("from subscriber_outlook").set_index("customer_id").churn_probability
    assert roc_auc_score(truth, scores[truth.index].fillna(1)) > least_auc
    assert scores.sum() == pytest.approx(truth.sum(), rel=0.25)

    by_origin = replayed.query(
        "select sum(forecast) as year from subscription_fit "
        "where kind = 'contract' and metric = 'revenue' group by origin_index order by origin_index"
    )
    assert by_origin.year.iloc[-1] == pytest.approx(months.net_payments["2025-07":].sum(), rel=0.05)


@pytest.mark.parametrize(
    "name",
    [
        "online_retail_ii/activity.csv",
        *(f"businesses/{each}.csv.gz" for each in ("purchases", "grocery", "startup", "tennis")),
    ],
)
def test_no_real_shop_is_taken_for_subscriptions(replay_sql, shared_data, name):
    path = shared_data / name
    assert replay_sql({"attrition_activity": str(path)}).query("from billing_rhythms").empty
