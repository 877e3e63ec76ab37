"""Importing this does the work that every dbt run repeats, so that forked runs can skip it."""

import gc
import importlib
import os
import tempfile

import jinja2
from dbt.cli.main import dbtRunner
from dbt_common.tests import enable_test_caching

from attrition.project import project_folder

HEAVY = (
    *("churn.effects", "churn.scoring", "churn.routes.fit", "customers.outlook", "forecast.fit"),
    *("subscriptions.fit", "publish.results"),
)

COMPILED = {}
compile_anew = jinja2.Environment.compile


def compile_once(environment, source, *arguments, **keys):
    """dbt compiles a model's Jinja to parse it, and again to run it."""
    if not isinstance(source, str) or arguments or keys:
        return compile_anew(environment, source, *arguments, **keys)
    key = type(environment), source
    if key not in COMPILED:
        COMPILED[key] = compile_anew(environment, source)
    return COMPILED[key]


jinja2.Environment.compile = compile_once
gc.disable()
for name in HEAVY:
    importlib.import_module(f"attrition.{name}")
enable_test_caching()  # keeps parsed Jinja by its text, as dbt's own tests do
os.chdir(project_folder())
with tempfile.TemporaryDirectory() as folder:
    dbtRunner().invoke(["parse", "--quiet", "--target-path", folder, "--log-path", folder])
gc.collect()
gc.freeze()
gc.set_threshold(10_000)  # as the project's plugin does, once dbt has parsed
gc.enable()
