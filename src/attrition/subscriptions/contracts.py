"""The forecast from contracts: each subscription's renewals, plus those who return and who join."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import toeplitz

from attrition.arrays import Flags, Floats, Integers, is_first_of, mean_row
from attrition.churn.segments import Row
from attrition.forecast.models.arrivals import Arrivals, forecast_arrivals
from attrition.forecast.triangle import Triangle
from attrition.subscriptions.cycles import DAYS_IN_YEAR, Cycles
from attrition.subscriptions.outlook import (
    METRICS,
    Joiners,
    by_customer,
    lapsed_shares,
    recent_joiners,
    returns_expected,
    stream,
)
from attrition.subscriptions.projection import Business

# In log odds, how far a churn rate moves in a year for reasons that no history shows.
UNFORESEEN_CHANGE = 0.15
# Outside these bounds revenue is not mainly the bills, and is left to the cohort model.
COLLECTED_SHARES = (0.5, 1.5)


@dataclass(frozen=True)
class Calendar:
    """One segment's periods, past and coming."""

    indexes: Integers
    ends: Integers
    is_complete: Flags
    revenue: Floats
    per_year: int

    def collected_share(self, cycles: Cycles, day: int) -> float:
        """The last year's net revenue over its bills. Refunds lower it, and one-offs raise it."""
        chosen = np.flatnonzero(self.is_complete & (self.ends <= day))[-self.per_year :]
        period = np.searchsorted(self.ends, cycles.known_from)
        billed = cycles.billed[np.isin(period, chosen)].sum()
        return float(self.revenue[chosen].sum() / billed) if billed > 0 else 1.0


def contract_rows(
    business: Business, cycles: Cycles, calendar: Calendar, horizon: int, is_subscription: bool
) -> Iterator[Row]:
    """From the end of the period that `business` knows. Otherwise only MRR follows contracts."""
    day = business.day
    now = int(np.searchsorted(calendar.ends, day))
    ends = calendar.ends[now + 1 : now + 1 + horizon]
    held = cycles.in_force_on(day)
    odds = business.hazard.standing_odds(held, day)
    joiners, returners = (recent_joiners(business, cycles, ends[0], back) for back in (False, True))
    arrivals = _arrivals(cycles, calendar, now, horizon)
    returns = returns_expected(cycles, day, ends)
    lapsed, shares = lapsed_shares(cycles, day)
    cohorts = np.unique(cycles.cohort_index[cycles.known_from <= day])
    held_cohorts = np.searchsorted(cohorts, held.cohort_index[is_first_of(held.customer)])
    return_shares = np.bincount(np.searchsorted(cohorts, lapsed.cohort_index), shares, len(cohorts))

    made = business.project(held, odds, ends)
    existing = by_customer(business, held, made)
    new, back = (each.amounts(business, ends) for each in (joiners, returners))
    expected = _totals(existing, new, arrivals.sizes)
    worse = _if_churn_is_worse(business, held, odds, joiners, arrivals.sizes, ends)
    kept = business.customers_kept(held.customer, made.kept)
    years = (ends - day) / DAYS_IN_YEAR
    collected = calendar.collected_share(cycles, day)
    for metric in METRICS if is_subscription else ["mrr"]:
        if metric == "revenue" and not COLLECTED_SHARES[0] <= collected <= COLLECTED_SHARES[1]:
            continue
        cells = np.outer(return_shares, stream(mean_row(back[metric]), returns))
        np.add.at(cells, held_cohorts, existing[metric])
        joined = stream(mean_row(new[metric]), arrivals.sizes)
        total = cells.sum(axis=0) + joined

        covariance = _survival_noise(existing[metric], kept)
        covariance += _arrival_noise(new[metric], arrivals)
        covariance += _arrival_noise(back[metric], Arrivals(returns, np.diag(returns)))
        shocks = [totals[metric] - expected[metric] for totals in worse]
        if metric in ("revenue", "mrr"):
            shocks.append(total * years * DAYS_IN_YEAR * business.drift_error)
        covariance += sum(np.outer(shock, shock) for shock in shocks)

        scale = collected if metric == "revenue" else 1
        labels = {"kind": "contract", "metric": metric, "origin_index": int(calendar.indexes[now])}
        yield from _rows(labels, cohorts, scale * cells, scale * joined, scale**2 * covariance)


