"""All three domains on Spark, from one small and untidy set of files."""

import re
from datetime import date
from functools import partial

import duckdb
import pandas as pd
import pytest
from click.testing import CliRunner
from spark_builds import differences, row_differences, run_on_spark
from subscriptions.subscription_files import simulated, simulated_invoices, simulated_payments

from attrition.cli.main import main
from attrition.ledger.checkpoint import RunningDigest
from attrition.ledger.tables import entries_of
from attrition.simulate.business import simulate_business
from attrition.simulate.pool import simulate_pool

AWKWARD = r"O'Neil's \n ${spark.master} 100% Müller"


def add_the_columns_of_an_export(activity):
    activity["order_id"] = activity.event_id.where(activity.revenue > 0)
    activity[["Status", "Shipping state", "currency"]] = "Paid", "sent", "usd"
    activity.loc[::41, "Status"] = "Failed"
    activity.loc[::7, "currency"] = "eur"
    activity["vat"] = (activity.revenue / 7).round(2)
    refunded = activity[activity.revenue > 0][::20]
    activity["refunded"] = (refunded.revenue / 3).round(2)
    activity["refunded_at"] = refunded.occurred_at + pd.Timedelta(days=20)


def subscribers_in_three_segments():
    """One has a list of subscriptions, one invoices, and one bare payments."""
    listed = simulated()[simulated().customer_id.str.endswith("0")].assign(segment="listed")
    invoices, payments = (
        rows[rows.customer_id.str.endswith(digit)].assign(segment=name)
        for rows, digit, name in (
            (simulated_invoices(), "1", "invoiced"),
            (simulated_payments(), "2", "paying"),
        )
    )
    bills = pd.concat([invoices, payments]).assign(sessions=0, support_tickets=0)
    return listed.drop(columns=["months", "paid_from"]), bills


def write_business(folder):
    business = simulate_business(700, seed=3)
    activity, customers = business.activity.to_pandas(), business.customers.to_pandas()
    for table in (activity, customers):
        table["customer_id"] += "@Example.com"
        table["segment"] = table.segment.replace("business", AWKWARD)
    listed, bills = subscribers_in_three_segments()
    listed.to_csv(folder / "subscriptions.csv", index=False)
    activity = pd.concat([activity, bills], ignore_index=True)
    activity["event_id"] = [f"e{n}" for n in range(len(activity))]
    activity["never_used"] = 0
    activity.loc[::97, "customer_id"] = None
    add_the_columns_of_an_export(activity)
    further_lines = activity[activity.order_id.notna()][::30].assign(event_id=None)
    activity = pd.concat([activity, further_lines], ignore_index=True)
    activity = pd.concat([activity, activity[::50].dropna(subset="event_id")]).rename(
        columns={"sessions": AWKWARD}
    )
    # No date in the first file tells the day from the month.
    is_early = activity.occurred_at.dt.day <= 12
    activity["occurred_at"] = activity.occurred_at.dt.strftime("%d/%m/%Y %H:%M")
    activity[is_early].to_csv(folder / "orders_1.csv", index=False)
    activity[~is_early].to_csv(folder / "orders_2.csv", index=False)
    customers.to_csv(folder / "customers.csv", index=False)
    return {
        "attrition_activity": {
            "path": str(folder / "orders_*.csv"),
            "signals": [AWKWARD, "support_tickets", "never_used"],
            "columns": {"tax": "vat"},
            "keep": {"Status": ["paid", AWKWARD]},
            "revenue_per": "order",
        },
        "attrition_subscriptions": str(folder / "subscriptions.csv"),
        "attrition_currency": "USD",
        "attrition_exchange_rates": {"EUR": 1.085},
        "attrition_customers": {"path": str(folder / "customers.csv"), "attributes": ["channel"]},
    }


def write_plans(folder):
    months = pd.date_range("2023-01-01", periods=20, freq="MS")
    spend = pd.DataFrame({"period": months, "channel": "paid_search", "spend": 300.5})
    spend.to_csv(folder / "spend.csv", index=False)
    return {
        "attrition_acquisition_cost": str(folder / "spend.csv"),
        "attrition_breakdowns": ["Shipping state"],
        "attrition_target": {"revenue": 500_000},
        "attrition_scenarios": {AWKWARD: {"churn": 0.8, "new_customers": {"2025-02": 30}}},
    }


