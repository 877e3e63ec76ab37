"""Both detectors over every segment.

`windows` has segment, customer_key, first_week and last_week. `directions` has, for each segment,
columns of `activity` as measure, measure_name and direction. A direction of 0 is not watched.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.arrays import Integers
from attrition.churn.changes.hindsight import detect_deteriorations
from attrition.churn.changes.histories import Histories
from attrition.churn.changes.noise import Noise, Scale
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
NOISE = pa.schema(
    [
        *((name, pa.string()) for name in ("segment", "measure")),
        ("direction", pa.int32()),
        *(
            (field.name, pa.int32() if field.name.startswith("weeks") else pa.float64())
            for field in fields(Noise)
        ),
    ]
)
SCALES = pa.schema(
    [
        *((name, pa.string()) for name in ("segment", "measure")),
        *((name, pa.float64()) for name in ("floor", "unit")),
        ("can_spike", pa.bool_()),
    ]
)


@dataclass(frozen=True)
class _Watched:
    """Customers of one segment, and what is watched there."""

    segment: str
    histories: Histories
    measures: list[str]
    directions: Integers
    label: str


def find_deteriorations(windows: pa.Table, activity: pa.Table, directions: pa.Table) -> pa.Table:
    """One row for each window."""
    tables = [DETECTIONS.empty_table()]
    for watched in _segments(windows, activity, directions):
        histories = watched.histories
        found = detect_deteriorations(histories, watched.directions)
        last_changes = [each.breakpoints[-1] if each.breakpoints else None for each in found]
        columns = [
            histories.customer_key,
            [each.status for each in found],
            [watched.label] * len(found),
            [len(each.breakpoints) for each in found],
            *(
                pc.add(pa.array(positions, pa.int64()), histories.first_week)
                for positions in (last_changes, [each.onset for each in found])
            ),
        ]
        tables.append(pa.table(columns, schema=DETECTIONS))
    return pa.concat_tables(tables)


def replay_alarms(
    windows: pa.Table, activity: pa.Table, directions: pa.Table, scales: pa.Table
) -> pa.Table:
    """One row for each alarm, which stood from the end of `raised_week` through `last_week`.

    `scales` are whole segments', from `measure_noise` and `pool_noise`.
    """
    known = {(row.pop("segment"), row.pop("measure")): Scale(**row) for row in scales.to_pylist()}
    tables = [ALARMS.empty_table()]
    for watched in _segments(windows, activity, directions):
        histories = watched.histories
        if not histories.length.any():
            continue
        own = [known[watched.segment, measure] for measure in watched.measures]
        alarms = replay(histories, watched.directions, own)
        first_week = histories.first_week[alarms.customer]
        weeks = [first_week + week for week in (alarms.onset, alarms.raised, alarms.last)]
        tables.append(pa.table([histories.customer_key[alarms.customer], *weeks], schema=ALARMS))
    return pa.concat_tables(tables)


def measure_noise(windows: pa.Table, activity: pa.Table, directions: pa.Table) -> pa.Table:
    """One row for each watched measure of each customer with a whole week."""
    tables = [NOISE.empty_table()]
    for watched in _segments(windows, activity, directions):
        for column, measure in enumerate(watched.measures):
            noise = Noise.measure(watched.histories, column)
            labels = (watched.segment, measure, int(watched.directions[column]))
            repeated = [[label] * len(noise.weeks) for label in labels]
            tables.append(pa.table([*repeated, *vars(noise).values()], schema=NOISE))
    return pa.concat_tables(tables)


def pool_noise(noise: pa.Table) -> pa.Table:
    """One row for each segment and watched measure, given the noise of whole segments."""
    rows = []
    for (segment, measure, direction), own in noise.to_pandas().groupby(NOISE.names[:3]):
        pooled = Noise(*(own[field.name].to_numpy() for field in fields(Noise)))
        rows.append({"segment": segment, "measure": measure, **vars(Scale.pool(pooled, direction))})
    return pa.Table.from_pylist(rows, schema=SCALES)


def _segments(windows: pa.Table, activity: pa.Table, directions: pa.Table) -> Iterator[_Watched]:
    for segment in sorted(windows["segment"].unique().to_pylist()):
        is_own = pc.field("segment") == segment
        watched = directions.filter(is_own & (pc.field("direction") != 0))
        watched = watched.sort_by("measure").to_pylist()
        measures = [row["measure"] for row in watched]
        label = ", ".join(
            f"{row['measure_name']} {'rising' if row['direction'] > 0 else 'falling'}"
            for row in watched
        )
        histories = Histories.from_tables(windows.filter(is_own), activity, measures)
        worse = np.array([row["direction"] for row in watched])
        yield _Watched(segment, histories, measures, worse, label)
