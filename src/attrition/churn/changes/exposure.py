"""Set each weekly series against what the week offered: its season, or its number of orders."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from attrition.arrays import Floats
from attrition.churn.changes.histories import Histories
from attrition.churn.changes.partition import EXPOSURE_STEP

SPEND, ORDER_SIZE = "spend", "order_size"
# A customer's unit of money is the size of their first few orders, so no later week changes it.
_FIRST_ORDERS = 3
# In those units. One giant order is no habit to fall from.
_LARGEST_ORDER = 4


def watched_histories(
    windows: pa.Table,
    activity: pa.Table,
    seasons: pa.Table,
    measures: Sequence[str],
    directions: Sequence[int],
) -> Histories:
    """`windows` is in order of key. `seasons` is churn_seasons."""
    columns = [SPEND if measure == ORDER_SIZE else measure for measure in measures]
    histories = Histories.from_tables(windows, activity, columns)
    busy, size = _levels(histories, windows["segment"], seasons)

    values = histories.values
    # A quiet season excuses a fall, and only a busy one a rise.
    exposure = np.column_stack([busy if each < 0 else busy.clip(1) for each in directions])
    if SPEND in columns:
        orders = Histories.from_tables(windows, activity, ["order_days"]).values[:, 0]
        spend = _in_own_orders(histories, values[:, columns.index(SPEND)], orders)
        for measure, offered in ((SPEND, busy), (ORDER_SIZE, orders)):
            column = measures.index(measure)
            values[:, column], exposure[:, column] = spend, offered * size
    return replace(histories, exposure=np.ceil(exposure / EXPOSURE_STEP) * EXPOSURE_STEP)


def _levels(histories: Histories, segments: pa.ChunkedArray, seasons: pa.Table) -> Floats:
    """Of activity and of order size, by row. A week that `seasons` lacks is an ordinary one."""
    segment, names = pd.factorize(segments.to_pandas())
    weeks = np.arange(histories.first_week.min(), (histories.first_week + histories.length).max())
    known = seasons.to_pandas().set_index(["segment", "week"])
    grid = known.reindex(pd.MultiIndex.from_product([names, weeks]))
    first_cell = segment * len(weeks) + histories.first_week - histories.first_week.min()
    levels = grid[["activity_level", "order_size_level"]].fillna(1).to_numpy(float).T
    by_row: Floats = levels.take(first_cell[histories.owner] + histories.position, axis=1)
    return by_row


def _in_own_orders(histories: Histories, spend: Floats, orders: Floats) -> Floats:
    """Over the geometric mean of the customer's first orders."""
    rows = np.flatnonzero((orders > 0) & (spend > 0))
    owner = histories.owner[rows]
    is_early = np.arange(len(rows)) - np.searchsorted(owner, owner) < _FIRST_ORDERS
    logs = np.log(spend[rows] / orders[rows])
    unit = np.exp(np.bincount(owner, logs * is_early)[owner] / np.bincount(owner, is_early)[owner])
    scaled = np.zeros(len(spend))
    # Rounding keeps the currency from breaking a tie.
    scaled[rows] = np.minimum(spend[rows] / unit, _LARGEST_ORDER * orders[rows]).round(6)
    return scaled
