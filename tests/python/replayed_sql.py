"""Runs the project's SQL models on any inputs without starting dbt, which takes seconds.

It renders each model with the project's macros and the few parts of dbt's context that they use.
Of the Python models it has the readers, the ledger's and the fits, but not the demo's.
"""

import contextvars
import json
import re
import runpy
from functools import cache, partial
from types import SimpleNamespace

import duckdb
import jinja2
import yaml
from builds import PROJECT

from attrition.errors import InputError
from attrition.inputs.reader import load_input
from attrition.ledger.tables import checkpoint_table, state_spellings, stored_payloads
from attrition.settings import Settings
from attrition.settings.table import settings_table

JINJA = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
FILES = {
    path.stem: path
    for pattern in ("models/**/*.sql", "tests/*.sql", "seeds/*.csv")
    for path in PROJECT.glob(pattern)
}
FITS = {
    path.stem: path
    for domain in ("subscriptions", "forecast", "churn", "customers", "plans")
    for path in PROJECT.glob(f"python_models/{domain}/*.py")
}
MACROS = "\n".join(
    path.read_text()
    for path in sorted(PROJECT.glob("macros/**/*.sql"))
    if path.parent.name != "materializations"
)
compiled = cache(JINJA.from_string)
parsed_yaml = cache(yaml.safe_load)


class MacroReturnError(Exception):
    """dbt's `return` ends a macro as an exception does."""


class Relation(str):
    def render(self):
        return self


def _return(value):
    raise MacroReturnError(value)


def _called(macro, *arguments, **keys):
    try:
        return macro(*arguments, **keys)
    except MacroReturnError as returned:
        return returned.args[0]


class ReplayedSql:
    """Answers as a Build does, and makes each table when it is first needed."""

    def __init__(self, variables):
        self._variables, self._made = variables, set()
        self._settings = Settings.from_variables(variables)
        self._db = duckdb.connect(config={"threads": 1})
        macros = SimpleNamespace()
        self._context = {
            "attrition": macros,
            "adapter": SimpleNamespace(
                dispatch=lambda name, _: getattr(macros, f"default__{name}"),
                quote='"{}"'.format,
                get_columns_in_relation=lambda r: [{"name": c} for c in self._db.table(r).columns],
            ),
            "dbt": SimpleNamespace(hash="md5(cast({} as string))".format),
            "execute": True,
            "fromyaml": parsed_yaml,
            "load_relation": bool,
            "modules": SimpleNamespace(re=re),
            "project_name": "attrition",
            "ref": lambda _, name: self._table(name),
            "return": _return,
            "run_query": lambda sql: self._db.sql(sql).fetchall(),
            "target": SimpleNamespace(type="duckdb"),
            "tojson": json.dumps,
            "var": variables.get,
        }
        for name, macro in vars(compiled(MACROS).make_module(self._context)).items():
            setattr(macros, name, partial(_called, macro))

    def query(self, sql):
        for name in re.findall(r"from (\w+)", sql):
            if name in FILES or name.startswith("read_") or name in FITS:
                self._table(name)
        return self._db.sql(sql).df()

    def asking(self, variables, keep=("forecast_fit",)):
        """The same inputs with other variables, which must not change the tables kept."""
        other = ReplayedSql(self._variables | variables)
        for name in keep:
            other.give(name, self._db.table(self._table(name)).to_arrow_table())
        return other

    def give(self, name, rows):
        """Has these rows in place of a model's own."""
        self._db.register("new_rows", rows)
        self._db.execute(f"create table {name} as from new_rows")
        self._db.unregister("new_rows")
        self._made.add(name)

    def status(self, test_name):
        return "fail" if self._db.sql(self._render(test_name)[0]).fetchall() else "pass"

    def _render(self, name):
        config = {}
        context = self._context | {"config": lambda **keys: config.update(keys) or ""}
        return compiled(FILES[name].read_text()).render(context), config

    def _table(self, name):
        if name in self._made:
            return Relation(name)
        if name not in FILES:
            self.give(name, self._python_rows(name))
            self._stop_on_problem(name)
        elif FILES[name].suffix == ".csv":
            self._db.read_csv(FILES[name], header=True).create(name)
        else:
            sql, config = self._render(name)
            is_view = config.get("materialized") == "view" or FILES[name].parent.name == "sources"
            self._db.execute(f"create {'view' if is_view else 'table'} {name} as {sql}")
            if "stop_on_problem" in config.get("post_hook", ""):
                self._stop_on_problem(name)
        self._made.add(name)
        return Relation(name)

    def _stop_on_problem(self, name):
        if "problem" in self._db.table(name).columns:
            [(problem,)] = self._db.sql(f"select min(problem) from {name}").fetchall()
            if problem:
                raise InputError(problem)

    def _python_rows(self, name):
        if name == "settings":
            return settings_table(yaml.safe_dump(self._variables))
        if name in FITS:
            source = runpy.run_path(FITS[name])
            dbt = SimpleNamespace(ref=lambda _, name: self._db.table(self._table(name)))
            # As in a thread of dbt's, so that the model's lines of progress end with it.
            return contextvars.copy_context().run(source["model"], dbt, self._db)
        if name == "ledger_checkpoint":
            return checkpoint_table(self._settings.ledger and self._settings.ledger.checkpoint)
        if name == "ledger_payloads":
            return stored_payloads(self._db.table(self._table("stg_ledger")).to_arrow_table())
        if name == "state_spellings":
            seeded = self.query(
                "select lifecycle_status as state from lifecycle_states "
                "union select status from retirement_rules"
            )
            return state_spellings(*self._settings.state_names, *seeded.state.dropna())
        input_name = name.removeprefix("read_")
        given = self._db.sql(f"from {self._table(f'source_{input_name}')}")
        return load_input(self._db, input_name, self._settings, given)
