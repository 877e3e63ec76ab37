import re

import pytest
import yaml
from click.testing import CliRunner

from attrition.cli.main import main
from attrition.drafts import cells
from attrition.inputs.reader import read_input
from attrition.settings import Settings

ORDERS = "customer,email,date,amount,status\n"


@pytest.fixture
def init(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, text in files.items():
            (tmp_path / name).write_text(text, "utf-8")
        return CliRunner().invoke(main, ["init", *(arguments or files)])

    return run


@pytest.fixture
def draft(init, tmp_path):
    def run(text, name="export.csv"):
        result = init({name: text})
        assert result.exit_code == 0, result.output
        return yaml.safe_load((tmp_path / "attrition.yml").read_bytes())

    return run


@pytest.mark.parametrize(
    ("headers", "variable", "columns"),
    [
        (
            "InvoiceNo,Quantity,InvoiceDate,UnitPrice,CustomerID,Country",
            "attrition_activity",
            "customer_id=CustomerID occurred_at=InvoiceDate quantity=Quantity "
            "unit_price=UnitPrice order_id=InvoiceNo",
        ),
        (
            "Email,Created,Total,Price",
            "attrition_activity",
            "customer_id=Email occurred_at=Created revenue=Total",
        ),
        (
            "Account,Created,CanceledAt,Plan",
            "attrition_customers",
            "customer_id=Account signed_up_at=Created churned_at=CanceledAt",
        ),
        (
            "id,model,created_at,correct",
            "attrition_predictions",
            "prediction_id=id model_id=model created_at=created_at hit=correct",
        ),
        (
            "Name,Email,Paid at,Total,Created_at,Lineitem price,Cancelled at,Id",
            "attrition_activity",
            "customer_id=Email occurred_at=Created_at revenue=Total",
        ),
        (
            "Day,Currency,FX_Rate",
            "attrition_exchange_rates",
            "date=Day currency=Currency rate=FX_Rate",
        ),
        ("Period,Sales", "attrition_earlier_totals", "month=Period revenue=Sales"),
        ("id,Signup_Date", "attrition_customers", "customer_id=id signed_up_at=Signup_Date"),
        (
            "Kundennummer;Bestelldatum;Umsatz",
            "attrition_activity",
            "customer_id=Kundennummer occurred_at=Bestelldatum revenue=Umsatz",
        ),
        (
            "Customer,Date,Model,Status",
            "attrition_activity",
            "customer_id=Customer occurred_at=Date",
        ),
        ("model_id,Status", "attrition_models", "model_id=model_id lifecycle_status=Status"),
        (
            "Customer,Date,Total,Service From,Service To,Plan Name,Contract ID",
            "attrition_activity",
            "customer_id=Customer occurred_at=Date revenue=Total period_start=Service From "
            "period_end=Service To plan=Plan Name subscription_id=Contract ID",
        ),
        (
            "Customer,PeriodStart,PeriodEnd,Total",
            "attrition_activity",
            "customer_id=Customer occurred_at=PeriodStart revenue=Total period_start=PeriodStart "
            "period_end=PeriodEnd",
        ),
    ],
)
def test_the_input_and_its_columns_are_guessed(draft, headers, variable, columns):
    expected = dict(re.findall(r"(\w+)=(.+?)(?= \w+=|$)", columns))
    assert draft(f"{headers}\n") == {variable: {"path": "export.csv", "columns": expected}}


def test_times_headed_utc_are_drafted_as_utc(draft):
    drafted = draft("id,Customer ID,Amount,Created (UTC),Start Date (UTC),Canceled At (UTC)\n")
    assert drafted["attrition_subscriptions"]["timezone"] == "UTC"
    assert drafted["attrition_subscriptions"]["columns"]["ended_at"] == "Canceled At (UTC)"


TWICE = "a,2024-01-05,2024-02-05,9\na,2024-03-05,,9\n"
ONCE = TWICE.replace("a,2024-03", "b,2024-03")


@pytest.mark.parametrize(
    ("headers", "rows", "input_name"),
    [
        ("customer,signup date,churn date,seats", ONCE, "customers"),
        ("customer,signup date,churn date,mrr", ONCE, "customers"),
        ("customer,signup date,churn date,seats", TWICE, "subscriptions"),
        ("customer,start date,end date,mrr", ONCE, "subscriptions"),
        ("customer,start,ends,note", ONCE, "subscriptions"),
        ("customer,created at,cancelled at,total", TWICE, "activity"),
        ("customer,created at,expires at,note", TWICE, "activity"),
        ("customer,created at,expires at,plan", TWICE, "subscriptions"),
        ("subscription id,created at,cancelled at,total", TWICE, "activity"),
    ],
)
def test_subscriptions_are_told_from_customers_and_payments(draft, headers, rows, input_name):
    assert list(draft(f"{headers}\n{rows}")) == [f"attrition_{input_name}"]


def test_subscriptions_beside_payments_share_their_customers_and_currency(init, tmp_path):
    files = {
        "subs.csv": "email,start,end,mrr,currency\na@x.io,2024-01-05,,9,eur\n",
        "paid.csv": "customer,email,date,amount,currency\n1,a@x.io,2024-01-05,10,usd\n",
    }
    assert "# attrition_exchange_rates: {EUR: RATE}" in init(files).output
    drafted = yaml.safe_load((tmp_path / "attrition.yml").read_bytes())
    assert drafted["attrition_activity"]["columns"]["customer_id"] == "email"
    assert drafted["attrition_subscriptions"]["path"] == "subs.csv"


def test_subscriptions_of_which_none_has_ended_are_asked_about(init):
    rows = "".join(f"{n},2024-01-05,,9\n" for n in range(60))
    assert "None of the 60" in init({"a.csv": f"customer,start,end,mrr\n{rows}"}).output


@pytest.mark.parametrize("others", ["period_end,billing_reason", "Period End (UTC)", "note"])
def test_a_period_that_looks_back_or_has_no_end_is_not_read(draft, others):
    drafted = draft(f"customer,created,total,period_start,{others}\n")
    assert drafted["attrition_activity"]["columns"]["period_start"] is None


def test_a_draft_reads_its_file_whatever_the_names(draft):
    unused = ";".join(f'note: {{{{ "{n}" }}}} #é' for n in range(12))
    text = f"Sales report\n\nClient;Order Date;Net Sales;{unused}\n7;15.01.2024;1,5{';' * 12}\n"
    settings = Settings.from_variables(draft(text, "it's: {{ a }}.csv"))
    assert read_input("activity", settings)["revenue"].to_pylist() == [1.5]


def test_a_column_that_is_not_found_is_left_to_fill_in(draft):
    assert draft("Who,Date\n")["attrition_activity"]["columns"]["customer_id"] == "YOUR HEADER"


def test_a_configuration_is_not_overwritten(draft, tmp_path):
    draft("customer_id,occurred_at\n")
    (tmp_path / "attrition.yml").write_text("mine")
    result = CliRunner().invoke(main, ["init", "export.csv"])
    assert (result.exit_code, (tmp_path / "attrition.yml").read_text()) == (1, "mine")
    assert "--force" in result.output


def test_files_of_several_inputs_make_one_configuration(init, tmp_path):
    files = {
        "jan.csv": f"{ORDERS}1,a@x.io,2024-01-05,10,paid\n",
        "people.csv": "customer,signup date\n1,2024-01-01\n",
        "feb.csv": "Status,Amount,Date,Email,Customer\nfailed,10,2024-02-05,b@x.io,3\n"
        "paid,10,2024-02-06,a@x.io,2\n",
    }
    assert init(files).exit_code == 0
    drafted = yaml.safe_load((tmp_path / "attrition.yml").read_bytes())
    assert drafted["attrition_customers"]["path"] == "people.csv"
    activity = drafted["attrition_activity"]
    assert (activity["path"], activity["keep"]) == (["jan.csv", "feb.csv"], {"status": ["paid"]})
    assert activity["columns"]["customer_id"] == "customer"  # not the email, which people.csv lacks


def test_a_glob_stays_a_glob_and_no_file_counts_twice(init):
    result = init({"a1.csv": ORDERS, "a2.csv": ORDERS}, "a*.csv", "./a1.csv")
    assert 'path: "a*.csv"' in result.output


def test_files_of_one_input_must_have_one_layout(init, tmp_path):
    result = init({"a.csv": ORDERS, "b.csv": "Client,Order Date,Total\n"})
    assert result.exit_code == 1
    assert 'a.csv has "customer", "date", "amount", and b.csv has "Client"' in result.output
    assert not (tmp_path / "attrition.yml").exists()


def test_a_second_currency_asks_for_a_rate(init):
    rows = "".join(f"a,2024-01-05,1,{code}\n" for code in ("eur", "GBP", "gbp"))
    output = init({"a.csv": f"customer,date,amount,paid in\n{rows}"}).output
    assert 'currency: "paid in"' in output
    assert "attrition_currency: GBP" in output
    assert "# attrition_exchange_rates: {EUR: RATE}" in output


def test_equal_prices_that_could_be_totals_are_left_to_the_user(init):
    rows = "1,a,2024-01-05,25\n1,a,2024-01-05,25\n2,b,2024-01-06,25\n"
    output = init({"a.csv": f"order_id,customer,date,amount\n{rows}"}).output
    assert 'TO SETTLE: "amount" is the same on every line' in output
    assert "\n  revenue_per" not in output


@pytest.mark.parametrize(("zeros", "guest_ids"), [(2, None), (20, ["0"])])
def test_the_id_0_is_a_guest_only_where_it_stands_out(draft, zeros, guest_ids):
    rows = "0,2024-01-05\n" * zeros + "1,2024-01-05\n2,2024-01-05\n"
    assert draft(f"customer,date\n{rows}")["attrition_activity"].get("guest_ids") == guest_ids


def test_a_placeholder_email_does_not_replace_the_id(draft):
    rows = "".join(f"{n},none@shop.io,2024-01-05,10,paid\n" for n in range(1, 40))
    assert draft(ORDERS + rows)["attrition_activity"]["columns"]["customer_id"] == "customer"


def test_a_long_file_is_looked_at_to_its_end(draft, monkeypatch):
    monkeypatch.setattr(cells, "_HEAD_ROWS", 2)
    rows = "1,a@x.io,2024-01-05,10,paid\n" * 3 + "1,a@x.io,2024-01-06,10,failed\n"
    assert draft(ORDERS + rows)["attrition_activity"]["keep"] == {"status": ["paid"]}


def test_odd_cells_stay_text_and_fail_nothing(draft):
    odd = "it's\u2028a: {{ b }}\n#\x7f"
    rows = f'1,,soon,twelve,"{odd}"\n1,,2024-01-05,1e999,failed\n'
    assert draft(ORDERS + rows)["attrition_activity"]["keep"] == {"status": [odd]}


def test_a_ragged_file_is_drafted_from_its_headers(init):
    result = init({"a.csv": f"{ORDERS}1,a@x.io,2024-01-05,10,paid\n1,2\n"})
    assert result.exit_code == 0
    assert "Only the headers were looked at, since row 3" in result.output


def test_an_event_with_no_amount_counts_whatever_its_kind(draft):
    rows = "user,time,event type\n1,2024-01-05,login\n1,2024-01-06,error\n"
    assert "keep" not in draft(rows)["attrition_activity"]
