"""From a file to the panel: each rule gives the value worked out by hand, or stops the build."""

import random
import re

import pandas as pd
import pytest
import yaml

from attrition.errors import InputError

HEAD = "customer_id,occurred_at,revenue"


@pytest.fixture
def run(replay_sql, tmp_path):
    def replay(text, variables=(), **keys):
        (tmp_path / "a.csv").write_text(text, "utf-8")
        activity = {"attrition_activity": {"path": str(tmp_path / "a.csv"), **keys}}
        return replay_sql(activity | dict(variables))

    return replay


def monthly(built):
    sql = "select month(period), sum(revenue) from cohorts__panel group by 1 order by 1"
    return dict(built.query(sql).itertuples(index=False))


def outcomes(built):
    rows = built.query("select reason, row_count, revenue from inputs__reconciliation")
    return {reason: (count, revenue) for reason, count, revenue in rows.itertuples(index=False)}


def notes(built):
    return " ".join(built.query("from input_notes").reason)


def test_rows_not_kept_need_no_date_and_are_reconciled(run):
    text = f"{HEAD},State\na,2024-01-05,10,PAID\nb,2024-02-04,70,Failed\nc,,5,draft\n"
    built = run(text, keep={"state": "paid"})
    assert built.query("from cohorts__panel").cohort_size.tolist() == [1]
    assert outcomes(built) == {"used": (1, 10), "not_kept": (2, 75)}
    assert '1 with state "Failed"' in notes(built)


def test_a_refund_falls_on_its_date_and_not_before_it_is_known(run):
    text = f"""{HEAD},refunded,refunded_at
a,2024-01-05,100,40,2024-02-10\nb,2024-01-06,50,-5,\nb,2024-02-20,30,30,2024-03-02\n"""
    assert monthly(run(text)) == {1: 145, 2: -10, 3: -30}
    built = run(text, {"attrition_as_of": "2024-02-29"})
    assert monthly(built) == {1: 145, 2: -10}
    assert outcomes(built) == {"used": (3, 135), "after_as_of": (0, -30)}
    assert built.query("from cohorts__panel order by age").active_customers.tolist() == [2, 1]


def test_refunds_made_after_a_busy_export_ends_do_not_pass_for_silent_months(run):
    sales = "".join(f"c{day},2024-01-{day:02},10,0,\n" for day in range(1, 32))
    built = run(f"{HEAD},refunded,refunded_at\n{sales}c1,2024-01-31,10,4,2024-03-20\n")
    assert monthly(built) == {1: 320}
    assert "after 2024-01-31, where the sales end, are not taken off: 1, worth 4.00" in notes(built)


def test_a_late_negative_row_does_not_either(run):
    sales = "".join(f"c{day},2024-01-{day:02},10\n" for day in range(1, 32))
    built = run(f"{HEAD}\n{sales}c1,2024-03-20,-4\n")
    assert outcomes(built) == {"used": (31, 310), "after_as_of": (1, -4)}
    assert "are not taken off: 1, worth 4.00" in notes(built)


def test_only_a_listed_refund_belongs_to_whom_it_was_paid(run):
    text = f"""{HEAD},refunded_to,Type
a,2024-01-05,100,me,Sale\nme,2024-01-05,-25,a,Purchase\nme,2024-01-05,-10,a,Refund\n"""
    assert monthly(run(text, refunds={"Type": "Refund"})) == {1: 90}


def test_exports_that_overlap_stop_the_build_until_copies_can_be_told(run, tmp_path):
    (tmp_path / "b.csv").write_text(f"{HEAD},order_id\na,2024-01-31,7,2\na,2024-02-01,1,3\n")
    text, both = f"{HEAD},order_id\na,2024-01-05,20,1\na,2024-01-31,7,2\n", str(tmp_path / "*.csv")
    with pytest.raises(InputError, match=r'order "2" is in both .*a\.csv and .*b\.csv'):
        monthly(run(text, path=both))
    assert monthly(run(text, path=both, revenue_per="order")) == {1: 27, 2: 1}


def test_rates_with_no_currency_to_convert_stop_the_build(run):
    rates = {"attrition_currency": "USD", "attrition_exchange_rates": {"EUR": 1.1}}
    with pytest.raises(InputError, match="would convert nothing"):
        monthly(run(f"{HEAD}\na,2024-01-05,€100\n", rates))


