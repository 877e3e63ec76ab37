import csv
import signal
import subprocess
import sys

import duckdb
import pytest
from click.testing import CliRunner

from attrition.cli.main import main
from attrition.cli.variables import gather_variables

COMMAND = [sys.executable, "-c", "from attrition.cli.main import main; main()"]
OUT = "it's {{ out }}"
ORDERS = "{{ o'rders }} [1].csv"


def attrition(folder, *arguments):
    return subprocess.run([*COMMAND, *arguments], cwd=folder, capture_output=True, text=True)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_help_loads_nothing_heavy():
    probe = "import sys, attrition.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"dbt", "duckdb", "numpy", "pyarrow", "pydantic", "sqlalchemy"} & set(loaded)


@pytest.mark.parametrize(
    ("configuration", "arguments", "message"),
    [
        (None, ["--activity", "none.csv"], "attrition_activity: no file matches 'none.csv'"),
        (None, ["--activity", "a.csv", "--grain", "day"], "attrition_grain"),
        (None, ["--predictions", "a.csv"], "need attrition_models"),
        (None, ["--activity", "a.csv", "--out", "a.csv/results"], "a.csv/results: Not a directory"),
        ("attrition_activity: [", [], "not valid YAML"),
        ("attrition_activity: a.csv\nattrition_activity: b.csv", [], "twice, on lines 1 and 2"),
        ("attrition_activity: {columns: {revenue: a, revenue: b}}", [], "gives revenue twice"),
        ("attrition_activity: &a {path: *a}", [], "attrition_activity.path"),
        (None, ["--activity", "~orders.csv"], "no file matches '~orders.csv'"),
        ("- a.csv", [], "must hold variables"),
        ("activity: a.csv", [], "activity is not a variable"),
        ("attrition_grain: week", [], "names no input"),
        ("attrition_activity: {ref: orders}", [], "need your own dbt project"),
        ("attrition_activity: {url_env: 'postgres://u:hunter2@h', table: t}", [], "not the URL"),
    ],
)
def test_a_mistake_gets_one_plain_message(tmp_path, monkeypatch, configuration, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("customer_id,occurred_at\n")
    if configuration:
        (tmp_path / "c.yml").write_text(configuration)
        arguments = [*arguments, "--config", "c.yml"]
    result = CliRunner().invoke(main, ["run", *arguments])
    assert result.exit_code == 1
    assert result.output.startswith("Error: ")
    assert message in result.output
    assert "hunter2" not in result.output
    assert result.output.count("\n") == 1


def test_a_file_option_keeps_the_table_of_the_configuration(tmp_path):
    (tmp_path / "c.yml").write_text("attrition_activity: {url_env: SHOP_URL, table: orders}")
    (tmp_path / "shop.db").touch()
    path = str(tmp_path / "shop.db")
    variables = gather_variables(tmp_path / "c.yml", {"activity": path}, ["activity"])
    assert variables == {"attrition_activity": {"path": path, "table": "orders"}}


def test_results_are_replaced_whole_or_not_at_all(tmp_path):
    out = tmp_path / OUT
    (out / "csv").mkdir(parents=True)
    (out / "csv/my__notes.csv").write_text("mine")
    (tmp_path / "p.csv").write_text("prediction_id,model_id,created_at,hit\n1,gone,2024-01-01,1\n")
    (tmp_path / "m.csv").write_text("model_id,lifecycle_status\nm,active\n")
    (tmp_path / ORDERS).write_text("Who's,occurred_at,revenue,segment\n007,2024-01-05,-0,=1+1\n")
    (tmp_path / "c.yml").write_text("attrition_activity: {path: x, columns: {customer_id: Who's}}")
    on_orders = ["run", "--activity", ORDERS, "--out", OUT]

    broken = attrition(tmp_path, "run", "--predictions", "p.csv", "--models", "m.csv", "--out", OUT)
    assert broken.returncode == 3, broken.stderr
    assert "no_orphan_predictions" in broken.stdout
    assert (out / "parquet/audit__cohort_rates.parquet").exists()
    good = contents(out)

    failed = attrition(tmp_path, *on_orders)
    assert failed.returncode == 1
    assert failed.stderr.splitlines()[-1].startswith(f"Error: attrition_activity: {ORDERS} has no")
    assert contents(out) == good

    with subprocess.Popen(
        [*COMMAND, *on_orders, "--config", "c.yml"], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as interrupted:
        next(line for line in interrupted.stderr if line.startswith("Building"))
        interrupted.send_signal(signal.SIGTERM)
        assert "Traceback" not in interrupted.stderr.read()
    assert interrupted.returncode == 1
    assert contents(out) == good

    other = attrition(tmp_path, *on_orders, "--config", "c.yml")
    assert other.returncode == 0, other.stderr
    assert not list(out.rglob("audit__*"))
    assert (out / "csv/my__notes.csv").read_text() == "mine"
    with duckdb.connect(out / "attrition.duckdb", read_only=True) as db:
        assert db.sql("select segment from cohorts__panel").fetchall() == [("=1+1",)]
        assert not db.sql("from duckdb_tables() where table_name like 'audit%'").fetchall()
    with (out / "csv/cohorts__panel.csv").open() as file:
        assert next(csv.DictReader(file))["segment"] == "'=1+1"
