"""The age-period-cohort family: size, times an age curve, a calendar and a cohort's own level."""

from dataclasses import dataclass

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.forecast.models import terms
from attrition.forecast.models.arrivals import Arrivals
from attrition.forecast.models.glm import FREE_SD, Design, Fit, Term, fit_glm
from attrition.forecast.triangle import Triangle, ratio

YEARS_READ = 4
FEWEST_PERIODS_READ = 12
HALF_LIFE_YEARS = 2.0
# Each member corrects a cohort's level by its recent misses, halving their weight in these years.
MEMORIES = {"apc": None, "apc_recent": 0.5, "apc_latest": 0.1}
CORRECTION_SD = 0.7
SPELL_SD = 0.1
LASTING_YEARS = 1 / 3


@dataclass(frozen=True)
class Projection:
    paths: dict[str, Floats]  # [cohort, horizon] for each member of the family
    new_cohorts: Floats  # [horizon]
    calendar: Floats  # what each of the modelled periods multiplies its cells by
    cell_noise: float  # a cell's variance is noise * mean + uncertainty * mean²
    cell_uncertainty: Floats  # [cohort, horizon]
    covariance: Floats  # [horizon, horizon], of totals over existing and new cohorts


def project_apc(
    triangle: Triangle,
    exposure: Floats,
    first_values: Floats,
    arrivals: Arrivals,
    per_year: int,
    is_count: bool,
) -> Projection:
    """Fit ages from 1 up, and carry them on for existing and future cohorts.

    `exposure` is [cohort, period] over `modelled_periods`, or one column if it never changes.
    `first_values` is what a unit of each future cohort brings at age 0.
    """
    horizon, existing = len(arrivals.sizes), len(triangle.births)
    periods = modelled_periods(triangle, horizon, per_year)
    births = np.concatenate([triangle.births, periods[-horizon:]])
    ages = periods - births[:, None]
    values = np.full(ages.shape, np.nan)
    values[:existing] = np.where(ages[:existing] > 0, triangle.at(ages[:existing]), np.nan)
    gross = np.maximum(values, 0)
    by_arrival = np.diag(first_values)  # [future cohort, horizon], for each unit of size
    if not np.nansum(gross) > 0:
        nothing = np.zeros((existing, horizon))
        covariance = by_arrival @ arrivals.covariance @ by_arrival
        paths = dict.fromkeys(MEMORIES, nothing)
        return Projection(
            paths, arrivals.sizes @ by_arrival, np.ones(len(periods)), 0, nothing, covariance
        )

    offset = np.zeros(ages.shape)
    offset[:existing] = np.log(exposure)
    years_ago = np.maximum(triangle.origin - periods, 0) / per_year
    spells = terms.spells(len(periods), per_year, SPELL_SD)
    design = _design(triangle, births, periods, offset, spells, per_year, is_count)
    fit = fit_glm(design, gross, 0.5 ** (years_ago / HALF_LIFE_YEARS))
    _hold_unseen_ages(fit, gross, ages, triangle.is_opening)
    fit.effects[1][-horizon:] += _new_level(fit.effect_of(spells), horizon, per_year)
    means = np.where(ages > 0, fit.means(), 0)
    # Cells that refunds made negative have no logarithm; they lower every forecast alike.
    net_share = np.nansum(values) / np.nansum(gross)

    ahead = means[:, -horizon:]
    ahead[existing:] *= _average_cohort(fit, triangle, per_year)
    by_arrival = by_arrival + net_share * ahead[existing:]
    paths = {
        name: net_share
        * ahead[:existing]
        * _correction(gross, means, fit.dispersion, years_ago, memory)[:existing]
        for name, memory in MEMORIES.items()
    }
    ahead = ahead * np.concatenate([np.ones(existing), arrivals.sizes])[:, None]
    covariance = fit.total_covariance(ahead)
    totals = ahead.sum(axis=0)
    shared = np.nan_to_num(ratio(np.diag(covariance) - fit.dispersion * totals, totals**2))
    first_noise = np.diag(_first_noise(triangle, exposure) * arrivals.sizes)
    return Projection(
        paths,
        arrivals.sizes @ by_arrival,
        np.exp(fit.effects[1] - fit.effects[1][:per_year].mean()),
        fit.dispersion,
        shared + fit.row_variance[:existing, None],
        covariance + by_arrival.T @ arrivals.covariance @ by_arrival + first_noise,
    )


