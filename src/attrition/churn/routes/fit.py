"""Learn each segment's routes from its lost customers, and give everyone the nearest."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.arrays import Flags, rows_by
from attrition.churn.routes.clustering import Clustering, cluster, nearest
from attrition.churn.routes.features import Levels, find_traits
from attrition.churn.routes.naming import name_routes
from attrition.progress import counted

# Enough for five of the smallest clusters. SQL's copy is the macro churn_fewest_for_routes.
FEWEST = 50

SCHEMA = pa.schema(
    [
        ("customer_key", pa.int32()),
        ("route", pa.string()),
        ("silhouette", pa.float64()),
        ("stability", pa.float64()),
        ("fitted_customers", pa.int32()),
    ]
)


def fit_routes(levels: pa.Table, directions: pa.Table) -> pa.Table:
    """One row for each customer in `levels` whose segment has a stable clustering."""
    tables = [SCHEMA.empty_table()]
    for segment, rows in counted(rows_by(levels, "segment").items(), "segments"):
        own = rows.sort_by("customer_key")
        customers = own.filter(pc.field("measure") == "active_days")
        measures = _measures(own, directions.filter(pc.field("segment") == segment))
        is_inferred = customers["is_inferred"][0].as_py()
        if found := find_routes(measures, customers["is_learnt_from"].to_numpy(), is_inferred):
            routes, clustering = found
            quality = (clustering.silhouette, clustering.stability, clustering.fitted)
            columns = [customers["customer_key"], routes, *([x] * len(routes) for x in quality)]
            tables.append(pa.table(columns, schema=SCHEMA))
    return pa.concat_tables(tables)


def find_routes(
    measures: Mapping[str, Levels], lost: Flags, is_inferred: bool = False
) -> tuple[list[str], Clustering] | None:
    """Each customer's route, or None where the lost fall into no stable, nameable groups."""
    if lost.sum() < FEWEST or not (traits := find_traits(measures, lost, is_inferred)):
        return None
    points = np.column_stack(
        [(t.values - t.usual) * t.weight / t.values[lost].std() for t in traits]
    ).round(9)
    clustering = cluster(
        points[lost], accept=lambda centres: len({*name_routes(centres, traits)}) == len(centres)
    )
    if clustering is None:
        return None
    names = name_routes(clustering.centres, traits)
    return [names[label] for label in nearest(points, clustering.centres)], clustering


def _measures(levels: pa.Table, directions: pa.Table) -> dict[str, Levels]:
    known = {
        row["measure"]: (row["direction"], row["mirrors_activity"])
        for row in directions.to_pylist()
    }
    measures = {}
    for measure, rows in rows_by(levels, "measure").items():
        means = ("weeks", "overall", "baseline", "recent", "latest")
        measures[measure] = Levels(
            rows["measure_name"][0].as_py().replace("_", " "),
            *known.get(measure, (0, False)),
            **{name: rows[name].to_numpy().astype(np.float64) for name in means},
        )
    return measures
