"""Decides how often each subscription is billed, where the file does not say it all.

Recurly's export has no interval, and Stripe's writes "month" for a quarterly price. Both give the
current period, whose length shows the interval of each plan.
"""

import re
from collections import Counter, defaultdict

from attrition.drafts.cells import Cells, Value
from attrition.drafts.draft import YOUR_HEADER, Draft, quoted
from attrition.drafts.headers import spaced, usual_header

_MONTH = 365.25 / 12
_SLACK_DAYS = 3  # February is that much shorter than the mean month
_UNIT_DAYS = {"day": 1, "week": 7, "month": _MONTH, "year": 12 * _MONTH}
_NAMED = {"year": "annual|year", "quarter": "quarter", "week": "week"}


def settle_interval(draft: Draft, cells: Cells) -> None:
    if "interval_count" in draft.columns:
        return
    plan = usual_header("price_id", draft.headers) or draft.columns.get("plan")
    is_stated = "interval" in draft.columns
    seen = _usual_lengths(draft, cells, plan)
    if not seen:
        if not is_stated:
            _go_by_names(draft, cells, draft.columns.get("plan"))
        return
    by_plan: dict[Value, set[str]] = defaultdict(set)
    is_needed = False
    for (name, stated, _), days in seen.items():
        # A shorter period than the stated one is a first one, cut to meet the billing day.
        is_measured = days and (not is_stated or days > 1.5 * _UNIT_DAYS.get(stated, days))
        if interval := _spelled(days) if is_measured else stated:
            by_plan[name].add(interval)
            is_needed |= interval != (stated or "month")
    if not is_needed:
        if not is_stated:
            draft.unmap("interval", "Each plan's current period is a month long.")
    elif plan and all(name and len(found) == 1 for name, found in by_plan.items()):
        draft.map("interval", plan, "The file does not give each interval, so it goes by the plan.")
        meanings = {str(name): min(found) for name, found in by_plan.items()}
        reason = "These are the lengths of the current periods. Add any new plan here."
        draft.mean("interval", dict(sorted(meanings.items())), reason)
    else:
        draft.columns["interval"] = YOUR_HEADER
        draft.questions.append(
            "By their current periods, some subscriptions are not billed as often as the file "
            "suggests, and no column tells them apart. Add one that holds such as `month` or "
            "`3 months`, and map it as interval."
        )


def _usual_lengths(
    draft: Draft, cells: Cells, plan: str | None
) -> dict[tuple[Value, str, Value], float]:
    """By plan, stated interval and price, the days of the commonest period. 0 if none is seen."""
    started = usual_header("current_period_start", draft.headers)
    start, end, trial_end = cells.days(
        started, draft.columns.get("renews_at"), draft.columns.get("trial_ends_at")
    )
    stated, status = (cells[draft.columns.get(name)] for name in ("interval", "status"))
    # One product may have a monthly and a quarterly price.
    price = cells[draft.columns["amount"] if "interval" in draft.columns else None]
    rows = cells.rows(f"""
        select plan, stated, price, if(is_trial, 0, coalesce(ends - starts, 0)) as days, count(*)
        from (
            select
                {cells[plan]} as plan, lower(coalesce({stated}, '')) as stated, {price} as price,
                {start} as starts, {end} as ends,
                coalesce({trial_end} >= {end} or {status} ilike '%trial%', false) as is_trial
            from counted
        ) group by all
    """)
    tallies: dict[tuple[Value, str, Value], Counter[float]] = defaultdict(Counter)
    for name, interval, amount, days, count in rows:
        length = _whole_length(days)
        tallies[name, interval, amount][length] += count if length else 0
    usual = {key: max(seen, key=lambda days: (seen[days], days)) for key, seen in tallies.items()}
    return usual if any(usual.values()) else {}


def _whole_length(days: int) -> float:
    """The whole months or weeks that a period lasts, in days. 0 for one that was cut short."""
    months = round(days / _MONTH)
    if months > 0 and abs(days - months * _MONTH) <= _SLACK_DAYS:
        return months * _MONTH
    return days if days > 0 and days % 7 == 0 else 0


def _spelled(days: float) -> str:
    unit = next(u for u in ("year", "month", "week") if round(days / _UNIT_DAYS[u], 6).is_integer())
    count = round(days / _UNIT_DAYS[unit])
    return unit if count == 1 else f"{count} {unit}s"


def _go_by_names(draft: Draft, cells: Cells, plan: str | None) -> None:
    def named(name: str) -> str:
        return next((u for u, word in _NAMED.items() if re.search(word, spaced(name))), "month")

    amount = quoted(draft.columns["amount"])
    meanings = {
        name: named(name) for name in sorted(filter(None, cells.values(plan) if plan else ()))
    }
    if plan and set(meanings.values()) - {"month"}:
        draft.columns["interval"] = plan
        draft.mean("interval", meanings, "")
        draft.questions.append(
            f"No column gives the interval that {amount} pays for, so it is guessed from the "
            "names of the plans. Check each under `meanings`."
        )
    else:
        draft.questions.append(
            f"No column gives the interval that {amount} pays for, so it is a month unless "
            "payments show otherwise. If some pay for a year, add a column that says so, and map "
            "it as interval."
        )
