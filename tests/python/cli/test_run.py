import csv
import itertools
import json
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import duckdb
import postgres
import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from attrition.cli.main import main
from attrition.cli.parsed_project import parsed_project
from attrition.cli.variables import gather_variables
from attrition.publish import results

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
        (None, ["--activity", "a.csv", "--only", "audit"], "needs attrition_predictions or"),
        (None, ["--only", "churn", "--publish-url-env", "BI_URL"], "would drop the other parts"),
        ("attrition_only: all", [], "Choose from cohorts, subscriptions, forecast, churn, audit"),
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
        (None, ["--publish-url-env", "postgres://u:hunter2@h"], "its name to --publish-url-env"),
        (None, ["--publish-url-env", "UNSET_URL"], "UNSET_URL is not set"),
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


def test_a_run_shows_and_publishes_its_own_answers_beside_another(tmp_path, monkeypatch):
    def write(folder, rate):
        with duckdb.connect(folder / "attrition.duckdb") as db:
            db.execute(f"create or replace table audit__summary as select {rate}::double as rate")
        return []

    def overtaken(staging, out):
        move_in(staging, out)
        write(out, 0.75)

    def answers(_, marts):
        rate = marts.db.sql("from audit__summary").fetchall()[0][0]
        return {"rate": SimpleNamespace(said=f"The rate is {rate}")}

    move_in = results._move_in
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BI_URL", "sqlite:///bi.db")
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # pytest keeps its own handlers
    monkeypatch.setattr("attrition.cli.dbt_build.dbt_build", lambda _, __, to: write(to, 0.25))
    monkeypatch.setattr("attrition.cli.summary.read_answers", answers)
    monkeypatch.setattr(results, "_move_in", overtaken)
    monkeypatch.setattr("attrition.report.workbook.write_workbook", lambda *_: 1 / 0)
    output = CliRunner().invoke(main, ["run"]).output
    assert "The rate is 0.25" in output
    assert "report.xlsx was not written" in output
    assert CliRunner().invoke(main, ["run", "--publish-url-env", "BI_URL"]).exit_code == 0
    with sa.create_engine("sqlite:///bi.db", poolclass=sa.NullPool).begin() as db:
        assert db.exec_driver_sql("select * from audit__summary").all() == [(0.25,)]
        db.exec_driver_sql("drop table audit__summary")
        db.exec_driver_sql("create table audit__summary (mine text)")
    refused = CliRunner().invoke(main, ["run", "--publish-url-env", "BI_URL", "--out", "kept"])
    assert refused.exit_code == 4
    assert (tmp_path / "kept/attrition.duckdb").exists()


@pytest.fixture
def warehouse(request, tmp_path, monkeypatch):
    """With predictions in it. PostgreSQL where that is installed, and otherwise SQLite."""
    url = sa.make_url(
        request.getfixturevalue("postgres_url")
        if postgres.find_programs()
        else f"sqlite:///{tmp_path / 'shop.db'}"
    )
    monkeypatch.setenv("DBT_SHOP", str(url._replace(password=None)))
    if url.password:
        monkeypatch.setenv("DBT_SHOP_CONNECT_ARGS", json.dumps({"password": url.password}))
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    with engine.begin() as db:
        db.exec_driver_sql(
            "create table p (prediction_id int, model_id text, created_at date, hit int)"
        )
        db.exec_driver_sql(
            "insert into p values (1, 'gone', '2024-01-01', 1), (2, 'm', '2024-01-02', 0),"
            "(3, 'm', '2024-01-03', 1), (4, 'm', '2024-01-04', 1)"
        )
    return engine


def stop(folder, arguments, stage, how):
    """Stops a run at that stage, and waits until its dbt is gone."""
    with subprocess.Popen(
        [*COMMAND, *arguments], cwd=folder, stderr=subprocess.PIPE, text=True, process_group=0
    ) as run:
        next(line for line in run.stderr if line.startswith(stage))
        assert list((folder / "tmp").iterdir())
        run.send_signal(how)
        assert "Traceback" not in run.stderr.read()
    for _ in range(200):
        listed = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True)
        states = [
            state for group, state in map(str.split, listed.splitlines()) if int(group) == run.pid
        ]
        left = [*(folder / "tmp").iterdir(), *(folder / OUT).glob(".attrition-*/")]
        if not left and all(state.startswith("Z") for state in states):
            return run.returncode
        time.sleep(0.05)
    pytest.fail(f"{how.name} left {left} and the processes {states}")


