"""The chance of leaving at each renewal.

A discrete-time hazard model (Allison 1982): a logistic regression with a row for each renewal that
has fallen due. Normal priors keep it sensible with few renewals, and give an answer, with a wide
error, for a billing interval that has had none.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from attrition.arrays import Floats, Integers, mean_row
from attrition.subscriptions.cycles import DAYS_IN_YEAR, Cycles
from attrition.subscriptions.traits import Customers, Trait, common_plans, traits_of

# Before any data: 5% leave at a monthly renewal, 11% at a quarterly and 28% at a yearly one.
MONTHLY_GUESS, GUESS_GROWTH = 0.05, 0.8
GUESS_RENEWALS = 20  # what that guess counts for against the rest of the company's renewals
# Prior standard deviations, in log odds. Businesses differ widely, their segments less so.
BUSINESS_SPREAD, SEGMENT_SPREAD = 1.5, 0.5
INTERVAL_SPREAD, TENURE_SPREAD, FLAG_SPREAD, AMOUNT_SPREAD = 0.7, 0.4, 0.35, 0.25
# Usage is read this long before a past renewal, as a score reads it some weeks before the next.
USAGE_LEAD_DAYS = 21
HALF_LIFE_DAYS = 2 * DAYS_IN_YEAR  # a business changes, so older renewals count for less
MOST_RENEWALS = 100_000  # the latest; more would change no figure that is shown
LEAST_REASON = np.log(1.15)  # a smaller factor on the odds is not worth a mention


@dataclass(frozen=True)
class Renewals:
    """Counts in the rest of the company, for one billing interval."""

    due: float
    left: float


@dataclass(frozen=True)
class _Design:
    intervals: Sequence[str]
    guesses: Floats  # In log odds, by interval.
    latest_numbers: Integers  # The latest renewal seen, by interval. None is extrapolated past it.
    plans: Sequence[str]
    centres: Floats  # By trait.
    scales: Floats
    customers: Customers

    def traits(self, cycles: Cycles, seen_on: Integers) -> tuple[list[Trait], Floats]:
        traits = list(traits_of(cycles, seen_on, self.plans, self.customers))
        values = np.column_stack([trait.values for trait in traits])
        return traits, (values - self.centres) / self.scales

    def interval_of(self, cycles: Cycles) -> Integers:
        return np.searchsorted(self.intervals, cycles.billing_interval)

    def tenure(self, cycles: Cycles, interval: Integers, ahead: int) -> Floats:
        """For each interval: itself, a first renewal, the renewal's log, and an unknown age."""
        number = cycles.renewal_number + ahead
        is_known = ~cycles.is_opening
        seen = np.minimum(number, self.latest_numbers[interval])
        own = [np.ones(len(cycles)), (number == 1) * is_known, np.log(seen) * is_known, ~is_known]
        columns = np.zeros((len(cycles), len(self.intervals), len(own)))
        columns[np.arange(len(cycles)), interval] = np.column_stack(own)
        flat = columns.reshape(len(cycles), len(self.intervals) * len(own))
        return np.column_stack([np.ones(len(cycles)), flat])


