"""Runs dbt on local Spark as a user would, and compares what it wrote with DuckDB's tables."""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from builds import run_dbt

RELATIVE_TOLERANCE = 1e-9
ABSOLUTE_TOLERANCE = 1e-12
# Beside the marts: the hashed payloads, each entry's verdict, and the sample that MD5 draws.
HASHED = ("ledger_payloads", "ledger_entries", "churn_sample")
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC"
SMALL_AND_LOCAL = {
    "spark.master": "local[2]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "3g",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
    # So that a small input is split as a large one would be.
    "spark.attrition.keysPerTask": "250",
    "spark.attrition.rowsPerTask": "20000",
    "spark.attrition.bytesOnDriver": "20000",
}


def run_on_spark(folder, variables, command="build", select=None, **configuration):
    folder.mkdir(exist_ok=True)
    java = f"{QUICK_START} -Dderby.system.home={folder}"
    places = {"spark.sql.warehouse.dir": folder / "tables", "spark.driver.extraJavaOptions": java}
    lines = (
        f"{name} {value}\n" for name, value in (SMALL_AND_LOCAL | places | configuration).items()
    )
    (folder / "spark-defaults.conf").write_text("".join(lines))
    environment = {"SPARK_CONF_DIR": str(folder), "SPARK_LOCAL_IP": "127.0.0.1"}
    command = f"{command} --target spark"
    return run_dbt(folder, variables, select, command, cold=True, environment=environment)


def differences(on_duckdb, on_spark):
    """Every way in which the builds differ: in a node's status, or in a table. Neither may err."""
    expected = on_duckdb.statuses
    found = [
        f"{node}: {status} against {expected.get(node)}"
        for node, status in on_spark.statuses.items()
        if status != expected.get(node) or status == "error"
    ]
    if found:
        return found
    internal = set(on_duckdb.query("select table_name from duckdb_tables()").table_name)
    tables = [("", mart) for mart in on_duckdb.marts()]
    tables += [("_internal", table) for table in HASHED if table in internal]
    with duckdb.connect(on_duckdb.database, read_only=True) as db:
        for suffix, table in tables:
            files = Path(on_spark.folder, "tables", f"attrition{suffix}.db", table, "*.parquet")
            ours, theirs = db.table(f"main{suffix}.{table}"), db.read_parquet(str(files))
            if ours.columns != theirs.columns or (not suffix and ours.types != theirs.types):
                found.append(f"{table}: {ours.description} against {theirs.description}")
            else:
                found += [f"{table}: {each}" for each in row_differences(ours, theirs)]
    return found


def row_differences(ours, theirs):
    """Doubles may differ within the tolerance, and nothing else at all."""
    doubles = [c for c, kind in zip(ours.columns, ours.types, strict=True) if kind == "DOUBLE"]
    order = ", ".join(f'"{c}"' for c in sorted(ours.columns, key=doubles.__contains__))
    # pandas holds a null double as NaN.
    columns = ", ".join(["*", *(f'"{c}" is null as "{c} is null"' for c in doubles)])
    expected, found = (rows.order(order).select(columns).df() for rows in (ours, theirs))
    if len(expected) != len(found):
        yield f"{len(expected)} rows against {len(found)}"
        return
    for column in expected:
        a, b = expected[column], found[column]
        if column in doubles:
            same = np.isclose(a, b, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE, equal_nan=True)
        else:
            same = ((a == b).fillna(False) | (pd.isna(a) & pd.isna(b))).to_numpy(bool)
        if not same.all():
            row = same.argmin()
            yield f"{column} in {(~same).sum()} rows, such as {a[row]!r} against {b[row]!r}"
