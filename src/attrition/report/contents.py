"""The report's sections, and what they hold for each segment."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from attrition.report.charts import (
    audit,
    churn,
    cohorts,
    forecast,
    methods,
    routes,
    subscriptions,
    triangle,
)
from attrition.report.marts import Marts
from attrition.report.parts import Json, Part, Views

# With plotly, this keeps the file under 10 MB.
_MOST_BYTES = 7_000_000
_MOST_SEGMENTS = 100


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    charts: Sequence[Part[Views]]
    is_by_segment: bool = True


SECTIONS = (
    Section(
        "cohorts",
        "Cohorts",
        (
            triangle.triangle,
            triangle.ready_made_triangle,
            cohorts.curves,
            cohorts.customer_value,
            cohorts.growth,
        ),
    ),
    Section(
        "subscriptions",
        "Subscriptions",
        (
            subscriptions.recurring_revenue,
            subscriptions.revenue_kept,
            subscriptions.bridge,
            subscriptions.plan_curves,
            subscriptions.renewals,
        ),
    ),
    Section("company", "Company forecast", (forecast.overall,), is_by_segment=False),
    Section("forecast", "Forecast", (forecast.totals, forecast.backtests, forecast.track_record)),
    Section(
        "methods",
        "Methods",
        (
            methods.decay,
            methods.share_growing,
            methods.evidence,
            methods.handover,
            methods.strategies,
            methods.winning_families,
        ),
    ),
    Section(
        "churn",
        "Churn",
        (
            churn.priority_list,
            churn.survival,
            churn.calibration,
            churn.model_comparison,
            churn.hazard_ratios,
            routes.route_profiles,
            routes.warning,
            routes.false_alarms,
        ),
    ),
    Section(
        "audit",
        "Audit",
        (
            audit.both_rates,
            audit.monthly_rates,
            audit.monthly_gap,
            audit.status_gap,
            audit.funnel,
            audit.rules,
        ),
        is_by_segment=False,
    ),
)


@dataclass(frozen=True)
class Contents:
    sections: list[Section]
    # JSON texts of each chart's views: those that no segment changes, and each segment's.
    common: str
    by_segment: dict[str, str]
    segments_left_out: int


def read_contents(marts: Marts) -> Contents:
    common = _read_charts(marts, None)
    drawn, common_text = set(common), _to_json(common)
    room = _MOST_BYTES - len(common_text)
    segments = marts.segments
    by_segment: dict[str, str] = {}
    for segment in segments[:_MOST_SEGMENTS]:
        charts = _read_charts(marts, segment)
        text = _to_json(charts)
        room -= len(text)
        if room < 0 and by_segment:
            break
        by_segment[segment] = text
        drawn |= set(charts)
    sections = [
        Section(section.name, section.title, shown, section.is_by_segment)
        for section in SECTIONS
        if (shown := [chart for chart in section.charts if chart.name in drawn])
    ]
    return Contents(sections, common_text, by_segment, len(segments) - len(by_segment))


def _read_charts(marts: Marts, segment: str | None) -> Json:
    charts = {}
    for section in SECTIONS:
        if section.is_by_segment != (segment is not None):
            continue
        for chart in section.charts:
            with chart.contained(marts, segment):
                if views := chart.read(marts, segment):
                    labelled = [{"label": label, **vars(view)} for label, view in views.items()]
                    charts[chart.name] = _simplified(labelled)
    return charts


def _to_json(charts: Json) -> str:
    """With no `<`, users' text cannot end the script element that holds it."""
    text = json.dumps(charts, separators=(",", ":"), allow_nan=False)
    return text.replace("<", r"\u003c")


def _simplified(value: Any) -> Any:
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
