"""A simulated subscription business, with trials, upgrades, notices, failures and returns."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from attrition.simulate import market

SEGMENT = "members"
PLANS = ("Basic", "Plus", "Team")
_PLAN_SHARES = (0.5, 0.35, 0.15)
_MONTHLY_PRICES = (19, 49, 149)
_PLAN_RISKS = (1.4, 0.9, 0.6)
_YEARLY_SHARE, _MONTHS_PAID_IN_A_YEAR = 0.3, 10
_TRIAL_SHARE, _TRIAL_DAYS, _TRIALS_KEPT = 0.3, 14, 0.6
# By months in the cycle. Leaving is likelier at the first renewals.
_LEAVING = {1: 0.035, 12: 0.2}
_FAILING = {1: 0.3, 12: 0.08}  # the share of leavers whose card is the cause
_MOVING_UP, _MOVING_DOWN = {1: 0.012, 12: 0.1}, {1: 0.004, 12: 0.03}
_LONGEST_NOTICE_DAYS = {1: 25, 12: 90}
_RETURNING, _MEAN_ABSENCE_DAYS = 0.15, 120

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("subscription_id", "customer_id", "segment", "plan")),
        ("amount", pa.float64()),
        ("interval", pa.string()),
        *((f"{name}_at", pa.date32()) for name in ("started", "trial_ends", "cancelled", "ended")),
        ("churn_reason", pa.string()),
    ]
)


def simulate_subscribers(customers: int, seed: int) -> pa.Table:
    """A row for each plan that a customer has held, as exported on the last day of the market."""
    random = np.random.default_rng(seed)
    days = np.sort(random.choice(market.DAYS, customers, p=market.sign_up_shares()))
    rows = []
    for number, day in enumerate(days.tolist(), start=1):
        customer = {"customer_id": f"M{number:07}", "segment": SEGMENT}
        plans = _plans_held(market.FIRST_DAY + timedelta(day), market.LAST_DAY, random)
        for held, row in enumerate(plans, start=1):
            rows.append(customer | row | {"subscription_id": f"S{number:07}-{held}"})
    return pa.Table.from_pylist(rows, SCHEMA)


def _plans_held(
    started: date, last_day: date, random: np.random.Generator
) -> Iterator[dict[str, Any]]:
    plan = int(random.choice(len(PLANS), p=_PLAN_SHARES))
    months = 12 if random.random() < _YEARLY_SHARE else 1
    trial_ends = started + timedelta(_TRIAL_DAYS) if random.random() < _TRIAL_SHARE else None
    renewals = 0
    while started <= last_day:
        row = {
            "plan": PLANS[plan],
            "amount": _MONTHLY_PRICES[plan] * (_MONTHS_PAID_IN_A_YEAR if months == 12 else 1),
            "interval": "year" if months == 12 else "month",
            "started_at": started,
            "trial_ends_at": trial_ends,
        }
        if trial_ends and random.random() > _TRIALS_KEPT:
            yield row | _as_known(trial_ends, trial_ends, "trial", last_day)
            return
        cycles, step = _cycles_until_change(plan, months, renewals, random)
        ended = ((trial_ends or started) + pd.DateOffset(months=months * cycles)).date()
        if step:
            yield row | _as_known(ended, ended, None, last_day)
            plan, started, renewals = plan + step, ended, renewals + cycles
        else:
            has_failed = random.random() < _FAILING[months]
            notice = 0 if has_failed else int(random.integers(1, _LONGEST_NOTICE_DAYS[months]))
            reason = "payment_failed" if has_failed else "cancelled"
            yield row | _as_known(ended - timedelta(notice), ended, reason, last_day)
            if random.random() > _RETURNING:
                return
            absence = 60 + int(random.exponential(_MEAN_ABSENCE_DAYS))
            started, renewals = ended + timedelta(absence), 0
        trial_ends = None


def _cycles_until_change(
    plan: int, months: int, renewals: int, random: np.random.Generator
) -> tuple[int, int]:
    """Also returns the step up or down the plans, which is 0 for one who leaves."""
    cycles = 0
    while True:
        cycles += 1
        newness = 1 + 0.6 ** (renewals + cycles)
        if random.random() < _LEAVING[months] * _PLAN_RISKS[plan] * newness:
            return cycles, 0
        if plan < len(PLANS) - 1 and random.random() < _MOVING_UP[months]:
            return cycles, 1
        if plan > 0 and random.random() < _MOVING_DOWN[months]:
            return cycles, -1


def _as_known(cancelled: date, ended: date, reason: str | None, last_day: date) -> dict[str, Any]:
    if cancelled > last_day:
        return {}
    return {"cancelled_at": cancelled, "ended_at": ended, "churn_reason": reason}
