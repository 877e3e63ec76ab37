"""Four ways to set up the hindsight detector, on the demo's sessions and support tickets."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
from scipy.signal import lfilter

from attrition.churn.changes.hindsight import Detection, detect_deterioration
from attrition.churn.changes.histories import Floats, Histories

SCHEMA = pa.schema(
    [("configuration", pa.string()), ("customer_key", pa.int32()), ("onset_week", pa.int32())]
)


def _smoothed(series: Floats) -> Floats:
    """The trailing four-week mean, over fewer weeks at the start."""
    weeks = np.minimum(np.arange(1, len(series) + 1), 4)[:, None]
    return np.asarray(lfilter(np.ones(4), 1, series, axis=0) / weeks)


_CONFIGURATIONS: dict[str, Callable[[Floats], Detection]] = {
    "bivariate, raw, minimum size 1": lambda x: detect_deterioration(x, [-1, 1]),
    "sessions only, raw, minimum size 1": lambda x: detect_deterioration(x[:, :1], [-1]),
    "bivariate, smoothed, minimum size 1": lambda x: detect_deterioration(_smoothed(x), [-1, 1]),
    "bivariate, raw, minimum size 3": lambda x: detect_deterioration(x, [-1, 1], min_size=3),
}


def try_configurations(windows: pa.Table, activity: pa.Table) -> pa.Table:
    """One row for each configuration and customer with a whole week."""
    histories = Histories.from_tables(windows, activity, ["signal_1", "signal_2"])
    customers = zip(histories.customer_key, histories.first_week, histories, strict=True)
    rows = [
        {
            "configuration": name,
            "customer_key": key,
            "onset_week": None if (onset := detect(series).onset) is None else first_week + onset,
        }
        for key, first_week, series in customers
        if len(series)
        for name, detect in _CONFIGURATIONS.items()
    ]
    return pa.Table.from_pylist(rows, schema=SCHEMA)
