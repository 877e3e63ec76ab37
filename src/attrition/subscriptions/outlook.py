"""What the subscriptions in force, and those who will join or return, bring in each period."""

from dataclasses import dataclass, replace

import numpy as np

from attrition.arrays import Flags, Floats, Integers, is_first_of
from attrition.subscriptions.cycles import DAYS_IN_YEAR, NEVER, Cycles
from attrition.subscriptions.projection import Business, Projection

METRICS = ("active_customers", "paying_customers", "orders", "revenue", "mrr")
MOST_JOINERS = 2_000  # enough to show the mix of plans
USUAL_ABSENCE_DAYS = 180  # until the business has had returns of its own


def by_customer(business: Business, held: Cycles, made: Projection) -> dict[str, Floats]:
    """By metric: [customer, period]."""
    firsts = np.flatnonzero(is_first_of(held.customer))
    if not len(firsts):
        return dict.fromkeys(METRICS, made.kept)
    pays = np.maximum.reduceat(made.pays, firsts)
    return {
        "active_customers": np.maximum(business.customers_kept(held.customer, made.kept), pays),
        "paying_customers": pays,
        "orders": np.add.reduceat(made.bills, firsts),
        "revenue": np.add.reduceat(made.revenue, firsts),
        "mrr": np.add.reduceat(made.kept * made.mrr, firsts),
    }


@dataclass(frozen=True)
class Joiners:
    """The last year's first cycles, moved so that they start within the first coming period."""

    cycles: Cycles
    odds: Floats

    def amounts(
        self, business: Business, period_ends: Integers, shift: float = 0
    ) -> dict[str, Floats]:
        """What each brings, from their first bill on."""
        made = business.project(self.cycles, self.odds, period_ends, shift)
        made.bills[:, 0] += 1
        made.revenue[:, 0] += self.cycles.mrr * self.cycles.months
        made.pays[:, 0] = 1
        return by_customer(business, self.cycles, made)


def recent_joiners(business: Business, cycles: Cycles, first_end: int, returns: bool) -> Joiners:
    day = business.day
    is_first = (cycles.starts_on == cycles.spell_starts_on) & (cycles.known_from <= day)
    is_first &= (cycles.is_return == returns) & ~cycles.is_opening
    latest = cycles.starts_on[is_first].max(initial=day - NEVER)
    rows = np.flatnonzero(is_first & (cycles.starts_on > latest - DAYS_IN_YEAR))
    chosen = cycles.take(rows[:: 1 + len(rows) // MOST_JOINERS])
    odds = business.hazard.standing_odds(chosen, day)

    starts_on = _moved_into(chosen.starts_on, day + 1, first_end)
    never = np.full(len(chosen), NEVER)
    spell = np.cumsum(is_first_of(chosen.customer) | (np.diff(chosen.starts_on, prepend=0) != 0))
    moved = replace(
        chosen,
        customer=spell,
        starts_on=starts_on,
        spell_starts_on=starts_on,
        due_on=starts_on,
        leaves_on=never,
        failed_on=never,
    )
    return Joiners(replace(moved, due_on=moved.renewal(1)), odds)


def _moved_into(days: Integers, first: int, last: int) -> Integers:
    """Spread evenly over the period, whatever days they had."""
    rank = np.unique(days, return_inverse=True)[1]
    golden_ratio = (1 + 5**0.5) / 2  # its multiples fill an interval as evenly as any can
    offsets: Integers = np.floor((rank * golden_ratio + 0.5) % 1 * (last - first + 1))
    return first + offsets.astype(np.int64)


def stream(each: Floats, counts: Floats) -> Floats:
    """Totals by period, when `counts` arrive in each and one arrival brings `each` from then on."""
    return np.convolve(counts, each)[: len(counts)]


def returns_expected(cycles: Cycles, day: int, period_ends: Integers) -> Floats:
    """In each period, at the last year's pace."""
    is_return = cycles.is_return & (cycles.starts_on == cycles.spell_starts_on)
    is_recent: Flags = (cycles.known_from <= day) & (cycles.starts_on > day - DAYS_IN_YEAR)
    returns = np.unique(
        np.stack([cycles.customer, cycles.starts_on])[:, is_return & is_recent], axis=1
    ).shape[1]
    days_seen = np.clip(day - cycles.starts_on.min() + 1, 1, DAYS_IN_YEAR)
    expected: Floats = returns * np.diff(period_ends, prepend=day) / days_seen
    return expected


def absences(cycles: Cycles, day: int) -> Integers:
    """The days for which each customer who has come back was away."""
    known = cycles.take(cycles.known_from <= day)
    is_back = (np.diff(known.customer) == 0) & (np.diff(known.spell_starts_on) > 0)
    days: Integers = (known.starts_on[1:] - known.spell_ends_on[:-1])[is_back]
    return days


def lapsed_shares(cycles: Cycles, day: int) -> tuple[Cycles, Floats]:
    """Each lapsed customer's last cycle, and their share of the returns: less as time passes."""
    known = cycles.take(cycles.known_from <= day)
    order = np.lexsort((known.known_until, known.customer))
    last = known.take(order[np.diff(known.customer[order], append=-1) != 0])
    lapsed = last.take(last.known_until <= day)

    past = absences(cycles, day)
    usual = (past.sum() + USUAL_ABSENCE_DAYS) / (len(past) + 1)
    away = day - lapsed.ends_on
    weights = np.exp((away.min(initial=NEVER) - away) / usual)
    return lapsed, weights / (weights.sum() or 1)
