"""The routes that lost customers took, and the warning that each gave."""

from itertools import cycle

from attrition.report import words
from attrition.report.figures import (
    BLUE,
    GREY,
    NUMBER,
    ORANGE,
    PERCENT,
    SERIES,
    axis,
    dots,
    figure,
    largest_first,
    line,
    listing,
    row_figure,
    whiskers,
)
from attrition.report.marts import Row, Source, grouped, pluck
from attrition.report.parts import View, Views, part

_DASHES = ("solid", "dash", "dot", "dashdot")
_BY_ROUTE = "from churn__warning_horizons order by route = 'All routes' desc, route"


@part(
    "The routes that lost customers took",
    {
        "churn__warning_horizons": "segment route lost warned_share median_warning_weeks "
        "false_alarm_rate"
    },
    scope="company",
    is_wide=True,
)
def route_shares(source: Source) -> Views:
    rows = source.rows("""
        , wholes as (
            select segment, lost as in_segment, false_alarm_rate as false_alarms
            from churn__warning_horizons where route = 'All routes'
        )
        select segment, route, lost, lost / in_segment as share, warned_share,
            if(warned_share > coalesce(false_alarms, 0), median_warning_weeks, null) as weeks
        from churn__warning_horizons join wholes using (segment)
        where route != 'All routes' and lost > 0 order by lost desc, route
    """)
    if not rows:
        return {}
    columns = [
        ("route", "Route", "text"),
        ("lost", "Customers lost", "count"),
        (
            "share",
            "Share of the segment's losses" if source.is_sum else "Share of losses",
            "whole_percent",
        ),
        ("warned_share", "Raised an alarm first", "whole_percent"),
        ("weeks", "Usual warning, weeks", "count"),
    ]
    caption = words.sentences(
        "Routes are found after the event, and named for what stands out in them.",
        "“Early life” is those who left within their first weeks."
        * ("Early life" in pluck(rows, "route")),
        "“Unclassified” is those who could not be placed on a route."
        * ("Unclassified" in pluck(rows, "route")),
        "No warning time is given where alarms were no commoner than false ones.",
    )
    return {
        "": listing(
            caption, columns, largest_first(rows, source), source, "churn__warning_horizons"
        )
    }


@part(
    "What each route looks like",
    {
        "churn__route_profiles": "segment route basis measured_back_from measure "
        "weeks_before weekly_mean is_lost_only"
    },
    is_wide=True,
)
def route_profiles(source: Source) -> Views:
    rows = source.rows(
        "from churn__route_profiles where weeks_before > 1 or measured_back_from = 'churn' "
        "order by measure <> 'active days', measure, route, weeks_before"
    )
    styles = dict(
        zip(sorted(set(pluck(rows, "route"))), zip(cycle(SERIES), cycle(_DASHES)), strict=False)
    )
    views = {}
    for measure, profile in grouped(rows, "measure").items():
        traces = [
            line(weeks, "weeks_before", "weekly_mean", route, *styles[route])
            for route, weeks in grouped(profile, "route").items()
        ]
        end, is_lost_only = profile[0].measured_back_from, profile[0].is_lost_only
        caption = words.sentences(
            "The average week of the customers lost on each route."
            if is_lost_only
            else "The average week of all customers on each route, lost or not, since under 50 "
            "of the lost had stayed the 12 weeks that it takes to see a pattern.",
            "" if end == "churn" else "Week 1 is left out, since it holds every last activity.",
        )
        title = f"Weeks before {'leaving' if end == 'churn' else 'the last activity'}"
        title += "" if is_lost_only else ", or now"
        x = axis(title, autorange="reversed", tickformat=",d", cells="count")
        y = axis(f"{words.label(measure)} a week", rangemode="tozero", **NUMBER)
        drawn = figure(traces, x, y, 340, showlegend=True)
        views[words.label(measure)] = View(caption, drawn)
    return views


@part(
    "Warning by route",
    {
        "churn__warning_horizons": "segment route basis measured_back_from warned_share "
        "false_alarm_rate "
        + " ".join(
            f"{statistic}_{kind}_weeks"
            for kind in ("warning", "hindsight")
            for statistic in ("median", "lower_quartile", "upper_quartile")
        )
    },
)
def warning(source: Source) -> Views:
    rows = source.rows(_BY_ROUTE)
    for row in rows:
        # A few chance alarms have a median too, and it would read as time to act.
        if (row.warned_share or 0) <= (rows[0].false_alarm_rate or 0):
            row.median_warning_weeks = None
    traces = []
    for kind, name, colour, symbol, offset in (
        ("warning", "Replayed week by week", BLUE, "circle", -0.16),
        ("hindsight", "In hindsight", GREY, "square-open", 0.16),
    ):
        columns = [f"{of}_{kind}_weeks" for of in ("median", "lower_quartile", "upper_quartile")]
        median, lower, upper = columns
        known = [row for row in rows if getattr(row, median) is not None]
        tips = [
            "{}: {:g} weeks\nMiddle half: {:g} to {:g}".format(name, *map(vars(row).get, columns))
            for row in known
        ]
        if known:
            traces.append(
                dots(name, colour, symbol, tips, x=pluck(known, median))
                | {"y": [rows.index(row) + offset for row in known]}
                | {"error_x": whiskers(known, median, lower, upper, colour)}
            )
    if not traces:
        return {}
    caption = (
        "The median and middle half, among customers who gave warning. Only the replayed figure "
        "is time to act. It is left out where warnings were no commoner than false alarms on "
        "all routes."
    )
    x = axis(f"Weeks before {rows[0].measured_back_from}", rangemode="tozero")
    names = [f"{row.route}\n{_share_warned(row)}" for row in rows]
    drawn = row_figure(traces, x, names, showlegend=True)
    return {"": View(caption, drawn)}


@part(
    "Warnings against false alarms",
    {"churn__warning_horizons": "segment route basis warned_share false_alarm_rate"},
    {"churn__warning_horizons": "lost false_alarms_per_year"},
)
def false_alarms(source: Source) -> Views:
    rows = source.rows(_BY_ROUTE)
    traces = []
    for column, name, colour, symbol, tip in (
        ("warned_share", "Lost customers warned", BLUE, "circle", _warned_tip),
        ("false_alarm_rate", "Weeks under a false alarm", ORANGE, "diamond", _false_tip),
    ):
        if known := [row for row in rows if getattr(row, column) is not None]:
            traces.append(
                dots(name, colour, symbol, [tip(row) for row in known], x=pluck(known, column))
                | {"y": [rows.index(row) for row in known], "cliponaxis": False}
            )
    if all(row.warned_share is None for row in rows):
        return {}
    caption = (
        "The share of lost customers who were under an alarm at the end, against the share of "
        "weeks that stayers spent under one. The alarm is useful where the first is far higher."
    )
    x = axis("Share under an alarm", rangemode="tozero", **PERCENT)
    drawn = row_figure(traces, x, pluck(rows, "route"), showlegend=True)
    return {"": View(caption, drawn)}


def _share_warned(row: Row) -> str:
    if row.warned_share is None:
        return "not measured"
    return f"{words.percent(row.warned_share, 0)} warned"


def _warned_tip(row: Row) -> str:
    lost = words.count(row.lost, "lost customer") if row.lost else "lost customers"
    return f"Warned: {words.percent(row.warned_share)} of {lost}"


def _false_tip(row: Row) -> str:
    tip = f"Under a false alarm: {words.percent(row.false_alarm_rate)} of weeks"
    yearly = row.false_alarms_per_year
    return tip if yearly is None else f"{tip}\n{yearly:.2f} false alarms a customer a year"
