"""Runs dbt as a user would, with the warehouse and artifacts in a scratch folder."""

import atexit
import json
import multiprocessing.forkserver
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import duckdb
import pandas as pd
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

    def rerun(self, model, **tables):
        """A model's compiled SQL, on the given columns in place of its parents."""
        manifest = json.loads((self.folder / "target/manifest.json").read_text())
        sql = manifest["nodes"][f"model.attrition.{model}"]["compiled_code"]
        db = duckdb.connect()
        for name, columns in tables.items():
            db.register(name, pd.DataFrame(columns))
        return db.sql(re.sub(r'"\w+"\."\w+"\.', "", sql))

    @property
    def statuses(self):
        results = json.loads((self.folder / "target/run_results.json").read_text())["results"]
        return {result["unique_id"]: result["status"] for result in results}

    def status(self, node_name):
        return next(s for node, s in self.statuses.items() if node.split(".")[2] == node_name)


def run_dbt(folder, variables, select=None, command="build", cold=False, environment=()):
    """A cold run is the `dbt` program itself, with its own imports and hash seed.

    Any other is forked from a process that has dbt loaded, which saves seconds of start-up.
    """
    folder.mkdir(exist_ok=True)
    arguments = [*command.split(), "--no-use-colors", "--vars", yaml.safe_dump(variables)]
    if select:
        arguments += ["--select", *select.split(), "--indirect-selection", "cautious"]
    if "url_env" in str(variables):  # so that a search for the password covers the fullest log
        arguments += ["--log-level-file", "debug"]
    environment = (
        _users_environment()
        | dict(environment)
        | {
            "ATTRITION_DB": str(folder / "attrition.duckdb"),
            "DBT_TARGET_PATH": str(folder / "target"),
            "DBT_LOG_PATH": str(folder / "logs"),
        }
    )
    run = _run_cold if cold else _run_forked
    returncode = run(arguments, environment, folder / "output.txt")
    (folder / "returncode").write_text(str(returncode))
    return Build(folder)


def _users_environment():
    """As in a user's shell, nothing outside the project limits the threads."""
    return {name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}


def _run_cold(arguments, environment, output):
    command = [Path(sys.executable).with_name("dbt"), *arguments]
    with output.open("w") as file:
        return subprocess.call(command, cwd=PROJECT, env=environment, stdout=file, stderr=file)


def _run_forked(arguments, environment, output):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["warm_dbt", "builds"])
    # The server takes its environment from ours, and ignores our sys.path before Python 3.13.
    inherited = _users_environment() | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with mock.patch.dict(os.environ, inherited, clear=True):
        multiprocessing.forkserver.ensure_running()
    process = context.Process(target=_become_dbt, args=(arguments, environment, output))
    process.start()
    process.join()
    return process.exitcode


def _become_dbt(arguments, environment, output):
    from dbt.cli.main import cli

    os.chdir(PROJECT)
    os.environ.clear()
    os.environ.update(environment)
    with output.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.argv = ["dbt", *arguments]
    try:
        cli()
    finally:
        atexit._run_exitfuncs()  # dbt closes the warehouse there, and a fork would skip it