def test_results_are_replaced_whole_or_not_at_all(tmp_path, monkeypatch, warehouse):
    out = tmp_path / OUT
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    (out / "csv").mkdir(parents=True)
    (out / "csv/my__notes.csv").write_text("mine")
    (tmp_path / "p.yml").write_text("attrition_predictions: {url_env: DBT_SHOP, table: p}")
    (tmp_path / "m.csv").write_text("model_id,lifecycle_status\nm,active\n")
    (tmp_path / ORDERS).write_text("Who's,occurred_at,revenue,segment\n007,2024-01-05,-0,=1+1\n")
    (tmp_path / "c.yml").write_text("attrition_activity: {path: x, columns: {customer_id: Who's}}")
    on_orders = ["run", "--activity", ORDERS, "--out", OUT]

    round_trip = ["--config", "p.yml", "--models", "m.csv", "--publish-url-env", "DBT_SHOP"]
    broken = attrition(tmp_path, "run", *round_trip, "--out", OUT)
    assert broken.returncode == 3, broken.stderr
    assert "no_orphan_predictions" in broken.stdout
    assert (out / "parquet/audit__cohort_rates.parquet").exists()
    assert (out / "report.xlsx").exists()
    good = contents(out)
    schema = "attrition" if warehouse.name == "postgresql" else "main"
    with warehouse.connect() as db:
        published = set(sa.inspect(db).get_table_names(schema)) - {"p", "attrition_columns"}
        assert published == {path.stem for path in out.glob("parquet/*")}
        rates = f"select all_cohort_rate, live_only_rate from {schema}.audit__summary"
        assert db.exec_driver_sql(rates).one() == pytest.approx((3 / 4, 2 / 3))

    failed = attrition(tmp_path, *on_orders)
    assert failed.returncode == 1
    assert failed.stderr.splitlines()[-1].startswith(f"Error: attrition_activity: {ORDERS} has no")
    assert contents(out) == good

    sound = [*on_orders, "--config", "c.yml"]
    assert stop(tmp_path, sound, "Preparing", signal.SIGTERM) == 1
    assert stop(tmp_path, sound, "Preparing", signal.SIGHUP) == 1
    assert stop(tmp_path, sound, "Building", signal.SIGKILL) == -signal.SIGKILL
    assert contents(out) == good

    other = attrition(tmp_path, *sound)
    assert other.returncode == 0, other.stderr
    assert not list(out.rglob("audit__*"))
    assert (out / "csv/my__notes.csv").read_text() == "mine"
    with duckdb.connect(out / "attrition.duckdb", read_only=True) as db:
        assert db.sql("select segment from cohorts__panel").fetchall() == [("=1+1",)]
        assert not db.sql("from duckdb_tables() where table_name like 'audit%'").fetchall()
    with (out / "csv/cohorts__panel.csv").open() as file:
        assert next(csv.DictReader(file))["segment"] == "'=1+1"


def test_one_domain_is_built_with_its_notes_and_its_part_of_the_report(tmp_path, replay_sql):
    orders = [
        f"c{joined}-{n},{2023 + month // 12}-{month % 12 + 1:02}-01,{10 + n}"
        for joined in range(15)
        for n in range(12)
        for month in range(joined, min(joined + n + 1, 15))
    ]
    file = tmp_path / "orders.csv"
    file.write_text("\n".join(["customer_id,occurred_at,revenue", *orders]))

    ran = attrition(tmp_path, "run", "--activity", file.name, "--only", "forecast")

    assert ran.returncode == 0, ran.stderr
    assert "Revenue ahead" in ran.stdout
    assert "Warning" not in ran.stderr
    marts = {path.stem for path in tmp_path.glob("results/csv/*")}
    assert {"forecast__overall", "plan__responses", "cohorts__panel", "run__notes"} <= marts
    assert not [name for name in marts if name.startswith(("churn", "customers", "subscriptions"))]
    page = (tmp_path / "results/report.html").read_text("utf-8")
    assert "Revenue ahead" in page
    assert "How customers leave" not in page
    total = "select sum(forecast) as total from forecast__overall"
    whole = replay_sql({"attrition_activity": str(file)}).query(total).total[0]
    with duckdb.connect(tmp_path / "results/attrition.duckdb", read_only=True) as db:
        assert db.sql(total).fetchall() == [(pytest.approx(whole),)]
        assert not db.sql("from run__notes where part like 'churn%'").fetchall()


def test_asking_a_shop_for_subscriptions_says_why_there_are_none(tmp_path, replay_sql):
    (tmp_path / "a.csv").write_text("customer_id,occurred_at,revenue\na,2024-01-05,3\n")
    variables = {"attrition_activity": str(tmp_path / "a.csv"), "attrition_only": "Subscriptions"}
    built = replay_sql(variables)
    notes = " ".join(built.query("from run__notes").reason)
    assert "Only the part subscriptions was built" in notes
    assert "no MRR to show" in notes
    assert built.query("from run__settings").only_part.tolist() == ["subscriptions"]


def test_a_parse_is_kept_until_the_code_or_a_setting_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("ATTRITION_CACHE", str(tmp_path / "cache"))
    model = tmp_path / "models/a.sql"
    model.parent.mkdir()
    model.write_text("select 1")
    parses = itertools.count()

    def parse(path="may.csv", **keys):
        variables = {"attrition_activity": {"path": path, **keys}}
        return parsed_project(tmp_path, variables, lambda: next(parses))

    assert [parse(), parse(), parse("june.csv"), parse(signals=["a"])] == [0, 0, 0, 1]
    model.write_text("select 2")
    assert [parse(), parse()] == [2, 2]
    for kept in (tmp_path / "cache").iterdir():
        kept.write_bytes(kept.read_bytes()[:2])
    assert [parse(), parse()] == [3, 3]
    for n in range(20):
        parse(table=n)
    assert len(list((tmp_path / "cache").iterdir())) == 8
    monkeypatch.setenv("ATTRITION_CACHE", str(model / "cannot be made"))
    assert [parse(), parse()] == [24, 25]