def test_rows_that_are_refunds_are_negative_whatever_their_sign(run):
    text = f"{HEAD},Type\na,2024-01-05,100,Sale\na,2024-01-06,30,Refund\na,2024-01-07,-5,Refund\n"
    assert monthly(run(text, refunds={"Type": ["Refund"]})) == {1: 65}


def test_cents_tax_and_a_fixed_rate_together(run):
    text = f"""{HEAD},vat,refunded,currency
a,2024-01-05,12000,2000,6000,eur\nb,2024-01-06,999,0,0,usd\n"""
    rates = {"attrition_currency": "usd", "attrition_exchange_rates": {"eur": 1.1}}
    built = run(text, rates, minor_units=True, columns={"tax": "vat"})
    assert monthly(built) == {1: pytest.approx(50 * 1.1 + 9.99)}
    assert "Amounts are in USD. Rows converted: 1 from EUR." in notes(built)


@pytest.mark.parametrize(
    ("cell", "variables", "currency"),
    [
        ("eur", {}, "EUR"),
        ("", {}, None),
        ("", {"attrition_currency": "gbp"}, "GBP"),
        ("eur", {"attrition_currency": "usd", "attrition_exchange_rates": {"eur": 1}}, "USD"),
    ],
)
def test_the_results_name_their_currency(run, cell, variables, currency):
    built = run(f"{HEAD},currency\na,2024-01-05,100,{cell}\n", variables)
    assert built.query("select coalesce(currency, '') as c from run__settings").c[0] == (
        currency or ""
    )
    assert monthly(built) == {1: 100}
    assert ("Rows converted" in notes(built)) == (currency == "USD")


def test_a_column_named_tax_is_not_taken_off_unasked(run):
    assert monthly(run(f"{HEAD},tax\na,2024-01-05,100,20\n")) == {1: 100}


def test_dated_rates_hold_until_the_next(run, tmp_path):
    (tmp_path / "r.csv").write_text("date,currency,rate\n2024-01-02,EUR,1.1\n2024-02-05,EUR,1.25\n")
    rates = {"attrition_currency": "USD", "attrition_exchange_rates": str(tmp_path / "r.csv")}
    text = f"{HEAD},currency\na,2024-02-04,€100,EUR\na,2024-02-05,€100,EUR\na,2024-02-06,$1,USD\n"
    assert monthly(run(text, rates)) == {2: 236}
    with pytest.raises(InputError, match="no rate for EUR on or before 2024-01-01"):
        monthly(run(text + "b,2024-01-01,1,EUR\n", rates))


def test_a_total_on_the_first_line_alone_keeps_its_order_whole(run):
    text = f"""{HEAD},order_id,status,items
a,2024-01-05,60,1,paid,1\na,2024-01-05,,1,,2\n,,,1,,\nb,2024-01-04,9,2,voided,1\nb,2024-01-04,,2,,1\n"""
    built = run(text, revenue_per="order", keep={"status": ["paid"]}, signals=["items"])
    assert outcomes(built) == {"used": (1, 60), "further_order_line": (3, 0), "not_kept": (1, 9)}
    assert built.query("from stg_activity").signal_1.tolist() == [3]


def test_emails_are_one_customer_in_any_case_and_other_ids_are_not(run, tmp_path):
    (tmp_path / "c.csv").write_text("customer_id,signed_up_at\nANN@x.com,2023-12-01\n")
    text = HEAD + "".join(f"\n{c},2024-01-05,1" for c in ("Ann@x.com", "ann@X.COM", "aB", "Ab"))
    built = run(text, {"attrition_customers": str(tmp_path / "c.csv")})
    assert sorted(built.query("from stg_customers").customer_id) == ["Ab", "aB", "ann@x.com"]


def test_an_id_shared_by_guests_is_not_one_customer(run):
    def text(ids):
        return HEAD + "".join(f"\n{each},2024-01-05,1" for each in ids)

    ids = ["0"] * 30 + ["1", "2", "2"]
    with pytest.raises(InputError, match=r'"0" in 30 rows.*`guest_ids: \["0"\]`'):
        outcomes(run(text(ids)))
    assert outcomes(run(text(ids), guest_ids=[0, "01"])) == {
        "used": (3, 3),
        "no_customer": (30, 30),
    }
    assert outcomes(run(text(ids), guest_ids=[])) == {"used": (33, 33)}
    assert outcomes(run(text(ids + ["3"] * 10))) == {"used": (43, 43)}


