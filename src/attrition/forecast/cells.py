"""Arranging one segment's cells as triangles."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.forecast.history import History
from attrition.forecast.triangle import Triangle, ratio


def read_history(cells: pa.Table, origin: int) -> tuple[History, list[str]]:
    """Also names the metrics left out for having no reading after age 0."""
    metrics, skipped = {}, []
    sizes = survivors = None
    for metric in sorted(cells["metric"].unique().to_pylist()):
        own = cells.filter(pc.field("metric") == metric)
        if pc.max(own["age"]).as_py() == 0:
            skipped.append(metric)
            continue
        metrics[metric] = _triangle(own, "value", origin)
        if sizes is None and own["cohort_size"].null_count == 0:
            sizes = np.nanmax(_triangle(own, "cohort_size", origin).values, axis=1)
            survivors = None if own["survivors"].null_count else _triangle(own, "survivors", origin)

    for metric, (above, below) in History(metrics).derived.items():
        parts = metrics[above], metrics[below]
        values = ratio(parts[0].values, parts[1].values)
        metrics[metric] = Triangle(values, parts[0].births, parts[0].is_opening, origin)
    return History(metrics, sizes, survivors), [each for each in skipped if each not in metrics]


def _triangle(cells: pa.Table, column: str, origin: int) -> Triangle:
    cohort, age = (cells[name].cast(pa.int64()).to_numpy() for name in ("cohort_index", "age"))
    values = cells[column].cast(pa.float64()).to_numpy()
    return Triangle.from_cells(cohort, age, values, cells["is_opening_cohort"].to_numpy(), origin)
