"""MRR, why it moved, retention by plan, and the renewals that are due."""

from attrition.report import words
from attrition.report.answers import LATEST_PRICES
from attrition.report.charts.cohorts import flow_bars
from attrition.report.figures import (
    BLUE,
    GREEN,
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
    table,
)
from attrition.report.marts import Source, grouped, pluck
from attrition.report.parts import View, Views, part

_MOST_RENEWALS = 2_000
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


@part(
    "Monthly recurring revenue",
    {"subscriptions__mrr": "segment period is_complete mrr customers has_price_history"},
)
def recurring_revenue(source: Source) -> Views:
    rows = source.rows("from subscriptions__mrr order by period")
    views = {}
    for column, name, meaning in (
        ("mrr", "MRR", "MRR is what the subscriptions in force are worth a month"),
        ("customers", "Subscribers", "Customers with a paid subscription in force"),
    ):
        if any(pluck(rows, column)):
            is_unsure = column == "mrr" and not rows[0].has_price_history
            caption = words.sentences(
                f"{meaning}, at each {source.grain}'s end. Trials do not count.",
                LATEST_PRICES if is_unsure else "",
            )
            trace = line(rows, "period", column, name, BLUE)
            y = axis(name, rangemode="tozero", **NUMBER)
            views[name] = View(caption, figure([trace], date_axis(source.grain), y))
    return views


@part(
    "Revenue kept from a year before",
    {
        "subscriptions__mrr": "segment period net_retention_year gross_retention_year "
        "has_price_history"
    },
)
def revenue_kept(source: Source) -> Views:
    rows = source.rows(
        "from subscriptions__mrr where net_retention_year is not null order by period"
    )
    if not rows:
        return {}
    traces = [line(rows, "period", "gross_retention_year", "Gross: without upgrades", ORANGE)]
    if rows[0].has_price_history:
        traces.insert(0, line(rows, "period", "net_retention_year", "Net: with upgrades", BLUE))
    caption = words.sentences(
        "What the subscribers of a year earlier pay now, as a share of what they paid then.",
        "" if rows[0].has_price_history else LATEST_PRICES,
    )
    y = axis("Share of MRR", rangemode="tozero", **PERCENT)
    return {"": View(caption, figure(traces, date_axis(source.grain), y))}


@part(
    "Why MRR moved",
    {
        "subscriptions__mrr": "segment period is_complete new_mrr opening_mrr reactivation_mrr "
        "expansion_mrr contraction_mrr churned_mrr failed_payment_churned_mrr"
    },
    is_wide=True,
)
def bridge(source: Source) -> Views:
    rows = source.rows(
        "select *, new_mrr - opening_mrr as won_mrr from subscriptions__mrr order by period"
    )
    traces = [flow_bars(rows, *flow) for flow in _MOVEMENTS if any(pluck(rows, flow[0]))]
    if not traces:
        return {}
    failed = sum(pluck(rows, "failed_payment_churned_mrr"))
    share = failed / (sum(pluck(rows, "churned_mrr")) or 1)
    caption = words.sentences(
        f"Above zero, the MRR gained in each {source.grain}. Below it, the MRR lost.",
        f"Failed payments caused {words.percent(share, 0)} of all that left." if failed else "",
        "" if rows[-1].is_complete else f"The pale last {source.grain} is not over.",
    )
    y = axis("Change in MRR", zeroline=True, **NUMBER)
    return {"": View(caption, figure(traces, date_axis(source.grain), y, 360, barmode="relative"))}


@part(
    "Who stays, by plan",
    {
        "subscriptions__plan_cohorts": "segment plan age is_complete is_opening_cohort "
        "cohort_size starting_mrr customers mrr"
    },
    is_wide=True,
)
def plan_curves(source: Source) -> Views:
    rows = source.rows(f"""
        select plan, age, sum(cohort_size) as size, sum(customers) / size as by_customers,
            sum(mrr::decimal(38, 6)) / nullif(sum(starting_mrr::decimal(38, 6)), 0) as by_mrr
        from subscriptions__plan_cohorts where is_complete and not is_opening_cohort
        group by plan, age having size >= {_FEWEST_ON_A_CURVE}
        order by max(size) over (partition by plan) desc, plan, age
    """)
    plans = list(zip(grouped(rows, "plan").items(), SERIES, strict=False))
    views = {}
    for column, name in (("by_customers", "Customers"), ("by_mrr", "MRR")):
        if any(pluck(rows, column)):
            traces = [line(ages, "age", column, plan, colour) for (plan, ages), colour in plans]
            caption = (
                "Subscribers are grouped by the plan they started on, and followed from their "
                "first payment. Those who came back count again."
            )
            y = axis("Share still there", rangemode="tozero", **PERCENT)
            views[name] = View(caption, figure(traces, age_axis(source.grain), y, showlegend=True))
    return views


@part(
    "Renewals that are due",
    {
        "subscriptions__renewals": "segment customer_id renews_on plan billing_interval mrr amount "
        "renewal_probability mrr_at_risk has_given_notice has_failed_payment is_overdue",
        "run__settings": "as_of",
    },
    is_wide=True,
)
def renewals(source: Source) -> Views:
    rows = source.rows("""
        select subscriptions__renewals.*, case
            when has_given_notice then 'Gave notice' when has_failed_payment then 'Payment failed'
            when is_overdue then 'Overdue' end as warning
        from subscriptions__renewals, run__settings where renews_on <= as_of + 91
        order by mrr_at_risk desc, renews_on, customer_id
    """)
    if not rows:
        return {}
    limit = _MOST_RENEWALS // len(source.marts.segments) + 1
    at_stake, at_risk = (words.amount(sum(pluck(rows, name))) for name in ("mrr", "mrr_at_risk"))
    caption = words.sentences(
        f"The next renewal of {words.count(len(rows), 'subscription')} falls within 13 weeks.",
        f"They hold {at_stake} of MRR, of which about {at_risk} is not expected to renew. Those "
        "with most at risk come first."
        if any(pluck(rows, "mrr"))
        else "",
        f"The first {limit:,} are here, and all are in subscriptions__renewals."
        if len(rows) > limit
        else "",
    )
    columns = [
        ("customer_id", "Customer", "text"),
        ("renews_on", "Due", "unbroken"),
        ("plan", "Plan", "text"),
        ("billing_interval", "Billed", "text"),
        ("amount", "Next bill", "amount"),
        ("renewal_probability", "Chance of renewing", "percent"),
        ("mrr_at_risk", "MRR at risk", "amount"),
        ("warning", "Warning", "text"),
    ]
    constants = {"segment": source.segment}
    listed = table(columns, rows[:limit], download="renewals.csv", constants=constants)
    return {"": View(caption, table=listed, tags=["forecast"])}