def _rows(
    labels: Row, cohorts: Integers, cells: Floats, joined: Floats, covariance: Floats
) -> Iterator[Row]:
    running = np.diag(covariance.cumsum(axis=0).cumsum(axis=1))
    for step in range(len(joined)):
        period = labels | {"horizon": step + 1}
        yield period | {
            "forecast": joined[step],
            "variance": max(covariance[step, step], 0),
            "running_variance": max(running[step], 0),
        }
        for cohort, forecast in zip(cohorts.tolist(), cells[:, step].tolist(), strict=True):
            if forecast:
                yield period | {"cohort_index": cohort, "forecast": forecast}


def _totals(
    existing: dict[str, Floats], new: dict[str, Floats], sizes: Floats
) -> dict[str, Floats]:
    return {m: existing[m].sum(axis=0) + stream(mean_row(new[m]), sizes) for m in METRICS}


def _if_churn_is_worse(
    business: Business, held: Cycles, odds: Floats, joiners: Joiners, sizes: Floats, ends: Integers
) -> list[dict[str, Floats]]:
    """For each billing interval, the totals if its churn is higher by one standard error."""
    totals = []
    for name, error in business.hazard.errors.items():
        errors = dict.fromkeys(business.hazard.errors, 0.0)
        errors[name] = float(np.hypot(error, UNFORESEEN_CHANGE))
        unsure = replace(business, hazard=replace(business.hazard, errors=errors))
        existing = by_customer(unsure, held, unsure.project(held, odds, ends, shift=1))
        totals.append(_totals(existing, joiners.amounts(unsure, ends, shift=1), sizes))
    return totals


def _survival_noise(expected: Floats, kept: Floats) -> Floats:
    """The covariance of period totals, when each customer brings their amounts until they leave."""
    if_kept = expected / np.maximum(kept, 1e-9) * (kept > 1e-9)
    # Whoever is there in the later of two periods was there in the earlier.
    both = np.triu(if_kept.T @ expected)
    covariance: Floats = both + np.triu(both, 1).T - expected.T @ expected
    return covariance


def _arrival_noise(each: Floats, arrivals: Arrivals) -> Floats:
    """Doubt about how many arrive, and about which plans they take."""
    mean = mean_row(each)
    delays = np.tril(toeplitz(mean))
    covariance: Floats = delays @ arrivals.covariance @ delays.T
    spread = (each - mean).T @ (each - mean) / max(len(each), 1)
    for period, size in enumerate(arrivals.sizes):
        left = len(mean) - period
        covariance[period:, period:] += size * spread[:left, :left]
    return covariance


def _arrivals(cycles: Cycles, calendar: Calendar, now: int, horizon: int) -> Arrivals:
    """First-time subscribers in each coming period, forecast as the sizes of any cohorts are."""
    first = cycles.take(is_first_of(cycles.customer) & (cycles.known_from <= calendar.ends[now]))
    period = np.searchsorted(calendar.ends, first.starts_on)
    sizes = np.bincount(period, minlength=now + 1)[: now + 1].astype(float)
    is_opening = np.bincount(period, first.is_opening, now + 1)[: now + 1] > 0
    if is_opening.any() and (first.cycle_months >= 12).mean() > 0.05:
        # Yearly payers who are older than the data turn up all through its first year.
        year_on = int(is_opening.argmax()) + calendar.per_year
        is_opening[: max(min(year_on, now - calendar.per_year // 2), 0)] = True
    births = calendar.indexes[: now + 1]
    seen = slice(int(period.min()), None)
    triangle = Triangle.from_cells(
        births[seen], 0 * births[seen], sizes[seen], is_opening[seen], int(births[-1])
    )
    return forecast_arrivals(triangle, sizes[seen], horizon, calendar.per_year, are_counts=True)
