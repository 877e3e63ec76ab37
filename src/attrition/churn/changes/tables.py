"""Both detectors over every segment.

`windows` has segment, customer_key, first_week and last_week. `directions` has, for each segment,
columns of `activity` as measure, measure_name and direction. A direction of 0 is not watched.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.churn.changes.hindsight import detect_deterioration
from attrition.churn.changes.histories import Histories, Integers
from attrition.churn.changes.replay import replay

DETECTIONS = pa.schema(
    [
        ("customer_key", pa.int32()),
        ("status", pa.string()),
        ("signals", pa.string()),
        ("change_points", pa.int32()),
        ("last_change_week", pa.int32()),
        ("onset_week", pa.int32()),
    ]
)
ALARMS = pa.schema(
    [(name, pa.int32()) for name in ("customer_key", "onset_week", "raised_week", "last_week")]
)


def find_deteriorations(windows: pa.Table, activity: pa.Table, directions: pa.Table) -> pa.Table:
    """One row for each window."""
    rows = []
    for histories, worse, label in _segments(windows, activity, directions):
        keys, first_weeks = histories.customer_key.tolist(), histories.first_week.tolist()
        for key, first_week, series in zip(keys, first_weeks, histories, strict=True):
            found = detect_deterioration(series, worse)
            changes = found.breakpoints
            rows.append(
                {
                    "customer_key": key,
                    "status": found.status,
                    "signals": label,
                    "change_points": len(changes),
                    "last_change_week": first_week + changes[-1] if changes else None,
                    "onset_week": None if found.onset is None else first_week + found.onset,
                }
            )
    return pa.Table.from_pylist(rows, schema=DETECTIONS)


def replay_alarms(windows: pa.Table, activity: pa.Table, directions: pa.Table) -> pa.Table:
    """One row for each alarm, which stood from the end of `raised_week` through `last_week`."""
    tables = [ALARMS.empty_table()]
    for histories, worse, _ in _segments(windows, activity, directions):
        alarms = replay(histories, worse)
        first_week = histories.first_week[alarms.customer]
        weeks = [first_week + week for week in (alarms.onset, alarms.raised, alarms.last)]
        tables.append(pa.table([histories.customer_key[alarms.customer], *weeks], schema=ALARMS))
    return pa.concat_tables(tables)


def _segments(
    windows: pa.Table, activity: pa.Table, directions: pa.Table
) -> Iterator[tuple[Histories, Integers, str]]:
    for segment in sorted(windows["segment"].unique().to_pylist()):
        is_own = pc.field("segment") == segment
        watched = directions.filter(is_own & (pc.field("direction") != 0))
        watched = watched.sort_by("measure").to_pylist()
        measures = [row["measure"] for row in watched]
        label = ", ".join(
            f"{row['measure_name']} {'rising' if row['direction'] > 0 else 'falling'}"
            for row in watched
        )
        yield (
            Histories.from_tables(windows.filter(is_own), activity, measures),
            np.array([row["direction"] for row in watched]),
            label,
        )
