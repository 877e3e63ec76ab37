"""The shapes that effects may take, and how large each is guessed to be, in logs."""

from functools import lru_cache

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.models.glm import FREE_SD, Term
from attrition.forecast.triangle import Triangle

WEEKS_IN_A_YEAR = 365.2425 / 7
TREND_HALF_LIFE_YEARS = 2.0  # damped trends forecast better than straight ones
SPELL_HALF_LIFE_YEARS = 0.25  # a spell is what has mostly passed within the year
CATCH_UP_HALF_LIFE_YEARS = 1 / 3  # most customers who will return do so within a year
FASTER_WAVES = (2, 6)  # cycles a year at which one band of the season ends
AGES_WITH_OWN_EFFECT = 60  # each costs a coefficient, and older ages have few readings
RENEWAL_SD = 0.1  # without annual plans, an anniversary matters little

_remembered = lru_cache(maxsize=64)  # every metric and segment asks for the same shapes in turn


def constant(count: int) -> Term:
    return Term(np.ones((count, 1)), FREE_SD, is_learned=False)


def shocks(count: int, sd: float) -> Term:
    """One period's luck, forgotten in the next."""
    return Term(np.eye(count), sd)


def drift(periods: Integers, per_year: int, sd: float, knots_per_year: int = 12) -> Term:
    """A random walk that moves by `sd` in a year, and stays where it was last seen."""
    spacing = max(per_year // knots_per_year, 1)
    knots = np.arange(periods.min(), periods.max(), spacing)
    ramps = np.clip((periods[:, None] - knots) / spacing, 0, 1)
    return Term(ramps * np.sqrt(spacing / per_year), sd)


@_remembered
def spells(count: int, per_year: int, sd: float) -> Term:
    """Good and bad times, which pass."""
    spacing = max(per_year // 12, 1)
    levels = _fading(np.arange(0, count, spacing) / per_year, SPELL_HALF_LIFE_YEARS)
    return Term(levels[np.arange(count) // spacing], sd)


def line(count: int, per_year: int, sd: float) -> Term:
    """Growth of about `sd` a year, which lasts."""
    return Term((np.arange(count)[:, None] - count / 2) / per_year, sd)


@_remembered
def trend(count: int, per_year: int, sd: float) -> Term:
    """Growth of about `sd` a year, whose rate wanders and is expected to fade."""
    spacing = max(per_year // 4, 1)
    knots = np.arange(0, count, spacing)
    years = np.clip(np.arange(count)[:, None] - knots, 0, spacing) / per_year
    return Term(years @ _fading(knots / per_year, TREND_HALF_LIFE_YEARS), sd)


def season(periods: Integers, per_year: int, sd: float) -> list[Term]:
    """Waves that repeat each year. Slow and fast ones are shrunk apart; a season may be smooth."""
    length = WEEKS_IN_A_YEAR if per_year == 52 else per_year
    harmonics = np.arange(1, per_year // 2 + 1)
    angles = 2 * np.pi * periods[:, None] * harmonics / length
    sizes = 1 / np.sqrt(harmonics * (1 / harmonics).sum())
    waves = np.stack([np.cos(angles), np.sin(angles)], axis=1) * sizes
    bands = np.split(waves, FASTER_WAVES, axis=2)
    return [Term(band.reshape(len(periods), -1), sd) for band in bands if band.size]


def catch_up(periods: Integers, triangle: Triangle, per_year: int, mean: float) -> Term:
    """After an opening cohort, more old customers turn up and pass for new, ever fewer of them."""
    years = np.maximum(periods - triangle.first_period, 0) / per_year
    share = 0.5 ** (years / CATCH_UP_HALF_LIFE_YEARS) * triangle.is_opening.any()
    return Term(share[:, None], 0.5, is_learned=False, mean=mean)


@_remembered
def ageing(
    count: int, opening_periods: int, per_year: int, is_count: bool, renewal_sd: float
) -> list[Term]:
    """A power law times an exponential, with bends, renewal dates and single odd ages.

    After the `count` ages come levels for an opening cohort. Its customers are of unknown age, so
    it follows a slope of its own. Their number can only drain, while those who stay often spend
    enough more to hold revenue level.
    """
    ages = np.maximum(np.arange(count), 1)[:, None]
    logs = np.log(ages)
    is_anniversary = (ages % per_year == 0) & (per_year > 1)
    opening_years = np.pad(np.arange(opening_periods) / per_year, (count, 0))

    def by_age(basis: Floats) -> Floats:
        return np.pad(basis, ((0, opening_periods), (0, 0)))

    return [
        Term(by_age(logs), 0.15, mean=-0.25),
        Term(by_age(ages / per_year), 0.1, mean=-0.05),
        Term(by_age(np.maximum(logs - np.arange(0.5, logs.max(), 0.5), 0)), 0.15),
        Term(by_age(is_anniversary.astype(float)), renewal_sd),
        Term(by_age(np.eye(count, min(count, AGES_WITH_OWN_EFFECT))), 0.03),
        Term(opening_years[:, None], 0.12, mean=-0.15 if is_count else 0),
    ]


def likely_renewal(triangle: Triangle, per_year: int) -> float:
    """Wide if the first anniversary dwarfs the ages before it, as with annual plans.

    The first renewals all fall in the latest periods, and would otherwise pass for a good spell.
    """
    values = triangle.values[~triangle.is_opening, 1 : per_year + 1]
    values = np.maximum(values[~np.isnan(values).any(axis=1)], 0)
    if not (1 < per_year == values.shape[1] and values[:, -1].any()):
        return RENEWAL_SD
    share = values[:, :-1].mean() / values[:, -1].mean()
    return max(-float(np.log(max(np.e * share, np.exp(-FREE_SD)))), RENEWAL_SD)


def renews_yearly(triangle: Triangle, per_year: int) -> bool:
    """Whether the first anniversary brings over seven times (e²) the average age before it."""
    return likely_renewal(triangle, per_year) > 1


def _fading(years: Floats, half_life: float) -> Floats:
    """Turns independent draws into a series whose memory halves in that many years."""
    return np.linalg.cholesky(0.5 ** (np.abs(years[:, None] - years) / half_life)).astype(float)
