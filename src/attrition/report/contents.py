"""The report's sections, and what they hold for the company and for each segment."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from attrition.report import findings, words
from attrition.report.answers import BUSINESS, read_answers
from attrition.report.briefing import read_briefing
from attrition.report.charts import (
    audit,
    churn,
    cohorts,
    customers,
    forecast,
    methods,
    plans,
    routes,
    subscriptions,
    triangle,
)
from attrition.report.marts import Marts
from attrition.report.measures import silent_measures
from attrition.report.parts import Answer, Finding, Json, Part, Point, Scope, Views

# With plotly and the page's markup, this keeps the file under 10 MB.
_MOST_BYTES = 7_000_000
_MOST_SEGMENTS = 100


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    finding: Part[Finding | None] | None
    charts: Sequence[Part[Views]]


SECTIONS = (
    Section("overview", "Overview", None, (forecast.totals,)),
    Section(
        "ahead",
        "Revenue ahead",
        findings.ahead,
        (
            forecast.sources,
            forecast.backtests,
            forecast.revisions,
            forecast.track_record,
            forecast.weights,
        ),
    ),
    Section("plans", "Plans", findings.plans, (plans.levers, plans.scenarios, plans.payback)),
    Section(
        "retention",
        "Retention",
        findings.retention,
        (
            cohorts.curves,
            cohorts.customer_value,
            triangle.triangle,
            triangle.ready_made_triangle,
            cohorts.growth,
            cohorts.breakdowns,
            cohorts.repeat_purchase,
            cohorts.lifetimes,
        ),
    ),
    Section(
        "subscriptions",
        "Subscriptions",
        findings.subscriptions,
        (
            subscriptions.recurring_revenue,
            subscriptions.revenue_kept,
            subscriptions.bridge,
            subscriptions.plan_curves,
            subscriptions.renewals,
        ),
    ),
    Section(
        "contact",
        "Customers to contact",
        findings.contact,
        (customers.keep, customers.win_back, customers.search),
    ),
    Section(
        "leaving",
        "How customers leave",
        findings.leaving,
        (routes.route_shares, routes.route_profiles, churn.survival, churn.reasons),
    ),
    Section(
        "audit",
        "Model audit",
        None,
        (
            audit.fixes,
            audit.both_rates,
            audit.monthly_rates,
            audit.monthly_gap,
            audit.status_gap,
            audit.retirement_reasons,
            audit.funnel,
            audit.rules,
        ),
    ),
    Section(
        "analysts",
        "For analysts",
        None,
        (
            forecast.errors,
            methods.decay,
            methods.share_growing,
            methods.evidence,
            methods.handover,
            methods.strategies,
            methods.winning_families,
            churn.calibration,
            churn.model_comparison,
            churn.hazard_ratios,
            routes.warning,
            routes.false_alarms,
        ),
    ),
)


@dataclass(frozen=True)
class Reading:
    """All that the choice of a segment changes. The company's `segment` is None."""

    segment: str | None
    answers: dict[str, Answer]
    briefing: dict[str, list[Point]]
    findings: dict[str, Finding]
    charts: Json
    # The names that the reader sees, by measure.
    measures: dict[str, str]

    @cached_property
    def text(self) -> str:
        return to_json({"charts": self.charts, "measures": list(self.measures.items())})


@dataclass(frozen=True)
class Contents:
    sections: list[Section]
    # The charts that are read once for all segments.
    common: str
    readings: list[Reading]
    segments_left_out: int


def read_contents(marts: Marts) -> Contents:
    common = _read_charts(marts, None, ["company"])
    common_text = to_json(common)
    segments = marts.segments if marts.is_divided else []
    room = _MOST_BYTES - len(common_text)
    readings: list[Reading] = []
    for segment in [None, *segments[:_MOST_SEGMENTS]]:
        reading = _read(marts, segment)
        room -= len(reading.text) + 2 * len(
            f"{reading.answers}{reading.briefing}{reading.findings}"
        )
        if room < 0 and readings:
            break
        readings.append(reading)
    if len(readings) > 1 and not readings[0].measures:
        # The company has no chart of its own, and shows its largest segment's.
        readings[0] = replace(readings[0], measures=readings[1].measures)
    drawn = set(common).union(*(reading.charts for reading in readings))
    found = {name for reading in readings for name in reading.findings}
    found |= {"overview"} if readings[0].answers else set()
    found |= {"audit"} if marts.has({"ledger__violations": "invariant"}) else set()
    found |= {"audit"} if marts.has({"audit__summary": "gap"}) else set()
    sections = [
        replace(section, charts=shown)
        for section in SECTIONS
        if (shown := [chart for chart in section.charts if chart.name in drawn])
        or section.name in found
    ]
    return Contents(sections, common_text, readings, len(segments) + 1 - len(readings))


def _read(marts: Marts, segment: str | None) -> Reading:
    is_sum = segment is None and marts.is_divided
    silent = marts.silent[segment] = silent_measures.attempt(marts, segment) or set()
    charts = _read_charts(marts, segment, ["any"] if is_sum else ["any", "segment"])
    for name, views in list(charts.items()):
        charts[name] = [view for view in views if view.get("measure") not in silent]
        if not charts[name]:
            del charts[name]
    measures = {view["measure"] for views in charts.values() for view in views if "measure" in view}
    opened = {
        section.name: section.finding.attempt(marts, segment)
        for section in SECTIONS
        if section.finding
    }
    return Reading(
        segment,
        read_answers(BUSINESS, marts, segment),
        read_briefing(marts, segment),
        {name: finding for name, finding in opened.items() if finding},
        charts,
        {measure: words.label(measure) for measure in words.in_metric_order(measures)},
    )


def _read_charts(marts: Marts, segment: str | None, scopes: Sequence[Scope]) -> Json:
    charts = {}
    for chart in (chart for section in SECTIONS for chart in section.charts):
        if chart.scope not in scopes:
            continue
        with chart.contained(marts, segment):
            if views := chart.read(marts, segment):
                labelled = [
                    {key: value for key, value in {"label": label, **vars(view)}.items() if value}
                    for label, view in views.items()
                ]
                charts[chart.name] = _simplified(labelled)
    return charts


def to_json(value: Any) -> str:
    """With no `<`, users' text cannot end the script element that holds it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")


def _simplified(value: Any) -> Any:
    if value is None or type(value) in (str, int):  # most are, so they are asked about first
        return value
    if isinstance(value, float | Decimal):
        # More digits than anything displays; the rest would only fill the file.
        exact = float(value)
        if not math.isfinite(exact):
            raise ValueError(f"{exact} cannot be drawn")
        number = round(exact, 2) if abs(exact) >= 1e4 else float(f"{exact:.7g}")
        return int(number) if number.is_integer() else number
    if isinstance(value, list | tuple):
        return [_simplified(item) for item in value]
    if isinstance(value, dict):
        return {key: _simplified(item) for key, item in value.items()}
    return value.isoformat() if isinstance(value, date) else value
