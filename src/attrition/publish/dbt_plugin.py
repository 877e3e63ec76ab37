"""Gives dbt's SQL hooks the function `attrition_publish`, since SQL cannot swap files.

As the first of our code that dbt loads, it also tunes the interpreter for the run.
"""

import gc
import sys
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin

from attrition.errors import InputError


class Plugin(BasePlugin):  # type: ignore[misc]
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        # The parsed project lasts for the whole run, so searching it for garbage is wasted time.
        gc.freeze()
        gc.set_threshold(10_000)
        # After each call into NumPy, a fit would wait 5 ms for a thread that runs plain Python.
        sys.setswitchinterval(0.0005)

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        def attrition_publish(marts: list[str], folder: str) -> list[str]:
            """Returns what stopped it, or "", then any warnings. Raising would print a trace."""
            from attrition.publish.results import publish

            try:
                with conn.cursor() as db:
                    return ["", *publish(db, marts, Path(folder))]
            except (InputError, OSError, duckdb.Error) as error:
                return [f"The results could not be published in {folder}: {error}"]

        conn.create_function("attrition_publish", attrition_publish, side_effects=True)
