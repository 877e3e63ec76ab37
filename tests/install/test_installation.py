"""The last commit, installed each way into a new environment outside the checkout."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import duckdb
import postgres
import pytest
import sqlalchemy as sa
import yaml
from manual import GETTING_STARTED, commands
from packaging.requirements import Requirement

PROJECT = Path(__file__).resolve().parents[2]
UV = Path(sys.executable).with_name("uv")
ORDERS = "Client,Order Date,Total\n" + "".join(
    f"c{customer},2024-{month:02}-15,{customer + 1}\n"
    for customer in range(40)
    for month in range(1 + customer % 6, 13, 1 + customer % 3)
)
REVENUE = sum(int(line.rpartition(",")[2]) for line in ORDERS.splitlines()[1:])
THREAD_POOLS = "import numpy, threadpoolctl; print(threadpoolctl.threadpool_info())"

HOST = {
    "dbt_project.yml": "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}\n",
    "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}",
    "seeds/orders.csv": ORDERS,
    "seeds/accounts.csv": "customer_id,segment\n" + "".join(f"c{n},eu\n" for n in range(40)),
    "models/sources.yml": "sources: [{name: crm, schema: main, tables: [{name: accounts}]}]",
    # These share their names with Attrition's models.
    "models/stg_activity.sql": "select * from {{ ref('orders') }}",
    "models/stg_customers.sql": "select 1 as id",
    "models/settings.sql": "select 'mine' as whose",
    "models/cohorts__panel.sql": """
        {% if var('attrition_activity', none) %}
        select sum(revenue) as revenue from {{ ref('attrition', 'cohorts__panel') }}
        {% else %} select 0 as revenue {% endif %}""",
}
HOST_VARIABLES = """vars:
  attrition_activity:
    ref: stg_activity
    columns: {customer_id: Client, occurred_at: Order Date, revenue: Total}
  attrition_customers: {source: crm.accounts}
