"""Importing this does the work that every dbt run repeats, so that forked runs can skip it."""

import gc
import importlib
import os
import tempfile

from dbt.cli.main import dbtRunner
from dbt_common.tests import enable_test_caching

from attrition.project import project_folder

HEAVY = (
    *("churn.effects", "churn.scoring", "churn.routes.fit", "customers.outlook", "forecast.fit"),
    *("subscriptions.fit", "publish.results"),
)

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
