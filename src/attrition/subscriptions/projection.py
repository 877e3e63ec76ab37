"""Walk subscriptions through their coming renewals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit
from scipy.stats import trim_mean

from attrition.arrays import Floats, Integers, is_first_of
from attrition.subscriptions.cycles import DAYS_IN_YEAR, NEVER, Cycles
from attrition.subscriptions.hazard import Hazard, Renewals
from attrition.subscriptions.news import News
from attrition.subscriptions.traits import Customers

DRIFT_MONTHS = 24
# Of months at each end, so that one rise in list prices is not forecast to happen again.
DRIFT_TRIM = 0.1
TOGETHER_DAYS = 31


@dataclass(frozen=True)
class Projection:
    """Each array is [subscription, period]."""

    kept: Floats  # The chance of being in force at the period's end.
    mrr: Floats  # Its MRR then, if it is.
    bills: Floats  # Expected.
    revenue: Floats  # Expected.
    pays: Floats  # The chance of paying in the period.
    renews: Floats  # By subscription: the chance of getting through the next renewal.


@dataclass(frozen=True)
class Business:
    """How a segment's subscriptions behave, from what was known at the end of `day`."""

    day: int
    hazard: Hazard
    news: Mapping[str, News]  # By billing interval.
    drift: float  # The daily growth, by upgrades and downgrades, of the MRR that stays.
    drift_error: float
    together: float  # When one of a customer's subscriptions ends, how often all do.
    churn: float = 1  # What a scenario multiplies the chance of leaving at each coming renewal by.

    @classmethod
    def learn(
        cls, cycles: Cycles, day: int, customers: Customers, elsewhere: Mapping[str, Renewals]
    ) -> Self:
        hazard = Hazard.fit(cycles, day, customers, elsewhere)
        news = {
            name: News.from_renewals(hazard.settled.take(hazard.settled.billing_interval == name))
            for name in hazard.design.intervals
        }
        return cls(day, hazard, news, *_drift(cycles, day), _together(cycles, day))

    def project(
        self, held: Cycles, odds: Floats, period_ends: Integers, shift: float = 0
    ) -> Projection:
        """`odds` are the hazard's standing odds. `shift` moves them, in each interval's errors."""
        shape = (len(held), len(period_ends))
        growth = np.exp(self.drift * (period_ends - self.day))
        made = Projection(
            kept=np.ones(shape),
            mrr=held.mrr[:, None] * growth,
            bills=np.zeros(shape),
            revenue=np.zeros(shape),
            pays=np.zeros(shape),
            renews=np.ones(len(held)),
        )
        for name, news in self.news.items():
            rows = np.flatnonzero(held.billing_interval == name)
            if len(rows):
                shifted = odds[rows] + shift * self.hazard.errors[name]
                self._walk(held.take(rows), shifted, news, period_ends, made, rows)
        return made

    def customers_kept(self, customer: Integers, kept: Floats) -> Floats:
        """[customer, period], in the order of the sorted `customer`, from their subscriptions."""
        firsts = np.flatnonzero(is_first_of(customer))
        if not len(firsts):
            return kept
        at_once = np.maximum.reduceat(kept, firsts)
        one_by_one = 1 - np.multiply.reduceat(1 - kept, firsts)
        blended: Floats = self.together * at_once + (1 - self.together) * one_by_one
        return blended

    def _walk(
        self,
        held: Cycles,
        odds: Floats,
        news: News,
        period_ends: Integers,
        made: Projection,
        rows: Integers,
    ) -> None:
        """Fill in these `rows` of `made`, for subscriptions of one billing interval."""
        has_notice = held.leaves_on < NEVER
        kept = 1.0 * (period_ends < held.leaves_on[:, None])
        alive, begins = np.ones(len(held)), np.maximum(held.starts_on, self.day)
        # If most of today's renewals are still to come, the export was taken before they were.
        has_renewed = (held.starts_on == self.day) & (held.spell_starts_on < self.day)
        is_day_unfinished = (held.due_on == self.day).sum() > has_renewed.sum()
        for ahead in range(NEVER):
            due = held.renewal(ahead)
            if begins.min() > period_ends[-1]:
                break
            to_go = due - np.maximum(held.starts_on, self.day)
            to_go += is_day_unfinished & (due == self.day)
            chance = expit(odds + self.hazard.tenure_odds(held, ahead))
            chance = news.update(chance, to_go, (held.failed_on < NEVER) & (ahead == 0))
            chance = np.where(due > self.day, self.churn * chance, chance)
            chance = np.where(has_notice, 0, chance)
            # Those who do not wait for the due date leave evenly through the cycle.
            early = news.early_share(to_go)[:, None]
            passed = (period_ends - begins[:, None]) / np.maximum(due - begins, 1)[:, None]
            gone = early * passed.clip(0, 1) + (1 - early) * (period_ends >= due[:, None])
            kept *= 1 - chance[:, None] * gone
            alive *= (1 - chance) * (due < held.leaves_on)
            if ahead == 0:
                made.renews[rows] = alive
            self._bill(held, due, alive, period_ends, made, rows)
            begins = np.maximum(due, self.day)
        made.kept[rows] = kept

    def _bill(
        self,
        held: Cycles,
        due: Integers,
        alive: Floats,
        period_ends: Integers,
        made: Projection,
        rows: Integers,
    ) -> None:
        period = np.searchsorted(period_ends, due)  # an overdue bill falls in the first
        inside = period < len(period_ends)
        cells = (rows[inside], period[inside])
        price = held.mrr * held.months * np.exp(self.drift * np.maximum(due - self.day, 0))
        made.bills[cells] += alive[inside]
        made.revenue[cells] += (alive * price)[inside]
        made.pays[cells] = np.maximum(made.pays[cells], alive[inside])


def _drift(cycles: Cycles, day: int) -> tuple[float, float]:
    """Each month's change in MRR that is neither a joiner's nor a leaver's, as a daily rate."""
    month = DAYS_IN_YEAR / 12
    edges = day - month * np.arange(DRIFT_MONTHS, -1, -1) + 0.5

    def by_month(days: Integers, amounts: Floats) -> Floats:
        """With all that came before the first month in front."""
        sums = np.bincount(np.searchsorted(edges, days), amounts, len(edges) + 1)
        return sums[:-1].astype(float)

    has_joined = cycles.starts_on == cycles.spell_starts_on
    before = np.cumsum(
        by_month(cycles.known_from, cycles.mrr) - by_month(cycles.known_until, cycles.mrr)
    )[:-1]
    change = by_month(cycles.known_from, cycles.mrr * ~has_joined) - by_month(
        cycles.known_until, cycles.mrr * ~cycles.has_left
    )
    # A young business's first months are too small to say anything.
    is_telling = before > max(before.max() / 5, 1e-6)
    rates = np.log1p((change[1:][is_telling] / before[is_telling]).clip(-0.5, 1)) / month
    if len(rates) < 3:
        return 0.0, 0.0
    return float(trim_mean(rates, DRIFT_TRIM)), float(rates.std(ddof=1) / np.sqrt(len(rates)))


def _together(cycles: Cycles, day: int) -> float:
    """Among subscriptions that ended while their customer had another."""
    ended = cycles.take(cycles.has_left & (cycles.known_until <= day))
    is_last = (ended.spell_ends_on <= day) & (ended.spell_ends_on - ended.ends_on <= TOGETHER_DAYS)
    spells = np.unique(np.stack([ended.customer, ended.spell_starts_on])[:, is_last], axis=1)
    with_the_last = is_last.sum() - spells.shape[1]
    return float((with_the_last + 1) / (with_the_last + (~is_last).sum() + 2))
