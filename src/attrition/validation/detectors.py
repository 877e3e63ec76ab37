"""Four ways to set up the hindsight detector, on the demo's sessions and support tickets."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy.signal import lfilter

from attrition.arrays import Floats
from attrition.churn.changes.hindsight import detect_deteriorations
from attrition.churn.changes.histories import Histories

SCHEMA = pa.schema(
    [("configuration", pa.string()), ("customer_key", pa.int32()), ("onset_week", pa.int32())]
)


def _smoothed(series: Floats) -> Floats:
    """The trailing four-week mean, over fewer weeks at the start."""
    weeks = np.minimum(np.arange(1, len(series) + 1), 4)[:, None]
    return np.asarray(lfilter(np.ones(4), 1, series, axis=0) / weeks)


def try_configurations(windows: pa.Table, activity: pa.Table) -> pa.Table:
    """One row for each configuration and customer with a whole week."""
    raw = Histories.from_tables(windows, activity, ["signal_1", "signal_2"])
    sessions = replace(raw, values=raw.values[:, :1])
    smoothed = Histories.from_series([_smoothed(each) if len(each) else each for each in raw])
    found = {
        "bivariate, raw, minimum size 1": detect_deteriorations(raw, [-1, 1]),
        "sessions only, raw, minimum size 1": detect_deteriorations(sessions, [-1]),
        "bivariate, smoothed, minimum size 1": detect_deteriorations(smoothed, [-1, 1]),
        "bivariate, raw, minimum size 3": detect_deteriorations(raw, [-1, 1], min_size=3),
    }
    rows = [
        {
            "configuration": name,
            "customer_key": raw.customer_key[customer],
            "onset_week": (onset := each[customer].onset) and raw.first_week[customer] + onset,
        }
        for customer in np.flatnonzero(raw.length)
        for name, each in found.items()
    ]
    return pa.Table.from_pylist(rows, schema=SCHEMA)
