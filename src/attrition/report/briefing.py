"""What changed and what to do: the sentences under the first chart."""

from attrition.report import words
from attrition.report.answers import MRR, last_two_years, mrr_by_period
from attrition.report.marts import Marts, Row, Source, grouped, pluck, total
from attrition.report.measures import HISTORY, by_measure, panel_totals, shown
from attrition.report.parts import Part, Point, part

REVISIONS = {
    "forecast__revisions": "segment metric period horizon previous_forecast change "
    "from_existing from_acquisition from_no_customer"
}
ACTIONS = {"customers__actions": "segment list revenue_at_stake is_new"}
RENEWALS = {
    "subscriptions__renewals": "segment customer_id renews_on plan billing_interval mrr amount "
    "renewal_probability mrr_at_risk has_given_notice has_failed_payment is_overdue",
    "run__settings": "as_of",
}
DUE = "from subscriptions__renewals, run__settings where renews_on <= as_of + 91"
_CAUSES = {
    "from_existing": "existing customers",
    "from_acquisition": "new customers",
    "from_no_customer": "revenue with no customer",
}


def revisions_by_period(source: Source) -> list[Row]:
    sums = ", ".join(
        f"{total(name)} as {name}" for name in ("previous_forecast", "change", *_CAUSES)
    )
    return source.rows(f"""
        select metric, period, horizon, {sums} from forecast__revisions
        where metric in ('revenue', 'total_revenue', 'active_customers', 'mrr')
        group by metric, period, horizon order by period
    """)


@part("The forecast's revision", REVISIONS)
def revision(source: Source) -> list[Point]:
    measures = by_measure(revisions_by_period(source))
    rows = next((rows for rows in measures.values() if any(pluck(rows, "previous_forecast"))), None)
    if rows is None:
        return []
    metric, grain, points = rows[0].metric, source.grain, []
    name = words.label(metric)
    if (ended := rows[0]).horizon == 0:
        actual = ended.previous_forecast + ended.change
        text = (
            f"{name} in {words.period_name(ended.period, grain)} came to "
            f"{shown(actual, metric, source)}, against a forecast of "
            f"{shown(ended.previous_forecast, metric, source)} made a {grain} earlier."
        )
        points.append(Point(text, "revisions"))
    ahead = [row for row in rows if row.horizon > 0]
    before, moved = (sum(pluck(ahead, column)) for column in ("previous_forecast", "change"))
    if change := words.change(before + moved, before):
        cause = max(_CAUSES, key=lambda column: moved * sum(pluck(ahead, column)))
        why = "" if change == words.LEVEL else f", mostly because of {_CAUSES[cause]}"
        span = words.span(ahead[0].period, ahead[-1].period, grain)
        text = f"The forecast for {span} is {change} on the one made a {grain} ago{why}."
        points.append(Point(text, "revisions"))
    return points


@part("New customers", {"cohorts__panel": HISTORY["cohorts__panel"]})
def arrivals(source: Source) -> list[Point]:
    latest, before = last_two_years(panel_totals(source), source)
    latest = [row for row in latest if not row.is_opening]
    if not latest:
        return []
    joined = sum(pluck(latest, "joined"))
    earlier = 0 if any(pluck(before, "is_opening")) else sum(pluck(before, "joined"))
    moved = words.change(joined, earlier)
    change = f", {moved} on the year before" if moved else ""
    length = words.length(len(latest), source.grain)
    return [
        Point(f"{words.count(joined, 'customer')} joined in the last {length}{change}.", "growth")
    ]


@part("The movement of MRR", MRR)
def mrr_movement(source: Source) -> list[Point]:
    rows = [row for row in mrr_by_period(source) if row.is_complete]
    if len(rows) < 2 or not rows[-2].mrr:
        return []
    row = rows[-1]
    gained = row.won_mrr + row.reactivation_mrr + row.expansion_mrr
    lost = row.churned_mrr + row.contraction_mrr
    text = (
        f"In {words.period_name(row.period, source.grain)}, subscriptions gained "
        f"{source.money(gained)} of MRR and lost {source.money(lost)}."
    )
    return [Point(text, "bridge")]


@part("The lists to contact", ACTIONS)
def contacts(source: Source) -> list[Point]:
    lists = grouped(
        source.rows(f"""
            select list, count(*) as customers, {total("revenue_at_stake")} as at_stake
            from customers__actions group by list
        """),
        "list",
    )
    points = []
    for name, action in (
        ("keep", "Contact {} still with you but at risk"),
        ("win_back", "Try to win back {} who stopped or left"),
    ):
        for row in lists.get(name, []):
            stake = f": {source.money(row.at_stake)} a year is at stake" if row.at_stake else ""
            points.append(
                Point(f"{action.format(words.count(row.customers, 'customer'))}{stake}.", name)
            )
    return points


@part("Failed payments", RENEWALS)
def failed_payments(source: Source) -> list[Point]:
    (row,) = source.rows(
        f"select count(*) as failed, {total('mrr')} as mrr {DUE} and has_failed_payment"
    )
    worth = f", worth {source.money(row.mrr)} a month" if row.mrr else ""
    text = f"Chase {words.count(row.failed, 'failed payment')}{worth}."
    return [Point(text, "renewals")] if row.failed else []


@part(
    "The target",
    {
        "plan__target": "metric target forecast chance verdict acquisition_needed "
        "new_customers_needed churn_needed with_no_churn"
    },
)
def target(source: Source) -> list[Point]:
    if source.segment is not None:  # a target is the company's
        return []
    rows = source.rows("from plan__target order by metric desc")
    return [Point(_what_it_takes(row, source), "plans") for row in rows]


def _what_it_takes(row: Row, source: Source) -> str:
    name = {"mrr": "MRR", "active_customers": "active customers"}.get(row.metric, "revenue")
    goal, expected = (shown(value, row.metric, source) for value in (row.target, row.forecast))
    chance = (
        ""
        if row.chance is None
        else f", and the chance of reaching it {words.percent(row.chance, 0)}"
    )
    standing = f"The target for {name} is {goal}. The forecast is {expected}{chance}."
    if row.verdict == "on_track":
        return standing
    ways = []
    if row.acquisition_needed is not None:
        joiners = row.new_customers_needed
        in_all = f" ({words.amount(round(joiners))} in all)" if joiners else ""
        ways.append(f"win {words.percent(row.acquisition_needed - 1, 0)} more customers{in_all}")
    if row.churn_needed is not None:
        ways.append(f"cut the rate of leaving by {words.percent(1 - row.churn_needed, 0)}")
    remedy, limit = "Not even ten times the new customers would reach it.", ""
    if ways:
        remedy = f"For an even chance, {', or '.join(ways)}."
    if row.churn_needed is None and row.with_no_churn is not None:
        limit = f"If nobody left, it would be only {shown(row.with_no_churn, row.metric, source)}."
    return words.sentences(standing, remedy, limit)


HEADINGS: dict[str, tuple[Part[list[Point]], ...]] = {
    "What changed": (revision, arrivals, mrr_movement),
    "What to do": (contacts, failed_payments, target),
}


def read_briefing(marts: Marts, segment: str | None = None) -> dict[str, list[Point]]:
    found = {
        heading: [point for topic in topics for point in topic.attempt(marts, segment) or []]
        for heading, topics in HEADINGS.items()
    }
    return {heading: points for heading, points in found.items() if points}
