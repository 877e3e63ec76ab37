"""A metric summed over cohorts, and the sum of several such: segments, or kinds of revenue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.history import RATIOS, History, add_series
from attrition.forecast.published.company import Published
from attrition.forecast.published.estimates import HORIZON, PERIOD, Estimates
from attrition.forecast.published.intervals import Estimate
from attrition.forecast.triangle import ratio, ratio_or

GUESSED_CORRELATION = 0.5  # parts of one business share its good and bad times, but not its luck
GUESS_PERIODS = 8  # the guess counts as this many periods of errors


@dataclass(frozen=True)
class Totals:
    """Mappings are keyed by origin."""

    by_period: Mapping[int, Estimate]
    running: Mapping[int, Estimate]
    # [part, horizon]: existing cohorts, new ones, revenue with no customer, and the next cohort.
    parts: Mapping[int, Floats]
    past: Floats  # what happened, up to the present
    previous: float  # its sum over the last horizon; NaN if the history is shorter

    @property
    def now(self) -> int:
        return max(self.by_period)


def total_metrics(
    history: History, published: Mapping[int, Published], first_period: int
) -> dict[str, Totals]:
    """`first_period` is the data's. A ratio given without its parts cannot be summed."""

    def level(name: str, metric: str) -> dict[int, Estimate]:
        return {origin: each.estimates[name, metric] for origin, each in published.items()}

    totals = {}
    for metric in [each for each in history.direct if each not in RATIOS]:
        triangle, parts = history.metrics[metric], {}
        for origin, each in published.items():
            new, existing = each.outlook.new_cohorts[metric], each.outlook.cohorts[metric]
            first = each.outlook.next_cohort(metric)
            parts[origin] = np.stack([existing.sum(axis=0), new, np.zeros(len(new)), first])
        periods = history.origin - np.arange(len(new))
        # A segment that began later had nothing until then, but a triangle may just lack periods.
        if history.sizes is not None:
            periods = periods[(periods < first_period) | (periods >= triangle.first_period)]
        past, previous = history.totals(metric), triangle.totals(periods).sum()
        totals[metric] = Totals(
            level(PERIOD, metric), level(HORIZON, metric), parts, past, previous
        )
    for metric, (above, below) in history.derived.items():
        divided = _divide(totals[above], totals[below])
        totals[metric] = replace(
            divided, by_period=level(PERIOD, metric), running=level(HORIZON, metric)
        )
    return totals


def without_customer(revenue: Totals) -> Totals:
    """The same forecast, as the part of revenue that is in no cohort."""
    is_part = np.array([0, 0, 1, 0])[:, None]
    return replace(revenue, parts={o: is_part * e.forecast for o, e in revenue.by_period.items()})


def add_segments(segments: Sequence[Mapping[str, Totals]], own: Estimates) -> dict[str, Totals]:
    """`own` is the company's own forecast from the present, which gives the variance."""
    if len(segments) == 1:
        return dict(segments[0])
    together = {}
    for metric in sorted({metric for each in segments for metric in each}):
        having = [each for each in segments if metric in each]
        totals = [each[metric] for each in having]
        if metric in RATIOS:
            above, below = ([each[part] for each in having] for part in RATIOS[metric])
            together[metric] = _average(totals, add(above), add(below), below)
        elif (PERIOD, metric) in own:
            # No sum is less sure than its parts would be if they all erred together.
            summed = add(totals, 1.0)
            together[metric] = replace(
                summed,
                by_period=_at_most(summed.by_period, own[PERIOD, metric]),
                running=_at_most(summed.running, own[HORIZON, metric]),
            )
        else:
            together[metric] = add(totals)
    return together


