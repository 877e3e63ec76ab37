"""Change points for every customer, from sparse weekly activity."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from attrition.churn.change_points import detect_deterioration
from attrition.churn.panel import Floats, Integers, signal_names

SCHEMA = pa.schema(
    [
        ("customer_key", pa.int32()),
        ("status", pa.string()),
        ("signals", pa.string()),
        ("change_points", pa.int32()),
        ("last_change_week", pa.int32()),
        ("onset_week", pa.int32()),
    ]
)


def find_deteriorations(
    windows: pa.Table, activity_weeks: pa.Table, directions: pa.Table, signals: pa.Table
) -> pa.Table:
    """One row for each of `windows`: segment, customer_key, first_week and last_week.

    Fewer active days is always bad. A signal is watched in the segments where `directions`
    (segment, signal_number, direction) says which way is bad.
    """
    activity = activity_weeks.sort_by([("customer_key", "ascending"), ("week", "ascending")])
    keys, weeks = (activity[name].to_numpy().astype(np.int64) for name in ("customer_key", "week"))
    columns = ["active_days", *(f"signal_{number + 1}" for number in range(len(signals)))]
    values = np.column_stack([activity[name].cast(pa.float64()).to_numpy() for name in columns])
    names = ["active days", *signal_names(signals)]
    known = directions.sort_by("signal_number").to_pylist()

    rows: list[dict[str, Any]] = []
    for segment, members in windows.sort_by("customer_key").to_pandas().groupby("segment"):
        watched = {0: -1} | {
            row["signal_number"]: row["direction"] for row in known if row["segment"] == segment
        }
        label = ", ".join(
            f"{names[column]} {'rising' if direction > 0 else 'falling'}"
            for column, direction in watched.items()
        )
        bounds = members[["customer_key", "first_week", "last_week"]].to_numpy().tolist()
        histories = _dense_histories(bounds, keys, weeks, values[:, list(watched)])
        for (key, first_week, _), series in zip(bounds, histories, strict=True):
            found = detect_deterioration(series, np.array(list(watched.values())))
            changes = [first_week + int(index) for index in found.breakpoints]
            rows.append(
                {
                    "customer_key": key,
                    "status": str(found.status),
                    "signals": label,
                    "change_points": len(changes),
                    "last_change_week": max(changes, default=None),
                    "onset_week": None if found.onset is None else first_week + found.onset,
                }
            )
    return pa.Table.from_pylist(rows, schema=SCHEMA)


def _dense_histories(
    bounds: Sequence[Sequence[int]], keys: Integers, weeks: Integers, values: Floats
) -> Iterator[Floats]:
    for key, first_week, last_week in bounds:
        own = slice(*np.searchsorted(keys, [key, key + 1]))
        inside = (weeks[own] >= first_week) & (weeks[own] <= last_week)
        series = np.zeros((max(last_week - first_week + 1, 0), values.shape[1]))
        series[weeks[own][inside] - first_week] = values[own][inside]
        yield series
