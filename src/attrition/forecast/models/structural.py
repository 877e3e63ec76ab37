"""A series of totals as a level, a fading trend, a season, spells and noise.

This is the structural time series model of Harvey (1989), written as a Gaussian process. A short
series cannot say how large each part is, so every mix on a grid is tried, and their forecasts are
averaged by how likely each makes the data (Bayesian model averaging). It works on square roots,
where a season grows with the business and an empty period is no outlier.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.models import terms
from attrition.forecast.stage import Stage

# Each part's deviation, as a share of the last year's mean. They run from next to nothing to the
# largest seen in real totals, in steps that a few years of data can just tell apart.
LEVELS = (0.03, 0.1, 0.35)  # in a year
TRENDS = (0.03, 0.15, 0.5, 1.5)  # of yearly growth
SEASONS = (0.02, 0.1, 0.25, 0.6)
NOISES = (0.02, 0.04, 0.08, 0.16, 0.32, 0.64)
SPELL_OVER_NOISE = 0.5  # real noise lingers a little, and would otherwise be read as a new level
# The odds of each of the levels, trends and seasons above, before the data is seen.
SETTLED_ODDS = ((1, 0.4, 0.03), (1, 0.2, 0.02, 0.002), (0.5, 1, 1, 0.3))
CHANGING_ODDS = ((1, 1, 1), (1, 1, 1, 1), (1, 0.5, 0.2, 0.1))
SEASON_HALF_LIFE_YEARS = 10  # a season changes slowly, so the latest years count a little more
YEARS_READ = 4  # a fifth changed no error
FEWEST_READ, MOST_READ = 12, 156  # periods; the work grows with the square
LIFT = 0.05  # of the mean, added before the root, which is too steep at zero
UNKNOWN_LEVEL = 25.0  # a variance that constrains nothing
# A method beyond this many deviations above the forecast has run away.
CEILING_DEVIATIONS = 3

_MIXES = np.array(
    [
        (UNKNOWN_LEVEL, level**2, trend**2, season**2, (SPELL_OVER_NOISE * noise) ** 2, noise**2)
        for level, trend, season, noise in product(LEVELS, TRENDS, SEASONS, NOISES)
    ]
)


@dataclass(frozen=True)
class Structure:
    totals: Floats  # [horizon]
    covariance: Floats
    ceiling: Floats


def forecast_structure(series: Floats, horizon: int, per_year: int, stage: Stage) -> Structure:
    series = series[-min(max(YEARS_READ * per_year, FEWEST_READ), MOST_READ) :]
    began = int(np.argmax(series != 0))
    if (series[began:] > 0).all():
        # The zeros before a launch or a paywall are no part of a trend.
        series = series[began:]
    seen, unit = len(series), float(np.abs(series[-max(per_year, 2) :]).mean())
    if not unit:
        return Structure(np.zeros(horizon), np.zeros((horizon, horizon)), np.zeros(horizon))
    lifted = series / unit + LIFT
    roots = 2 * (np.sign(lifted) * np.sqrt(np.abs(lifted)) - 1)

    # The start of a Cholesky factor is that of a shorter series, so one serves a year of lengths.
    whiteners, log_scales = _whiteners(-(-seen // per_year) * per_year, per_year)
    whiteners = whiteners[:, :seen, :seen]
    surprises = whiteners @ roots
    odds = CHANGING_ODDS if stage in (Stage.GROWING, Stage.CLOSED) else SETTLED_ODDS
    fits = log_scales[:, :seen].sum(axis=1) - (surprises**2).sum(axis=1) / 2 + _log_odds(odds)
    weights = np.exp(fits - fits.max())
    weights /= weights.sum()

    parts = _parts(seen + horizon, per_year)
    solved = (surprises[:, None] @ whiteners)[:, 0]
    ahead = np.einsum("phs,ps->h", parts[:, seen:, :seen], (_MIXES.T * weights) @ solved)
    sizes = weights @ _MIXES
    joint = np.tensordot(sizes, parts, 1)
    shared = joint[seen:, :seen]
    covariance = joint[seen:, seen:] - shared @ np.linalg.solve(joint[:seen, :seen], shared.T)

    def squared(root: Floats) -> Floats:
        # The mean of a square is above the square of the mean, by the variance of the noise.
        half = root / 2 + 1
        square = half * np.abs(half) - LIFT
        amount: Floats = unit * (square + np.clip(square, 0, sizes[-1] / 4))
        return amount if (series < 0).any() else np.maximum(amount, 0)

    slopes = unit * np.maximum(np.abs(ahead / 2 + 1), np.sqrt(LIFT))
    ceiling = squared(ahead + CEILING_DEVIATIONS * np.sqrt(np.diag(covariance)))
    # Cohorts that pile up and lose nobody make a straight line from zero, which is no runaway.
    ceiling = np.maximum(ceiling, series[-1] * (1 + np.arange(1, horizon + 1) / seen))
    totals = squared(ahead) * (not _has_ended(series, per_year))
    return Structure(totals, covariance * np.outer(slopes, slopes), ceiling)


def _has_ended(series: Floats, per_year: int) -> bool:
    """A quarter of nothing after an unbroken year is an end, which no smooth part can describe."""
    last = int(np.flatnonzero(series)[-1]) + 1
    year, quarter = series[:last][-per_year:], max(per_year // 4, 2)
    is_unbroken = last >= per_year and (year > 0).all()
    # A few stray sales at this time last year make it no less of an off-season.
    was_open = year[:quarter].mean() > LIFT * year.mean()
    return bool(is_unbroken and was_open and len(series) - last >= quarter)


@lru_cache
def _log_odds(odds: tuple[tuple[float, ...], ...]) -> Floats:
    """Of each mix."""
    return np.repeat(np.log([np.prod(each) for each in product(*odds)]), len(NOISES))


@lru_cache(maxsize=24)  # every segment asks for the same lengths in turn
def _parts(count: int, per_year: int) -> Floats:
    """[part, period, period]: covariances in the order of `_MIXES`, for a deviation of 1."""
    steps = np.arange(count)
    years = np.abs(steps[:, None] - steps) / per_year
    season = np.zeros((count, count))
    for band in terms.season(steps, per_year, 1):
        season += band.basis @ band.basis.T
    growth = 0.5 ** (years / terms.TREND_HALF_LIFE_YEARS)
    return np.stack(
        [
            np.ones((count, count)),
            np.minimum(steps[:, None], steps) / per_year,
            growth.cumsum(axis=0).cumsum(axis=1) / per_year**2,
            season * 0.5 ** (years / SEASON_HALF_LIFE_YEARS),
            0.5 ** (years / terms.SPELL_HALF_LIFE_YEARS),
            np.eye(count),
        ]
    )


@lru_cache(maxsize=12)
def _whiteners(count: int, per_year: int) -> tuple[Floats, Floats]:
    """[mix, period, period]: what turns a series of that mix into independent standard draws.

    Also the logarithms of their diagonals.
    """
    whiteners = np.tensordot(_MIXES, _parts(count, per_year), 1)
    for each in whiteners:  # One at a time, since together they take 56 MB at the weekly grain.
        each[:] = np.tril(np.linalg.inv(np.linalg.cholesky(each)))
    return whiteners, np.log(np.einsum("mii->mi", whiteners))
