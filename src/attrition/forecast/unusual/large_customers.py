"""Dominant customers, who are forecast on their own, and giant orders, which are not repeated."""

from dataclasses import dataclass, replace

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.forecast.history import ACTIVE, PAYING, REVENUE, History, Plan
from attrition.forecast.methods.simple import repeat_last_year
from attrition.forecast.models.structural import forecast_structure
from attrition.forecast.stage import Stage

DOMINANT_SHARE = 0.15  # of a year's revenue; a smaller customer's leaving is within the noise
OUTSIZED = 5  # times what another payer brings. Among a few equals nobody is dominant
REMEMBERED_YEARS = 2  # after which one who has left no longer sways any method
GIANT_SHARE = 0.25  # of a usual period's revenue
# Large orders that keep coming are the business. A giant is this many times the third largest.
RARE, THIRD = 3, 3
LEAVING_A_YEAR = 0.1  # a guess at how often a large account is lost
GONE = 0.1  # below this chance of still being a customer, nothing is expected
REGULAR = 0.8  # of periods with a payment, from which a level and a season can be read


@dataclass(frozen=True)
class Apart:
    """The forecast of the dominant customers."""

    cells: Floats  # [cohort, horizon]
    covariance: Floats  # [horizon, horizon], of their total


def set_apart(history: History, plan: Plan) -> tuple[History, Apart | None]:
    """The history of everyone else's revenue, and what the dominant customers will bring."""
    if not history.large_customers:
        return history, None
    triangle, totals = history.metrics[REVENUE], history.totals(REVENUE)
    periods = np.arange(triangle.first_period, triangle.origin + 1)
    revenue = np.zeros((len(history.large_customers), len(periods)))
    for own, customer in zip(revenue, history.large_customers, strict=True):
        start = customer.revenue.first_period - triangle.first_period
        known = customer.revenue.values[max(-start, 0) : max(len(periods) - start, 0)]
        own[max(start, 0) :][: len(known)] = known
    payers = history.totals(PAYING if PAYING in history.metrics else ACTIVE)
    is_dominant = _find_dominant(revenue, totals, payers, plan.per_year)
    removed = revenue * is_dominant[:, None]
    others = totals - removed.sum(axis=0)
    removed += revenue * _find_giants(revenue - removed, others, payers, plan.per_year)
    if not removed.any():
        return history, None

    values = triangle.values.copy()
    cells = np.zeros((len(values), plan.horizon))
    covariance = np.zeros((plan.horizon, plan.horizon))
    for place in np.flatnonzero(removed.any(axis=1)).tolist():
        cohort = history.large_customers[place].cohort
        row, since = np.searchsorted(triangle.births, cohort), periods >= cohort
        values[row, periods[since] - cohort] -= removed[place, since]
        if is_dominant[place]:
            expected, doubt = _forecast_customer(revenue[place], plan)
            cells[row] += expected
            covariance += doubt
    # What is left of a cell that was all one customer's is rounding.
    values[np.abs(values) < 1e-9 * triangle.peak] = 0
    rest = replace(
        history,
        metrics={**history.metrics, REVENUE: replace(triangle, values=values)},
        filled={**history.filled, REVENUE: totals - removed.sum(axis=0)},
    )
    return rest.with_ratios(), Apart(cells, covariance)


def _find_dominant(revenue: Floats, totals: Floats, payers: Floats, per_year: int) -> Flags:
    """Each customer is judged on the year up to their latest payment."""
    has_paid, steps = revenue > 0, np.arange(len(totals))
    first, last = has_paid.argmax(axis=1), steps[-1] - has_paid[:, ::-1].argmax(axis=1)
    year = (steps <= last[:, None]) & (steps > last[:, None] - per_year)
    brought, payments = (revenue * year).sum(axis=1), (has_paid & year).sum(axis=1)
    others = np.where(year, totals, 0).sum(axis=1) - brought
    other_payments = np.where(year, payers, 0).sum(axis=1) - payments
    # One who came within that year is judged on their own time, but on at least a quarter.
    periods = np.minimum(np.maximum(last + 1 - first, per_year / 4), year.sum(axis=1))
    least = DOMINANT_SHARE * (brought + others * periods / year.sum(axis=1))
    is_known = (has_paid.sum(axis=1) >= 2) & (len(steps) - last <= REMEMBERED_YEARS * per_year)
    is_outsized = brought * other_payments > OUTSIZED * others * payments
    is_dominant: Flags = is_known & (brought >= least) & (least > 0) & is_outsized
    return is_dominant


