"""The bridge, retention and the cohort tables, against the definitions."""

import numpy as np
import pandas as pd
import pytest
import yaml
from builds import PROJECT
from subscriptions.subscription_files import (
    later,
    pays,
    saved,
    simulated,
    simulated_invoices,
    simulated_payments,
    true_mrr,
)

LAST_DAY = "2024-12-15"
NOT_IN_AN_EXPORT = ["months", "paid_from"]


def simulated_export(folder, source):
    rows = {
        "subscriptions": lambda: simulated().drop(columns=NOT_IN_AN_EXPORT),
        "invoices": simulated_invoices,
        "payments": simulated_payments,
    }[source]()
    name = "subscriptions" if source == "subscriptions" else "activity"
    return saved(folder, name, rows) | {"attrition_as_of": LAST_DAY}


@pytest.mark.parametrize(
    ("source", "tolerance"), [("subscriptions", 1e-9), ("invoices", 1e-9), ("payments", 0.03)]
)
def test_each_source_gives_the_true_bridge(replay_sql, tmp_path, source, tolerance):
    replayed = replay_sql(simulated_export(tmp_path, source))
    bridge = replayed.query("from subscriptions__mrr where is_complete and year(period) > 2022")
    assert len(bridge) == 23
    for row in bridge.itertuples():
        now, before, year_ago = (
            true_mrr(simulated(), later(row.period, months, -1)) for months in (1, 0, -11)
        )
        kept = now.reindex(year_ago.index, fill_value=0)
        assert (row.mrr, row.customers) == pytest.approx((now.sum(), len(now)), rel=tolerance)
        assert (row.net_retention_year, row.gross_retention_year) == pytest.approx(
            (kept.sum() / year_ago.sum(), kept.clip(upper=year_ago).sum() / year_ago.sum()),
            rel=2 * tolerance,
        )
        if source != "payments":
            assert row.churned_mrr == pytest.approx(before.drop(now.index, errors="ignore").sum())
            assert row.expansion_mrr == pytest.approx((now - before).clip(lower=0).sum())

    cohorts = replayed.query(
        "select period, sum(mrr) as mrr from subscriptions__cohorts group by 1"
    )
    plans = replayed.query("select period, sum(mrr) as mrr from subscriptions__plan_mrr group by 1")
    for parts in (cohorts, plans):
        assert parts.set_index("period").mrr[bridge.period].tolist() == pytest.approx(
            bridge.mrr.tolist()
        )


@pytest.mark.parametrize("source", ["subscriptions", "payments"])
def test_rows_after_the_as_of_date_change_nothing(replay_sql, tmp_path, source):
    day = "2023-08-20"
    whole = simulated_export(tmp_path, source) | {"attrition_as_of": day}
    [name] = whole.keys() - {"attrition_as_of"}
    rows = pd.read_csv(whole[name]["path"]).sample(frac=1, random_state=0)
    if source == "subscriptions":
        rows = rows[rows.started_at <= day]
        rows.loc[rows.cancelled_at > day, ["cancelled_at", "ended_at", "churn_reason"]] = None
    else:
        rows = rows[rows.occurred_at <= day]
    rows.to_csv(tmp_path / "cut.csv", index=False)
    cut = whole | {name: str(tmp_path / "cut.csv")}
    builds = [replay_sql(variables) for variables in (whole, cut)]
    for table in ("subscriptions__mrr", "subscriptions__renewals", "subscription_fit"):
        pd.testing.assert_frame_equal(
            *(each.query(f"from {table} order by all") for each in builds), check_exact=True
        )


@pytest.fixture(scope="module")
def steady(tmp_path_factory):
    """Each month of 2022 brings a monthly and a yearly payer, and nobody ever leaves."""
    rows = []
    for month in range(12):
        first = later("2022-01-15", month)
        rows += pays(f"m{month}", first, 36 - month, 100) + pays(f"y{month}", first, 3, 1200, 12)
    return saved(tmp_path_factory.mktemp("steady"), "activity", rows)


@pytest.mark.parametrize("grain", ["week", "month", "quarter", "year"])
def test_customers_who_never_change_are_all_retained_at_any_grain(replay_sql, steady, grain):
    replayed = replay_sql(steady | {"attrition_grain": grain, "attrition_as_of": "2024-12-22"})
    kept = replayed.query("from cohorts__revenue_retention")
    assert set(kept.net_revenue_retention) == set(kept.gross_revenue_retention) == {1}
    growth = replayed.query("from cohorts__growth_accounting where year(period) > 2022")
    assert set(growth.active_customers) == {24}
    moves = ["lapsed_customers", "expansion_revenue", "contraction_revenue", "lapsed_revenue"]
    assert not growth[moves].fillna(0).to_numpy().any()
    cells = replayed.query("from cohorts__retention")
    assert set(cells.retention_on) == set(cells.revenue_retention.dropna()) == {1}
    assert replayed.query("from subscriber_outlook").churn_probability.sum() < 0.5


