"""Runs the audit's and the ledger's compiled SQL on other inputs, without starting dbt.

The SQL is the demo build's, so variables that Jinja reads (states and rules) need a real build.
"""

import json
import re

import duckdb
import yaml

from attrition.inputs.reader import read_input
from attrition.ledger.tables import checkpoint_table, stored_payloads
from attrition.settings import Settings, settings_table


class ReplayedSql:
    """Answers as a Build does, and makes each table when it is first needed."""

    def __init__(self, demo, variables):
        assert not {"attrition_states", "attrition_retirement_rules"} & set(variables)
        manifest = json.loads((demo.folder / "target/manifest.json").read_text())
        self._nodes = {node["name"]: node for node in manifest["nodes"].values()}
        self._demo, self._variables, self._made = demo, variables, set()
        self._db = duckdb.connect(config={"threads": 1})
        self._db.execute("attach ':memory:' as attrition; use attrition")

    def query(self, sql):
        for name in set(re.findall(r"from (\w+)", sql)) & set(self._nodes):
            sql = re.sub(rf"from {name}\b", f"from {self._table(name)}", sql)
        return self._db.sql(sql).df()

    def status(self, test_name):
        return "fail" if self._select(test_name).fetchall() else "pass"

    def _table(self, name):
        node = self._nodes[name]
        if name not in self._made:
            rows = self._rows(name)
            self._db.execute(f"create schema if not exists {node['schema']}")
            self._db.register("new_rows", rows)
            self._db.execute(f"create table {node['relation_name']} as from new_rows")
            if "stop_on_problem" in str(node["config"]["post-hook"]):
                problems = rows["problem"].drop_null() if "problem" in rows.column_names else []
                if len(problems):
                    raise RuntimeError(problems[0].as_py())
            self._made.add(name)
        return node["relation_name"]

    def _rows(self, name):
        settings = Settings.from_variables(self._variables)
        if name == "settings":
            return settings_table(yaml.safe_dump(self._variables))
        if name.startswith("read_"):
            return read_input(name.removeprefix("read_"), settings)
        if name == "ledger_checkpoint":
            return checkpoint_table(settings.ledger and settings.ledger.checkpoint)
        if name == "ledger_payloads":
            return stored_payloads(
                self._db.sql(f"from {self._table('stg_ledger')}").to_arrow_table()
            )
        if self._nodes[name]["resource_type"] == "seed":
            with duckdb.connect(self._demo.database, read_only=True) as db:
                return db.sql(f"from {self._nodes[name]['relation_name']}").to_arrow_table()
        return self._select(name).to_arrow_table()

    def _select(self, name):
        node = self._nodes[name]
        for parent in node["depends_on"]["nodes"]:
            self._table(parent.split(".")[2])
        return self._db.sql(node["compiled_code"])
