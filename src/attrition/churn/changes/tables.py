"""Both detectors over every segment.

`windows` has segment, customer_key, first_week and last_week. `directions` has, for each segment,
columns of `activity` as measure, measure_name and direction. A direction of 0 is not watched.
`seasons` is churn_seasons.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from attrition.arrays import Flags, Integers, rows_by
from attrition.churn.changes.exposure import ORDER_SIZE, SPEND, watched_histories
from attrition.churn.changes.hindsight import Detection, detect_deteriorations
from attrition.churn.changes.histories import Histories
from attrition.churn.changes.noise import Noise, Scale
from attrition.churn.changes.replay import replay

# In a customer's own orders. However regular customers are, one missed order is no change, and
# neither is one that is a third smaller.
_LEAST_UNITS = {SPEND: 0.5, ORDER_SIZE: 0.1}
# Spend and order size move together, so they count much of their evidence twice.
_MONEY_STRICTNESS = 2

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
    """Customers of the segments in which the same things are watched."""

    segments: list[str]
    segment: Integers  # Each customer's place in `segments`.
    histories: Histories
    measures: list[str]
    directions: Integers
    label: str


def find_deteriorations(
    windows: pa.Table, activity: pa.Table, directions: pa.Table, seasons: pa.Table
) -> pa.Table:
    """One row for each window."""
    tables = [DETECTIONS.empty_table()]
    for watched in _watched(windows, activity, directions, seasons):
        histories = watched.histories
        found = _in_hindsight(watched)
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


def _in_hindsight(watched: _Watched) -> list[Detection]:
    """Money is searched apart, since each further signal raises the price of a change in any."""
    is_money = np.isin(watched.measures, (SPEND, ORDER_SIZE))

    def search(columns: Flags, strictness: float = 1) -> list[Detection]:
        histories = watched.histories.signals(columns)
        return detect_deteriorations(histories, watched.directions[columns], strictness=strictness)

    if not is_money.any():
        return search(~is_money)
    return [
        money if money.onset and not behaviour.onset else behaviour
        for behaviour, money in zip(
            search(~is_money), search(is_money, _MONEY_STRICTNESS), strict=True
        )
    ]


def replay_alarms(
    windows: pa.Table, activity: pa.Table, directions: pa.Table, seasons: pa.Table, scales: pa.Table
) -> pa.Table:
    """One row for each alarm, which stood from the end of `raised_week` through `last_week`.

    `scales` are whole segments', from `measure_noise` and `pool_noise`.
    """
    known = {(row.pop("segment"), row.pop("measure")): Scale(**row) for row in scales.to_pylist()}
    tables = [ALARMS.empty_table()]
    for watched in _watched(windows, activity, directions, seasons):
        histories = watched.histories
        if not histories.length.any():
            continue
        # Order size has no scale where nobody has ordered.
        own = [
            [known.get((segment, measure), Scale(0, 1, False)) for measure in watched.measures]
            for segment in watched.segments
        ]
        alarms = replay(histories, watched.directions, own, watched.segment)
        first_week = histories.first_week[alarms.customer]
        weeks = [first_week + week for week in (alarms.onset, alarms.raised, alarms.last)]
        tables.append(pa.table([histories.customer_key[alarms.customer], *weeks], schema=ALARMS))
    return pa.concat_tables(tables)


def measure_noise(
    windows: pa.Table, activity: pa.Table, directions: pa.Table, seasons: pa.Table
) -> pa.Table:
    """One row for each watched measure of each customer with a whole week."""
    tables = [NOISE.empty_table()]
    for watched in _watched(windows, activity, directions, seasons):
        for column, measure in enumerate(watched.measures):
            histories, signal = watched.histories, column
            if measure == ORDER_SIZE:
                histories, signal = histories.per_exposure(column), 0
            noise = Noise.measure(histories, signal)
            segment = pa.array(watched.segments).take(watched.segment[histories.length > 0])
            labels = (measure, int(watched.directions[column]))
            repeated = [pa.repeat(label, len(noise.weeks)) for label in labels]
            tables.append(pa.table([segment, *repeated, *vars(noise).values()], schema=NOISE))
    return pa.concat_tables(tables)


def pool_noise(noise: pa.Table) -> pa.Table:
    """One row for each segment and watched measure, given the noise of whole segments."""
    rows = []
    for (segment, measure, direction), own in noise.to_pandas().groupby(NOISE.names[:3]):
        pooled = Noise(*(own[field.name].to_numpy() for field in fields(Noise)))
        scale = Scale.pool(pooled, direction)
        scale = replace(scale, unit=max(scale.unit, _LEAST_UNITS.get(measure, 0)))
        rows.append({"segment": segment, "measure": measure, **vars(scale)})
    return pa.Table.from_pylist(rows, schema=SCALES)


def _watched(
    windows: pa.Table, activity: pa.Table, directions: pa.Table, seasons: pa.Table
) -> Iterator[_Watched]:
    """Segments go together where they can, since a small one costs as much as a batch."""
    by_segment = rows_by(directions.filter(pc.field("direction") != 0), "segment")
    alike = defaultdict(list)
    for segment in sorted(windows["segment"].unique().to_pylist()):
        rows = by_segment[segment].sort_by("measure").to_pydict()
        signals = zip(rows["measure"], rows["measure_name"], rows["direction"], strict=True)
        alike[tuple(signals)].append(segment)
    for watched, segments in alike.items():
        measures, names, worse = map(list, zip(*watched, strict=True))
        label = ", ".join(
            f"{name} {'rising' if direction > 0 else 'falling'}"
            for name, direction in zip(names, worse, strict=True)
        )
        own = windows.filter(pc.field("segment").isin(segments)).sort_by("customer_key")
        places = pd.Index(segments).get_indexer(own["segment"].to_pandas())
        histories = watched_histories(own, activity, seasons, measures, worse)
        yield _Watched(segments, places, histories, measures, np.array(worse), label)
