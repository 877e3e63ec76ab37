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
    kinds = [("ledger__violations", "invariant"), ("ledger__violations", "violation")]
    assert [name for name in RELEASED if name[0] in tables] == kinds


def test_the_shares_of_routes_cannot_be_solved_for_the_number_lost():
    # Customers, lost and warned, on each route.
    routes = [(497, 231, 1), (429, 321, 203), (354, 201, 5), (175, 127, 26), (421, 254, 3)]
    routes.append((101, 95, 65))
    truth = sum(lost for _, lost, _ in routes)

    def agree(column, guess, share):
        decimals = POLICY["churn__routes", column].decimals
        return round(guess, decimals) == round(share, decimals)

    def fits(total, customers, lost, warned):
        return any(
            agree("share_of_losses", guess / total, lost / truth)
            and agree("lost_share", guess / round(guess * customers / lost), lost / customers)
            and agree("warned_share", round(guess * warned / lost) / guess, warned / lost)
            for guess in range(1, total)
        )

    totals = range(truth - 50, truth + 50)
    assert sum(all(fits(total, *route) for route in routes) for total in totals) > 50


def test_it_can_be_printed_for_editing():
    printed = CliRunner().invoke(main, ["disclose", "--print-policy"])
    assert printed.output == shipped_policy().read_text()
