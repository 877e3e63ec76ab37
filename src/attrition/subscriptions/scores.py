"""Each renewal's chance, each subscriber's risk and expected revenue, and a check of the scores."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

import numpy as np

from attrition.arrays import Floats, Integers, is_first_of, mean_row
from attrition.churn.meanings import REASONS
from attrition.churn.panel import HORIZON_WEEKS
from attrition.churn.risk.concordance import concordance
from attrition.churn.segments import FEWEST_EVENTS, Row
from attrition.subscriptions.cycles import NEVER, Cycles
from attrition.subscriptions.outlook import (
    by_customer,
    lapsed_shares,
    recent_joiners,
    returns_expected,
    stream,
)
from attrition.subscriptions.projection import Business

HORIZON_DAYS = 7 * HORIZON_WEEKS


def score_rows(
    business: Business, cycles: Cycles, ids: Sequence[str], collected: float
) -> Iterator[Row]:
    """`collected` is the share of bills that ends up as revenue."""
    day = business.day
    quarters = day + HORIZON_DAYS * np.arange(1, 5)
    held = cycles.in_force_on(day)
    made = business.project(held, business.hazard.standing_odds(held, day), quarters)
    for row, renews in enumerate(made.renews.tolist()):
        yield {
            "kind": "renewal",
            "customer_id": ids[held.customer[row]],
            "plan": held.plan[row],
            "billing_interval": held.billing_interval[row],
            "renews_on": _date(held.due_on[row]),
            "leaves_on": _date(held.leaves_on[row]) if held.leaves_on[row] < NEVER else None,
            "has_failed_payment": bool(held.failed_on[row] < NEVER),
            "mrr": held.mrr[row],
            "amount": held.mrr[row] * held.months[row],
            "probability": renews,
        }

    # Of a customer's subscriptions, the one with most at stake speaks for them.
    order = np.lexsort((-held.mrr, -held.mrr * (1 - made.kept[:, 0]), held.customer))
    lead = held.take(order[is_first_of(held.customer[order])])
    kept = business.customers_kept(held.customer, made.kept)[:, 0]
    revenue = collected * by_customer(business, held, made)["revenue"]
    for row, traits in enumerate(business.hazard.reasons(lead, day)):
        is_certain = lead.leaves_on[row] < NEVER
        is_out_of_reach = lead.due_on[row] > quarters[0]
        reasons = [_standing(lead, row, day), *([] if is_certain or is_out_of_reach else traits)]
        yield (
            _customer(ids[lead.customer[row]], revenue[row])
            | {"probability": float(np.clip(1 - kept[row], 0, 1))}
            | {f"reason_{number + 1}": text for number, text in enumerate(reasons[:REASONS])}
        )
    yield from _lapsed_rows(business, cycles, ids, collected, quarters)


def _lapsed_rows(
    business: Business, cycles: Cycles, ids: Sequence[str], collected: float, quarters: Integers
) -> Iterator[Row]:
    returners = recent_joiners(business, cycles, quarters[0], returns=True)
    each = returners.amounts(business, quarters)["revenue"]
    returns = returns_expected(cycles, business.day, quarters)
    revenue = collected * stream(mean_row(each), returns)
    lapsed, shares = lapsed_shares(cycles, business.day)
    weights = shares * lapsed.mrr
    weights /= weights.sum() or 1
    for row, weight in enumerate(weights):
        left = f"Left the {_plan(lapsed, row)} on {_day(lapsed.ends_on[row])}"
        yield _customer(ids[lapsed.customer[row]], weight * revenue) | {"reason_1": left}


def _customer(customer_id: str, by_quarter: Floats) -> Row:
    return {
        "kind": "customer",
        "customer_id": customer_id,
        "expected_revenue_13w": by_quarter[0],
        "expected_revenue_52w": by_quarter.sum(),
    }


def backtest_rows(earlier: Business, cycles: Cycles) -> Iterator[Row]:
    """Score those who were subscribed a horizon ago, from what was known then."""
    day = earlier.day
    held = cycles.in_force_on(day)
    horizon = np.array([day + HORIZON_DAYS])
    made = earlier.project(held, earlier.hazard.standing_odds(held, day), horizon)
    chances = (1 - earlier.customers_kept(held.customer, made.kept)[:, 0]).clip(0, 1)
    were_lost = held.spell_ends_on[is_first_of(held.customer)] <= horizon[0]
    for chance, was_lost in zip(chances.tolist(), were_lost.tolist(), strict=True):
        yield {"kind": "backtest", "probability": chance, "was_lost": was_lost}
    ranked = concordance(np.ones(len(chances), np.int64), were_lost, chances)
    if ranked and min(were_lost.sum(), (~were_lost).sum()) >= FEWEST_EVENTS:
        yield {
            "kind": "comparison",
            "customers": len(chances),
            "events": int(were_lost.sum()),
            "concordance": ranked.value,
            "concordance_error": ranked.standard_error,
        }


def _standing(held: Cycles, row: int, day: int) -> str:
    due, plan = _day(held.due_on[row]), _plan(held, row)
    if held.leaves_on[row] < NEVER:
        return f"Gave notice; the {plan} ends on {_day(held.leaves_on[row])}"
    if held.failed_on[row] < NEVER:
        return f"The payment due on {due} for the {plan} failed"
    if held.due_on[row] < day:
        return f"The payment due on {due} for the {plan} has not come"
    if held.due_on[row] > day + HORIZON_DAYS:
        return f"The {plan} is paid until {due}"
    cycle = held.take(np.array([row]))
    if cycle.renewal_number[0] == 1 and not cycle.is_opening[0]:
        return f"The {plan} has its first renewal on {due}"
    return f"The {plan} renews on {due}"


def _plan(cycles: Cycles, row: int) -> str:
    words = dict.fromkeys([cycles.billing_interval[row], cycles.plan[row], "plan"])
    return " ".join(words)


def _date(day: int) -> date:
    return date(1970, 1, 1) + timedelta(int(day))


def _day(day: int) -> str:
    moment = _date(day)
    return f"{moment.day} {moment:%B %Y}"