def modelled_periods(triangle: Triangle, horizon: int, per_year: int) -> Integers:
    read = max(YEARS_READ * per_year, FEWEST_PERIODS_READ)
    first = max(triangle.first_period, triangle.origin + 1 - read)
    return np.arange(first, triangle.origin + horizon + 1)


def _design(
    triangle: Triangle,
    births: Integers,
    periods: Integers,
    offset: Floats,
    spells: Term,
    per_year: int,
    is_count: bool,
) -> Design:
    is_opening = np.pad(triangle.is_opening, (0, len(births) - len(triangle.births)))
    ages = np.maximum(periods - births[:, None], 0)
    cohort, period = np.indices(ages.shape)
    age_count = int(ages.max()) + 1
    by_cohort = [
        terms.constant(len(births)),
        terms.drift(births, per_year, 0.15, knots_per_year=2),
        terms.catch_up(births, triangle, per_year, 0.4),
    ]
    by_period = [
        terms.trend(len(periods), per_year, 0.05),
        terms.drift(periods, per_year, 0.05, knots_per_year=4),
        spells,
        *terms.season(periods, per_year, 0.15),
        terms.shocks(len(periods), 0.03),
    ]
    renewal_sd = terms.likely_renewal(triangle, per_year)
    by_age = terms.ageing(age_count, len(periods), per_year, is_count, renewal_sd)
    return Design(
        offset,
        [cohort, period, np.where(is_opening[:, None], age_count + period, ages)],
        [by_cohort, by_period, by_age],
        np.where(is_opening, FREE_SD, np.nan),
    )


def _hold_unseen_ages(fit: Fit, values: Floats, ages: Integers, is_opening: Flags) -> None:
    """A curve may go on falling past the oldest age seen, but a rise there is only a guess."""
    seen = ~np.isnan(values[: len(is_opening)]) & ~is_opening[:, None]
    oldest = ages[: len(is_opening)][seen].max(initial=1)
    curve = fit.effects[-1][: ages.max() + 1]
    # The ceiling looks back a way, since the oldest age has few readings and may be an odd one.
    curve[oldest:] = np.minimum(curve[oldest:], curve[(oldest + 1) // 2 : oldest + 1].max())


def _new_level(spells: Floats, horizon: int, per_year: int) -> Floats:
    """What stops a spell from fading. One too large and too long to be luck is a new level.

    A price rise, a paywall and the end of sales all look like this.
    """
    past, ahead = spells[:-horizon], spells[-horizon:]
    recent = past[-max(round(LASTING_YEARS * per_year), 2) :]
    lasting = float((recent * np.sign(past[-1])).min())
    if lasting <= SPELL_SD:
        return np.zeros(horizon)
    kept = float(np.sign(past[-1])) * (lasting - SPELL_SD**2 / lasting)
    faded: Floats = 1 - ahead / past[-1]
    return kept * faded


def _average_cohort(fit: Fit, triangle: Triangle, per_year: int) -> float:
    """A few cohorts are far above the typical one, so the recent average is above it too."""
    existing = len(triangle.births)
    levels = np.exp(fit.row_effects[:existing] - fit.row_effects[-1])
    sizes = np.exp(fit.design.offset[:existing]).max(axis=1)
    weights = sizes * 0.5 ** (triangle.ages / per_year) * ~triangle.is_opening
    return float(weights @ levels / weights.sum()) if weights.any() else 1.0


def _correction(
    values: Floats, means: Floats, dispersion: float, years_ago: Floats, memory: float | None
) -> Floats:
    """[cohort, 1]: recent readings over their fitted values, pulled to 1 where they are few."""
    if memory is None:
        return np.ones((len(values), 1))
    weights = 0.5 ** (years_ago / memory) * ~np.isnan(values)
    prior = dispersion / CORRECTION_SD**2
    seen, fitted = np.nansum(weights * values, axis=1), (weights * means).sum(axis=1)
    correction: Floats = (seen + prior) / (fitted + prior)
    return correction[:, None]


def _first_noise(triangle: Triangle, exposure: Floats) -> float:
    """The variance at age 0 for each unit of size; zero where age 0 is the size itself."""
    first, size = triangle.values[-FEWEST_PERIODS_READ:, 0], exposure[-FEWEST_PERIODS_READ:, 0]
    first, size = first[~np.isnan(first)], size[~np.isnan(first)]
    if len(first) < 2:
        return 0.0
    return float(((first - size * first.sum() / size.sum()) ** 2).sum() / size.sum())
