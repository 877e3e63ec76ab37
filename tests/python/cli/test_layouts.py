"""The drafts of the exports in the two files of cases, and what following each gives."""

from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from attrition.cli.main import main
from attrition.drafts.configuration import draft_configuration
from attrition.drafts.layouts import LAYOUTS, recognise
from attrition.errors import InputError

CASES = yaml.safe_load(Path(__file__).with_name("export_cases.yml").read_bytes())
SUBSCRIPTIONS = yaml.safe_load(Path(__file__).with_name("subscription_cases.yml").read_bytes())


def written(folder, rows):
    path = folder / "export.csv"
    path.write_text(rows, "utf-8")
    return str(path)


def followed(replay_sql, variables):
    """The panel's net revenue and customers."""
    panel = replay_sql(variables).query("from cohorts__panel")
    return round(panel.revenue.sum(), 2), panel.groupby("cohort").cohort_size.max().sum()


@pytest.mark.parametrize("name", CASES)
def test_an_export_is_drafted_to_its_right_revenue(name, tmp_path, replay_sql):
    case = CASES[name]
    drafted = draft_configuration([written(tmp_path, case["rows"])])
    assert (drafted.drafts[0].layout_name, drafted.questions()) == (case.get("layout", ""), [])
    variables = yaml.safe_load(drafted.text())
    assert variables == drafted.variables()

    keys = variables["attrition_activity"]
    expected = case["draft"] | {"path": keys["path"]}
    assert keys.get("keep", {}).keys() == expected.get("keep", {}).keys()
    for header, values in expected.get("keep", {}).items():
        assert set(keys["keep"][header]) >= set(values)
    assert keys | {"keep": None} == expected | {"keep": None}
    assert followed(replay_sql, variables) == (case["revenue"], case["customers"])


@pytest.mark.parametrize("name", SUBSCRIPTIONS)
def test_subscriptions_are_drafted_to_their_right_terms(name, tmp_path, replay_sql):
    case = SUBSCRIPTIONS[name]
    drafted = draft_configuration([written(tmp_path, case["rows"])])
    assert drafted.drafts[0].layout_name == case.get("layout", "")
    assert len(drafted.questions()) == case.get("questions", 0)
    assert case.get("says", "") in " ".join(drafted.text().replace("#", "").split())
    variables = yaml.safe_load(drafted.text())
    assert variables == drafted.variables()
    terms = replay_sql(variables | {"attrition_as_of": "2024-06-30"}).query("""
        select concat_ws(' ', customer_id, round(amount, 2), cycle_months || 'm', paid_from,
            'notice ' || notice_on, 'end ' || ended_on) as terms
        from subscription_records where outcome = 'used' order by all
    """)
    assert list(terms.terms) == case["terms"]


def test_intervals_that_nothing_tells_apart_stop_the_build(tmp_path, replay_sql):
    rows = SUBSCRIPTIONS["stripe"]["rows"].replace("price_q", "price_m")
    drafted = draft_configuration([written(tmp_path, rows)])
    assert "no column tells them apart" in drafted.questions()[0]
    with pytest.raises(InputError, match="no column 'YOUR HEADER' for interval"):
        replay_sql(drafted.variables()).query("from subscription_records")


def test_the_reference_subscriptions(shared_data, replay_sql):
    drafted = draft_configuration([str(shared_data / "subscriptions/subscriptions.csv.gz")])
    assert (drafted.currency, drafted.without_rate) == ("USD", ["EUR"])
    variables = drafted.variables() | {"attrition_exchange_rates": {"EUR": 1.1}}
    found = replay_sql(variables).query("""
        select
            round(sum(amount / cycle_months * if(currency = 'EUR', 1.1, 1)), 2),
            count(distinct customer_id)
        from subscription_records where outcome = 'used' and ended_on is null
    """)
    assert list(found.iloc[0]) == [170_601.78, 1_566]


def test_every_layout_has_a_case():
    cases = [*CASES.values(), *SUBSCRIPTIONS.values()]
    met = [recognise(case["rows"].splitlines()[0].split(",")) for case in cases]
    assert [layout.name for layout in LAYOUTS if layout not in met] == []


@pytest.mark.parametrize(
    "headers",
    [
        "Name,Email,Total,Created at,Status",
        "Date,Type,Status,Currency,Gross,Net",
        "id,customer_id,created,amount,amount_refunded,currency,status",
        "order_id,purchase_date,item_price,customer_id",
        "Date,Order #,Customer,Status,Net Sales",
        "customer_id,occurred_at,created,amount,amount_refunded,currency,livemode",
    ],
)
def test_common_headers_are_no_layout(headers):
    assert recognise(headers.split(",")) is None


def test_the_statuses_of_a_later_export_are_kept_too(tmp_path):
    header, paid = CASES["shopify"]["rows"].splitlines()[:2]
    [draft] = draft_configuration([written(tmp_path, f"{header}\n{paid}\n")]).drafts
    assert {"partially_refunded", "refunded"} < set(draft.keys["keep"]["Financial Status"])


def test_a_few_subscribers_who_left_are_asked_about_and_not_dropped(tmp_path):
    rows = "customer_id,date,amount,canceled_at\n" + "".join(
        f"a,2024-0{month}-05,100,2024-02-20\nb,2024-0{month}-05,100,\n" for month in (1, 2)
    )
    drafted = draft_configuration([written(tmp_path, rows)])
    assert "keep" not in drafted.variables()["attrition_activity"]
    assert "tells who has left since" in drafted.questions()[0]


