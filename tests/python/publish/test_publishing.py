import json
import subprocess
import sys

import duckdb
import pytest

from attrition.errors import InputError
from attrition.publish import results
from attrition.publish.dbt_plugin import Plugin
from attrition.publish.tables import write_tables

HOLD = """
import duckdb, sys
db = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
if sys.argv[2] == "write":
    db.execute("insert into a__one values (99)")
builds = "select min(a.build), min(b.build) from a__one a, a__two b"
for _ in sys.stdin:
    print(db.sql(builds).fetchall(), flush=True)
"""


def publish(out, build, marts=("a__one", "a__two")):
    with duckdb.connect() as warehouse:
        for mart in ("a__one", "a__two"):
            warehouse.execute(f"create table {mart} as select {build} as build")
        results.publish(warehouse, marts, out)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_copy_equals_the_marts_and_carries_every_description(demo):
    nodes = json.loads((demo.folder / "target/manifest.json").read_text())["nodes"]
    out = demo.folder / "results"
    with duckdb.connect(out / "attrition.duckdb", read_only=True) as db:
        tables = dict(db.sql("select table_name, comment from duckdb_tables()").fetchall())
        assert sorted(tables) == demo.marts()
        for mart, comment in tables.items():
            node = nodes[f"model.attrition.{mart}"]
            assert comment.split() == node["description"].split() != []
            columns = f"select column_name, comment from duckdb_columns() where table_name='{mart}'"
            assert dict(db.sql(columns).fetchall()) == {
                name: " ".join(column["description"].split())
                for name, column in node["columns"].items()
            }
            built = demo.query(f"from {mart}")
            assert db.sql(f"from {mart}").df().equals(built)
            assert db.read_parquet(str(out / f"parquet/{mart}.parquet")).df().equals(built)


@pytest.mark.parametrize("mode", ["read", "write"])
def test_a_client_keeps_its_whole_copy_and_blocks_nothing(tmp_path, mode):
    publish(tmp_path, 1)
    database = tmp_path / "attrition.duckdb"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLD, database, mode], **pipes) as client:

        def ask():
            print(file=client.stdin, flush=True)
            return client.stdout.readline().strip()

        assert ask() == "[(1, 1)]"
        publish(tmp_path, 2)
        assert ask() == "[(1, 1)]"
        with duckdb.connect(database, read_only=True) as db:
            assert db.sql("from a__one union all from a__two").fetchall() == [(2,), (2,)]


def test_a_failure_while_writing_changes_nothing(tmp_path):
    publish(tmp_path, 1)
    good = contents(tmp_path)
    with pytest.raises(duckdb.CatalogException):
        publish(tmp_path, 2, ["a__one", "a__missing"])
    assert contents(tmp_path) == good


def test_a_part_that_fails_costs_only_itself_and_is_named(tmp_path):
    with duckdb.connect() as warehouse:
        warehouse.execute(
            """
            create table audit__cohort_rates as select '<b>' as cohort_view, 0.5 as hit_rate;
            create table run__notes as select 'churn' as part, null::text as reason;
            create table audit__summary as select 0.5 all_cohort_rate, null live_only_rate, 0 gap;
            create table cohorts__retention_curves as from (values ('a', 0.5), ('b', 'nan'::double))
                t(segment, retention_on), (select 0 as age, 1 as retention_on_or_after)
            """
        )
        marts = [name for (name,) in warehouse.sql("show tables").fetchall()]
        Plugin("publish", {}).configure_connection(warehouse)
        call = "select unnest(attrition_publish(?, ?))"
        problem, *faults = [
            m for (m,) in warehouse.execute(call, [marts, str(tmp_path)]).fetchall()
        ]

    assert problem == ""
    assert sorted(path.stem for path in tmp_path.glob("csv/*")) == marts
    assert len(faults) == 4
    assert "\"How many stay\" out of the report, first in segment 'b'" in faults[-1]
    page = (tmp_path / "report.html").read_text()
    assert page.count('<p class="fault">') == 4
    assert "KeyError: &#39;&lt;b&gt;" in page
    assert '<figure id="curves"' in page


def test_only_its_own_stale_files_are_removed(tmp_path):
    publish(tmp_path, 1)
    (tmp_path / "parquet/mine.parquet").write_text("mine")
    publish(tmp_path, 2, ["a__one"])
    assert sorted(p.stem for p in tmp_path.glob("parquet/*")) == ["a__one", "mine"]


def test_the_warehouse_is_never_replaced(tmp_path):
    with (
        duckdb.connect(tmp_path / "attrition.duckdb") as warehouse,
        pytest.raises(InputError, match="would replace the warehouse"),
    ):
        results.publish(warehouse, [], tmp_path)


def test_text_stays_text_in_csv_and_numbers_stay_numbers(tmp_path):
    with duckdb.connect() as db:
        db.execute("create table a__one as select '=1+1' as segment, -1 as n")
        write_tables(db, ["a__one"], tmp_path)
    assert (tmp_path / "csv/a__one.csv").read_text() == "segment,n\n'=1+1,-1\n"