@dataclass(frozen=True)
class Hazard:
    settled: Cycles  # The renewals that it learnt from.
    design: _Design
    tenure_effects: Floats
    trait_effects: Floats
    errors: Mapping[str, float]  # Of each interval's level, in log odds.

    @classmethod
    def fit(
        cls, cycles: Cycles, day: int, customers: Customers, elsewhere: Mapping[str, Renewals]
    ) -> Self:
        """From what was known at the end of `day`."""
        known = cycles.take(cycles.known_from <= day)
        is_whole = known.has_left | (known.ends_on >= known.due_on - known.settling_days)
        rows = np.flatnonzero(
            is_whole & (known.known_until <= day) & (known.due_on + known.settling_days <= day)
        )
        latest = np.sort(rows[np.argsort(known.due_on[rows], kind="stable")[-MOST_RENEWALS:]])
        settled = known.take(latest)
        seen_on = _usage_day(settled, day)
        design, trait_spreads = _design(known, settled, seen_on, customers, elsewhere)

        interval = design.interval_of(settled)
        tenure = design.tenure(settled, interval, 0)
        matrix = np.column_stack([tenure, design.traits(settled, seen_on)[1]])
        is_informed = sum(each.due for each in elsewhere.values()) > 10 * GUESS_RENEWALS
        own = [INTERVAL_SPREAD, TENURE_SPREAD, TENURE_SPREAD, TENURE_SPREAD]
        spreads = np.concatenate([
            [SEGMENT_SPREAD if is_informed else BUSINESS_SPREAD],
            np.tile(own, len(design.intervals)),
            trait_spreads,
        ])  # fmt: skip
        weights = 0.5 ** ((day - settled.due_on) / HALF_LIFE_DAYS)
        effects, covariance = _posterior(
            matrix, design.guesses[interval], settled.has_left.astype(float), weights, spreads
        )

        width = tenure.shape[1]
        held = known.take(day < known.known_until)
        coming = design.tenure(held, design.interval_of(held), 0)
        errors = {}
        for name in design.intervals:
            typical = mean_row(coming[held.billing_interval == name])
            errors[name] = float(np.sqrt(typical @ covariance[:width, :width] @ typical))
        return cls(settled, design, effects[:width], effects[width:], errors)

    def standing_odds(self, cycles: Cycles, day: int) -> Floats:
        """The log odds of leaving that hold at every coming renewal."""
        values = self.design.traits(cycles, _usage_day(cycles, day))[1]
        guesses = self.design.guesses[self.design.interval_of(cycles)]
        odds: Floats = guesses + (values * self.trait_effects).sum(axis=1)
        return odds

    def tenure_odds(self, cycles: Cycles, ahead: int) -> Floats:
        """What tenure adds to them, this many renewals after the next."""
        tenure = self.design.tenure(cycles, self.design.interval_of(cycles), ahead)
        odds: Floats = (tenure * self.tenure_effects).sum(axis=1)
        return odds

    def reasons(self, cycles: Cycles, day: int) -> list[list[str]]:
        """The traits that put each subscription's odds above the usual, strongest first."""
        traits, values = self.design.traits(cycles, _usage_day(cycles, day))
        words = np.where(values > 0, [t.high for t in traits], [t.low for t in traits])
        rises = np.where(words == "", 0, values * self.trait_effects)
        return [
            [str(texts[column]) for column in np.argsort(-rise) if rise[column] >= LEAST_REASON]
            for texts, rise in zip(words, rises, strict=True)
        ]


def _usage_day(cycles: Cycles, day: int) -> Integers:
    """Today for a renewal that is still to be settled."""
    before = np.maximum(cycles.due_on - USAGE_LEAD_DAYS, cycles.starts_on)
    return np.where(cycles.known_until > day, day, np.minimum(before, cycles.ends_on))


def _design(
    known: Cycles,
    settled: Cycles,
    seen_on: Integers,
    customers: Customers,
    elsewhere: Mapping[str, Renewals],
) -> tuple[_Design, Floats]:
    """Also returns the prior spread of each trait's effect."""
    first_rows = {name: row for row, name in enumerate(known.billing_interval)}
    intervals = sorted(first_rows)
    guesses, latest_numbers = [], []
    for name in intervals:
        guess = expit(logit(MONTHLY_GUESS) + GUESS_GROWTH * np.log(known.months[first_rows[name]]))
        others = elsewhere.get(name, Renewals(0, 0))
        guesses.append((others.left + GUESS_RENEWALS * guess) / (others.due + GUESS_RENEWALS))
        numbers = settled.renewal_number[settled.billing_interval == name]
        latest_numbers.append(numbers.max(initial=1))

    plans = common_plans(settled)
    traits = list(traits_of(settled, seen_on, plans, customers))
    centres = np.array([trait.values.mean() if len(settled) else 0 for trait in traits])
    is_amount = np.array([trait.is_amount for trait in traits])
    deviations = np.array([trait.values.std() if len(settled) else 0 for trait in traits])
    # A trait that has never varied gets no effect, whatever its value turns out to be.
    scales = np.where(deviations < 1e-9, np.inf, np.where(is_amount, deviations, 1))
    design = _Design(
        intervals, logit(guesses), np.array(latest_numbers), plans, centres, scales, customers
    )
    return design, np.where(is_amount, AMOUNT_SPREAD, FLAG_SPREAD)


def _posterior(
    matrix: Floats, offset: Floats, left: Floats, weights: Floats, spreads: Floats
) -> tuple[Floats, Floats]:
    """The mode and its covariance, by Newton's method. scikit-learn's fit takes no offset."""
    effects, precision = np.zeros(len(spreads)), np.diag(spreads**-2.0)
    for _ in range(50):
        chance = expit(offset + matrix @ effects)
        information = (matrix.T * (weights * chance * (1 - chance))) @ matrix + precision
        slope = matrix.T @ (weights * (left - chance)) - precision @ effects
        step = np.linalg.solve(information, slope)
        effects += step / max(np.abs(step).max(), 1)  # a longer step could overshoot
        if np.abs(step).max() < 1e-10:
            break
    return effects, np.linalg.inv(information)
