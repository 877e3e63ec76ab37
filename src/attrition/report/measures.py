"""The measures that a reader can choose between, and their totals in each past period."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from attrition.report import words
from attrition.report.marts import Row, Source, grouped, pluck, total
from attrition.report.parts import View, Views, part

RATIOS = ("conversion_rate", "revenue_per_payer")
HEADCOUNTS = ("active_customers", "paying_customers")
# What stands at a period's end, or is counted anew in each. Adding periods gives nonsense.
LEVELS = ("mrr", *HEADCOUNTS)
_MONEY = ("revenue", "total_revenue", "mrr", "revenue_per_payer")
MEANINGS = {
    "revenue": "Revenue is net of refunds.",
    "mrr": "MRR, or monthly recurring revenue, is what subscriptions are worth a month.",
    "active_customers": "A customer is active if they ordered, used or subscribed in that period.",
    "conversion_rate": "The conversion rate is the share of active customers who paid.",
}
HISTORY = {
    "cohorts__panel": "segment cohort age period is_complete is_opening_cohort cohort_size "
    "active_customers paying_customers orders revenue mrr",
    "cohorts__triangle": "segment metric cohort period is_complete value",
}
_PANEL_TOTALS = f"""
    select
        period,
        bool_and(is_complete) as is_complete,
        sum(active_customers) as active_customers,
        sum(paying_customers) as paying_customers,
        sum(orders) as orders,
        {total("revenue")} as revenue,
        {total("mrr")} as mrr,
        sum(paying_customers) / nullif(sum(active_customers), 0) as conversion_rate,
        {total("revenue")} / nullif(sum(paying_customers), 0) as revenue_per_payer,
        sum(if(age = 0 and not is_opening_cohort, cohort_size, 0)) as joined,
        bool_or(age = 0 and is_opening_cohort) as is_opening
    from cohorts__panel where period is not null group by period order by period
"""
# A total is known only in periods where every cohort born so far has a cell.
_TRIANGLE_TOTALS = f"""
    , totals as (
        select metric, period, bool_and(is_complete) as is_complete, count(*) as cohorts,
            {total("value")} as value
        from cohorts__triangle
        where period is not null and metric not in {RATIOS}
        group by metric, period
    )
    select metric, period, is_complete, if(cohorts = (
        select count(distinct (segment, cohort)) from cohorts__triangle as cells
        where cells.metric = totals.metric and cells.cohort <= totals.period
    ), value, null) as value
    from totals order by period
"""
# A refund can make a buyer no payer, so a shop's conversion is seldom exactly 100%.
_NEARLY_ALL = 0.98


def panel_totals(source: Source) -> list[Row]:
    return source.rows(_PANEL_TOTALS)


def histories(source: Source) -> dict[str, list[Row]]:
    """Each measure's `period`, `is_complete` and `value`. The part must declare HISTORY."""
    found = grouped(source.rows(_TRIANGLE_TOTALS), "metric")
    for row in panel_totals(source):
        for metric in ("revenue", "orders", *LEVELS, *RATIOS):
            known = Row(period=row.period, is_complete=row.is_complete, value=getattr(row, metric))
            found.setdefault(metric, []).append(known)
    return found


@part(
    "Measures", {}, HISTORY | {"forecast__summary": "segment is_all_segments metric backtest_wape"}
)
def silent_measures(source: Source) -> set[str]:
    """Those that are always zero, never move, or repeat another."""
    values = {metric: pluck(rows, "value") for metric, rows in histories(source).items()}
    silent = {metric for metric, series in values.items() if not any(series)}
    for metric in RATIOS:
        known = [value for value in values.get(metric, []) if value is not None]
        if len(known) > 1 and len(set(known)) == 1:
            silent.add(metric)
    active, paying = (sum(filter(None, values.get(metric, []))) for metric in HEADCOUNTS)
    if active and paying >= _NEARLY_ALL * active:
        silent |= {"conversion_rate", "paying_customers"}
    if active and values.get("orders") == values["active_customers"]:
        silent.add("orders")
    # A disclosed copy has no history, but a ratio that was never missed never moved.
    exact = source.rows(f"from forecast__summary where backtest_wape = 0 and metric in {RATIOS}")
    return silent | set(pluck(exact, "metric"))


def by_measure(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """To a reader, revenue is all of it: `total_revenue`, in a table that has that."""
    groups = grouped(rows, "metric")
    if "total_revenue" in groups:
        groups["revenue"] = groups.pop("total_revenue")
        for row in groups["revenue"]:
            row.metric = "revenue"
    return {metric: groups[metric] for metric in words.in_metric_order(groups)}


def by_metric(rows: Sequence[Row], draw: Callable[[list[Row]], View | None]) -> Views:
    views = {metric: draw(group) for metric, group in by_measure(rows).items()}
    return {metric: replace(view, measure=metric) for metric, view in views.items() if view}


def cell_format(metric: str) -> str:
    if metric in _MONEY:
        return "money"
    if metric in (*HEADCOUNTS, "orders"):
        return "count"
    return "percent" if metric == "conversion_rate" else "amount"


def shown(value: float, metric: str, source: Source) -> str:
    kind = cell_format(metric)
    if kind == "percent":
        return words.percent(value)
    if kind == "money":
        return source.money(value)
    return words.amount(round(value) if kind == "count" else value)
