"""The sizes of cohorts still to come."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.models import terms
from attrition.forecast.models.glm import Design, Term, fit_glm
from attrition.forecast.triangle import Triangle

YEARS_READ = 6  # one reading a period is little, so it looks further back than the cohort model
# Sizes in other units than customers have no counting noise; shocks take its place.
NOISE_OF_AMOUNTS = 0.002
SHARE_OF_PACE = 0.25  # growth that has been seen may go on, but most of it is a start-up's start
YOUNG_YEARS = 2
FEWEST_FOR_PACE = 4  # periods
FEW_CUSTOMERS = 5
MOST_OVER_GUESS = 1.5  # enough for steady fast growth, and too little to fit a launch


@dataclass(frozen=True)
class Arrivals:
    sizes: Floats  # [horizon]
    covariance: Floats
    pace: float = 0.0  # how fast they have lately compounded, in logs a year; 0 if they have not


def forecast_arrivals(
    triangle: Triangle,
    sizes: Floats,
    horizon: int,
    per_year: int,
    are_counts: bool,
    gaps: Sequence[int] = (),
) -> Arrivals:
    """Trends, a drifting level and a season. A period with no cohort gained nobody,
    unless it is one of the `gaps` that the data lacks."""
    first = max(triangle.opening_end + 1, triangle.origin + 1 - max(YEARS_READ * per_year, 12))
    periods = np.arange(first, triangle.origin + horizon + 1)
    series = np.where(periods <= triangle.origin, 0, np.nan)
    series[triangle.births[triangle.births >= first] - first] = sizes[triangle.births >= first]
    series[np.isin(periods, gaps)] = np.nan
    if not np.nansum(series) > 0:
        return Arrivals(np.zeros(horizon), np.zeros((horizon, horizon)))

    pace = _pace(series[:-horizon], per_year, are_counts) * (not triangle.is_opening.any())
    count, seen = len(periods), len(periods) - horizon
    season = terms.season(periods, per_year, 0.15)
    # A spike is known for one only when it has passed. Until then it may be a step.
    passed = seen - max(per_year // 6, 2)
    shapes = [
        terms.constant(count),
        _restrained(terms.line(count, per_year, _likely_growth(triangle, per_year))),
        _restrained(terms.trend(count, per_year, max(0.15, SHARE_OF_PACE * pace))),
        terms.drift(periods, per_year, 0.15),
        *(season if seen >= 2 * per_year else map(_restrained, season)),
        replace(terms.shocks(count, 0.1), outliers=passed),
        terms.catch_up(periods, triangle, per_year, 0.7),
    ]
    design = Design(np.zeros((1, count)), [np.arange(count)[None]], [shapes], np.ones(1))
    noise = 1.0 if are_counts else NOISE_OF_AMOUNTS * float(np.nanmean(series))
    fit = fit_glm(design, series[None], np.ones(1), noise)
    expected = fit.means()[:, -horizon:]
    return Arrivals(expected[0], fit.total_covariance(expected), pace)


def _pace(sizes: Floats, per_year: int, are_counts: bool) -> float:
    """The median slope of the last half year's logs (Theil and Sen), which no spike can tilt.

    Only a young business has one. In an older one, such a rise is mostly a season.
    """
    recent = sizes[-max(per_year // 2, FEWEST_FOR_PACE) :]
    if not FEWEST_FOR_PACE <= len(sizes) < max(YOUNG_YEARS * per_year, 2 * FEWEST_FOR_PACE):
        return 0.0
    # The lift keeps small counts from compounding by chance.
    logs = np.log(recent + (FEW_CUSTOMERS if are_counts else 0.02 * np.nanmean(sizes)))
    earlier, later = np.triu_indices(len(logs), 1)
    slopes = np.nan_to_num((logs[later] - logs[earlier]) / (later - earlier))
    return max(per_year * float(np.median(slopes)), 0.0)


def _restrained(term: Term) -> Term:
    """Left free, a term that compounds or repeats would explain a launch, and forecast another."""
    return replace(term, largest_sd=MOST_OVER_GUESS * term.sd)


def _likely_growth(triangle: Triangle, per_year: int) -> float:
    """A young business can grow or shrink fast. One with an opening cohort is not young."""
    years = (triangle.ages.max() + 1) / per_year
    return 0.15 if triangle.is_opening.any() else max(0.45 / max(years, 1) ** 0.5, 0.15)
