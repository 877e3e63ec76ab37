"""From each segment's billing cycles to rows of renewals, scores and contract forecasts."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.churn.meanings import REASONS
from attrition.churn.segments import Row
from attrition.forecast.origins import needed_origins
from attrition.progress import counted
from attrition.settings import Settings
from attrition.subscriptions.contracts import Calendar, contract_rows
from attrition.subscriptions.cycles import Cycles, day_numbers
from attrition.subscriptions.hazard import Renewals
from attrition.subscriptions.levers import lever_rows
from attrition.subscriptions.projection import Business
from attrition.subscriptions.scores import HORIZON_DAYS, backtest_rows, score_rows
from attrition.subscriptions.traits import Customers

SCHEMA = pa.schema(
    [
        ("segment", pa.string()),
        ("kind", pa.string()),
        ("customer_id", pa.string()),
        # Of renewing for a renewal, and of leaving for a customer or a backtest.
        ("probability", pa.float64()),
        # renewal
        ("plan", pa.string()),
        ("billing_interval", pa.string()),
        ("renews_on", pa.date32()),
        ("leaves_on", pa.date32()),
        ("has_failed_payment", pa.bool_()),
        ("mrr", pa.float64()),
        ("amount", pa.float64()),
        # customer
        ("expected_revenue_13w", pa.float64()),
        ("expected_revenue_52w", pa.float64()),
        *((f"reason_{number + 1}", pa.string()) for number in range(REASONS)),
        # backtest and comparison
        ("was_lost", pa.bool_()),
        ("customers", pa.int64()),
        ("events", pa.int64()),
        ("concordance", pa.float64()),
        ("concordance_error", pa.float64()),
        # contract
        ("metric", pa.string()),
        ("origin_index", pa.int32()),
        ("horizon", pa.int32()),
        ("cohort_index", pa.int32()),
        ("forecast", pa.float64()),
        ("variance", pa.float64()),
        ("running_variance", pa.float64()),
        # lever_existing and lever_new, which also have a metric and a horizon
        ("exposure", pa.float64()),
        ("bend", pa.float64()),
    ]
)


def fit_subscriptions(
    periods: pa.Table,
    cycles: pa.Table,
    attributes: pa.Table,
    usage: pa.Table,
    counts: pa.Table,
    settings: Settings,
) -> pa.Table:
    """The tables are renewal_periods, renewal_cycles, stg_attributes, renewal_usage and
    renewal_counts. Only the last must hold every segment."""
    tables = [SCHEMA.empty_table()]
    for segment in counted(sorted(periods["segment"].unique().to_pylist()), "segments"):
        own = [
            t.filter(pc.field("segment") == segment) for t in (periods, cycles, attributes, usage)
        ]
        others = counts.filter(pc.field("counted_segment") != segment)
        rows = [{"segment": segment, **row} for row in _segment_rows(*own, others, settings)]  # type: ignore[call-arg]
        tables.append(pa.Table.from_pylist(rows, SCHEMA))
    return pa.concat_tables(tables)


def _segment_rows(
    periods: pa.Table,
    cycle_rows: pa.Table,
    attributes: pa.Table,
    usage: pa.Table,
    others: pa.Table,
    settings: Settings,
) -> Iterator[Row]:
    cycles, ids = Cycles.from_table(cycle_rows)
    customers = Customers.from_tables(ids, attributes, usage, settings.signals)
    periods = periods.sort_by("period_index")
    calendar = Calendar(
        periods["period_index"].to_numpy().astype(np.int64),
        day_numbers(periods["period_end"]),
        periods["is_complete"].to_numpy(),
        periods["revenue"].to_numpy(),
        settings.periods_per_year,
    )
    today, began = int(day_numbers(periods["as_of"])[0]), int(cycles.known_from.min())
    is_subscription = periods["is_subscription"][0].as_py()

    @cache
    def learn(day: int) -> Business:
        return Business.learn(cycles, day, customers, _renewals_by(others, day))

    yield from score_rows(learn(today), cycles, ids, calendar.collected_share(cycles, today))
    if is_subscription and began <= today - HORIZON_DAYS:
        yield from backtest_rows(learn(today - HORIZON_DAYS), cycles)

    complete = calendar.indexes[calendar.is_complete]
    if len(complete):
        first, now = int(complete[0]), int(complete[-1])
        origins = needed_origins(first, now, settings.horizon_periods, calendar.per_year)
        for origin in counted(origins, "dates"):
            day = int(calendar.ends[origin - calendar.indexes[0]])
            if began <= day:
                horizon = settings.horizon_periods
                yield from contract_rows(learn(day), cycles, calendar, horizon, is_subscription)
                if origin == now:
                    ends = calendar.ends[calendar.indexes > now][:horizon]
                    yield from lever_rows(learn(day), cycles, ends)


def _renewals_by(counts: pa.Table, day: int) -> dict[str, Renewals]:
    known = counts.filter(day_numbers(counts["settled_on"]) <= day)
    sums = known.group_by("billing_interval").aggregate([("renewals", "sum"), ("leavers", "sum")])
    return {
        row["billing_interval"]: Renewals(row["renewals_sum"], row["leavers_sum"])
        for row in sums.to_pylist()
    }