def write_pool(folder):
    pool, digest = simulate_pool(seed=3), RunningDigest()
    for entry in entries_of(pool.ledger):
        digest.add(entry)
    digest.checkpoint().write(folder / "checkpoint.json")
    ledger = pool.ledger.to_pandas()
    ledger.loc[40, "reason"] = "rewritten"
    ledger.to_parquet(folder / "ledger.parquet")
    models = pool.models.to_pandas()
    models.loc[len(models), ["model_id", "lifecycle_status"]] = "new", "AKT\u0130F"
    models.to_csv(folder / "models.csv", index=False)
    pool.predictions.to_pandas().to_parquet(folder / "predictions.parquet", row_group_size=10_000)
    return {
        "attrition_predictions": str(folder / "predictions.parquet"),
        "attrition_models": str(folder / "models.csv"),
        "attrition_ledger": {
            "path": str(folder / "ledger.parquet"),
            "checkpoint": str(folder / "checkpoint.json"),
        },
        "attrition_states": {"Zurückgezogen - Now": "retired", "AKT\u0130F": "live"},
    }


@pytest.fixture(scope="module")
def variables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    variables = write_business(folder) | write_pool(folder)
    variables |= write_plans(folder)
    limits = {"attrition_as_of": date(2024, 10, 20), "attrition_churn_sample_weeks": 10_000}
    return variables | limits


@pytest.fixture(scope="module")
def builds(build, variables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    return build(variables), run_on_spark(folder, variables, "build --exclude test_type:generic")


def test_from_files_to_mrr_and_the_ledger(build, variables, tmp_path):
    """The part that CI has time for."""
    select = "+subscriptions__mrr +ledger__violations"
    on_duckdb = build(variables, select)
    on_spark = run_on_spark(tmp_path, variables, "build --exclude test_type:generic", select)
    assert len(on_duckdb.query("select distinct segment from subscriptions__mrr")) == 3
    assert differences(on_duckdb, on_spark) == [], on_spark.output


def test_spark_gives_duckdbs_tables(builds):
    assert differences(*builds) == [], builds[1].output


def test_the_report_is_written_from_sparks_marts(builds, tmp_path):
    on_duckdb, on_spark = builds
    page = tmp_path / "report.html"
    command = ["report", str(on_spark.folder / "tables"), "--out", str(page)]
    assert CliRunner().invoke(main, command).output == f"{page}\n"
    expected = (on_duckdb.folder / "results/report.html").read_text("utf-8")
    # The charts' data is left out, as its last digits may differ.
    words = partial(re.sub, r"(?s)<script.*?</script>", "")
    assert words(page.read_text("utf-8")) == words(expected)


def test_no_table_matches_by_being_empty(builds):
    on_duckdb, _ = builds
    empty = {mart for mart in on_duckdb.marts() if on_duckdb.query(f"from {mart} limit 1").empty}
    assert empty == {"churn__lapsed_customers"}  # nobody lapses where churn is dated
    sources = on_duckdb.query("from main_internal.subscription_segments").source
    assert sorted(sources) == ["invoices", "payments", "subscriptions"]
    assert not on_duckdb.query("from main_internal.churn_sample").is_sampled.all()


def test_only_the_rewritten_entry_fails_an_invariant(builds):
    on_duckdb, on_spark = builds
    failed = [node for node, status in on_spark.statuses.items() if status in ("fail", "error")]
    assert failed == ["test.attrition.ledger_verifies_from_genesis"]
    assert on_duckdb.query("from ledger__violations").violation.tolist() == ["hash_mismatch"]


@pytest.mark.parametrize("other", ["2, 0.5e0", "1, 0.500001e0", "1, null::double"])
def test_the_comparison_can_fail(other):
    def table(values):
        return duckdb.sql(f"from (values ({values})) as t (n, rate)")

    assert not list(row_differences(table("1, 0.5e0"), table("1, 0.5e0 + 1e-15")))
    assert list(row_differences(table("1, 0.5e0"), table(other)))
    assert list(row_differences(table("1, 'nan'::double"), table(other)))
