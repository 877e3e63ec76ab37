"""Compares a table that Spark wrote with DuckDB's."""

import duckdb
import numpy as np
import pandas as pd

RELATIVE_TOLERANCE = 1e-9
ABSOLUTE_TOLERANCE = 1e-12


def differences(database, spark_warehouse, schema, table):
    """What differs: anything in names, types or exact columns, and doubles beyond the tolerance."""
    folder = spark_warehouse / f"{schema.replace('main', 'attrition')}.db" / table
    with duckdb.connect(database, read_only=True) as db:
        ours, theirs = db.table(f"{schema}.{table}"), db.read_parquet(f"{folder}/*.parquet")
        if ours.columns != theirs.columns or (schema == "main" and ours.types != theirs.types):
            return [f"{table}: {ours.columns} {ours.types} against {theirs.columns} {theirs.types}"]
        doubles = [c for c, kind in zip(ours.columns, ours.types, strict=True) if kind == "DOUBLE"]
        order = ", ".join(f'"{c}"' for c in sorted(ours.columns, key=doubles.__contains__))
        expected, found = ours.order(order).df(), theirs.order(order).df()
    if len(expected) != len(found):
        return [f"{table}: {len(expected)} rows against {len(found)}"]
    complaints = []
    for column in expected:
        a, b = expected[column], found[column]
        if column in doubles:
            same = np.isclose(a, b, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE, equal_nan=True)
        else:
            same = ((a == b).fillna(False) | (pd.isna(a) & pd.isna(b))).to_numpy(bool)
        if not same.all():
            row = same.argmin()
            complaints.append(f"{table}.{column}: {(~same).sum()} rows, as {a[row]!r}, {b[row]!r}")
    return complaints