"""


@pytest.fixture(autouse=True)
def as_in_a_users_shell(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    # uv compiles nothing, so with this set every command would compile every library again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def run(*command, cwd):
    finished = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout[-3000:] + finished.stderr[-3000:]
    return finished.stdout


def revision():
    return run("git", "rev-parse", "HEAD", cwd=PROJECT).strip()


def install(requirement, folder, pins=PROJECT / "constraints.txt"):
    environment = folder / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment, cwd=folder)
    run(UV, "pip", "install", "--python", environment, "-c", pins, requirement, cwd=folder)
    return environment


def lowest_pins():
    """Each dependency at its lower bound, which it must have."""
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    for line in project["dependencies"] + project["optional-dependencies"]["postgres"]:
        needed = Requirement(line)
        [lowest] = [rule.version for rule in needed.specifier if rule.operator == ">="]
        yield f"{needed.name}=={lowest}"


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    return install(f"git+{PROJECT.as_uri()}@{revision()}", tmp_path_factory.mktemp("git"))


def files_of(environment):
    return {path for path in environment.rglob("*") if "__pycache__" not in path.parts}


def query(database, sql):
    with duckdb.connect(database, read_only=True) as db:
        return db.sql(sql).fetchall()


def check_the_main_job(environment, folder):
    attrition = environment / "bin/attrition"
    installed = files_of(environment)
    (folder / "orders.csv").write_text(ORDERS)
    assert "version" in run(attrition, "--version", cwd=folder)
    for words in commands(GETTING_STARTED):
        run(attrition, *words, cwd=folder)
    results = folder / "results/attrition.duckdb"
    assert query(results, "select sum(revenue) from cohorts__panel") == [(REVENUE,)]
    assert query(results, "select max(horizon) from forecast__cohorts") == [(12,)]
    assert files_of(environment) == installed


def test_the_wheel_at_the_lowest_versions_allowed(tmp_path):
    run(UV, "build", "--out-dir", tmp_path / "dist", PROJECT, cwd=tmp_path)
    (tmp_path / "lowest.txt").write_text("\n".join(lowest_pins()))
    [wheel] = tmp_path.glob("dist/*.whl")
    environment = install(f"{wheel}[postgres]", tmp_path, tmp_path / "lowest.txt")
    check_the_main_job(environment, tmp_path)
    # Too old a threadpoolctl fails in silence: it finds no BLAS to limit.
    assert "'blas'" in run(environment / "bin/python", "-c", THREAD_POOLS, cwd=tmp_path)


def test_a_git_url(from_git, tmp_path):
    check_the_main_job(from_git, tmp_path)


def test_the_documented_ci_job_in_a_users_repository(from_git, tmp_path, monkeypatch):
    section = (PROJECT / "docs/ledger.md").read_text().partition("### In CI")[2]
    configuration, workflow = re.findall(r"```yaml\n(.*?)```", section, re.DOTALL)[:2]
    job = yaml.safe_load(workflow)["jobs"]["invariants"]
    installing, checking = (step["run"] for step in job["steps"] if "run" in step)
    (tmp_path / "attrition.yml").write_text(configuration)
    (tmp_path / "models.csv").write_text("model_id,lifecycle_status\n1,active\n2,demoted\n")
    (tmp_path / "predictions.csv").write_text(
        "prediction_id,model_id,created_at,hit\n1,1,2024-01-01,1\n2,2,2024-01-02,0\n"
    )
    [secret] = job["env"]
    monkeypatch.setenv(secret, f"sqlite:///{tmp_path / 'books.sqlite'}")
    monkeypatch.setenv("PATH", str(from_git / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("VIRTUAL_ENV", str(from_git))
    # The environment has no pip of its own, so uv's stands in.
    installing = installing.replace("URL@main", f"{PROJECT.as_uri()}@{revision()}")
    run("sh", "-c", f"{shlex.quote(str(UV))} {installing}", cwd=tmp_path)
    for command in ("adopt", "checkpoint"):
        run("attrition", "ledger", command, "--config", "attrition.yml", cwd=tmp_path)

    with (tmp_path / "predictions.csv").open("a") as predictions:
        predictions.write("3,gone,2024-01-03,0\n")
    failed = subprocess.run(["sh", "-c", checking], cwd=tmp_path, capture_output=True, text=True)
    assert failed.returncode == 3, failed.stderr
    assert "no_orphan_predictions" in failed.stdout
    violations = "select violation, model_id from ledger__violations"
    found = query(tmp_path / "results/attrition.duckdb", violations)
    assert found == [("orphan_predictions", "gone")]


def test_a_host_project(from_git, tmp_path):
    dbt = from_git / "bin/dbt"
    host = tmp_path / "shop"
    packages = json.dumps({"packages": [{"git": PROJECT.as_uri(), "revision": revision()}]})
    write_files(host, HOST | {"packages.yml": packages})
    database = host / "shop.duckdb"
    run(dbt, "deps", cwd=host)

    run(dbt, "build", cwd=host)
    marts = "select table_name from duckdb_tables() where schema_name = 'main_attrition' order by 1"
    assert query(database, marts) == [
        ("inputs__reconciliation",),
        ("run__notes",),
        ("run__settings",),
    ]

    (host / "dbt_project.yml").write_text(HOST["dbt_project.yml"] + HOST_VARIABLES)
    run(dbt, "build", cwd=host)
    assert query(database, "from main.cohorts__panel") == [(REVENUE,)]
    assert query(database, "from main.settings") == [("mine",)]
    assert query(database, "select distinct segment from main_attrition.cohorts__panel") == [
        ("eu",)
    ]
    assert not query(database, "from information_schema.tables where table_name like 'demo%'")
    own = query(
        database, "select table_name from information_schema.tables where table_schema = 'main'"
    )
    assert len(own) == 6
    parents = json.loads((host / "target/manifest.json").read_bytes())["parent_map"]
    assert parents["model.attrition.source_activity"] == ["model.shop.stg_activity"]
    assert parents["model.attrition.source_customers"] == ["source.shop.crm.accounts"]


@pytest.mark.skipif(not postgres.find_programs(), reason="needs PostgreSQL's server programs")
def test_a_host_on_postgres_is_stopped_and_can_run_its_own_models(from_git, tmp_path):
    pins = ("-c", PROJECT / "constraints.txt")
    run(UV, "pip", "install", "--python", from_git, *pins, "dbt-postgres==1.11.0", cwd=tmp_path)
    dbt = from_git / "bin/dbt"
    with postgres.running_server(postgres.find_programs()) as url:
        output = url.translate_connect_args(username="user", database="dbname")
        output |= {"type": "postgres", "schema": "public"}
        files = {
            "dbt_project.yml": HOST["dbt_project.yml"] + "vars: {attrition_activity: {ref: sales}}",
            "profiles.yml": json.dumps({"shop": {"target": "dev", "outputs": {"dev": output}}}),
            "packages.yml": json.dumps({"packages": [{"local": str(PROJECT)}]}),
            "models/sales.sql": "select 1 as id",
            "models/stg_customers.sql": "select 1 as id",
            "models/wins.sql": "select * from {{ ref('attrition', 'cohorts__panel') }}",
        }
        write_files(tmp_path, files)
        (tmp_path / "dbt_packages").mkdir()
        (tmp_path / "dbt_packages/attrition").symlink_to(PROJECT)

        def contents():
            found = sa.inspect(sa.create_engine(url, poolclass=sa.NullPool))
            relations = found.get_view_names() + found.get_table_names()
            return found.get_schema_names(), sorted(relations)

        schemas, _ = contents()
        stopped = subprocess.run([dbt, "build"], cwd=tmp_path, capture_output=True, text=True)
        assert stopped.returncode != 0
        assert stopped.stdout.count("Attrition cannot be built on postgres") == 1, stopped.stdout
        assert "docs/warehouses.md" in stopped.stdout
        assert "Traceback" not in stopped.stdout + stopped.stderr
        assert contents() == (schemas, [])

        run(dbt, "build", "--exclude", "package:attrition+", cwd=tmp_path)
        assert contents() == (schemas, ["sales", "stg_customers"])
