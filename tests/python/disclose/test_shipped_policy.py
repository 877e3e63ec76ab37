import re

import yaml
from builds import PROJECT
from click.testing import CliRunner

from attrition.cli.main import main
from attrition.disclose.policy import read_policy, shipped_policy

POLICY = read_policy(shipped_policy())
TYPES = {
    (model["name"], column["name"]): column["data_type"]
    for path in (PROJECT / "models").rglob("*.yml")
    for model in yaml.safe_load(path.read_text()).get("models", [])
    if "__" in model["name"]
    for column in model["columns"]
}
RELEASED = {name: rule for name, rule in POLICY.items() if rule.treatment != "withhold"}


def test_it_names_every_column_of_every_mart_and_no_other():
    assert sorted(TYPES.keys() - POLICY.keys()) == [], "add these to seeds/disclosure_policy.csv"
    assert sorted(POLICY.keys() - TYPES.keys()) == []


def test_no_text_date_or_fraction_leaves_as_it_is():
    for name, rule in RELEASED.items():
        if TYPES[name] == "string":
            assert rule.treatment in ("pseudonym", "filter"), name
            assert not re.fullmatch(rule.known_values or "", "Acme"), name
        elif TYPES[name] in ("date", "timestamp"):
            assert rule.treatment == "year", name
        elif TYPES[name] == "double":
            assert rule.decimals in range(5), name


def test_a_table_with_a_row_for_each_date_or_id_is_withheld_whole():
    finer = {"cohort", "period", "month", "origin", "replayed_on", "customer_id", "model_id"}
    tables = {table for table, column in TYPES if column in finer}
    # Of the violations, only the distinct kinds leave.
    assert [name for name in RELEASED if name[0] in tables] == [("ledger__violations", "violation")]


def test_it_can_be_printed_for_editing():
    printed = CliRunner().invoke(main, ["disclose", "--print-policy"])
    assert printed.output == shipped_policy().read_text()
