"""MRR, why it moved, retention by plan, and the renewals that are due."""

from attrition.report import words
from attrition.report.answers import LATEST_PRICES, MRR, mrr_by_period
from attrition.report.briefing import DUE, RENEWALS
from attrition.report.figures import (
    BLUE,
    COUNT,
    GREEN,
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
    line,
    listing,
)
from attrition.report.marts import Source, grouped, pluck, total
from attrition.report.parts import View, Views, part

_MOST_RENEWALS, _RENEWAL_BYTES = 2_000, 300_000
# A point on a plan's curve that rests on fewer customers is mostly chance.
_FEWEST_ON_A_CURVE = 20
# Column, label, colour, and the side of zero that it is stacked on.
_MOVEMENTS = (
    ("opening_mrr", "At the start", PALE, 1),
    ("won_mrr", "New", GREEN, 1),
    ("reactivation_mrr", "Came back", SKY, 1),
    ("expansion_mrr", "Upgrades", PURPLE, 1),
    ("contraction_mrr", "Downgrades", ORANGE, -1),
    ("churned_mrr", "Left", VERMILION, -1),
)


@part("Monthly recurring revenue", MRR, scope="any")
def recurring_revenue(source: Source) -> Views:
    rows = mrr_by_period(source)
    if not any(pluck(rows, "customers")):
        return {}
    caption = f"At each {source.grain}'s end. Trials do not count."
    trace = line(rows, "period", "customers", "Subscribers", BLUE)
    y = axis("Subscribers", rangemode="tozero", **COUNT)
    if any(pluck(rows, "mrr")):
        caption = f"What the subscriptions in force were worth a month. {caption}"
        subscribers = {"heading": "Subscribers", "format": "count", "values": trace["y"]}
        trace = line(rows, "period", "mrr", "MRR", BLUE, beside=subscribers)
        y = axis("MRR", rangemode="tozero", **MONEY)
    return {"": View(caption, figure([trace], date_axis(source.grain), y))}


@part("Revenue kept from a year before", MRR, scope="any")
def revenue_kept(source: Source) -> Views:
    rows = [row for row in mrr_by_period(source) if row.gross is not None]
    if not rows:
        return {}
    traces = [line(rows, "period", "gross", "Gross: without upgrades", ORANGE, "dash")]
    if rows[-1].has_price_history:
        traces.insert(0, line(rows, "period", "net", "Net: with upgrades", BLUE))
    caption = words.sentences(
        "What the subscribers of a year earlier still pay, as a share of what they paid then.",
        "" if rows[-1].has_price_history else LATEST_PRICES,
    )
    y = axis("Share of MRR", rangemode="tozero", **PERCENT)
    return {"": View(caption, figure(traces, date_axis(source.grain), y))}


@part("Why MRR moved", MRR, scope="any", is_wide=True)
def bridge(source: Source) -> Views:
    rows = mrr_by_period(source)
    traces = [bars(rows, *flow) for flow in _MOVEMENTS if any(pluck(rows, flow[0]))]
    if not traces:
        return {}
    failed = sum(pluck(rows, "failed_payment_churned_mrr"))
    share = failed / (sum(pluck(rows, "churned_mrr")) or 1)
    caption = words.sentences(
        f"Above zero, the MRR gained in each {source.grain}. Below it, the MRR lost.",
        f"Failed payments caused {words.percent(share, 0)} of the MRR that left." if failed else "",
        "" if rows[-1].is_complete else f"The pale last {source.grain} is not over.",
    )
    y = axis("Change in MRR", zeroline=True, **MONEY)
    return {"": View(caption, figure(traces, date_axis(source.grain), y, 360, barmode="relative"))}


@part(
    "Who stays, by plan",
    {
        "subscriptions__plan_cohorts": "segment plan age is_complete is_opening_cohort "
        "cohort_size starting_mrr customers mrr"
    },
    scope="any",
    is_wide=True,
)
def plan_curves(source: Source) -> Views:
    rows = source.rows(f"""
        select plan, age, sum(cohort_size) as size, sum(customers) / size as by_customers,
            {total("mrr")} / nullif({total("starting_mrr")}, 0) as by_mrr
        from subscriptions__plan_cohorts where is_complete and not is_opening_cohort
        group by plan, age having size >= {_FEWEST_ON_A_CURVE}
        order by max(size) over (partition by plan) desc, plan, age
    """)
    plans = list(zip(grouped(rows, "plan").items(), SERIES, strict=False))
    views = {}
    for metric, column, share in (
        ("revenue", "by_mrr", "Share of their first MRR"),
        ("mrr", "by_mrr", "Share of their first MRR"),
        ("active_customers", "by_customers", "Share still subscribed"),
    ):
        if any(pluck(rows, column)):
            traces = [line(ages, "age", column, plan, colour) for (plan, ages), colour in plans]
            caption = (
                "Subscribers are grouped by the plan they started on, and followed from their "
                "first payment. Those who came back count again."
            )
            y = axis(share, rangemode="tozero", **PERCENT)
            drawn = figure(traces, age_axis(source.grain), y, showlegend=True)
            views[metric] = View(caption, drawn, measure=metric)
    return views


@part("Renewals due in the next 13 weeks", RENEWALS, scope="company", is_wide=True)
def renewals(source: Source) -> Views:
    rows = source.rows(f"""
        select subscriptions__renewals.*, count(*) over () as in_all, nullif(concat_ws('. ',
            if(has_given_notice, 'Gave notice', null),
            if(has_failed_payment, 'Payment failed', null),
            if(is_overdue, 'Overdue', null)), '') as warning
        {DUE} order by mrr_at_risk desc, renews_on, segment, customer_id, plan, amount
        limit {_MOST_RENEWALS}
    """)
    if not rows:
        return {}
    prices = [("amount", "Next bill", "money"), ("mrr_at_risk", "MRR at risk", "money")]
    columns = [
        ("customer_id", "Customer", "text"),
        ("renews_on", "Due", "day"),
        ("plan", "Plan", "text"),
        ("billing_interval", "Billed", "text"),
        ("renewal_probability", "Chance of renewing", "chance"),
        *prices * any(pluck(rows, "mrr")),
        ("warning", "Warning", "text"),
    ]
    caption = "Each subscription's next renewal, starting with those where most is at risk."
    mart = "subscriptions__renewals"
    return {"": listing(caption, columns, rows, source, mart, _RENEWAL_BYTES, kind="list")}
