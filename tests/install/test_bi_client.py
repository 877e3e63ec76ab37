"""The published file, read with the DuckDB 1.4 and SQLAlchemy that BI drivers bundle."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import duckdb
from builds import run_dbt

from attrition.publish.tables import write_tables

UV = Path(sys.executable).with_name("uv")
# Answers each line of SQL on one connection, which it holds.
DASHBOARD = """
import json, sys, sqlalchemy as sa
with sa.create_engine(f"duckdb:///{sys.argv[1]}?access_mode=read_only").connect() as held:
    for sql in sys.stdin:
        print(json.dumps([list(row) for row in held.execute(sa.text(sql))]), flush=True)
"""
NEWCOMER = """
import duckdb, json, sys
with duckdb.connect(sys.argv[1], read_only=True) as db:
    print(json.dumps(db.sql(sys.argv[2]).fetchall()))
"""
VIOLATORS = "select distinct model_id from ledger__violations"


def test_an_old_client_queries_the_file_while_a_second_build_runs(tmp_path):
    python = tmp_path / "client/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", python.parents[1]], check=True)
    drivers = ["duckdb==1.4.*", "duckdb-engine", "sqlalchemy==1.4.*"]
    subprocess.run([UV, "pip", "install", "--python", python, *drivers], check=True)
    database = tmp_path / "results/attrition.duckdb"

    def build(model):
        """An archived model with no date breaks an invariant, which is a finding to publish."""
        (tmp_path / "m.csv").write_text(f"model_id,lifecycle_status\n{model},archived\n")
        return run_dbt(tmp_path, {"attrition_models": str(tmp_path / "m.csv")}, cold=True)

    def newcomer(sql):
        return json.loads(subprocess.check_output([python, "-c", NEWCOMER, database, sql]))

    database.parent.mkdir()
    with duckdb.connect() as first:
        first.execute("create table ledger__violations as select 'first' as model_id")
        write_tables(first, ["ledger__violations"], database.parent)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, "-c", DASHBOARD, database], **pipes) as dashboard:

        def held(sql):
            print(sql, file=dashboard.stdin, flush=True)
            return json.loads(dashboard.stdout.readline())

        assert held("select version()")[0][0].startswith("v1.4.")
        seen = []
        with ThreadPoolExecutor() as pool:
            second = pool.submit(build, "second")
            while not wait([second], timeout=2).done:
                assert held(VIOLATORS) == [["first"]]
                seen += newcomer(VIOLATORS)
        assert "Published" in second.result().output, second.result().output
        assert held(VIOLATORS) == [["first"]]

    assert second.result().status("archived_models_have_archived_at") == "fail"
    assert seen[0] == ["first"]
    assert seen == sorted(seen)
    assert newcomer(VIOLATORS) == [["second"]]
    assert newcomer("from duckdb_columns() where not internal and coalesce(comment, '') = ''") == []
    reopened = subprocess.check_output(
        [python, "-c", DASHBOARD, database], input=VIOLATORS.encode()
    )
    assert json.loads(reopened) == [["second"]]
