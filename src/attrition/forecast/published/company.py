"""All segments' forecasts, made to add up to that of the company as one segment."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from attrition.blas_threads import one_blas_thread
from attrition.forecast.history import History, Plan
from attrition.forecast.pooling import can_pool, pool
from attrition.forecast.published.candidates import Proposal
from attrition.forecast.published.estimates import HORIZON, PERIOD, Estimates, estimate
from attrition.forecast.published.outlook import Outlook, settle
from attrition.forecast.published.reconciliation import company_total, share_out
from attrition.forecast.published.replay import Draft, Replay
from attrition.forecast.triangle import ratio_or
from attrition.forecast.unusual.gaps import without_gaps
from attrition.progress import counted

Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
# An interval moves with its forecast, but a segment moved further is no surer for it.
MOST_MOVED = 2.0


@dataclass(frozen=True)
class Segment:
    history: History
    origins: list[int]  # those from which it is forecast, earliest first
    first_origin: int  # the earliest from which it could be
    first_period: int

    def has_begun(self, origin: int) -> bool:
        return self.first_period <= origin


@dataclass(frozen=True)
class Published:
    outlook: Outlook
    estimates: Estimates  # with the outcomes known today


@dataclass(frozen=True)
class CompanyForecast:
    segments: dict[str, dict[int, Published]]  # by origin
    own: Estimates  # the company's from the present, for the metrics in which it led its segments


def forecast_company(
    segments: Mapping[str, Segment], first_period: int, plan: Plan, spread: Spread = map
) -> CompanyForecast:
    origins = sorted({origin for each in segments.values() for origin in each.origins})
    proposals: dict[int, Proposal] = {}
    led: dict[int, list[str]] = {}
    whole: dict[int, Draft] = {}
    if len(segments) > 1 and can_pool([each.history for each in segments.values()]):
        first_origin = min(each.first_origin for each in segments.values())
        company = Replay(partial(_pooled, segments, plan), plan, first_period, first_origin)
        shared = [origin for origin in origins if _is_shared(list(segments.values()), origin)]
        for origin in counted(shared, "dates for the company"):
            proposals |= {o: company.proposal(o) for o in (origin, *company.trials(origin))}
            led[origin] = _led_metrics(company.known(origin), segments.values(), plan)
            if led[origin]:
                whole[origin] = company.draft(origin)
    draft = partial(
        _draft_segment,
        first_period=first_period,
        plan=plan,
        company=proposals,
        shared=list(led),
    )
    drafts = dict(zip(segments, spread(draft, list(segments.values())), strict=True))

    published: dict[str, dict[int, Published]] = {name: {} for name in segments}
    for origin in counted(origins, "dates added up"):
        made = {name: each[origin] for name, each in drafts.items() if origin in each}
        outlooks = _add_up(list(made.values()), whole.get(origin), led.get(origin, []), plan)
        for (name, each), outlook in zip(made.items(), outlooks, strict=True):
            published[name][origin] = _publish(segments[name].history, each, outlook)
    now = origins[-1]
    own = whole[now].estimates if now in whole else {}
    return CompanyForecast(published, {key: own[key] for key in own if key[1] in led[now]})


def _is_shared(segments: Sequence[Segment], origin: int) -> bool:
    """Whether several segments had begun, and each has a forecast. A lone one is the company."""
    begun = [each for each in segments if each.has_begun(origin)]
    return len(begun) > 1 and all(origin in each.origins for each in begun)


def _pooled(segments: Mapping[str, Segment], plan: Plan, origin: int) -> History:
    begun = [each.history.as_of(origin) for each in segments.values() if each.has_begun(origin)]
    return pool([without_gaps(each, plan.per_year) for each in begun])


def _draft_segment(
    segment: Segment,
    first_period: int,
    plan: Plan,
    company: Mapping[int, Proposal],
    shared: Sequence[int],
) -> dict[int, Draft]:
    alone = Replay(segment.history.as_of, plan, first_period, segment.first_origin)
    among = replace(alone, company=company, proposals={})
    with one_blas_thread():
        return {
            o: (among if o in shared else alone).draft(o) for o in counted(segment.origins, "dates")
        }


def _led_metrics(company: History, segments: Collection[Segment], plan: Plan) -> list[str]:
    """Where the user or the contracts set the segments' forecasts, the company is their sum."""
    forecast = [each for each in segments if company.origin in each.origins]
    return [
        metric
        for metric in company.direct
        if not plan.is_pinned(metric)
        and metric not in plan.handovers
        and not any((metric, company.origin) in each.history.contracts for each in forecast)
    ]


def _add_up(
    drafts: Sequence[Draft], whole: Draft | None, metrics: Sequence[str], plan: Plan
) -> list[Outlook]:
    if whole is None:
        return [each.outlook for each in drafts]
    blends = [dict(each.outlook.blends) for each in drafts]
    for metric in metrics:
        own = np.array([each.outlook.total(metric) for each in drafts])
        overall, *by_segment = np.sqrt(
            [each.ordinary[HORIZON, metric].variance[-1] for each in (whole, *drafts)]
        )
        total = company_total(whole.outlook.total(metric), overall, own, np.array(by_segment))
        parts = np.array([each[metric].total for each in blends])
        # Dominant customers keep their own forecasts, which are no reason to expect refunds.
        least = np.minimum(total, np.minimum(parts, 0).sum(axis=0))
        for apart in (each[metric].candidates.apart for each in blends):
            total = total - (apart.cells.sum(axis=0) if apart else 0)
        deviations = np.sqrt([each.ordinary[PERIOD, metric].variance for each in drafts])
        shares = share_out(np.maximum(total, least), parts, deviations)
        for each, share in zip(blends, shares, strict=True):
            each[metric] = each[metric].moved_to(share)
    return [
        settle(draft.known, plan, each, draft.pinned_ratios)
        for draft, each in zip(drafts, blends, strict=True)
    ]


def _publish(history: History, draft: Draft, outlook: Outlook) -> Published:
    estimates = {}
    for key, final in estimate(history, outlook).items():
        drafted = draft.estimates[key]
        moved = ratio_or(final.forecast, drafted.forecast, 1)
        variance = drafted.variance * moved.clip(1 / MOST_MOVED, MOST_MOVED) ** 2
        estimates[key] = replace(
            final, variance=variance, upside=drafted.upside, floor=drafted.floor
        )
    return Published(outlook, estimates)
