"""From each kind of file to who is paying what, against figures worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from subscriptions.subscription_files import invoice, later, mrr_by_month, pays, regulars, saved

from attrition.drafts.configuration import draft_configuration
from attrition.errors import InputError

MOVES = ["new_mrr", "reactivation_mrr", "expansion_mrr", "contraction_mrr", "churned_mrr"]


def moves_in(replayed, month):
    row = replayed.query(f"from subscriptions__mrr where period = '{month}-01'").iloc[0]
    return {name: round(row[name], 2) for name in MOVES if row[name]}


def cycles_of(replayed, customer):
    query = f"from subscription_cycles where customer_id = '{customer}' order by starts_on, mrr"
    return replayed.query(query)


@pytest.fixture(scope="module")
def payers(replay_sql, tmp_path_factory):
    rows = [
        *regulars(),
        *pays("weekly", "2024-01-01", 53, 12, months=0, days=7),
        *pays("quarterly", "2024-01-20", 4, 90, months=3),
        *pays("yearly", "2023-03-05", 2, 1200, months=12),
        *pays("yearly_once", "2024-06-05", 1, 1200),
        *pays("late", "2024-01-25", 3, 40),
        *pays("late", "2024-05-03", 1, 40),
        *pays("late", "2024-05-25", 8, 40),
        *pays("twice", "2024-01-03", 12, 10),
        *pays("twice", "2024-04-10", 4, 10),
        *pays("prorated", "2024-01-07", 5, 10),
        *pays("prorated", "2024-05-20", 1, 17.5),
        *pays("prorated", "2024-06-07", 7, 40),
        *pays("fee_in_first", "2024-01-07", 1, 135),
        *pays("fee_in_first", "2024-02-07", 11, 40),
        *pays("goes_yearly", "2024-01-07", 5, 40),
        *pays("goes_yearly", "2024-05-20", 1, 420),
        *pays("back", "2024-01-12", 2, 10),
        *pays("back", "2024-09-12", 4, 10),
    ]
    rows += pays("stub_first", "2024-01-22", 1, 12.9) + pays("stub_first", "2024-02-01", 11, 40)
    rows += pays("four_weekly", "2024-01-02", 14, 36, months=0, days=28)
    rows += pays("own_yearly_price", "2024-04-09", 1, 8400)
    for n in range(3):
        rows += pays(f"fee{n}", "2024-09-03", 4, 10) + pays(f"fee{n}", "2024-09-03", 1, 99)
        rows += pays(f"rise{n}", "2024-09-04", 3, 70) + pays(f"rise{n}", "2024-12-04", 1, 80)
    for month, amount in enumerate([25, 25, 50, 50, 125, 125, 200]):
        rows += pays("seats", later("2024-06-08", month), 1, amount)
    for month, amount in enumerate([20.1, 20.5, 20.7] * 4):
        rows += pays("same_by_chance", later("2024-01-08", month), 1, amount)
    rows += pays("two_prorations", "2024-08-02", 2, 300)
    rows += pays("two_prorations", "2024-09-15", 1, 113)
    rows += pays("two_prorations", "2024-10-02", 1, 500)
    rows += pays("two_prorations", "2024-10-20", 1, 77)
    rows += pays("two_prorations", "2024-11-02", 2, 700)
    drifting = pays("abroad", "2024-01-09", 12, 0)
    rows += [row | {"revenue": 60 + turn / 10} for turn, row in enumerate(drifting)]
    return replay_sql(saved(tmp_path_factory.mktemp("payers"), "activity", rows))


@pytest.mark.parametrize(
    ("customer", "interval", "mrr"),
    [
        ("weekly", "weekly", 52),
        ("quarterly", "quarterly", 30),
        ("yearly", "yearly", 100),
        ("yearly_once", "yearly", 100),
        ("goes_yearly", "yearly", 35),
        ("abroad", "monthly", 61.1),
        ("same_by_chance", "monthly", 20.7),
        ("four_weekly", "28-day", 39),
        ("own_yearly_price", "yearly", 700),
        ("rise0", "monthly", 80),
        ("seats", "monthly", 200),
    ],
)
def test_a_rhythm_comes_from_own_payments_or_from_others(payers, customer, interval, mrr):
    last = cycles_of(payers, customer).iloc[-1]
    assert (last.billing_interval, last.mrr, pd.isna(last.ends_on)) == (interval, mrr, True)


@pytest.mark.parametrize(
    ("customer", "by_month"),
    [
        ("late", [40] * 12),
        ("twice", [10] * 3 + [20] * 4 + [10] * 5),
        ("prorated", [10] * 5 + [40] * 7),
        ("fee_in_first", [40] * 12),
        ("goes_yearly", [40] * 4 + [35] * 8),
        ("back", [10, 10, 10, 10, 10, 10]),
        ("stub_first", [40] * 12),
        ("fee0", [10] * 4),
        ("two_prorations", [300, 300, 700, 700, 700]),
    ],
)
def test_payments_give_each_month_its_mrr(payers, customer, by_month):
    held = payers.query(
        f"from subscriber_periods where customer_id = '{customer}' and is_subscribed "
        "order by period_index"
    )
    assert held.mrr.tolist() == by_month


def test_one_who_comes_back_has_two_spells_and_is_reactivated(payers):
    spells = payers.query("from subscriber_spells where customer_id = 'back' order by starts_on")
    assert spells.ends_on.astype(str).tolist()[0] == "2024-03-12"
    assert spells.is_return.tolist() == [False, True]
    assert moves_in(payers, "2024-09")["reactivation_mrr"] == 10


def test_the_run_says_that_it_inferred_a_rhythm(payers):
    said = " ".join(payers.query("from subscription_notes").reason)
    assert "read as subscriptions" in said
    assert "1 weekly" in said


def shoppers(seed, amounts):
    random = np.random.default_rng(seed)
    return [
        {"customer_id": f"s{n}", "occurred_at": later("2023-01-01", days=int(day))}
        | {"revenue": random.choice(amounts)}
        for n in range(150)
        for day in random.integers(0, 730, random.integers(1, 25))
    ]


@pytest.mark.parametrize(
    "rows",
    [
        shoppers(0, [25]),
        shoppers(1, [9.99, 19.99, 35]),
        shoppers(2, np.arange(5, 90)) + regulars(),
        [row | {"revenue": 1} for row in regulars()],
        [row for n in range(200) for row in pays(f"o{n}", "2024-02-01", 1, 30 + n)] + regulars(),
    ],
    ids=["one price", "three prices", "a few standing orders", "counts", "mostly one-offs"],
)
def test_a_shop_is_not_taken_for_subscriptions(replay_sql, tmp_path, rows):
    assert replay_sql(saved(tmp_path, "activity", rows)).query("from subscriptions__mrr").empty


def test_the_setting_overrides_the_rhythm(replay_sql, tmp_path):
    variables = saved(tmp_path, "activity", regulars())
    assert mrr_by_month(replay_sql(variables | {"attrition_billing": "none"})) == {}
    variables = saved(tmp_path, "activity", pays("a", "2024-12-01", 1, 240))
    assert mrr_by_month(replay_sql(variables | {"attrition_billing": "year"}))["2024-12"] == 20


def test_a_yearly_price_is_known_before_anyone_has_renewed(replay_sql, tmp_path):
    yearly = [row for n in range(3) for row in pays(f"y{n}", f"2024-0{n + 2}-01", 1, 96)]
    replayed = replay_sql(saved(tmp_path, "activity", regulars() + yearly))
    assert mrr_by_month(replayed)["2024-12"] == 40 + 3 * 8


def test_yearly_contracts_that_rise_at_each_renewal_recur(replay_sql, tmp_path):
    rows = [
        row | {"revenue": round(1200 * n * 1.1**year, 2)}
        for n in range(1, 5)
        for year, row in enumerate(pays(f"c{n}", "2022-03-01", 3, 0, months=12))
    ]
    assert mrr_by_month(replay_sql(saved(tmp_path, "activity", rows)))["2024-12"] == 1210


def test_an_export_taken_before_the_days_renewals_loses_nobody(replay_sql, tmp_path):
    rows = [row for n in range(40) for row in pays(f"c{n}", "2024-01-31", 11 + (n < 4), 10)]
    outlook = replay_sql(saved(tmp_path, "activity", rows)).query("from subscriber_outlook")
    assert outlook.state.tolist() == ["active"] * 40
    assert outlook.churn_probability.max() < 0.1


def test_a_table_of_each_months_mrr_builds_from_its_draft(replay_sql, tmp_path):
    rows = pd.DataFrame(regulars()).set_axis(["customer_id", "month", "mrr"], axis=1)
    rows.assign(month=rows.month.dt.strftime("%Y-%m")).to_csv(tmp_path / "mrr.csv", index=False)
    variables = draft_configuration([str(tmp_path / "mrr.csv")]).variables()
    assert list(mrr_by_month(replay_sql(variables)).values()) == [40] * 12


def test_failed_payments_are_told_from_cancellations(replay_sql, tmp_path):
    paid = [*regulars(), *pays("card", "2024-01-05", 5, 30), *pays("chose", "2024-01-05", 5, 20)]
    paid += pays("dunning", "2024-01-22", 11, 10)
    failed = pays("card", "2024-06-05", 3, 30, 0, 4) + pays("dunning", "2024-12-22", 1, 10)
    rows = [r | {"status": "paid"} for r in paid] + [r | {"status": "failed"} for r in failed]
    replayed = replay_sql(saved(tmp_path, "activity", rows, keep={"status": ["paid"]}))
    june = replayed.query("from subscriptions__mrr where period = '2024-06-01'").iloc[0]
    assert (june.failed_payment_churned_mrr, june.voluntary_churned_mrr) == (30, 20)
    owing = replayed.query("from subscriber_outlook where customer_id = 'dunning'").iloc[0]
    assert owing.state == "overdue"
    assert owing.reason == "The payment due on 22 December 2024 for the monthly plan failed"


def monthly_invoices(customer, first, times, amount, **more):
    days = [later(first, turn) for turn in range(times + 1)]
    return [invoice(customer, *days[n : n + 2], amount, **more) for n in range(times)]


@pytest.fixture(scope="module")
def invoiced(replay_sql, tmp_path_factory):
    rows = [
        invoice("trial", "2024-01-01", "2024-01-15", 0),
        invoice("inclusive", "2024-01-01", "2024-01-31", 50),
        invoice("inclusive", "2024-02-01", "2024-02-29", 50),
        invoice("yearly", "2024-02-10", "2025-02-10", 600),
        invoice("yearly", "2024-03-01", "2024-03-01", 999),
        invoice("yearly", "2024-02-10", "2025-02-10", -600, billed="2024-04-01"),
        # Half of April is left, so going from 30 to 90 costs 45 less 15.
        *monthly_invoices("at_once", "2024-03-11", 2, 30),
        invoice("at_once", "2024-04-26", "2024-05-11", 45),
        invoice("at_once", "2024-04-26", "2024-05-11", -15),
        *monthly_invoices("at_once", "2024-05-11", 8, 90),
        *monthly_invoices("next_bill", "2024-03-11", 2, 30),
        invoice("next_bill", "2024-04-26", "2024-06-11", 120, billed="2024-05-11"),
        *monthly_invoices("next_bill", "2024-06-11", 7, 90),
        *monthly_invoices("restarts", "2024-03-11", 2, 30, subscription_id="s"),
        invoice("restarts", "2024-04-26", "2025-04-26", 285, subscription_id="s"),
        *monthly_invoices("week_left", "2024-10-11", 1, 31),
        invoice("week_left", "2024-11-04", "2024-11-11", 14),
        invoice("week_left", "2024-11-04", "2024-11-11", -7),
        *monthly_invoices("week_left", "2024-11-11", 2, 62),
        invoice("months_left", "2024-09-05", "2025-09-05", 365),
        invoice("months_left", "2024-11-05", "2025-09-05", 608),
        invoice("months_left", "2024-11-05", "2025-09-05", -304),
        invoice("stub", "2024-10-18", "2024-11-01", 14),
        *monthly_invoices("stub", "2024-11-01", 2, 31),
        invoice("inclusive_parts", "2024-10-22", "2024-10-31", 10),
        invoice("inclusive_parts", "2024-11-01", "2024-11-30", 31),
        invoice("inclusive_parts", "2024-11-16", "2024-11-30", 15.5),
        invoice("inclusive_parts", "2024-12-01", "2024-12-31", 62),
        *monthly_invoices("coupon", "2024-10-06", 3, 50),
        *monthly_invoices("coupon", "2024-10-06", 2, -20),
    ]
    weeks = [later("2024-10-10", days=28 * turn) for turn in range(4)]
    rows += [invoice("four_weekly", *weeks[n : n + 2], 36) for n in range(3)]
    arrears = monthly_invoices("arrears", "2024-01-01", 11, 70)
    rows += [row | {"occurred_at": row["period_end"]} for row in arrears]
    rows = [row | {"status": "paid"} for row in rows]
    rows += [*monthly_invoices("on_terms", "2024-09-02", 2, 80, status="paid")]
    rows += [*monthly_invoices("on_terms", "2024-11-02", 2, 80, status="open")]
    folder = tmp_path_factory.mktemp("invoiced")
    return replay_sql(saved(folder, "activity", rows, keep={"status": ["paid"]}))


@pytest.mark.parametrize(
    ("customer", "by_month"),
    [
        ("trial", []),
        ("inclusive", [50, 50]),
        ("yearly", [50] * 11),
        ("at_once", [30] + [90] * 9),
        ("next_bill", [30] + [90] * 9),
        ("restarts", [30] + [25] * 9),
        ("arrears", [70] * 12),
        ("on_terms", [80] * 4),
        ("week_left", [31, 62, 62]),
        ("months_left", [365 / 12] * 2 + [730 / 12] * 2),
        ("stub", [31] * 3),
        ("inclusive_parts", [31, 62, 62]),
        ("coupon", [30, 30, 50]),
        ("four_weekly", [39] * 3),
    ],
)
def test_invoices_give_each_month_its_mrr(invoiced, customer, by_month):
    held = invoiced.query(
        f"from subscriber_periods where customer_id = '{customer}' and is_subscribed "
        "order by period_index"
    )
    assert held.mrr.tolist() == pytest.approx(by_month, rel=0.01)


def test_a_part_of_a_cycle_is_no_plan_of_its_own_and_no_loss(invoiced):
    for customer in ("week_left", "months_left", "stub", "inclusive_parts"):
        cycles = cycles_of(invoiced, customer)
        assert (cycles.billing_interval.nunique(), cycles.leaves_on.count()) == (1, 0)


def listed(customer, started, **more):
    row = {"customer_id": customer, "started_at": started, "amount": 120, "interval": "month"}
    return row | more


@pytest.mark.parametrize(
    ("written", "mrr"),
    [
        ({"interval": "Annually"}, 10),
        ({"interval": "month", "interval_count": 3, "quantity": 2}, 80),
        ({"interval": "every 6 months"}, 20),
        ({"interval": "weekly"}, 520),
        ({"interval": "year", "amount": None, "monthly_revenue": 15}, 15),
        ({"trial_ends_at": "2025-01-05"}, 0),
        ({"status": "incomplete_expired"}, 0),
        ({"status": "canceled", "renews_at": "2024-08-20"}, 0),
        ({"status": "unpaid", "renews_at": "2025-01-20"}, 0),
        ({"status": "past_due", "renews_at": "2025-01-20"}, 120),
        ({"cancelled_at": "2024-12-10"}, 0),
        ({"cancelled_at": "2024-12-22"}, 120),
        ({"ended_at": "2024-12-31"}, 0),
        ({"status": "Non Renewing", "ended_at": "2025-01-20"}, 120),
    ],
)
def test_a_listed_subscription_is_worth_a_month_of_its_price(replay_sql, tmp_path, written, mrr):
    rows = [listed("a", "2024-02-20", **written), listed("b", "2024-12-31", amount=1)]
    variables = saved(tmp_path, "subscriptions", rows)
    del variables["attrition_as_of"]
    assert mrr_by_month(replay_sql(variables))["2024-12"] == mrr + 1


def test_a_change_of_plan_is_no_loss_and_an_end_may_be_a_cycles_last_day(replay_sql, tmp_path):
    rows = [
        listed("a", "2024-01-01", ended_at="2024-05-31", plan="Small"),
        listed("a", "2024-06-01", amount=200, plan="Large"),
        listed("b", "2024-01-01", ended_at="2024-08-31", plan="Small"),
        listed("c", "2024-12-01", plan="Small"),
    ]
    replayed = replay_sql(saved(tmp_path, "subscriptions", rows))
    assert moves_in(replayed, "2024-05") == moves_in(replayed, "2024-08") == {}
    assert moves_in(replayed, "2024-06") == {"expansion_mrr": 80}
    assert moves_in(replayed, "2024-09") == {"churned_mrr": 120}
    plans = replayed.query("from subscriptions__plan_mrr where period = '2024-06-01' order by plan")
    assert plans.moved_mrr.tolist() == [200, -200]


def test_bills_give_listed_subscriptions_their_history_of_prices(replay_sql, tmp_path):
    with_tax = [*pays("a", "2024-01-10", 6, 60), *pays("a", "2024-07-10", 6, 144), *regulars()]
    variables = saved(tmp_path, "subscriptions", [listed("a", "2024-01-10")])
    variables["attrition_as_of"] = "2024-02-01"
    assert "only each latest price" in " ".join(
        replay_sql(variables).query("from subscription_notes").reason
    )
    replayed = replay_sql(variables | saved(tmp_path, "activity", with_tax))
    assert list(mrr_by_month(replayed).values()) == [40 + 50] * 6 + [40 + 120] * 6


def test_an_upgrade_in_the_current_cycle_leaves_the_past_as_it_was(replay_sql, tmp_path):
    bills = [
        invoice("a", "2024-09-05", "2025-09-05", 1095),
        invoice("a", "2024-11-05", "2025-09-05", 912),
        invoice("a", "2024-12-20", "2024-12-20", 5),
    ]
    rows = [listed("a", "2024-09-05", amount=2190, interval="year")]
    variables = saved(tmp_path, "subscriptions", rows) | saved(tmp_path, "activity", bills)
    assert list(mrr_by_month(replay_sql(variables)).values()) == [91.25, 91.25, 182.5, 182.5]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"interval": "sometimes"}, 'the interval "sometimes"'),
        ({"ended_at": "2023-01-01"}, "before it starts"),
        ({"status": "cancelled"}, "no date on which it ended"),
        ({"amount": -5}, "negative amount"),
        ({"subscription_id": "s", "amount": 7}, 'copies of subscription "s"'),
        ({"currency": "EUR"}, "holds EUR, USD"),
    ],
)
def test_a_row_that_cannot_be_right_is_named(replay_sql, tmp_path, written, message):
    rows = [listed("a", "2024-12-20", subscription_id="s", currency="USD")]
    rows.append(listed("a", "2024-12-20", **written))
    with pytest.raises(InputError, match=message):
        replay_sql(saved(tmp_path, "subscriptions", rows)).query("from subscriptions__mrr")


def test_months_missing_from_the_export_lose_nobody(replay_sql, tmp_path):
    rows = [row for n in range(56) for row in pays(n, later("2024-01-01", days=n % 28), 12, 10)]
    rows = [row for row in rows if row["occurred_at"].month not in (6, 7)]
    assert set(mrr_by_month(replay_sql(saved(tmp_path, "activity", rows))).values()) == {560}


def test_activity_that_lacks_the_bills_is_pointed_out(replay_sql, tmp_path):
    fees = pays("a", "2024-01-10", 1, 5) + pays("a", "2024-12-20", 1, 7)
    variables = saved(tmp_path, "subscriptions", [listed("a", "2024-01-10")])
    notes = replay_sql(variables | saved(tmp_path, "activity", fees)).query(
        "from subscription_notes"
    )
    assert notes.reason.str.contains("under half of what").any()
