"""Split the SQL panel into segments, and gather what is fitted on each into one table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from attrition.arrays import Flags, Integers
from attrition.churn.panel import Panel
from attrition.progress import counted

# The usual rule of thumb for the events that one coefficient needs.
FEWEST_EVENTS = 10
# Attributes name a customer by either their key, or their segment and id.
_IDENTITY = ("segment", "customer_id", "customer_key", "customer")
SEGMENTS_AT_ONCE = 2  # each holds up to a gigabyte

Row = dict[str, Any]


@dataclass(frozen=True)
class Segment:
    name: str
    is_inferred: bool
    panel: Panel
    earlier_panel: Panel  # With the lapse rules as they stood a horizon before the as-of date.
    attributes: pd.DataFrame  # Long: customer, attribute, attribute_value, attribute_number.
    customer_keys: Integers  # By the panel's customer number.
    is_subscription: bool = False  # Its scores come from its renewals.
    is_undated: bool = False  # It has tenures and no calendar.
    # By customer number, whether their score comes from this fit. None means everyone's does.
    is_scored: Flags | None = None
    # By customer number, where this is no real segment but several that share a model.
    own_segments: NDArray[np.object_] | None = None


def split_segments(
    signals: Sequence[str], sample: pa.Table, weeks: pa.Table, spans: pa.Table, attributes: pa.Table
) -> Iterator[Segment]:
    """A segment's panel is its `weeks`, or its `spans` if it has no activity."""
    everyone = sample.to_pandas().sort_values("draw")
    everyone["customer"] = everyone["draw"] - 1
    keyed = attributes.to_pandas().merge(everyone.filter(_IDENTITY))
    for name, members in everyone.groupby("segment", sort=True):
        has_activity = members["segment_has_activity"].iloc[0]
        is_inferred = bool(members["is_inferred"].iloc[0])
        if is_inferred and not has_activity:
            continue
        keys = members["customer_key"].to_numpy(np.int64)
        rows = _rows_of(keys, weeks if has_activity else spans)
        views = [rows]
        if is_inferred:
            views = [rows.filter(pc.invert(rows[flag])) for flag in ("is_lapsed", "was_lapsed")]
        panels = [
            Panel.from_table(
                view, pd.Index(keys).get_indexer(view["customer_key"].to_numpy()), signals
            )
            for view in views
        ]
        own = keyed[keyed["segment"] == name]
        is_shared = "own_segment" in members and members["own_segment"].notna().any()
        yield Segment(
            name=str(name),
            is_inferred=is_inferred,
            panel=panels[0],
            earlier_panel=panels[-1],
            attributes=own,
            customer_keys=keys,
            is_subscription=bool(members["is_subscription"].iloc[0]),
            is_undated=bool(members["is_undated"].iloc[0]),
            is_scored=members["is_scored"].to_numpy(bool) if "is_scored" in members else None,
            own_segments=members["own_segment"].to_numpy(object) if is_shared else None,
        )


def _rows_of(keys: Integers, table: pa.Table) -> pa.Table:
    """Taking rows costs only those taken. A filter would pass over every column whole."""
    batches = [
        batch.take(np.flatnonzero(np.isin(batch["customer_key"].to_numpy(), keys, kind="table")))
        for batch in table.to_batches()
    ]
    return pa.Table.from_batches(batches, table.schema)


def by_segment(
    fit: Callable[..., Iterable[Row]], schema: pa.Schema, signals: Sequence[str]
) -> Callable[..., pa.Table]:
    """`fit` as a function of the tables of `split_segments`. Any further tables go on to `fit`."""

    def fit_tables(
        sample: pa.Table, weeks: pa.Table, spans: pa.Table, attributes: pa.Table, *more: pa.Table
    ) -> pa.Table:
        def rows_of(segment: Segment) -> pa.Table:
            rows = [{"segment": segment.name, **row} for row in fit(segment, *more)]
            return pa.Table.from_pylist(rows, schema=schema)

        segments = split_segments(signals, sample, weeks, spans, attributes)
        with ThreadPoolExecutor(SEGMENTS_AT_ONCE) as threads:
            fits = [threads.submit(rows_of, each) for each in segments]
            try:
                tables = [each.result() for each in counted(fits, "segments")]
            finally:
                threads.shutdown(cancel_futures=True)  # an error need not wait for the rest
        return pa.concat_tables([schema.empty_table(), *tables])

    return fit_tables


def note(reason: str, needed: str) -> Row:
    return {"kind": "note", "reason": reason, "needed": needed}
