"""One segment's forecast of the six customer metrics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from attrition.forecast.backtest import Choice, replay, rolling_origins
from attrition.forecast.coherence import ADDITIVE, RATIOS, derive_ratios, limit_bounds, reconcile
from attrition.forecast.intervals import interval
from attrition.forecast.specifications import Specification
from attrition.forecast.triangle import Floats, Triangle, ratio


@dataclass(frozen=True)
class SegmentForecast:
    """Arrays are [cohort, horizon], keyed by metric. NaN marks what cannot be estimated."""

    forecasts: dict[str, Floats]
    bounds: dict[str, tuple[Floats, Floats]]
    choices: dict[str, Choice]
    past_origins: int


def forecast_segment(
    history: Mapping[str, Triangle],
    cohort_size: Floats,
    specifications: Sequence[Specification],
    horizon: int,
    max_ratio: float,
) -> SegmentForecast:
    """Run the whole procedure at each origin, so that past errors are those of what is published.

    `history` holds a triangle for each additive metric, all over the same cohorts.
    """
    active = history["active_customers"]
    origins = [*rolling_origins(active, horizon), active.origin]
    choices = {
        metric: replay(history[metric], specifications, origins, horizon, max_ratio)
        for metric in ADDITIVE
    }

    forecasts, outcomes = [], []
    for position, origin in enumerate(origins):
        parts = reconcile(
            {metric: choices[metric][position].forecast for metric in ADDITIVE},
            cohort_size[active.births <= origin],
        )
        known = {metric: history[metric].as_of(origin) for metric in ADDITIVE}
        forecasts.append(parts | derive_ratios(parts, known))
        actual = {metric: history[metric].outcomes(origin, horizon) for metric in ADDITIVE}
        outcomes.append(actual | {m: ratio(actual[a], actual[b]) for m, (a, b) in RATIOS.items()})

    # A ratio is as noisy as its denominator is small.
    sized_by = {metric: metric for metric in ADDITIVE} | {m: b for m, (_, b) in RATIOS.items()}
    bounds = {
        metric: interval(
            origins,
            [each[metric] for each in forecasts],
            [each[metric] for each in outcomes],
            [each[size] for each in forecasts],
        )
        for metric, size in sized_by.items()
    }
    has_net_refunds = bool((history["revenue"].values < 0).any())
    return SegmentForecast(
        forecasts[-1],
        limit_bounds(forecasts[-1], bounds, cohort_size, has_net_refunds),
        {metric: made[-1] for metric, made in choices.items()},
        len(origins) - 1,
    )
