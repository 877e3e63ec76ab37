"""Who stays, what they are worth, where growth comes from, and which customers are good."""

import math

from attrition.report import words
from attrition.report.figures import (
    BLUE,
    COUNT,
    GREEN,
    GREY,
    MONEY,
    ORANGE,
    PALE,
    PERCENT,
    PURPLE,
    SERIES,
    SKY,
    VERMILION,
    age_axis,
    axis,
    bars,
    date_axis,
    figure,
    largest_first,
    line,
    listing,
)
from attrition.report.marts import Row, Source, grouped, pluck, total
from attrition.report.parts import View, Views, part

_MOST_VALUE_CURVES, _MOST_BREAKDOWNS = 5, 10
CURVES = {"cohorts__retention_curves": "segment age retention_on"}
CURVE_SIZES = {"cohorts__retention_curves": "customers cohorts"}
_WAYS_OF_AVERAGING = {
    "all_cohorts": "Everyone",
    "current_only": "Only those still here",
    "leavers_only": "Only those who left",
    "one_over_churn": "By last year's rate of leaving",
}
# Column, label, colour, and the side of zero that it is stacked on.
_CUSTOMER_FLOWS = (
    ("opening_customers", "At the start", PALE, 1),
    ("retained_customers", "Stayed", BLUE, 1),
    ("resurrected_customers", "Came back", SKY, 1),
    ("new_customers", "New", GREEN, 1),
    ("lapsed_customers", "Gone quiet", VERMILION, -1),
)
_REVENUE_FLOWS = (
    ("opening_revenue", "At the start", PALE, 1),
    ("retained_revenue", "Stayed", BLUE, 1),
    ("expansion_revenue", "Spent more", PURPLE, 1),
    ("resurrected_revenue", "Came back", SKY, 1),
    ("new_revenue", "New", GREEN, 1),
    ("lapsed_revenue", "Gone quiet", VERMILION, -1),
    ("contraction_revenue", "Spent less", ORANGE, -1),
    ("refunded_revenue", "Refunds to the inactive", GREY, 1),
)
_FLOW_COLUMNS = [flow[0] for flow in _CUSTOMER_FLOWS + _REVENUE_FLOWS]


def pooled_curve(source: Source) -> list[Row]:
    """Empty for the company in a disclosed copy, which has no numbers of customers to weigh by."""
    if not source.is_sum:
        return source.rows(
            "select *, retention_on as active from cohorts__retention_curves order by age"
        )
    return source.rows(f"""
        select age, sum(customers) as customers, max(cohorts) as cohorts,
            {total("retention_on * customers")} / sum(customers) as active
        from cohorts__retention_curves group by age having sum(customers) > 0 order by age
    """)


@part("How many stay", CURVES, CURVE_SIZES, scope="any")
def curves(source: Source) -> Views:
    rows, grain = pooled_curve(source), source.grain
    if not rows:
        return {}
    traces = [line(rows, "age", "active", "Active", BLUE)]
    if rows[0].customers is not None:
        traces[0]["beside"] = {
            "heading": "Customers followed",
            "format": "count",
            "values": pluck(rows, "customers"),
        }
    caption = (
        f"The share of customers who were active in each {grain} after joining. Later {grain}s "
        "rest on fewer and older customers, and some come back, so the line can rise."
    )
    y = axis("Share active", rangemode="tozero", **PERCENT)
    return {"": View(caption, figure(traces, age_axis(grain), y))}


@part(
    "What a customer is worth",
    {
        "cohorts__customer_value": "segment cohort age is_forecast is_opening_cohort "
        "cohort_size cumulative_revenue"
    },
    scope="any",
)
def customer_value(source: Source) -> Views:
    rows = source.rows(f"""
        select cohort, age, bool_or(is_forecast) as is_forecast, sum(cohort_size) as size,
            {total("cumulative_revenue")} / sum(cohort_size) as worth
        from cohorts__customer_value where not is_opening_cohort group by cohort, age
        qualify size = max(size) over (partition by cohort) order by cohort, age
    """)
    if not any(pluck(rows, "worth")):
        return {}
    cohorts = list(grouped(rows, "cohort").values())
    stretch = math.ceil(len(cohorts) / _MOST_VALUE_CURVES)
    shown = [
        max(cohorts[start : start + stretch], key=lambda ages: ages[0].size)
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
        f"What the average customer has spent since joining. Each line is a cohort: those who "
        f"joined in one {source.grain}. It shows {len(shown)} of {len(cohorts):,}. "
        "Dotted lines are forecasts."
    )
    y = axis("Revenue per customer", rangemode="tozero", **MONEY)
    return {"": View(caption, figure(traces, age_axis(source.grain), y))}