def with_column(header, values, amounts=(100, 40, 7)):
    rows = zip("aac", amounts, values, strict=True)
    return f"{HEAD},{header}\n" + "".join(f"{c},2024-01-05,{a},{v}\n" for c, a, v in rows)


@pytest.mark.parametrize(
    ("header", "values", "revenue"),
    [
        ("Status", ["Paid", "Failed", ""], 107),
        ("Zahlstatus", ["bezahlt", "storniert", "bezahlt"], 107),
        ("col_7", ["succeeded", "succeeded", "declined"], 140),
        ("O'Neil's state", ["a\\b", "wc-cancelled", "ok"], 107),
        ("is_test", ["0", "1", "0"], 107),
        ("livemode", ["TRUE", "FALSE", "TRUE"], 107),
        ("mode", ["live", "test", "live"], 107),
        ("Cancelled at", ["", "2024-01-06", ""], 107),
        ("Status", ["paid", "refunded", "paid"], 107),
        ("Type", ["Sale", "Refund", "Sale"], 67),
        ("Type", ["Sale", "Partial Refund", "Sale"], 67),
        ("Type", ["Invoice", "Payment", "Estimate"], 100),
        ("Subscription Payment Status", ["paid", "failed", "paid"], 107),
        ("is_test_account", ["false", "true", "false"], 107),
        ("Amount Refunded", ["0.00", "$15.00", ""], 132),
    ],
)
def test_an_unread_column_stops_the_build_and_either_line_settles_it(run, header, values, revenue):
    text = with_column(header, values)
    with pytest.raises(InputError, match=re.escape(f'Column "{header}" has')) as stopped:
        monthly(run(text))
    *lines, otherwise = (line for line in str(stopped.value).split("\n") if line.startswith("  "))
    keys = yaml.safe_load("\n".join(lines))
    keys = {"columns": keys} if "refunded" in keys else keys
    assert monthly(run(text, **keys)) == {1: revenue}
    assert monthly(run(text, **yaml.safe_load(otherwise))) == {1: 147}


@pytest.mark.parametrize(
    ("header", "values", "amounts"),
    [
        ("Status", ["paid", "shipped", "pending"], (100, 40, 7)),
        ("Status", ["paid", "paid", "cancelled"], (100, 54, -7)),
        ("Status", ["paid", "refunded", "refunded"], (147, 40, -40)),
        ("Subscription status", ["active", "canceled", "active"], (100, 40, 7)),
        ("Ccy", ["usd", "USD", ""], (100, 40, 7)),
        ("Amount Refunded", ["0", "0.00", ""], (100, 40, 7)),
        ("refunded", ["false", "false", "false"], (100, 40, 7)),
        ("Type", ["Payment", "Payment", "Sale"], (100, 40, 7)),
        ("ticket_type", ["Single", "Return", "Return"], (100, 40, 7)),
        ("refund_status", ["", "rejected", ""], (100, 40, 7)),
        ("refund_window_days", ["30", "30", "30"], (100, 40, 7)),
        ("is_paid", ["true", "true", "false"], (100, 47, 0)),
        ("Group", ["test", "control", "test"], (100, 40, 7)),
        ("event_type", ["buy", "buy", "error"], (100, 47, 0)),
        ("Order Number", ["1", "2", "3"], (100, 40, 7)),
    ],
)
def test_a_column_that_changes_nothing_stops_nothing(run, header, values, amounts):
    assert (
        sum(revenue for _, revenue in outcomes(run(with_column(header, values, amounts))).values())
        == 147
    )


def test_nothing_after_the_as_of_date_or_left_out_stops_the_build(run):
    text = f"""{HEAD},event_id,currency,live,Status
a,2024-01-05,10,e1,USD,yes,paid\na,2024-02-05,99,e1,EUR,yes,failed\na,2024-01-06,5,e1,GBP,no,failed\n"""
    assert monthly(run(text, {"attrition_as_of": "2024-01-31"}, keep={"live": True})) == {1: 10}


LINES = f"{HEAD},Order No\n" + "a,2024-01-05,60,1\n" * 3 + "b,2024-01-06,20,2\n"


