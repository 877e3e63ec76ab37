"""What the manual shows works: its queries, configurations, commands, names and links."""

import re
import signal
from pathlib import Path

import click
import duckdb
import openpyxl
import pytest
import yaml
from click.testing import CliRunner
from manual import (
    DOCS,
    GETTING_STARTED,
    PAGES,
    PROJECT,
    README,
    blocks,
    commands,
    links,
    prose,
    sections,
)

from attrition.cli.main import main
from attrition.settings import PREFIX, Settings

VARIABLES = {PREFIX + name for name in Settings.model_fields}
# Named like a variable or a mart, and neither.
LOOKALIKES = {
    *(PREFIX + name for name in ("", "internal", "columns", "spark", "stg_customers")),
    *("domain__thing", "cell__age", "cell__cohort"),
}
[ORDERS] = blocks(GETTING_STARTED, "csv")
FILES = {
    "orders.csv": ORDERS,
    "orders_2024.csv": ORDERS,
    "export.csv": "Name,Email,Financial Status,Paid at,Total,Created at\n"
    "#1,ann@x.io,paid,,25.00,2024-01-05 10:00:00 +0100\n",
    "invoices.csv": "id,Amount Due,Customer,Date (UTC),Subscription,Currency,Total,Status\n"
    "in_1,20.00,cus_A,2024-01-05 10:00,sub_1,eur,20.00,paid\n",
    "subscriptions.csv": "customer_id,started_at,ended_at,amount,interval\n"
    "cus_A,2024-01-05,,20,month\n",
    "rates.csv": "date,currency,rate\n2024-01-01,EUR,1.1\n",
    "models.csv": "model_id,lifecycle_status\n7,active\n8,demoted\n",
    "predictions.csv": "prediction_id,model_id,created_at,hit\n1,7,2024-01-01,1\n",
    "graded/january.csv": "prediction_id,model_id,created_at,hit\n1,7,2024-01-01,1\n",
}
WORKBOOKS = {
    "customers.xlsx": [("customer_id", "signed_up_at"), ("C17", "2024-01-15")],
    "models.xlsx": [("model_id", "lifecycle_status"), (7, "active")],
}


def each_page(having=lambda page: True):
    return pytest.mark.parametrize("page", list(filter(having, PAGES)), ids=lambda page: page.name)


def configurations(page):
    """The page's YAML that sets variables. The rest is for dbt or CI, and need only parse."""
    parsed = [yaml.safe_load(text) for text in blocks(page, "yaml")]
    variables = [document.get("vars", document) for document in parsed]
    return [given for given in variables if any(str(name).startswith(PREFIX) for name in given)]


@each_page(lambda page: blocks(page, "sql"))
def test_queries_give_rows_on_the_demo(page, demo):
    with duckdb.connect(demo.folder / "results/attrition.duckdb", read_only=True) as db:
        for query in blocks(page, "sql"):
            assert db.sql(query).fetchall(), query


@each_page(lambda page: blocks(page, "yaml"))
def test_configurations_are_accepted(page):
    for variables in configurations(page):
        # Many show only the lines to add beside an input.
        has_rows = variables.keys() & {"attrition_cohorts", "attrition_customers"}
        beside = {} if has_rows else {"attrition_activity": "orders.csv"}
        Settings.from_variables(beside | variables)


class ReadyToBuildError(Exception):
    """`attrition run` has accepted its options, configuration and files."""


@pytest.fixture
def users_folder(tmp_path, monkeypatch, demo):
    """The files that the pages name, and the demo's results in place of a build."""

    def stop(*_):
        raise ReadyToBuildError

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("attrition.cli.dbt_build.dbt_build", stop)
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # pytest keeps its own handlers
    monkeypatch.delenv("ATTRITION_RESULTS", raising=False)
    monkeypatch.setenv("SHOP_URL", "sqlite:///shop.db")
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    for name, rows in WORKBOOKS.items():
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(name)
    for name in ("results", "other"):
        Path(name).mkdir()
        Path(name, "attrition.duckdb").hardlink_to(demo.folder / "results/attrition.duckdb")


def run_command(words):
    if words[0] == "publish":  # the pages publish to PostgreSQL, which has its own tests
        main.commands["publish"].make_context("publish", words[1:], click.Context(main))
        return
    words, saved_as = (words[:-2], words[-1]) if ">" in words else (words, None)
    result = CliRunner().invoke(main, words)
    if words[0] == "run":
        assert isinstance(result.exception, ReadyToBuildError), (words, result.output)
    else:
        assert result.exit_code == 0, (words, result.output, result.exception)
    if saved_as:
        Path(saved_as).write_text(result.stdout)


@each_page(commands)
def test_commands_run_in_the_order_shown(page, users_folder):
    if not any(words[0] == "init" for words in commands(page)):
        shown = next(iter(configurations(page)), {})
        Path("attrition.yml").write_text(yaml.safe_dump(shown))
    for words in commands(page):
        run_command(words)


def test_getting_started_shows_the_draft_that_its_orders_give(users_folder):
    run_command(commands(GETTING_STARTED)[0])
    assert yaml.safe_load(Path("attrition.yml").read_text()) == configurations(GETTING_STARTED)[0]


@each_page()
def test_links_lead_somewhere(page):
    for path, anchor in links(prose(page)):
        target = page.parent / path if path else page
        assert target.is_file(), path
        assert not anchor or anchor in sections(target), f"{path}#{anchor}"


def test_the_names_of_marts_and_variables_exist():
    marts = {path.stem for path in PROJECT.glob("models/**/*__*.sql")}
    for page in PAGES:
        names = set(re.findall(r"`([a-z]\w+)", prose(page))) - LOOKALIKES
        assert {name for name in names if "__" in name} <= marts, page.name
        assert {name for name in names if name.startswith(PREFIX)} <= VARIABLES, page.name


def test_every_variable_is_in_the_reference():
    assert set(re.findall(r"\w+", prose(PROJECT / "docs/configuration.md"))) >= VARIABLES


def test_the_readme_lists_every_page():
    index = prose(README).partition("## Documentation")[2]
    assert {PROJECT / path for path, _ in links(index)} >= set(DOCS)


def test_the_readmes_figures_are_those_of_the_pages():
    rows = re.findall(r"\| ([\d.]+%?) .*(\[.*)", sections(README)["how-far-to-trust-it"])
    assert rows
    for figure, method in rows:
        [(path, anchor)] = links(method)
        assert figure in sections(PROJECT / path)[anchor]
