import pandas as pd
import pytest


@pytest.fixture
def replay_orders(replay_sql, tmp_path):
    """Each keyword is a variable, and each table is written to a file for it."""

    def replay(orders, **variables):
        given = {}
        for name, value in (variables | {"activity": orders}).items():
            table, keys = value if isinstance(value, tuple) else (value, {})
            if isinstance(table, pd.DataFrame):
                table.to_csv(tmp_path / f"{name}.csv", index=False)
                value = {"path": str(tmp_path / f"{name}.csv")} | keys
            given[f"attrition_{name}"] = value
        return replay_sql(given)

    return replay
