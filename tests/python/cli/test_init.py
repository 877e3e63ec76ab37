import pytest
import yaml
from click.testing import CliRunner

from attrition.cli.main import main
from attrition.inputs.reader import read_input
from attrition.settings import Settings


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, name="export.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        result = CliRunner().invoke(main, ["init", name])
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
        ("model_id,Status", "attrition_models", "model_id=model_id lifecycle_status=Status"),
    ],
)
def test_the_input_and_its_columns_are_guessed(draft, headers, variable, columns):
    expected = dict(pair.split("=") for pair in columns.split())
    assert draft(f"{headers}\n") == {variable: {"path": "export.csv", "columns": expected}}


def test_a_draft_reads_its_file_whatever_the_names(draft):
    unused = ";".join(f'note: {{{{ "{n}" }}}} #é' for n in range(12))
    text = f"Sales report\n\nClient;Order Date;Net Sales;{unused}\n7;15.01.2024;1,5\n"
    settings = Settings.from_variables(draft(text, "it's: {{ a }}.csv"))
    assert read_input("activity", settings)["revenue"].to_pylist() == [1.5]


def test_a_column_that_is_not_found_is_left_to_fill_in(draft):
    assert draft("Kunde,Date\n")["attrition_activity"]["columns"]["customer_id"] == "YOUR HEADER"


def test_a_configuration_is_not_overwritten(draft, tmp_path):
    draft("customer_id,occurred_at\n")
    (tmp_path / "attrition.yml").write_text("mine")
    result = CliRunner().invoke(main, ["init", "export.csv"])
    assert (result.exit_code, (tmp_path / "attrition.yml").read_text()) == (1, "mine")
    assert "--force" in result.output
