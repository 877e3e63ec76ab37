"""The whole horizon, for one segment and for all together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from attrition.arrays import Floats
from attrition.forecast.history import ACTIVE, CONVERSION, PAYING, RATIOS
from attrition.forecast.published.estimates import add_variances
from attrition.forecast.published.intervals import Estimate
from attrition.forecast.rows import Record, records
from attrition.forecast.triangle import ratio


@dataclass(frozen=True)
class Summary:
    existing_cohorts: float
    new_cohorts: float
    previous: float  # the same number of periods, just past; NaN if the history is shorter
    forecast: float
    variance: float
    bounds: Floats
    by_period: Sequence[Estimate]  # one for each origin, the present last

    @property
    def parts(self) -> Floats:
        return np.array([self.existing_cohorts, self.new_cohorts, self.previous, self.forecast])


def summary_tables(by_segment: Mapping[str, Mapping[str, Summary]]) -> Iterator[pa.Table]:
    together = _together(list(by_segment.values()))
    for segment, summaries in [*by_segment.items(), (None, together)]:
        listed = [_row(m, each) for m, each in summaries.items() if not np.isnan(each.forecast)]
        yield records(segment, "summary", listed)
    yield records(
        None, "backtest", [r for m, each in together.items() for r in _backtests(m, each)]
    )


def _together(segments: Sequence[Mapping[str, Summary]]) -> dict[str, Summary]:
    if len(segments) == 1:
        return dict(segments[0])
    together: dict[str, Summary] = {}
    for metric in sorted({metric for each in segments for metric in each}):
        having = [each for each in segments if metric in each]
        if metric in RATIOS:
            above, below = (_add([each[part] for each in having]) for part in RATIOS[metric])
            parts = ratio(above[0], below[0])
            by_period = [
                Estimate(
                    a.origin, ratio(a.forecast, b.forecast), a.variance, ratio(a.actual, b.actual)
                )
                for a, b in zip(above[1], below[1], strict=True)
            ]
            shares = [each[RATIOS[metric][1]].forecast / (below[0][-1] or 1) for each in having]
        else:
            (parts, by_period), shares = _add([each[metric] for each in having]), [1] * len(having)
        deviations = [
            share * np.sqrt(each[metric].variance)
            for share, each in zip(shares, having, strict=True)
        ]
        variance = add_variances(deviations, [each[metric].by_period for each in having])
        bounds = Estimate(0, parts[-1:], np.array([variance]), np.full(1, np.nan)).bounds()[:, 0]
        if metric == CONVERSION:
            bounds = np.minimum(bounds, 1)
        elif metric == PAYING and all(CONVERSION in each for each in having):
            bounds = np.minimum(bounds, together[ACTIVE].bounds)
        existing, new, previous, forecast = parts
        together[metric] = Summary(existing, new, previous, forecast, variance, bounds, by_period)
    return together


def _add(summaries: Sequence[Summary]) -> tuple[Floats, list[Estimate]]:
    """Sum over segments. At a past origin, those too young to be forecast are left out."""
    made = [each for summary in summaries for each in summary.by_period]
    by_period = []
    for origin in sorted({each.origin for each in made}):
        arrays = [(e.forecast, e.variance, e.actual) for e in made if e.origin == origin]
        by_period.append(Estimate(origin, *np.sum(arrays, axis=0)))
    return np.sum([each.parts for each in summaries], axis=0), by_period


def _row(metric: str, summary: Summary) -> Record:
    now = summary.by_period[-1]
    return vars(summary) | {
        "metric": metric,
        "origin_index": now.origin,
        "periods": len(now.forecast),
        "lower_bound": summary.bounds[0],
        "upper_bound": summary.bounds[1],
    }


def _backtests(metric: str, summary: Summary) -> Iterator[Record]:
    for made in summary.by_period:
        for step in np.flatnonzero(~np.isnan(made.actual - made.forecast)):
            yield {
                "metric": metric,
                "origin_index": made.origin,
                "horizon": step + 1,
                "forecast": made.forecast[step],
                "actual": made.actual[step],
            }
