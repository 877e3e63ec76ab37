"""From cohort cells to rows of forecasts, comparisons and notes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.arrays import rows_by
from attrition.blas_threads import one_blas_thread
from attrition.forecast import cells as reading
from attrition.forecast.comparisons import Comparisons
from attrition.forecast.earlier import continued, find_fault, without_placeholders
from attrition.forecast.history import REVENUE, TOTAL_REVENUE, History, Plan, Series, add_series
from attrition.forecast.methods.survivors import survivors_of
from attrition.forecast.models.sbg import BetaGeometric
from attrition.forecast.notes import retired_pin_notes, segment_notes
from attrition.forecast.origins import rolling_origins
from attrition.forecast.overrides import find_mistake, without_idle_pins
from attrition.forecast.pooling import pool
from attrition.forecast.published.company import Published, Segment, Spread, forecast_company
from attrition.forecast.published.replay import testable
from attrition.forecast.published.totals import (
    GUESSED_CORRELATION,
    Totals,
    add,
    add_segments,
    total_metrics,
    without_customer,
)
from attrition.forecast.rows import Rows, combine, note, problem, records
from attrition.forecast.specifications import read_specifications
from attrition.forecast.tables import TotalTables, cohort_tables
from attrition.progress import counted, move_on
from attrition.settings import Settings
from attrition.small_segments import NOT_COMPARED, is_too_small_to_compare


@one_blas_thread()
def fit_forecasts(
    cells: pa.Table,
    seed: pa.Table,
    settings: Settings,
    spread: Spread = map,
    contracts: pa.Table | None = None,
    large_customers: pa.Table | None = None,
    other_revenue: pa.Table | None = None,
) -> pa.Table:
    """Forecast each segment of `cells`, and the company, from the last complete period.

    The tables are those of the models `forecast_history`, `forecast_contracts`,
    `forecast_large_customers` and `forecast_other_revenue`. `spread` is a `map` that may fit each
    segment on another machine.

    `contracts` is published as it is, unless its metric is pinned. It has segment, metric,
    origin_index, horizon, cohort_index and forecast. The row with no cohort is for those who join
    after the origin, and also has the variance of the period's total and its running_variance.
    """
    plan = Plan(
        read_specifications(seed),
        settings.horizon_periods,
        settings.periods_per_year,
        settings.max_decay_ratio,
        settings.forecast_pins,
        settings.forecast_handovers,
    )
    if mistake := find_mistake(plan, cells["metric"].unique().to_pylist()):
        return problem(mistake)
    periods = pc.add(cells["cohort_index"], cells["age"])
    complete = periods.filter(cells["is_complete"]).to_numpy()
    now = int(complete.max()) if len(complete) else 0
    first_period = int(complete.min(initial=now))
    histories, tables = _read_segments(cells, now, pc.min(periods).as_py())
    if not histories:
        return combine(tables)

    other = rows_by(other_revenue and other_revenue.filter(pc.field("is_complete")), "kind")
    guests = {
        name: reading.read_series(rows, 0.0)
        for name, rows in rows_by(other.get("no_customer"), "segment").items()
    }
    earlier, unused = _read_earlier(other.get("earlier"), histories, guests, first_period, plan)
    tables += unused
    large, contracted = (rows_by(each, "segment") for each in (large_customers, contracts))
    for name, history in histories.items():
        histories[name] = replace(
            history,
            large_customers=list(reading.read_large_customers(large.get(name))),
            contracts=reading.read_contracts(contracted.get(name), plan.horizon),
            earlier=earlier,
        )

    past = rolling_origins(first_period, now, plan.horizon)
    segments, backtests = _schedule(histories, past, pc.min(periods).as_py())
    followed = without_idle_pins(plan, histories.values())
    company = forecast_company(segments, first_period, followed, spread)
    totals: dict[str | None, dict[str, Totals]] = {
        name: total_metrics(histories[name], made, first_period)
        for name, made in company.segments.items()
    }
    totals[None] = add_segments(list(totals.values()), company.own)
    model = next(iter(histories.values()))
    if model.sizes is not None and REVENUE in model.metrics:
        unattributed = _forecast_guests(guests, segments, earlier, first_period, plan, spread)
        for owner in [*totals, *sorted(filter(None, unattributed.keys() - totals.keys()))]:
            terms = [totals.setdefault(owner, {}).get(REVENUE), unattributed.get(owner)]
            totals[owner][TOTAL_REVENUE] = add(list(filter(None, terms)), GUESSED_CORRELATION)

    joining = {name: made[now].outlook.new_customers for name, made in company.segments.items()}
    everyone = np.sum(list(joining.values()), axis=0)
    for owner, each in counted(totals.items(), "totals"):
        new = everyone if owner is None else joining.get(owner, 0 * everyone)
        history = histories.get(owner or "", model)
        tables += TotalTables(owner, each, new, history, backtests, plan).tables()
    move_on("Checking forecasts")
    describe = partial(_describe_segment, backtests=backtests, plan=plan, segments=len(histories))
    parts = [(name, histories[name], made) for name, made in company.segments.items()]
    tables += chain.from_iterable(spread(describe, parts))
    return combine([*tables, *retired_pin_notes(plan)])


def _read_segments(
    cells: pa.Table, now: int, first_seen: int
) -> tuple[dict[str, History], list[Rows]]:
    """Those that can be forecast, and notes on the rest. The data begins in `first_seen`."""
    read = {
        name: reading.read_history(own.filter(own["is_complete"]), now)
        for name, own in rows_by(cells, "segment").items()
    }
    histories = {name: history for name, (history, _) in read.items() if history.metrics}
    first_origins = _first_origins(histories, first_seen)
    notes = []
    for name, (history, skipped) in read.items():
        is_early = name in histories and first_origins[name] > now
        if is_early and history.metrics[history.direct[0]].ages.max() > 0:
            reason = "No forecast: no complete period shows yet how many customers are new."
            notes.append(note(name, reason, "One more complete period."))
        elif skipped or is_early or not history.metrics:
            is_partial = history.metrics and not is_early
            subject = f"No forecast of {', '.join(skipped)}" if is_partial else "No forecast"
            reason = f"{subject}: no cohort has finished a period after its first."
            notes.append(note(name, reason, "Two complete periods."))
    return {name: each for name, each in histories.items() if first_origins[name] <= now}, notes


def _first_origins(histories: Mapping[str, History], first_seen: int) -> dict[str, int]:
    """A segment of customers can borrow from the company, so it is forecast from its first period.

    The company needs a cohort past age 0, and a period after its opening ones to show who is new.
    """
    if all(each.sizes is None for each in histories.values()):
        return {
            name: max(each.first_period, *(int(t.births[0]) + 1 for t in each.metrics.values()))
            for name, each in histories.items()
        }
    company = pool(list(histories.values()))
    oldest, start = int(company.metrics[company.direct[0]].births[0]), company.opening_end
    earliest = max(oldest + 1, start + (first_seen < start))
    return {name: max(each.first_period, earliest) for name, each in histories.items()}


def _schedule(
    histories: Mapping[str, History], past: list[int], first_seen: int
) -> tuple[dict[str, Segment], list[int]]:
    """Each segment's origins, and the origins of the backtests.

    The period before the present is always among the former, to show how the forecast has moved.
    """
    first = next(iter(histories.values()))
    if first.sizes is None:
        tested = {name: testable(each, past) for name, each in histories.items()}
    else:
        tested = dict.fromkeys(histories, testable(pool(list(histories.values())), past))
    segments = {}
    for name, earliest in _first_origins(histories, first_seen).items():
        origins = sorted({*tested[name], first.origin - 1, first.origin})
        segments[name] = Segment(
            histories[name],
            [o for o in origins if o >= earliest],
            earliest,
            histories[name].first_period,
        )
    return segments, sorted({origin for each in tested.values() for origin in each})


def _read_earlier(
    rows: pa.Table | None,
    histories: Mapping[str, History],
    guests: Mapping[str, Series],
    first_period: int,
    plan: Plan,
) -> tuple[Series | None, list[Rows]]:
    """The earlier totals, or else a note on why they are not used."""
    own = [each.totals(REVENUE) for each in histories.values() if REVENUE in each.metrics]
    if rows is None or not own:
        return None, []
    periods = first_period + np.arange(max(map(len, own)))
    revenue = add_series([*own, *(each.at(periods, 0) for each in guests.values())])
    since = Series(first_period, revenue)
    given = without_placeholders(reading.read_series(rows, np.nan), since)
    if fault := find_fault(given, since, plan.per_year):
        reason, needed = fault
        return None, [note(None, f"attrition_earlier_totals is not used: {reason}", needed)]
    return continued(given, since), []


def _forecast_guests(
    guests: Mapping[str, Series],
    customers: Mapping[str, Segment],
    earlier: Series | None,
    first_period: int,
    plan: Plan,
    spread: Spread,
) -> dict[str | None, Totals]:
    """Revenue with no customer, in each segment that has any and in the company."""
    if not guests:
        return {}
    origins = sorted({origin for each in customers.values() for origin in each.origins})
    first_origin = min(each.first_origin for each in customers.values())
    segments = {}
    for name, revenue in guests.items():
        history = replace(reading.as_history(revenue, first_period, origins[-1]), earlier=earlier)
        earliest = max(revenue.first_period, first_origin)
        segments[name] = Segment(
            history, [o for o in origins if o >= earliest], earliest, revenue.first_period
        )
    move_on("Forecasting revenue with no customer")
    company = forecast_company(segments, first_period, replace(plan, pins={}, handovers={}), spread)
    totals = {
        name: total_metrics(segments[name].history, made, first_period)
        for name, made in company.segments.items()
    }
    together = add_segments(list(totals.values()), company.own)
    return {
        name: without_customer(each[REVENUE]) for name, each in [*totals.items(), (None, together)]
    }


def _describe_segment(
    part: tuple[str, History, Mapping[int, Published]],
    backtests: Sequence[int],
    plan: Plan,
    segments: int,
) -> list[Rows]:
    """Its cohorts, the comparisons of methods and its notes."""
    segment, history, published = part
    replayed = [origin for origin in backtests if origin in published]
    outlooks = [published[o].outlook for o in (*testable(history, replayed), history.origin)]
    with one_blas_thread():
        if history.sizes is not None and is_too_small_to_compare(history.sizes.sum(), segments):
            floor = Comparisons(history, plan, {}, outlooks).against_floor(segment)
            compared = [floor, note(segment, *NOT_COMPARED)]
        else:
            compared = list(Comparisons.run(history, plan, outlooks).rows(segment))
        return [
            *cohort_tables(segment, history, published, replayed, plan.max_ratio),
            *compared,
            *_retention(segment, history),
            *segment_notes(segment, history, published[history.origin], bool(replayed), plan),
        ]


def _retention(segment: str, history: History) -> Iterator[Rows]:
    for metric in history.direct if history.sizes is None else history.direct[:1]:
        survivors = survivors_of(history, metric)
        fitted = survivors and BetaGeometric.fit(survivors)
        if fitted:
            counted = metric if history.sizes is None else "customers"
            yield records(segment, "retention", [asdict(fitted) | {"counted": counted}])