def test_growth_accounting_at_the_yearly_grain_is_the_bridge(replay_sql, tmp_path):
    replayed = replay_sql(simulated_export(tmp_path, "invoices") | {"attrition_grain": "year"})
    growth = replayed.query("from cohorts__growth_accounting where is_complete order by period")
    bridge = replayed.query("from subscriptions__mrr where is_complete order by period")
    for flow, movement in (("lapsed", "churned"), ("expansion",) * 2, ("contraction",) * 2):
        assert growth[f"{flow}_revenue"][1:].tolist() == pytest.approx(
            (12 * bridge[f"{movement}_mrr"][1:]).tolist()
        )


@pytest.mark.parametrize("billing", ["auto", "none"])
def test_a_late_refund_does_not_take_net_retention_under_gross(replay_sql, tmp_path, billing):
    rows = pays("a", "2024-07-15", 6, 100) + pays("b", "2024-07-15", 5, 100)
    rows += pays("b", "2024-12-02", 1, -100)
    replayed = replay_sql(saved(tmp_path, "activity", rows) | {"attrition_billing": billing})
    december = replayed.query("from cohorts__revenue_retention where month(period) = 12").iloc[0]
    assert (december.net_revenue_retention, december.gross_revenue_retention) == (0.5, 0.5)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("subscriptions__mrr_bridge_adds_up", "new_mrr + 1 as new_mrr"),
        ("subscriptions__mrr_net_is_never_under_gross", "0.9 as net_retention_year"),
    ],
)
def test_the_dbt_tests_of_the_bridge_can_fail(replay_sql, steady, name, fault):
    declared = yaml.safe_load((PROJECT / "models/subscriptions/subscriptions__mrr.yml").read_text())
    tests = [each["attrition.sound"] for each in declared["models"][0]["data_tests"]]
    [test] = [each for each in tests if each["name"] == name]
    broken = " or ".join(f"not ({each})" for each in test["arguments"]["conditions"])
    replayed = replay_sql(steady)
    assert replayed.query(f"from subscriptions__mrr where {broken}").empty
    faulty = f"select * replace ({fault}) from subscriptions__mrr"
    assert not replayed.query(f"from ({faulty}) where {broken}").empty


def odd_file(folder, seed):
    """A few customers whose rows follow no sensible pattern."""
    random = np.random.default_rng(seed)

    def day():
        return later("2022-06-01", days=int(random.integers(940)))

    listed, bills = [], pays("last", "2024-12-31", 1, 5, segment="a")
    for _ in range(random.integers(1, 25)):
        who = {"segment": random.choice(["a", "b"])}
        customer, start, months = f"c{random.integers(8)}", day(), int(random.choice([1, 3, 12]))
        amount = random.choice([10, 10, 99.5, 1200])
        notice, end = (later(start, days=int(n)) for n in np.sort(random.integers(0, 500, 2)))
        ends = {"cancelled_at": notice, "ended_at": end} if random.random() < 0.6 else {}
        terms = {"amount": amount, "interval": f"{months} months", "renews_at": day()}
        listed.append({"customer_id": customer, "started_at": start} | terms | ends | who)
        for row in pays(customer, start, random.integers(1, 15), amount, months, **who):
            period_end = later(row["occurred_at"], months, int(random.choice([0, 0, -1, -9])))
            bills.append(row | ({"period_end": period_end} if seed % 2 else {}))
    files = saved(folder, "activity", bills) | {"attrition_billing": "recurring"}
    return files | (saved(folder, "subscriptions", listed) if seed % 3 == 0 else {})


@pytest.mark.parametrize("seed", range(6))
def test_on_any_file_the_tables_tell_one_story(replay_sql, tmp_path, seed):
    grain = {"attrition_grain": ["month", "quarter", "week", "year"][seed % 4]}
    replayed = replay_sql(odd_file(tmp_path, seed) | grain)
    bridge = replayed.query("from subscriptions__mrr order by period")
    gained = bridge.new_mrr + bridge.reactivation_mrr + bridge.expansion_mrr
    moved = gained - bridge.contraction_mrr - bridge.churned_mrr
    assert moved.groupby(bridge.segment).cumsum().tolist() == pytest.approx(bridge.mrr.tolist())
    today = bridge[bridge.period == bridge.period.max()]
    renewals = replayed.query("from subscriptions__renewals")
    assert renewals.mrr.sum() == pytest.approx(today.mrr.sum())
    assert renewals.renewal_probability.between(0, 1).all()
    current = replayed.query("from subscriber_outlook where state != 'lapsed'")
    assert current.churn_probability.between(0, 1).sum() == today.customers.sum()
    forecasts = replayed.query("from subscription_fit where kind = 'contract'").forecast
    assert forecasts.between(0, 1e7).all()
