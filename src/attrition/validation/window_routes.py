"""Routes from the last 12 weeks alone, with nothing about the customer's earlier self."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.arrays import Floats
from attrition.churn.changes.histories import Histories
from attrition.churn.routes.clustering import fit_centres, nearest

SCHEMA = pa.schema([("customer_key", pa.int32()), ("route", pa.string())])

_WEEKS = 12
# The demo's signals are sessions, support tickets and discount.
_MEASURES = ("signal_1", "has_order", "signal_2", "signal_3", "spend")


def cluster_windows(windows: pa.Table, activity: pa.Table, routes: pa.Table) -> pa.Table:
    """Cluster the customers that `routes` holds, into as many clusters as their segment has."""
    windows = windows.join(routes.select(["customer_key", "route"]), "customer_key")
    tables = [SCHEMA.empty_table()]
    windows = windows.filter(pc.field("route").is_valid()).sort_by("customer_key")
    for segment in sorted(windows["segment"].unique().to_pylist()):
        own = windows.filter(pc.field("segment") == segment)
        first_week = pc.subtract(own["last_week"], _WEEKS - 1)
        last_weeks = own.drop_columns("first_week").append_column("first_week", first_week)
        weeks = Histories.from_tables(last_weeks, activity, _MEASURES).values
        points = _features(weeks.reshape(len(own), _WEEKS, -1))
        lost = own["is_learnt_from"].to_numpy()
        points /= np.maximum(points[lost].std(axis=0), 1e-9)
        labels = nearest(points, fit_centres(points[lost], len(own["route"].unique())))
        names = [f"Cluster {label + 1}" for label in labels]
        tables.append(pa.table([own["customer_key"], names], schema=SCHEMA))
    return pa.concat_tables(tables)


def _features(weeks: Floats) -> Floats:
    sessions, orders, tickets, discount, spend = np.moveaxis(weeks, 2, 0)
    level = sessions.mean(axis=1)
    return np.column_stack(
        [
            np.log1p(level),
            sessions @ np.linspace(-1, 1, _WEEKS) / (level + 1),
            orders.mean(axis=1),
            np.sqrt(tickets[:, -2:].sum(axis=1)),
            discount.sum(axis=1) / np.maximum((discount + spend).sum(axis=1), 1),
        ]
    )