def test_the_reference_payments_and_invoices(shared_data, replay_sql):
    payments, invoices = (
        shared_data / f"subscriptions/{n}.csv.gz" for n in ("payments", "invoices")
    )
    assert followed(replay_sql, draft_configuration([str(payments)]).variables())[0] == 3_825_103.30
    drafted = draft_configuration([str(invoices)])
    assert (drafted.currency, drafted.without_rate) == ("USD", ["EUR"])
    assert drafted.drafts[0].columns["period_end"] == "Maximum Line Item Period End (UTC)"


@pytest.mark.parametrize(
    ("name", "revenue", "customers"),
    [
        ("accounting_footer.csv", 10, 1),
        ("amazon_orders.txt", 135, 2),
        ("emails_in_mixed_case.csv", 60, 2),
        ("month_labels.csv", 30, 3),
        ("monthly_totals.csv", 122.5, 2),
        ("new_id_each_checkout.csv", 40, 2),
        ("paypal_activity.csv", 1_350, 2),
        ("shopify_orders.csv", 150, 2),
        ("spanish_months.csv", 20, 2),
        ("stripe_payments.csv", 260, 2),
        ("total_on_every_line.csv", 160, 2),
        ("whole_dollars.csv", 14_180, 3),
        ("woocommerce_orders.csv", 100, 1),
        ("zone_names.csv", 20, 2),
    ],
)
def test_the_reference_exports(shared_data, replay_sql, name, revenue, customers):
    drafted = draft_configuration([str(shared_data.parent / "cases/exports" / name)])
    assert followed(replay_sql, drafted.variables()) == (revenue, customers)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command up to the build, and gives its output and the variables for dbt."""
    monkeypatch.chdir(tmp_path)

    def up_to_the_build(rows, *arguments):
        built = {}

        def stop(variables, *_):
            built.update(variables)
            raise SystemExit(0)

        monkeypatch.setattr("attrition.cli.dbt_build.dbt_build", stop)
        written(tmp_path, rows)
        result = CliRunner().invoke(main, ["run", "--activity", "export.csv", *arguments])
        return result.output, built

    return up_to_the_build


def test_a_run_follows_a_known_layout_and_says_so(run):
    output, built = run(CASES["shopify"]["rows"])
    assert built == draft_configuration(["export.csv"]).variables()
    assert output.startswith("export.csv is a Shopify orders export.")
    assert 'Left out by "Financial Status": "pending" (1 row), "voided" (1 row).' in output


def test_a_given_time_zone_replaces_the_day_as_written(run):
    output, built = run(CASES["shopify"]["rows"], "--timezone", "Europe/Paris")
    assert "timezone" not in built["attrition_activity"]
    assert built["attrition_timezone"] == "Europe/Paris"
    assert "on its day in Europe/Paris" in output


def test_a_run_guesses_nothing_of_another_file_or_beside_a_configuration(run, tmp_path):
    bare = ("", {"attrition_activity": {"path": "export.csv"}})
    assert run(CASES["refund_column"]["rows"]) == bare
    (tmp_path / "c.yml").write_text("attrition_activity: other.csv")
    assert run(CASES["shopify"]["rows"], "--config", "c.yml") == bare


@pytest.mark.parametrize(
    ("case", "old", "new", "message"),
    [
        ("shopify", "voided", "on_account", 'know this "Financial Status": "on_account" (1 row)'),
        ("stripe_invoices", "sub_2,eur", "sub_2,usd", "in USD, and a rate is needed"),
        ("amazon_orders_with_tax_on_top", "buyer-email", "sku", "Fulfilled Shipments report"),
    ],
)
def test_a_run_stops_at_what_only_the_user_can_settle(run, case, old, new, message):
    output, built = run(CASES[case]["rows"].replace(old, new))
    assert not built
    assert message in output
    assert "attrition init export.csv" in output


def test_a_run_follows_known_subscriptions_beside_any_activity(run, tmp_path):
    (tmp_path / "subs.csv").write_text(SUBSCRIPTIONS["recurly"]["rows"])
    output, built = run("customer_id,occurred_at\n", "--subscriptions", "subs.csv")
    assert output.startswith("subs.csv is a Recurly subscriptions export.")
    assert "no history of expansion" in output
    unguessed = {"attrition_activity": {"path": "export.csv"}}
    assert built == unguessed | draft_configuration(["subs.csv"]).variables()


def test_a_run_names_the_option_that_an_export_belongs_to(run):
    output, built = run(SUBSCRIPTIONS["stripe"]["rows"])
    assert not built
    assert "is a Stripe subscriptions export. Give it as --subscriptions." in output


def test_a_file_of_rates_says_which_currency_the_results_are_in(run, tmp_path):
    (tmp_path / "rates.csv").write_text(
        "date,currency,rate\n2024-01-01,EUR,1.1\n2024-01-01,USD,1\n"
    )
    rows = CASES["stripe_invoices"]["rows"].replace("sub_2,eur", "sub_2,usd")
    _, built = run(rows, "--exchange-rates", "rates.csv")
    assert built["attrition_currency"] == "USD"
    assert built["attrition_exchange_rates"] == {"path": "rates.csv"}


def test_a_file_of_rates_replaces_fixed_ones(run, tmp_path):
    (tmp_path / "rates.csv").write_text("date,currency,rate\n")
    (tmp_path / "c.yml").write_text("attrition_currency: USD\nattrition_exchange_rates: {EUR: 1.1}")
    assert run("", "--config", "c.yml")[1]["attrition_exchange_rates"] == {"EUR": 1.1}
    _, built = run("", "--config", "c.yml", "--exchange-rates", "rates.csv")
    assert built["attrition_exchange_rates"] == {"path": "rates.csv"}
