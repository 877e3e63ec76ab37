"""Outlooks as estimates with a variance and an outcome: by cohort, by period and summed."""

from collections.abc import Mapping, Sequence

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.history import CONVERSION, History
from attrition.forecast.published.intervals import Estimate, calibrate
from attrition.forecast.published.outlook import Outlook
from attrition.forecast.triangle import ratio

COHORT, PERIOD, HORIZON = LEVELS = ("cohort", "period", "horizon")
# Revenue and payers rise and fall together, so only part of revenue's variance is in their ratio.
SHARE_OF_VARIANCE_IN_SPEND = 0.5
GUESSED_CORRELATION = 0.5
GUESS_PERIODS = 8


def estimate(
    history: History, outlooks: Sequence[Outlook], level: str
) -> dict[str, list[Estimate]]:
    """For each metric, an estimate at each origin. At `HORIZON` they are running sums."""
    raw = {m: [_direct(history, each, m, level) for each in outlooks] for m in history.direct}
    for metric, (above, below) in history.derived.items():
        raw[metric] = [
            _divided(metric, top, bottom, each.cohorts[metric] if level == COHORT else None)
            for top, bottom, each in zip(raw[above], raw[below], outlooks, strict=True)
        ]
    return {metric: calibrate(estimates) for metric, estimates in raw.items()}


def _direct(history: History, outlook: Outlook, metric: str, level: str) -> Estimate:
    triangle, cells = history.metrics[metric], outlook.cohorts[metric]
    origin, horizon, model = outlook.origin, cells.shape[1], outlook.candidates[metric].model
    if level == COHORT:
        variance = model.cell_noise * np.abs(cells) + model.cell_uncertainty * cells**2
        return Estimate(origin, cells, variance, triangle.outcomes(origin, horizon))
    total = cells.sum(axis=0) + outlook.new_cohorts[metric]
    actual = triangle.totals(origin + np.arange(1, horizon + 1))
    if level == PERIOD:
        return Estimate(origin, total, np.diag(model.covariance), actual)
    variance = np.diag(model.covariance.cumsum(axis=0).cumsum(axis=1))
    return Estimate(origin, total.cumsum(), variance, actual.cumsum())


def _divided(metric: str, above: Estimate, below: Estimate, forecast: Floats | None) -> Estimate:
    if forecast is None:
        forecast = ratio(above.forecast, below.forecast)
    share = np.clip(1 - forecast, 0, 1) if metric == CONVERSION else SHARE_OF_VARIANCE_IN_SPEND
    # A ratio exists only when its denominator is at least 1, however little is expected.
    variance = share * ratio(above.variance, below.forecast * np.maximum(below.forecast, 1))
    actual = ratio(above.actual, below.actual)
    return Estimate(above.origin, forecast, np.nan_to_num(variance), actual)


def add_variances(deviations: Sequence[float], by_period: Sequence[Sequence[Estimate]]) -> float:
    """The variance of a sum over segments, which err together as much as they have in the past."""
    errors: list[Mapping[tuple[int, int], float]] = [
        {
            (each.origin, step): error
            for each in estimates
            for step, error in enumerate(each.actual - each.forecast)
            if not np.isnan(error)
        }
        for estimates in by_period
    ]
    cases = sorted(set().union(*errors))
    table = np.array([[each.get(case, 0) for case in cases] for each in errors])
    squares = (table**2).sum(axis=1)
    most = np.sqrt(squares).sum() ** 2 - squares.sum()
    correlation = GUESSED_CORRELATION
    if most > 1e-9 * squares.sum():
        seen = np.clip(((table.sum(axis=0) ** 2).sum() - squares.sum()) / most, 0, 1)
        periods = len({origin + step for origin, step in cases})
        correlation += (seen - correlation) * periods / (periods + GUESS_PERIODS)
    apart = float(np.square(deviations).sum())
    return apart + correlation * (sum(deviations) ** 2 - apart)