def test_a_repeated_total_is_settled_either_way(run):
    with pytest.raises(InputError, match='`revenue_per: order`, and `order_id: "Order No"`'):
        monthly(run(LINES))
    assert monthly(run(LINES, revenue_per="order", columns={"order_id": "Order No"})) == {1: 80}
    assert monthly(run(LINES, revenue_per="row")) == {1: 200}
    assert monthly(run(LINES + "c,2024-01-07,5,3\nc,2024-01-07,6,3\n")) == {1: 211}


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        (with_column("Ccy", ["usd", "eur", "usd"]), {}, 'currency: "Ccy"'),
        (with_column("currency", ["usd", "eur", "usd"]), {}, r"currency: USD.*\{EUR: RATE\}"),
        (with_column("refunded", ["0", "1", "0"]), {}, "only 0 and 1"),
        (with_column("refunded", ["false", "true", "false"]), {}, "not an amount"),
        (with_column("refunded_at", ["", "2024-01-06", ""]), {}, r'keep: \{"refunded_at": \[null'),
        (with_column("S", ["a", "a", "a"]), {"keep": {"S": "b"}}, 'leaves no row. Some have S "a"'),
        (with_column("S", ["a", "a", "a"]), {"keep": {"State": "a"}}, "no column 'State'"),
        (f"{HEAD},S\na,,1,x\nb,2024-01-05,1,x\n", {"keep": {"S": "x"}}, "is empty in row 2"),
        (f"{HEAD},event_id\na,2024-01-05,5,e\nb,2024-01-05,5,e\n", {}, r'"e".* customer \(a and b'),
        (with_column("refunded", ["30", "", ""], (100, -30, 7)), {}, "would count twice"),
        (
            with_column("refunded", ["30", "", ""]).replace("revenue", "net_revenue"),
            {"columns": {"revenue": "net_revenue"}},
            'Column "refunded" has "30"',
        ),
        (
            f"{HEAD},Stage\n" + "a,2024-01-05,1,Active\n" * 300 + "b,2024-01-05,1,Cancelled\n",
            {},
            'Column "Stage" has "Cancelled"',
        ),
        (
            f"{HEAD},event_id,S\na,2024-01-05,5,e,paid\na,2024-01-05,5,e,cancelled\n",
            {"keep": {"S": "paid"}},
            'status .one has S "cancelled"',
        ),
        (LINES, {"revenue_per": "order"}, "no column order_id"),
        (
            LINES + "b,2024-01-06,25,2\n",
            {"revenue_per": "order", "columns": {"order_id": "Order No"}},
            'order "2" has the totals 20.0 and 25.0',
        ),
    ],
)
def test_what_cannot_be_settled_is_named(run, text, keys, message):
    with pytest.raises(InputError, match=message):
        monthly(run(text, **keys))


@pytest.mark.parametrize("seed", range(3))
def test_an_untidy_export_gives_the_panel_of_its_clean_orders(run, seed):
    """The clean file is made by plain arithmetic, with each refund as a row of its own."""
    draw, clean, untidy = random.Random(seed), [], []
    for order in range(300):
        email, cents = f"c{draw.randrange(40)}@x.com", 120 * draw.randrange(1, 99)
        day = pd.Timestamp("2024-01-01") + pd.Timedelta(days=draw.randrange(200))
        currency, rate = draw.choice([("usd", 1), ("eur", 1.25)])
        status, back = draw.choice(["paid", "paid", "failed"]), draw.choice([0, 0, 0.5, 1])
        back_on = day + pd.Timedelta(days=draw.randrange(40))
        if status == "paid":
            net = cents / 120 * rate
            clean += [(email, day, net, order)] + [(email, back_on, -back * net, order)] * (
                back > 0
            )
        for line in range(draw.randint(1, 3)):
            cells = (day, cents, order, f"{order}-{line}", cents / 6, cents * back, back_on)
            untidy += [(email.title(), *cells, currency, status)] * draw.randint(1, 2)
    draw.shuffle(untidy)
    variables = {"attrition_as_of": "2024-06-30", "attrition_currency": "USD"}

    def panel(rows, header, more, **keys):
        text = "\n".join([header, *(",".join(map(str, row)) for row in rows)])
        built = run(text, variables | more, **keys)
        assert sum(count for count, _ in outcomes(built).values()) == len(rows)
        return built.query("from cohorts__panel order by all")

    pd.testing.assert_frame_equal(
        panel(clean, f"{HEAD},order_id", {}, decimal="."),
        panel(
            untidy,
            f"{HEAD},order_id,event_id,vat,refunded,refunded_at,currency,status",
            {"attrition_exchange_rates": {"EUR": 1.25}},
            columns={"tax": "vat"},
            keep={"status": "paid"},
            revenue_per="order",
            minor_units=True,
        ),
    )
