"""Runs dbt as a user would, with the warehouse and artifacts in a scratch folder."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb
import yaml

PROJECT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Build:
    folder: Path

    @property
    def returncode(self):
        return int((self.folder / "returncode").read_text())

    @property
    def output(self):
        return (self.folder / "output.txt").read_text()

    @property
    def database(self):
        return self.folder / "attrition.duckdb"

    def query(self, sql):
        with duckdb.connect(self.database, read_only=True) as db:
            return db.sql(sql).df()

    def marts(self):
        tables = self.query("select table_name from duckdb_tables() where schema_name = 'main'")
        return sorted(tables.table_name)

    def status(self, node_name):
        results = json.loads((self.folder / "target/run_results.json").read_text())["results"]
        return next(r["status"] for r in results if r["unique_id"].split(".")[2] == node_name)


def run_dbt(folder, variables, select=None, command="build"):
    folder.mkdir(exist_ok=True)
    arguments = [*command.split(), "--no-use-colors", "--vars", yaml.safe_dump(variables)]
    if select:
        arguments += ["--select", *select.split(), "--indirect-selection", "cautious"]
    if variables:  # unit tests do not depend on the input, so the demo build covers them
        arguments += ["--exclude-resource-type", "unit_test"]
    finished = subprocess.run(
        [Path(sys.executable).with_name("dbt"), *arguments],
        cwd=PROJECT,
        # As in a user's shell, nothing outside the project limits the threads.
        env={name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}
        | {
            "ATTRITION_DB": str(folder / "attrition.duckdb"),
            "DBT_TARGET_PATH": str(folder / "target"),
            "DBT_LOG_PATH": str(folder / "logs"),
        },
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    (folder / "output.txt").write_text(finished.stdout)
    (folder / "returncode").write_text(str(finished.returncode))
    return Build(folder)
