"""Arranging the rows that the fit is given as histories."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.arrays import Floats, Integers, rows_by
from attrition.forecast.history import REVENUE, Contracted, History, LargeCustomer, Series
from attrition.forecast.triangle import Triangle


def read_history(cells: pa.Table, origin: int) -> tuple[History, list[str]]:
    """Also names the metrics of a ready-made triangle left out for having only age 0."""
    metrics, skipped = {}, []
    sizes = survivors = None
    for metric, own in rows_by(cells, "metric").items():
        has_sizes = own["cohort_size"].null_count == 0
        if pc.max(own["age"]).as_py() == 0 and not has_sizes:
            skipped.append(metric)
            continue
        metrics[metric] = _triangle(own, "value", origin)
        if sizes is None and has_sizes:
            sizes = np.nanmax(_triangle(own, "cohort_size", origin).values, axis=1)
            survivors = None if own["survivors"].null_count else _triangle(own, "survivors", origin)
    history = History(metrics, sizes, survivors).with_ratios()
    return history, [each for each in skipped if each not in history.metrics]


def read_series(rows: pa.Table, absent: float) -> Series:
    """From `period_index` and `revenue`. A period between two rows has the value `absent`."""
    periods = _whole(rows, "period_index")
    values = np.full(np.ptp(periods) + 1, absent)
    values[periods - periods.min()] = _real(rows, "revenue")
    return Series(int(periods.min()), values)


def read_large_customers(rows: pa.Table | None) -> Iterator[LargeCustomer]:
    for own in rows_by(rows, "customer_id").values():
        cohort, large_since = (own[name][0].as_py() for name in ("cohort_index", "large_since"))
        yield LargeCustomer(cohort, large_since, read_series(own, 0.0))


def read_contracts(rows: pa.Table | None, horizon: int) -> dict[tuple[str, int], Contracted]:
    contracts = {}
    for metric, own in rows_by(rows, "metric").items():
        own = own.filter(pc.field("horizon") <= horizon)
        origins, steps = _whole(own, "origin_index"), _whole(own, "horizon") - 1
        cohorts = _real(own, "cohort_index")
        columns = np.stack([_real(own, n) for n in ("forecast", "variance", "running_variance")])
        for origin in np.unique(origins).tolist():
            made = origins == origin
            # The cohort of those still to join is NaN, which sorts last.
            births, row = np.unique(np.append(cohorts[made], np.nan), return_inverse=True)
            table = np.zeros((3, len(births), horizon))
            table[:, row[:-1], steps[made]] = np.nan_to_num(columns[:, made])
            by_cohort = dict(zip(births[:-1].astype(int).tolist(), table[0, :-1], strict=True))
            contracts[metric, origin] = Contracted(by_cohort, *table[:, -1])
    return contracts


def as_history(revenue: Series, first_period: int, origin: int) -> History:
    """Revenue with no customer, as one cohort of unknown age."""
    values = revenue.at(np.arange(first_period, origin + 1), 0)
    triangle = Triangle(values[None], np.array([first_period]), np.array([True]), origin)
    return History({REVENUE: triangle})


def _triangle(cells: pa.Table, column: str, origin: int) -> Triangle:
    cohort, age = _whole(cells, "cohort_index"), _whole(cells, "age")
    is_opening = cells["is_opening_cohort"].to_numpy()
    return Triangle.from_cells(cohort, age, _real(cells, column), is_opening, origin)


def _whole(table: pa.Table, column: str) -> Integers:
    return np.asarray(table[column].cast(pa.int64()).to_numpy())


def _real(table: pa.Table, column: str) -> Floats:
    return np.asarray(table[column].cast(pa.float64()).to_numpy())
