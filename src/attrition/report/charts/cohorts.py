"""Retention curves, customer value and growth accounting."""

import math
from collections.abc import Sequence

from attrition.report import words
from attrition.report.figures import (
    BLUE,
    GREEN,
    GREY,
    NUMBER,
    ORANGE,
    PALE,
    PERCENT,
    PURPLE,
    SERIES,
    SKY,
    VERMILION,
    age_axis,
    axis,
    date_axis,
    figure,
    line,
)
from attrition.report.marts import Row, Source, grouped, pluck
from attrition.report.parts import Json, View, Views, part

_MOST_VALUE_CURVES = 5
# Column, label, colour, and the side of zero that it is stacked on.
_CUSTOMER_FLOWS = (
    ("opening_customers", "At the start", PALE, 1),
    ("retained_customers", "Retained", BLUE, 1),
    ("resurrected_customers", "Returned", SKY, 1),
    ("new_customers", "New", GREEN, 1),
    ("lapsed_customers", "Gone quiet", VERMILION, -1),
)
_REVENUE_FLOWS = (
    ("opening_revenue", "At the start", PALE, 1),
    ("retained_revenue", "Retained", BLUE, 1),
    ("expansion_revenue", "Expansion", PURPLE, 1),
    ("resurrected_revenue", "Returned", SKY, 1),
    ("new_revenue", "New", GREEN, 1),
    ("lapsed_revenue", "Gone quiet", VERMILION, -1),
    ("contraction_revenue", "Contraction", ORANGE, -1),
    ("refunded_revenue", "Refunds to the inactive", GREY, 1),
)


@part(
    "Retention curves",
    {"cohorts__retention_curves": "segment age retention_on retention_on_or_after"},
    {"cohorts__retention_curves": "cohorts retention_within_year"},
)
def curves(source: Source) -> Views:
    rows = source.rows("from cohorts__retention_curves order by age")
    if not rows:
        return {}
    active = line(rows, "age", "retention_on", "Active at this age", BLUE)
    if rows[0].cohorts is not None:
        active["customdata"] = pluck(rows, "cohorts")
        active["hovertemplate"] = "%{y} (cohorts: %{customdata})"
    traces = [
        active,
        line(rows, "age", "retention_within_year", "Within a year of it", GREEN, "dash"),
        line(rows, "age", "retention_on_or_after", "Then or later, so far", GREY, "dot"),
    ]
    caption = (
        "Cohorts pooled over complete periods. Later ages rest on fewer and older cohorts, so a "
        "curve can rise. The dotted line is a lower bound, since more may return."
    )
    y = axis("Share of customers", rangemode="tozero", **PERCENT)
    return {"": View(caption, figure(traces, age_axis(source.grain), y))}


@part(
    "What a customer is worth",
    {
        "cohorts__customer_value": "segment cohort age is_forecast is_opening_cohort "
        "cohort_size cumulative_revenue_per_customer"
    },
)
def customer_value(source: Source) -> Views:
    rows = source.rows(
        "select *, cumulative_revenue_per_customer as worth from cohorts__customer_value "
        "where not is_opening_cohort order by cohort, age"
    )
    if not any(pluck(rows, "worth")):
        return {}
    cohorts = list(grouped(rows, "cohort").values())
    stretch = math.ceil(len(cohorts) / _MOST_VALUE_CURVES)
    shown = [
        max(cohorts[start : start + stretch], key=lambda ages: ages[0].cohort_size)
        for start in range(0, len(cohorts), stretch)
    ]
    traces = []
    for ages, colour in zip(shown, SERIES, strict=False):
        name = words.period(ages[0].cohort, source.grain)
        past = [row for row in ages if not row.is_forecast]
        ahead = ages[max(len(past) - 1, 0) :]
        traces.append(line(past, "age", "worth", name, colour, legendgroup=name))
        dotted = line(ahead, "age", "worth", f"{name}, forecast", colour, "dot")
        traces.append(dotted | {"legendgroup": name, "showlegend": False})
    caption = (
        f"Net revenue to date for each customer acquired, for {len(shown)} of "
        f"{words.count(len(cohorts), 'cohort')}, each the largest of its time. "
        "Dotted lines are forecasts."
    )
    y = axis("Revenue per customer", rangemode="tozero", **NUMBER)
    return {"": View(caption, figure(traces, age_axis(source.grain), y), tags=["forecast"])}


@part(
    "Where growth comes from",
    {
        "cohorts__growth_accounting": "segment period is_complete "
        + " ".join(flow[0] for flow in _CUSTOMER_FLOWS + _REVENUE_FLOWS)
    },
    is_wide=True,
)
def growth(source: Source) -> Views:
    rows = source.rows("from cohorts__growth_accounting order by period")
    grain, views = source.grain, {}
    for name, flows in (("Customers", _CUSTOMER_FLOWS), ("Revenue", _REVENUE_FLOWS)):
        traces = [flow_bars(rows, *flow) for flow in flows if any(pluck(rows, flow[0]))]
        if not traces:
            continue
        is_open = not rows[-1].is_complete
        starts_late = len(rows) > 1 and not rows[0].is_complete
        caption = words.sentences(
            f"Above zero, where each {grain}'s {name.lower()} came from. Below it, what was lost "
            f"since the {grain} before.",
            f"The data covers only part of the pale first {grain}." if starts_late else "",
            f"The pale last {grain} is open, so its losses are not known yet." if is_open else "",
        )
        y = axis(name, zeroline=True, **NUMBER)
        gap = 0.15 if len(rows) < 80 else 0
        drawn = figure(traces, date_axis(grain), y, 360, barmode="relative", bargap=gap)
        views[name] = View(caption, drawn, tags=[f"open {grain}"] if is_open else [])
    return views


def flow_bars(rows: Sequence[Row], column: str, name: str, colour: str, sign: int) -> Json:
    return {
        "type": "bar",
        "name": name,
        "x": pluck(rows, "period"),
        "y": [None if value is None else sign * value for value in pluck(rows, column)],
        "marker": {"color": colour, "opacity": [1 if row.is_complete else 0.35 for row in rows]},
    }
