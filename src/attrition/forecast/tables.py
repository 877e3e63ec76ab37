"""Forecasts as rows: by cohort, by period, over the horizon, and as replayed from the past."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.grid.guard import count_outliers
from attrition.forecast.history import RATIOS, History, Plan
from attrition.forecast.methods.simple import average_last_three, repeat_last_year
from attrition.forecast.published.coherence import limit_bounds
from attrition.forecast.published.company import Published
from attrition.forecast.published.estimates import COHORT, HORIZON, PERIOD
from attrition.forecast.published.intervals import Estimate
from attrition.forecast.published.totals import Totals
from attrition.forecast.rows import Record, Rows, records, rows
from attrition.forecast.triangle import ratio

PARTS = ("existing_cohorts", "new_cohorts", "without_customer", "next_cohort")


def bounds_of(
    made: Mapping[str, Estimate], history: History, sizes: Floats | None = None
) -> dict[str, Floats]:
    """[2, ...] for each metric."""
    raw = {metric: each.bounds() for metric, each in made.items()}
    return limit_bounds(raw, {m: each.forecast for m, each in made.items()}, history, sizes)


def forecast_metrics(published: Published) -> list[str]:
    """A ratio has no forecast if its denominator has always been zero."""
    return [m for m, cells in published.outlook.cohorts.items() if not np.isnan(cells).all()]


def cohort_tables(
    segment: str,
    history: History,
    published: Mapping[int, Published],
    backtests: Sequence[int],
    max_ratio: float,
) -> Iterator[Rows]:
    now = published[history.origin]
    metrics, coverage = forecast_metrics(now), []
    for origin in (*backtests, history.origin):
        # Bounds are slow to work out, and a backtest needs only those of periods that have passed.
        steps = history.origin - origin or None
        made = {m: published[origin].estimates[COHORT, m].first(steps) for m in history.metrics}
        cohorts = len(next(iter(made.values())).forecast)
        sizes = None if history.sizes is None else history.sizes[:cohorts, None]
        bounds = bounds_of(made, history, sizes)
        coverage += [r for m in metrics for r in _coverage(m, COHORT, made[m], bounds[m])]
    yield records(segment, "coverage", coverage)
    for metric in metrics:
        triangle, forecast = history.metrics[metric], now.outlook.cohorts[metric]
        cohorts, horizon = forecast.shape
        columns = {
            "metric": [metric] * forecast.size,
            "cohort_index": np.repeat(triangle.births, horizon),
            "age": triangle.target_ages(horizon).ravel(),
            "horizon": np.tile(np.arange(1, horizon + 1), cohorts),
            "forecast": forecast.ravel(),
            "lower_bound": bounds[metric][0].ravel(),
            "upper_bound": bounds[metric][1].ravel(),
        }
        yield rows(segment, "cohort_forecast", columns)
    members = [
        {"metric": metric, "candidate": name, "weight": weight}
        for metric, weights in now.outlook.weights.items()
        for name, weight in weights.items()
    ]
    yield records(segment, "member", members)
    guarded = [
        {"metric": metric, "guarded_ratios": count_outliers(history.metrics[metric], max_ratio)}
        for metric in now.outlook.weights
    ]
    yield records(segment, "guard", guarded)


@dataclass(frozen=True)
class TotalTables:
    segment: str | None  # None for the company
    totals: Mapping[str, Totals]
    new_customers: Floats
    history: History  # of any segment: it says which metrics limit one another
    backtests: Sequence[int]
    plan: Plan

    def tables(self) -> Iterator[Rows]:
        now = self.history.origin
        listed: dict[str, list[Record]] = {"backtest": [], "coverage": []}
        for origin in (*self.backtests, now):
            having = {m: each for m, each in self.totals.items() if origin in each.parts}
            by_period = bounds_of({m: e.by_period[origin] for m, e in having.items()}, self.history)
            running = bounds_of({m: e.running[origin] for m, e in having.items()}, self.history)
            for metric, each in having.items():
                made = each.by_period[origin]
                listed["backtest"] += self._backtests(metric, origin, by_period[metric])
                if self.segment is not None:
                    listed["coverage"] += _coverage(metric, PERIOD, made, by_period[metric])
                    listed["coverage"] += _coverage(
                        metric, HORIZON, each.running[origin], running[metric]
                    )
        listed["total"] = [r for m in having for r in self._totals(m, now, by_period[m])]
        listed["summary"] = [r for m in having for r in self._summary(m, running[m], by_period[m])]
        listed["previous"] = list(self._previous()) if self.segment is not None else []
        for kind, found in listed.items():
            yield records(self.segment, kind, found)

    def _periods(self, metric: str, origin: int, bounds: Floats | None) -> Iterator[Record]:
        made, parts = self.totals[metric].by_period[origin], self.totals[metric].parts[origin]
        columns = dict(zip(PARTS, parts, strict=True))
        columns |= {"forecast": made.forecast, "actual": made.actual}
        if bounds is not None:
            columns["lower_bound"], columns["upper_bound"] = bounds
        for step, values in enumerate(np.array([*columns.values()]).T.tolist(), 1):
            row = dict(zip(columns, values, strict=True))
            if not isnan(row["forecast"]):
                yield row | {"metric": metric, "origin_index": origin, "horizon": step}

    def _totals(self, metric: str, now: int, bounds: Floats) -> Iterator[Record]:
        for row in self._periods(metric, now, bounds):
            yield row | {"new_customers": self.new_customers[row["horizon"] - 1]}

    def _previous(self) -> Iterator[Record]:
        origin = self.history.origin - 1
        for metric, each in self.totals.items():
            if origin in each.parts and metric not in RATIOS:
                yield from self._periods(metric, origin, None)

    def _backtests(self, metric: str, origin: int, bounds: Floats) -> Iterator[Record]:
        past, horizon = self.totals[metric].past, self.plan.horizon
        known = past[: len(past) - (self.history.origin - origin)]
        last_three = average_last_three(known, horizon)
        last_year = repeat_last_year(known, horizon, self.plan.per_year)
        for row in self._periods(metric, origin, bounds):
            if not isnan(row["actual"]):
                step = row["horizon"] - 1
                yield row | {"last_three": last_three[step], "last_year": last_year[step]}

    def _summary(self, metric: str, bounds: Floats, by_period: Floats) -> Iterator[Record]:
        totals, now = self.totals[metric], self.history.origin
        forecast, parts = totals.running[now].forecast[-1], totals.parts[now].sum(axis=1)
        if metric in RATIOS:
            parts = ratio(*(self.totals[each].parts[now].sum(axis=1) for each in RATIOS[metric]))
        if not np.isnan(forecast):
            yield dict(zip(PARTS, parts, strict=True)) | {
                "metric": metric,
                "origin_index": now,
                "periods": self.plan.horizon,
                "periods_seen": len(totals.past),
                "forecast": forecast,
                "lower_bound": bounds[0, -1],
                "upper_bound": bounds[1, -1],
                "previous": totals.previous,
                "last_forecast": totals.by_period[now].forecast[-1],
                "last_lower": by_period[0, -1],
                "last_upper": by_period[1, -1],
            }


def _coverage(metric: str, level: str, made: Estimate, bounds: Floats) -> Iterator[Record]:
    (lower, upper), known = bounds, ~np.isnan(made.actual - made.forecast)
    if level == HORIZON:
        # One outcome an origin: the sum over as much of the horizon as has passed.
        known &= ~np.append(known[1:], False)
    slack = 1e-9 * np.abs(made.actual)
    if known.any():
        yield {
            "metric": metric,
            "scope": level,
            "intervals": int(known.sum()),
            "below": int((made.actual < lower - slack)[known].sum()),
            "above": int((made.actual > upper + slack)[known].sum()),
        }