@part(
    "Where growth comes from",
    {"cohorts__growth_accounting": "segment period is_complete " + " ".join(_FLOW_COLUMNS)},
    {"cohorts__growth_accounting": "revenue_basis"},
    scope="any",
    is_wide=True,
)
def growth(source: Source) -> Views:
    sums = ", ".join(f"{total(column)} as {column}" for column in _FLOW_COLUMNS)
    rows = source.rows(f"""
        select period, bool_and(is_complete) as is_complete, {sums},
            bool_or(revenue_basis = 'recurring') as has_mrr
        from cohorts__growth_accounting group by period order by period
    """)
    grain, views = source.grain, {}
    for metric, flows, cells in (
        ("revenue", _REVENUE_FLOWS, MONEY),
        ("active_customers", _CUSTOMER_FLOWS, COUNT),
    ):
        traces = [bars(rows, *flow) for flow in flows if any(pluck(rows, flow[0]))]
        if not traces:
            continue
        caption = words.sentences(
            f"Above zero, where each {grain}'s {words.noun(metric)} came from. Below it, what was "
            f"lost since the {grain} before.",
            "A subscription is spread evenly over its term here, and not counted when billed."
            * (metric == "revenue" and any(pluck(rows, "has_mrr"))),
            f"The data covers only part of a pale {grain}." * (not all(pluck(rows, "is_complete"))),
        )
        y = axis(words.label(metric), zeroline=True, **cells)
        gap = 0.15 if len(rows) < 80 else 0
        drawn = figure(traces, date_axis(grain), y, 360, barmode="relative", bargap=gap)
        views[metric] = View(caption, drawn, measure=metric)
    return views


@part(
    "Which customers are best",
    {
        "cohorts__breakdowns": "segment breakdown group_name age customers customers_followed "
        "retention value value_lower value_upper"
    },
    scope="company",
    is_wide=True,
)
def breakdowns(source: Source) -> Views:
    # Groups are compared at one age: the oldest that half the customers have reached.
    rows = source.rows("""
        , ages as (
            select breakdown, age from cohorts__breakdowns group by breakdown, age
            having 2 * sum(customers_followed) >= sum(customers)
            qualify age = max(age) over (partition by breakdown)
        )
        from cohorts__breakdowns join ages using (breakdown, age) where customers_followed > 0
        order by breakdown, value desc, retention desc, group_name
    """)
    views = {}
    for breakdown, groups in grouped(rows, "breakdown").items():
        spend = [
            ("value", "Spent by then, each", "money"),
            ("value_lower", "Could be as low as", "money"),
            ("value_upper", "Or as high as", "money"),
        ] * any(pluck(groups, "value"))
        columns = [
            ("group_name", words.label(breakdown), "text"),
            ("customers_followed", "Customers", "count"),
            ("retention", "Still active", "whole_percent"),
            *spend,
        ]
        caption = words.sentences(
            f"Each group {words.count(groups[0].age, source.grain)} after joining.",
            "Where two groups' low and high figures overlap widely, the difference may be luck."
            * bool(spend),
        )
        ordered = largest_first(groups, source)
        views[f"By {breakdown}"] = listing(
            caption, columns, ordered, source, "cohorts__breakdowns", 30_000
        )
    return dict(list(views.items())[:_MOST_BREAKDOWNS])


@part(
    "Who orders again",
    {
        "cohorts__repeat_purchase": "segment is_all_cohorts within_days customers_followed "
        "repeat_rate median_days_among_repeaters"
    },
    scope="company",
)
def repeat_purchase(source: Source) -> Views:
    rows = source.rows("""
        select *, within_days || ' days' as within from cohorts__repeat_purchase
        where is_all_cohorts and customers_followed > 0 order by within_days
    """)
    if not rows:
        return {}
    columns = [
        ("within", "Within", "text"),
        ("repeat_rate", "Ordered again", "whole_percent"),
        ("customers_followed", "Of buyers", "count"),
        ("median_days_among_repeaters", "Usual wait, days", "count"),
    ]
    caption = "Second orders, among buyers whose first order is at least that old."
    return {
        "": listing(
            caption, columns, largest_first(rows, source), source, "cohorts__repeat_purchase"
        )
    }


@part(
    "How long a customer lasts",
    {
        "cohorts__survivorship": "segment method lifetime_months observed_lifetime_months "
        "lifetime_value"
    },
    scope="company",
)
def lifetimes(source: Source) -> Views:
    rows = source.rows(
        "from cohorts__survivorship where lifetime_months is not null order by method"
    )
    if not rows:
        return {}
    for row in rows:
        row.method = _WAYS_OF_AVERAGING[row.method]
    columns = [
        ("method", "Counting", "text"),
        ("lifetime_months", "Months", "tenths"),
        ("observed_lifetime_months", "Of which seen so far", "tenths"),
        ("lifetime_value", "Revenue", "money"),
    ]
    caption = (
        "The figure for everyone includes the time that today's customers are expected to stay, up "
        "to ten years. Where little of it has been seen so far, it is mostly a guess. The three "
        "common shortcuts each leave someone out, which is called survivorship bias."
    )
    return {
        "": listing(caption, columns, largest_first(rows, source), source, "cohorts__survivorship")
    }
