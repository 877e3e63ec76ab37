"""The age-period-cohort family: size, times an age curve, a calendar and a cohort's own level.

It is the over-dispersed Poisson model behind the chain ladder (Renshaw and Verrall, 1998), with
effects of the period added, and every effect smoothed by a prior.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.forecast.models import terms
from attrition.forecast.models.arrivals import Arrivals
from attrition.forecast.models.glm import FREE_SD, Design, Fit, Term, fit_glm
from attrition.forecast.triangle import Triangle, ratio_or

YEARS_READ = 4  # older readings would weigh under a quarter, and slow the fit
FEWEST_PERIODS_READ = 12  # or yearly data would show too few ages
HALF_LIFE_YEARS = 2.0  # long enough to weigh two or three seasons
# A cohort's level is corrected by its recent misses, whose weight halves in this time.
MEMORY_YEARS = 0.5
CORRECTION_SD = 0.7  # in logs: loose, so that a large cohort's own readings soon decide
SPELL_SD = 0.1  # good and bad times are guessed to move a business by a tenth
LASTING_YEARS = 1 / 3  # longer than a quarter's campaign
REFUND_YEARS = 0.25  # return windows close within three months


@dataclass(frozen=True)
class Projection:
    cells: Floats  # [cohort, horizon]
    corrected: Floats  # the same, with each cohort moved by its recent misses
    new_cohorts: Floats  # [horizon]
    next_cohort: Floats  # the part of that from the first of them
    cell_noise: float  # a cell's variance is noise * mean + uncertainty * mean²
    cell_uncertainty: Floats  # [cohort, horizon]
    covariance: Floats  # [horizon, horizon], of totals over existing and new cohorts
    new_variance: Floats  # [horizon], of the new cohorts' part alone

    @cached_property
    def deviations(self) -> Floats:
        """[2, horizon]: of the existing cohorts' part, and of the new ones'."""
        of_existing = np.maximum(self.covariance.diagonal() - self.new_variance, 0)
        deviations: Floats = np.sqrt([of_existing, np.abs(self.new_variance)])
        return deviations


def project_apc(
    triangle: Triangle,
    exposure: Floats,
    first_value: float,
    arrivals: Arrivals,
    per_year: int,
    is_count: bool,
) -> Projection:
    """Fit ages from 1 up, and carry them on for existing and future cohorts.

    `exposure` is each cohort's size, and `first_value` what a unit of size will bring at age 0.
    """
    horizon, existing = len(arrivals.sizes), len(triangle.births)
    periods = _modelled_periods(triangle, horizon, per_year)
    births = np.concatenate([triangle.births, periods[-horizon:]])
    ages = periods - births[:, None]
    values = np.full(ages.shape, np.nan)
    values[:existing] = np.where(ages[:existing] > 0, triangle.at(ages[:existing]), np.nan)
    gross = np.maximum(values, 0)
    offset = np.zeros(ages.shape)
    offset[:existing] = np.log(exposure)[:, None]
    is_early = ages <= max(REFUND_YEARS * per_year, 1)
    refunds = _early_refunds(np.where(is_early, values, np.nan), ages, np.exp(offset))[:, -horizon:]
    # [future cohort, horizon], for each unit of size
    by_arrival = first_value * np.eye(horizon) + refunds[existing:]
    refunds = refunds[:existing]
    if not np.nansum(gross) > 0:
        covariance = by_arrival.T @ arrivals.covariance @ by_arrival
        new, first = arrivals.sizes @ by_arrival, arrivals.sizes[0] * by_arrival[0]
        return Projection(
            refunds, refunds, new, first, 0, 0 * refunds, covariance, np.diag(covariance)
        )

    years_ago = np.maximum(triangle.origin - periods, 0) / per_year
    spells = terms.spells(len(periods), per_year, SPELL_SD)
    design = _design(triangle, births, periods, offset, spells, per_year, is_count)
    fit = fit_glm(design, gross, 0.5 ** (years_ago / HALF_LIFE_YEARS))
    _hold_unseen_ages(fit, gross, ages, triangle.is_opening)
    fit.effects[1][-horizon:] += _new_level(fit.effect_of(spells), horizon, per_year)
    means = np.where(ages > 0, fit.means(), 0)
    # Negative cells have no logarithm. Those at later ages lower every forecast alike.
    net_share = np.nansum(np.where(is_early, gross, values)) / np.nansum(gross)

    ahead = means[:, -horizon:]
    ahead[existing:] *= _average_cohort(fit, triangle, per_year)
    by_arrival = by_arrival + net_share * ahead[existing:]
    cells = net_share * ahead[:existing]
    correction = _correction(gross, means, fit.dispersion, years_ago)[:existing]
    if terms.renews_yearly(triangle, per_year):
        # The months between renewals say nothing of the next one.
        correction = np.ones_like(correction)
    ahead = ahead * np.concatenate([np.ones(existing), arrivals.sizes])[:, None]
    covariance = fit.total_covariance(ahead)
    totals = ahead.sum(axis=0)
    shared = ratio_or(np.diag(covariance) - fit.dispersion * totals, totals**2)
    first_noise = np.diag(_first_noise(triangle, exposure) * arrivals.sizes)
    of_arrivals = by_arrival.T @ arrivals.covariance @ by_arrival + first_noise
    of_new = fit.total_covariance(ahead * (births > triangle.origin)[:, None]) + of_arrivals
    return Projection(
        cells + refunds,
        cells * correction + refunds,
        arrivals.sizes @ by_arrival,
        arrivals.sizes[0] * by_arrival[0],
        fit.dispersion,
        np.maximum(shared, 0) + fit.doubt.row_variance[:existing, None],
        covariance + of_arrivals,
        np.diag(of_new),
    )


def _early_refunds(values: Floats, ages: Integers, exposure: Floats) -> Floats:
    """[cohort, period]: the negative cells of each age, spread over all who have reached it.

    They are refunds of first orders, which future cohorts will have too.
    """
    known = ~np.isnan(values)
    count = int(ages.max()) + 1
    refunded = np.bincount(ages[known], np.minimum(values[known], 0), count).astype(float)
    exposed = np.bincount(ages[known], exposure[known], count).astype(float)
    refunds: Floats = ratio_or(refunded, exposed)[np.maximum(ages, 0)] * exposure
    return refunds


def _modelled_periods(triangle: Triangle, horizon: int, per_year: int) -> Integers:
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
    renewal_sd = terms.likely_renewal(triangle, per_year)
    # One odd period, even the latest, is not carried into the next as a spell would be. But the
    # first renewals of annual plans look just like one.
    odd_periods = int((periods <= triangle.origin).sum()) * (
        not terms.renews_yearly(triangle, per_year)
    )
    by_period = [
        terms.trend(len(periods), per_year, 0.05),
        terms.drift(periods, per_year, 0.05, knots_per_year=4),
        spells,
        *terms.season(periods, per_year, 0.15),
        replace(terms.shocks(len(periods), 0.03), outliers=odd_periods),
    ]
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


def _correction(values: Floats, means: Floats, dispersion: float, years_ago: Floats) -> Floats:
    """[cohort, 1]: recent readings over their fitted values, pulled to 1 where they are few."""
    weights = 0.5 ** (years_ago / MEMORY_YEARS) * ~np.isnan(values)
    prior = dispersion / CORRECTION_SD**2
    seen, fitted = np.nansum(weights * values, axis=1), (weights * means).sum(axis=1)
    correction: Floats = (seen + prior) / (fitted + prior)
    return correction[:, None]


def _first_noise(triangle: Triangle, exposure: Floats) -> float:
    """The variance at age 0 for each unit of size; zero where age 0 is the size itself."""
    first, size = triangle.values[-FEWEST_PERIODS_READ:, 0], exposure[-FEWEST_PERIODS_READ:]
    first, size = first[~np.isnan(first)], size[~np.isnan(first)]
    if len(first) < 2:
        return 0.0
    return float(((first - size * first.sum() / size.sum()) ** 2).sum() / size.sum())
