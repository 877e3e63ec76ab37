"""How the forecast from contracts moves when every chance of leaving is multiplied."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from attrition.arrays import Floats, Integers, mean_row
from attrition.churn.segments import Row
from attrition.subscriptions.cycles import Cycles
from attrition.subscriptions.outlook import (
    absences,
    by_customer,
    recent_joiners,
    returns_expected,
    stream,
)
from attrition.subscriptions.projection import Business

METRICS = ("active_customers", "revenue", "mrr")
# The curve is exact here and at no churn at all, and scenarios mostly lie near the first.
SMALL_CUT = 0.1


def lever_rows(business: Business, cycles: Cycles, period_ends: Integers) -> Iterator[Row]:
    """Cutting churn by a share x multiplies an amount by exp(x * (exposure + x * bend)).

    For those who have yet to join, `horizon` counts from the period in which they do.
    """
    usual, cut, ended = (
        _amounts(replace(business, churn=churn), cycles, period_ends)
        for churn in (1, 1 - SMALL_CUT, 0)
    )
    for (metric, kind), amounts in usual.items():
        near, far = (
            np.log(np.maximum(each[metric, kind], 1e-12) / np.maximum(amounts, 1e-12))
            for each in (cut, ended)
        )
        bends = (far - near / SMALL_CUT) / (1 - SMALL_CUT)
        for step, bend in enumerate(bends.tolist()):
            yield {
                "kind": kind,
                "metric": metric,
                "horizon": step + 1,
                "exposure": far[step] - bend,
                "bend": bend,
            }


def _amounts(business: Business, cycles: Cycles, ends: Integers) -> dict[tuple[str, str], Floats]:
    day = business.day
    held = cycles.in_force_on(day)
    made = business.project(held, business.hazard.standing_odds(held, day), ends)
    existing = by_customer(business, held, made)
    new, back = (
        recent_joiners(business, cycles, ends[0], returns).amounts(business, ends)
        for returns in (False, True)
    )
    # Whoever does not leave cannot come back, which touches the returns of those yet to leave.
    middles = (ends + np.r_[day, ends[:-1]]) / 2 - day
    away = np.sort(absences(cycles, day))
    yet_to_leave = np.searchsorted(away, middles) / max(len(away), 1)
    returns = returns_expected(cycles, day, ends) * (1 - (1 - business.churn) * yet_to_leave)

    amounts = {}
    for metric in METRICS:
        returned = stream(mean_row(back[metric]), returns)
        amounts[metric, "lever_existing"] = existing[metric].sum(axis=0) + returned
        amounts[metric, "lever_new"] = new[metric].sum(axis=0)
    return amounts