def _find_giants(revenue: Floats, totals: Floats, payers: Floats, per_year: int) -> Flags:
    """[customer, period]: single orders or refunds that dwarf all else of their time."""
    sizes = np.abs(revenue)
    is_giant: Flags = sizes > GIANT_SHARE * np.abs(totals) / 2
    reach, largest = max(per_year, 4), np.sort(sizes, axis=0)[-THIRD:]
    for period in np.flatnonzero(is_giant.any(axis=0)).tolist():
        nearby = slice(max(period - reach, 0), period + reach + 1)
        size, ranked = sizes[:, period], np.sort(largest[:, nearby], axis=None)
        if len(ranked) >= THIRD:
            is_giant[:, period] &= size > RARE * ranked[-THIRD]
        if is_giant[:, period].any():
            usual, usual_payers = np.median(totals[nearby]), np.median(payers[nearby])
            is_large = (size > GIANT_SHARE * usual) & (size * usual_payers > OUTSIZED * usual)
            is_giant[:, period] &= is_large & (usual > 0)
    return is_giant


def _forecast_customer(revenue: Floats, plan: Plan) -> tuple[Floats, Floats]:
    """What they bring by horizon, and its covariance."""
    paid = np.flatnonzero(revenue > 0)
    silence, pauses = len(revenue) - 1 - paid[-1], np.diff(paid)
    # One payment far above all their others is not expected again.
    limit = RARE * np.sort(revenue[paid])[-2]
    own = revenue[paid[0] : paid[-1] + 1]
    own = np.where(np.abs(own) > limit, np.sign(own) * limit / RARE, own)
    steps = np.arange(1, plan.horizon + 1)

    if pauses[-1] > 1 and (pauses[-3:] == pauses[-1]).all():
        is_due = (silence + steps) % pauses[-1] == 0
        expected = own[own > 0][-2:].mean() * is_due
        covariance = np.zeros((plan.horizon, plan.horizon))
    elif (own[-plan.per_year :] > 0).mean() >= REGULAR:
        structure = forecast_structure(own, silence + plan.horizon, plan.per_year, Stage.SETTLED)
        expected, covariance = structure.totals[silence:], structure.covariance[silence:, silence:]
    else:
        # The first payment starts the clock, so it is not counted in the rate.
        recent = np.append(own[1:], np.zeros(silence))[-REMEMBERED_YEARS * plan.per_year :]
        expected = np.full(plan.horizon, recent.mean())
        if len(recent) >= plan.per_year:
            expected = (expected + repeat_last_year(recent, plan.horizon, plan.per_year)) / 2
        covariance = recent.var() * (np.eye(plan.horizon) + 1 / len(recent))

    staying = _chance_of_staying(silence, pauses, plan.per_year)
    there = staying * (1 - LEAVING_A_YEAR) ** (steps / plan.per_year)
    together = np.minimum.outer(there, there) - np.outer(there, there)
    return staying * expected, staying * covariance + together * np.outer(expected, expected)


def _chance_of_staying(silence: int, pauses: Integers, per_year: int) -> float:
    """By Bayes' rule, from how often one who is still a customer would skip that many payments."""
    usual = float(np.median(pauses))
    overdue = silence + 1 - pauses[-2 * max(per_year, 2) :].max()
    if overdue <= 0:
        return 1.0
    # Laplace's rule: a pause longer than any of these has about this chance, for each payment due.
    skipping = 1 / (len(pauses) + 2)
    leaving = LEAVING_A_YEAR * usual / per_year
    still_here = skipping ** np.ceil(overdue / usual)
    chance = float(still_here / (still_here + leaving))
    return chance if chance >= GONE else 0.0
