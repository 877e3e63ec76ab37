"""An outlook as estimates with a variance and an outcome: by cohort, by period and summed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.history import CONVERSION, History
from attrition.forecast.published.blend import CONTRACTS, Blend, period_and_running
from attrition.forecast.published.intervals import Estimate
from attrition.forecast.published.outlook import Outlook
from attrition.forecast.stage import Stage
from attrition.forecast.triangle import or_zero, ratio, ratio_or

COHORT, PERIOD, HORIZON = LEVELS = ("cohort", "period", "horizon")
# Revenue and payers rise and fall together, so only part of revenue's variance is in their ratio.
SHARE_OF_VARIANCE_IN_SPEND = 0.5
# How far a time of year lies from the rest, as a share: the root mean square over real businesses,
# from none at all to a December of four usual months. Once seen, only its luck is in doubt.
UNSEEN_SEASON, SEASON_SEEN_ONCE = 0.55, 0.05
SEASON_HALF_LIFE_YEARS = 1.0  # the months not yet seen may well be all one season
PACE_HALF_LIFE_YEARS = 1.0  # few businesses keep their first pace for longer
KEPT_AT_WORST = 1 / 3  # of its recent level, by a growing business that then meets its low season
LARGEST_UPSIDE = 10  # times the forecast; a wider range would say nothing

Estimates = Mapping[tuple[str, str], Estimate]  # by level and metric


def estimate(history: History, outlook: Outlook) -> Estimates:
    """With the methods' own variances, and the outcomes in `history`. `HORIZON` is running sums."""
    made = {}
    for metric, blend in outlook.blends.items():
        triangle, cells = history.metrics[metric], outlook.cohorts[metric]
        origin, horizon, model = outlook.origin, cells.shape[1], blend.candidates.known.model
        variance = model.cell_noise * np.abs(cells) + model.cell_uncertainty * cells**2
        made[COHORT, metric] = Estimate(origin, cells, variance, triangle.outcomes(origin, horizon))
        total, actual = outlook.total(metric), triangle.totals(origin + np.arange(1, horizon + 1))
        made[PERIOD, metric] = Estimate(origin, total, blend.variance, actual)
        made[HORIZON, metric] = Estimate(
            origin, total.cumsum(), blend.running_variance, actual.cumsum()
        )
    for metric, (above, below) in history.derived.items():
        for level in LEVELS:
            given = outlook.cohorts[metric] if level == COHORT else None
            made[level, metric] = _divided(metric, made[level, above], made[level, below], given)
    return made


def with_unseen(made: Estimate, level: str, blend: Blend) -> Estimate:
    """Add what past errors cannot show: an unseen season, and a dominant customer's leaving."""
    if CONTRACTS in blend.weights:
        return made
    known, apart = blend.candidates.known, blend.candidates.apart
    whole, per_year = known.company or known, known.plan.per_year
    seen = len(whole.past.totals if whole.past else whole.history.totals(known.metric))
    steps = np.arange(known.plan.horizon)
    times_seen = (seen + steps % per_year) // per_year
    share = np.array([UNSEEN_SEASON, SEASON_SEEN_ONCE, 0]).take(times_seen, mode="clip")
    share *= per_year > 1
    if level == COHORT:
        variance = (share * made.forecast) ** 2
        if apart:
            sizes = np.abs(apart.cells)  # one of them may be expected to take a refund
            shares = ratio_or(sizes, sizes.sum(axis=0))
            variance += shares * np.diag(apart.covariance)
    else:
        deviations = share * (blend.total + (apart.cells.sum(axis=0) if apart else 0))
        years = np.abs(steps[:, None] - steps) / per_year
        covariance = np.outer(deviations, deviations) * 0.5 ** (years / SEASON_HALF_LIFE_YEARS)
        if apart:
            covariance += apart.covariance
        variance = period_and_running(covariance)[level == HORIZON]
        if known.is_borrowed:
            # A handful of customers may have been steady by luck.
            chance = known.model.cell_noise * np.abs(made.forecast)
            variance = np.maximum(variance, chance - made.variance)
        if known.stage == Stage.GROWING:
            limits = np.stack(_limits_of_growth(blend))
            floor, upside = limits.cumsum(axis=1) if level == HORIZON else limits
            made = replace(made, floor=floor, upside=upside)
    return replace(made, variance=made.variance + variance)


def _limits_of_growth(blend: Blend) -> tuple[Floats, Floats]:
    """Growth errs upwards by multiples, which no variance shows without a lower bound of zero.

    So the lower bound has a floor, and the upper one reaches what would be added if half the recent
    pace went on, fading, on top of the forecast.
    """
    known, total = blend.candidates.known, np.maximum(blend.total, 0)
    years = np.arange(1, known.plan.horizon + 1) / known.plan.per_year
    lasting = (1 - 0.5 ** (years / PACE_HALF_LIFE_YEARS)) * PACE_HALF_LIFE_YEARS / np.log(2)
    factors = np.minimum(np.exp(known.arrivals.pace / 2 * lasting), LARGEST_UPSIDE)
    lately = np.nan_to_num(known.history.totals(known.metric)[-3:].min())
    return KEPT_AT_WORST * np.clip(lately, 0, total), total * (factors - 1)


def _divided(metric: str, above: Estimate, below: Estimate, forecast: Floats | None) -> Estimate:
    if forecast is None:
        forecast = ratio(above.forecast, below.forecast)
    share = np.clip(1 - forecast, 0, 1) if metric == CONVERSION else SHARE_OF_VARIANCE_IN_SPEND
    # A ratio exists only when its denominator is at least 1, however little is expected.
    variance = share * ratio(above.variance, below.forecast * np.maximum(below.forecast, 1))
    actual = ratio(above.actual, below.actual)
    return Estimate(above.origin, forecast, or_zero(variance), actual)