def add(terms: Sequence[Totals], correlation: float | None = None) -> Totals:
    """Unless `correlation` is given, the terms err together as much as they have in the past."""
    if len(terms) == 1:
        return terms[0]
    together = _correlation(terms) if correlation is None else correlation
    now, past = terms[0].now, add_series([each.past for each in terms])
    by_period, running, parts = {}, {}, {}
    for origin in sorted({origin for each in terms for origin in each.parts}):
        having = [each for each in terms if origin in each.parts]
        parts[origin] = np.sum([each.parts[origin] for each in having], axis=0)
        # What happened includes the segments that began after the origin.
        actual = np.full(parts[origin].shape[1], np.nan)
        since = past[len(past) - (now - origin) :][: len(actual)]
        actual[: len(since)] = since
        by_period[origin] = _sum([each.by_period[origin] for each in having], together, actual)
        running[origin] = _sum([each.running[origin] for each in having], together, actual.cumsum())
    return Totals(by_period, running, parts, past, sum(each.previous for each in terms))


def _sum(terms: Sequence[Estimate], correlation: float, actual: Floats) -> Estimate:
    deviations = np.sqrt([each.variance for each in terms])
    apart = (deviations**2).sum(axis=0)
    variance = apart + correlation * (deviations.sum(axis=0) ** 2 - apart)
    forecast, upside = np.sum([e.forecast for e in terms], axis=0), sum(e.upside for e in terms)
    return Estimate(
        terms[0].origin, forecast, variance, actual, upside, sum(e.floor for e in terms)
    )


def _at_most(estimates: Mapping[int, Estimate], limit: Estimate) -> dict[int, Estimate]:
    present = estimates[limit.origin]
    variance = np.minimum(present.variance, limit.variance)
    return {
        **estimates,
        limit.origin: replace(present, variance=variance, upside=limit.upside, floor=limit.floor),
    }


def _divide(above: Totals, below: Totals) -> Totals:
    """The variances are left as the numerator's."""

    def level(top: Mapping[int, Estimate], bottom: Mapping[int, Estimate]) -> dict[int, Estimate]:
        return {
            origin: replace(
                each,
                forecast=ratio(each.forecast, bottom[origin].forecast),
                actual=ratio(each.actual, bottom[origin].actual),
                upside=0.0,
                floor=0.0,
            )
            for origin, each in top.items()
        }

    return Totals(
        level(above.by_period, below.by_period),
        level(above.running, below.running),
        {origin: ratio(each, below.parts[origin]) for origin, each in above.parts.items()},
        ratio(above.past, below.past),
        float(ratio(np.array(above.previous), np.array(below.previous))),
    )


def _average(
    ratios: Sequence[Totals], above: Totals, below: Totals, by: Sequence[Totals]
) -> Totals:
    """The company's ratio, whose doubt is that of the segments', weighted by their denominators."""
    divided, correlation = _divide(above, below), _correlation(ratios)

    def level(name: str) -> dict[int, Estimate]:
        estimates = dict(getattr(divided, name))
        now = divided.now
        whole, weighted = getattr(below, name)[now].forecast, []
        for each, weight in zip(ratios, by, strict=True):
            share = ratio_or(getattr(weight, name)[now].forecast, whole)
            own = getattr(each, name)[now]
            weighted.append(replace(own, variance=own.variance * share**2))
        variance = _sum(weighted, correlation, whole).variance
        return estimates | {now: replace(estimates[now], variance=variance)}

    return replace(divided, by_period=level("by_period"), running=level("running"))


def _correlation(terms: Sequence[Totals]) -> float:
    errors = [
        {
            (origin, step): error
            for origin, made in each.by_period.items()
            for step, error in enumerate(made.actual - made.forecast)
            if not np.isnan(error)
        }
        for each in terms
    ]
    cases = sorted(set().union(*errors))
    table = np.array([[each.get(case, 0) for case in cases] for each in errors])
    squares = (table**2).sum(axis=1)
    most = np.sqrt(squares).sum() ** 2 - squares.sum()
    if not most > 1e-9 * squares.sum():
        return GUESSED_CORRELATION
    seen = np.clip(((table.sum(axis=0) ** 2).sum() - squares.sum()) / most, 0, 1)
    periods = len({origin + step for origin, step in cases})
    trust = periods / (periods + GUESS_PERIODS)
    return float(GUESSED_CORRELATION + (seen - GUESSED_CORRELATION) * trust)
