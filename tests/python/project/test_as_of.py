import pandas as pd
import pytest

from attrition.simulate.business import simulate_business


@pytest.mark.parametrize("has_churn_dates", [True, False], ids=["observed", "inferred"])
def test_a_build_as_of_a_past_date_equals_a_build_on_the_cut_files(
    build, tmp_path, has_churn_dates
):
    business = simulate_business(700, seed=5)
    activity, customers = business.activity.to_pandas(), business.customers.to_pandas()
    days = pd.to_datetime(activity.occurred_at).dt.normalize()
    as_of = days.quantile(0.7, interpolation="lower")

    def is_later(moments):
        return pd.to_datetime(moments).dt.normalize() > as_of

    cut_customers = customers[~is_later(customers.signed_up_at)].copy()
    cut_customers.loc[is_later(cut_customers.churned_at), ["churned_at", "churn_reason"]] = None
    # Shuffled too, since the order of rows must not matter either.
    cut_activity = activity[days <= as_of].sample(frac=1, random_state=0)

    def build_on(label, activity, customers, **variables):
        activity.to_parquet(tmp_path / f"{label}_activity.parquet")
        variables["attrition_activity"] = {
            "path": str(tmp_path / f"{label}_activity.parquet"),
            "signals": ["sessions", "support_tickets"],
        }
        if has_churn_dates:
            customers.to_parquet(tmp_path / f"{label}_customers.parquet")
            variables["attrition_customers"] = {
                "path": str(tmp_path / f"{label}_customers.parquet"),
                "attributes": ["channel", "seats"],
            }
        built = build(variables, cold=label == "cut")  # so the two differ in hash seed
        assert built.returncode == 0, built.output
        return built

    past = build_on("whole", activity, customers, attrition_as_of=as_of.date())
    cut = build_on("cut", cut_activity, cut_customers)

    assert past.marts() == cut.marts()
    for mart in set(past.marts()) - {"inputs__reconciliation"}:
        query = f"from {mart}"  # the rows' order too
        pd.testing.assert_frame_equal(
            past.query(query), cut.query(query), check_exact=True, obj=mart
        )
    for mart in ("cohorts__panel", "forecast__cohorts", "churn__hazard_ratios", "churn__scores"):
        assert len(past.query(f"from {mart}")) > 0, mart
