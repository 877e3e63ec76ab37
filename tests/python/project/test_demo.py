import json
import shutil

import duckdb
import pytest
from builds import run_dbt


@pytest.fixture(scope="module")
def nodes(demo):
    manifest = json.loads((demo.folder / "target/manifest.json").read_text())
    return [node for node in manifest["nodes"].values() if node["config"]["enabled"]]


def test_the_demo_is_green_and_says_it_is_the_demo(demo):
    assert demo.returncode == 0, demo.output
    assert "WARNING" not in demo.output
    assert demo.query("from run__notes").reason.str.contains("simulated demo data").any()


def test_each_mart_is_described_contracted_and_tested(demo, nodes):
    marts = [n for n in nodes if n["resource_type"] == "model" and n["schema"] == "main"]
    tested = {id for n in nodes if n["resource_type"] == "test" for id in n["depends_on"]["nodes"]}
    assert sorted(mart["name"] for mart in marts) == demo.marts()
    for mart in marts:
        assert "__" in mart["name"]
        assert mart["description"], mart["name"]
        assert mart["contract"]["enforced"], mart["name"]
        assert all(column["description"] for column in mart["columns"].values()), mart["name"]
        assert mart["unique_id"] in tested


def test_every_ref_names_its_package(nodes):
    # With one argument, a host project's model of the same name would replace ours.
    for node in nodes:
        if node["resource_type"] == "model":
            assert all(ref["package"] == "attrition" for ref in node["refs"]), node["name"]


def test_each_data_test_of_a_mart_can_fail(demo, nodes, tmp_path):
    """Each kind of rule in every test fails on some damage: rows repeated, or a column changed."""
    damage = {
        "DOUBLE": ["'nan'", "-1", "2", "1e12", "null"],
        "BIGINT": ["-1", "1000000000", "null"],
        "INTEGER": ["-1", "null"],
        "VARCHAR": ["'?'", "null"],
    }
    tests = [
        n for n in nodes if n["resource_type"] == "test" and "__" in (n.get("attached_node") or "")
    ]
    assert tests
    with duckdb.connect(shutil.copy(demo.database, tmp_path)) as db:

        def broken_rules(test, change):
            db.execute(f"begin; {change}")
            failures = db.sql(f"select distinct broken_rule from ({test['compiled_code']})")
            kinds = {_kind_of(rule) for (rule,) in failures.fetchall()}
            db.execute("rollback")
            return kinds

        for test in tests:
            mart = test["attached_node"].split(".")[-1]
            columns = db.sql(f"select column_name, column_type from (describe {mart})").fetchall()
            changes = [f"insert into {mart} from {mart}"]
            blank = f"insert into {mart} default values"  # some marts are empty in the demo
            changes += [
                f'{blank}; update {mart} set "{name}" = {value}'
                for name, kind in columns
                for value in damage.get(kind, [])
            ]
            unbroken = {"grain", "conditions"} & set(test["test_metadata"]["kwargs"])
            unbroken |= {"finite" for _, kind in columns if kind == "DOUBLE"}
            assert unbroken, test["name"]
            while unbroken and changes:
                unbroken -= broken_rules(test, changes.pop(0))
            assert not unbroken, test["name"]


def _kind_of(rule):
    return "grain" if "each key" in rule else "finite" if "infinity" in rule else "conditions"


def test_real_input_leaves_no_demo_table_and_one_row_is_an_answer(demo, tmp_path):
    shutil.copy(demo.database, tmp_path)
    with duckdb.connect(tmp_path / "attrition.duckdb") as db:
        db.execute("create table my_own as select 1 as kept")
    (tmp_path / "orders.csv").write_text("customer_id,occurred_at,revenue\na,2024-01-05,1\n")

    built = run_dbt(tmp_path, {"attrition_activity": str(tmp_path / "orders.csv")})

    assert built.returncode == 0, built.output
    tables = built.query("from information_schema.tables").table_name
    assert not tables.str.match("demo_|audit_|ledger_").any()
    assert "my_own" in built.marts()
    assert len(built.query("from cohorts__panel")) == 1
    assert built.query("from forecast__cohorts").empty
    assert {"forecast", "churn"} <= set(
        built.query("from run__notes").part.str.split(r"\W|_").str[0]
    )
