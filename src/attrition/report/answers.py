"""The few figures that open the report and end `attrition run`."""

from attrition.report import outlook, words
from attrition.report.marts import Marts, Row, Source, pluck, total
from attrition.report.measures import HISTORY, histories, panel_totals
from attrition.report.parts import Answer, Part, part

LATEST_PRICES = (
    "The data holds only each latest price, so past upgrades and downgrades are missing."
)
MRR = {
    "subscriptions__mrr": "segment period is_complete mrr customers mrr_year_ago "
    "net_retention_year gross_retention_year has_price_history new_mrr opening_mrr "
    "reactivation_mrr expansion_mrr contraction_mrr churned_mrr failed_payment_churned_mrr"
}
AT_RISK = {
    "churn__revenue_at_risk": "segment basis customers expected_losses revenue_at_risk "
    "overdue_customers overdue_yearly_revenue"
}
_MRR_AMOUNTS = (
    "mrr opening_mrr reactivation_mrr expansion_mrr contraction_mrr churned_mrr "
    "failed_payment_churned_mrr"
)


def mrr_by_period(source: Source) -> list[Row]:
    amounts = ", ".join(f"{total(name)} as {name}" for name in _MRR_AMOUNTS.split())
    rates = ", ".join(
        f"{total(f'{kind}_retention_year * mrr_year_ago')} / nullif("
        f"{total(f'if({kind}_retention_year is not null, mrr_year_ago, 0)')}, 0) as {kind}"
        for kind in ("net", "gross")
    )
    return source.rows(f"""
        select period, bool_and(is_complete) as is_complete, sum(customers) as customers,
            bool_and(has_price_history) as has_price_history, {amounts}, {rates},
            {total("new_mrr - opening_mrr")} as won_mrr
        from subscriptions__mrr group by period order by period
    """)


def last_two_years(rows: list[Row], source: Source) -> tuple[list[Row], list[Row]]:
    """The complete periods of the latest year, or as many as there are, and a whole year before."""
    complete, year = [row for row in rows if row.is_complete], source.periods_a_year
    return complete[-year:], complete[-2 * year : -year] if len(complete) >= 2 * year else []


def _on_last_year(now: float, before: float | None, when: str, figure: str) -> str:
    moved = words.change(now, before)
    return f"{moved} on {when} ({figure})" if moved else ""


@part("The forecast", outlook.FIGURES, HISTORY | {"forecast__totals": "segment metric"})
def forecast(source: Source) -> Answer | None:
    row = outlook.leading(source)
    if row is None:
        return None
    said, record = outlook.stated(row, source), outlook.verdict(row, source.grain)
    text = "There is too little history for a range."
    if said.range:
        text = f"There are 8 chances in 10 that it will be {said.range}."
    missed = ""
    if row.backtest_wape is not None:
        error = words.percent(row.backtest_wape, 0)
        missed = f": past forecasts missed a {source.grain}'s figure by {error}"
    if row.has_seen_a_year is False:
        missed = ": the data covers under a year"
    title = f"{said.subject}, forecast" if row.metric != "revenue" else "Revenue ahead"
    caveat = words.sentences(
        f"{record.word}{missed}.",
        "It includes sales with no customer's name." if row.without_customer else "",
        _unforecast(row.metric, source),
    )
    return Answer(title, said.figure, said.period, text, said.change, caveat)


def _unforecast(metric: str, source: Source) -> str:
    if not source.is_sum or metric == "mrr":  # a segment may have no subscriptions
        return ""
    rows = source.rows("select distinct segment, metric from forecast__totals")
    covered = [row for row in rows if row.metric == metric]
    missing = len(source.marts.segments) - len(covered) if covered else 0
    return f"No forecast could be made in {words.count(missing, 'segment')}." * (missing > 0)


def _share_without_customer(source: Source) -> float | None:
    """With too little history for a forecast, only the company's share is known."""
    row = outlook.summaries(source).get("revenue") or source.one(f"""
        select {total("if(reason = 'no_customer', revenue, 0)")} / nullif({total("revenue")}, 0)
            as share_without_customer
        from inputs__reconciliation where input = 'activity' and reason in ('used', 'no_customer')
    """)
    return row.share_without_customer if row else None


@part(
    "Revenue so far",
    {},
    HISTORY
    | {
        "forecast__summary": "segment is_all_segments metric share_without_customer",
        "inputs__reconciliation": "input reason revenue",
    },
)
def revenue_so_far(source: Source) -> Answer | None:
    latest, before = last_two_years(histories(source).get("revenue", []), source)
    if None in pluck(latest, "value") or not any(pluck(latest, "value")):
        return None
    earned = sum(pluck(latest, "value"))
    earlier = 0 if None in pluck(before, "value") else sum(pluck(before, "value"))
    best = max(latest, key=lambda row: row.value)
    text = ""
    if len(latest) > 1:
        when = words.period_name(best.period, source.grain)
        text = f"It was highest in {when}, at {source.money(best.value)}."
    caveat = words.without_customer(_share_without_customer(source))
    return Answer(
        "Revenue from known customers" if caveat else "Revenue so far",
        source.money(earned),
        words.span(latest[0].period, latest[-1].period, source.grain),
        text,
        _on_last_year(earned, earlier, "the year before", source.money(earlier)),
        caveat,
    )


@part("Recurring revenue", MRR)
def recurring(source: Source) -> Answer | None:
    rows = mrr_by_period(source)
    if not rows:
        return None
    now, has_prices = rows[-1], any(pluck(rows, "mrr"))
    value, say = ("mrr", source.money) if has_prices else ("customers", "{:,}".format)
    change = ""
    if len(rows) > source.periods_a_year:
        then = rows[-1 - source.periods_a_year]
        when, before = words.period_name(then.period, source.grain), getattr(then, value)
        change = _on_last_year(getattr(now, value), before, when, say(before))
    if not has_prices:
        text = "These customers have a subscription in force."
        return Answer("Subscribers", say(now.customers), source.today, text, change)
    subscribers = words.count(now.customers, "subscriber")
    text = f"Monthly recurring revenue (MRR) is what you earn a month from {subscribers}."
    caveat = "" if now.has_price_history else LATEST_PRICES
    title = "Recurring revenue"
    return Answer(title, say(now.mrr), source.today, text, change, caveat)


@part("Active customers", {"cohorts__panel": HISTORY["cohorts__panel"]})
def active(source: Source) -> Answer | None:
    rows = [row for row in panel_totals(source) if row.is_complete]
    if not rows or any(pluck(rows, "mrr")):  # MRR takes its place
        return None
    now, change = rows[-1], ""
    if len(rows) > source.periods_a_year:
        before = rows[-1 - source.periods_a_year].active_customers
        change = _on_last_year(now.active_customers, before, "a year before", f"{before:,}")
    joined = "" if now.is_opening else f", in which {now.joined:,} joined"
    text = f"They ordered or were otherwise active in that {source.grain}{joined}."
    when = words.period_name(now.period, source.grain)
    return Answer("Active customers", f"{now.active_customers:,}", when, text, change)


@part("Customers at risk", AT_RISK)
def at_risk(source: Source) -> Answer | None:
    rows = source.rows("from churn__revenue_at_risk order by segment")
    if not rows:
        return None

    def added(column: str) -> float:
        return float(sum(value or 0 for value in pluck(rows, column)))

    unscored = len(source.marts.segments) - len(rows) if source.segment is None else 0
    caveat = f"It leaves out {words.count(unscored, 'segment')} with no scores." * (unscored > 0)
    current = f"of {words.count(int(added('customers')), 'current customer')}"
    # A yearly buyer will probably skip 13 weeks, and is not leaving.
    if "inferred" in pluck(rows, "basis"):
        worth = added("overdue_yearly_revenue")
        text = words.sentences(
            "They are later than usual, and may well come back.",
            f"They usually spend {source.money(worth)} a year." if worth else "",
        )
        figure = f"{added('overdue_customers'):,.0f}"
        return Answer("Overdue customers", figure, source.today, text, "", caveat, unit=current)
    worth = added("revenue_at_risk")
    text = f"They would usually spend {source.money(worth)} in that time." if worth > 0 else ""
    if text and source.marts.has({"forecast__summary": "forecast"}):
        caveat = words.sentences("The forecast already allows for this.", caveat)
    figure = f"{added('expected_losses'):,.0f}"
    return Answer("Expected to leave", figure, "the next 13 weeks", text, "", caveat, unit=current)


@part(
    "The survivorship gap",
    {"audit__summary": "all_cohort_rate live_only_rate gap"},
    {"audit__summary": "n gap_lower gap_upper is_over_limit"},
)
def retirement_gap(source: Source) -> Answer | None:
    row, title = source.one("from audit__summary"), "Survivorship gap"
    if row is None:
        return None
    if row.all_cohort_rate is None:
        return Answer(
            title, "No rate", "", "No prediction has been graded, so there is no hit rate."
        )
    graded = words.count(row.n, "graded prediction") if row.n else "graded predictions"
    everyone = f"All models together hit {words.percent(row.all_cohort_rate, 2)} of {graded}."
    if row.gap is None:
        return Answer(
            title, "No live rate", "", f"{everyone} No live model has a graded prediction."
        )
    interval = verdict = ""
    if None not in (row.gap_lower, row.gap_upper) and row.gap_lower < row.gap_upper:
        lower, upper = words.points(row.gap_lower), words.points(row.gap_upper)
        interval = f"Allowing for luck (a 95% range), the gap is {lower} to {upper} points."
        # A disclosed bound of zero may have been rounded there from either side.
        verdict = "It could be chance." if row.gap_lower < 0 < row.gap_upper else ""
        if row.gap_lower > 0 or row.gap_upper < 0:
            effect = "flatters" if row.gap > 0 else "understates"
            verdict = f"Leaving the other models out {effect} the record."
    text = words.sentences(
        everyone,
        f"Live models alone hit {words.percent(row.live_only_rate, 2)}.",
        verdict,
        "The gap is over its limit." if row.is_over_limit else "",
    )
    return Answer(
        title, f"{words.points(row.gap)} points", "", text, "", interval, bool(row.is_over_limit)
    )


_INVARIANTS = {
    "no_orphan_predictions": "missing models that left predictions",
    "archived_models_have_archived_at": "archived models with no date",
    "ledger_verifies_from_genesis": "faults and gaps in the ledger",
}


@part("The three checks", {"ledger__violations": "invariant"})
def invariants(source: Source) -> Answer | None:
    title = "Checks on the records"
    broken = source.rows(
        "select invariant, count(*) as violations from ledger__violations group by all order by all"
    )
    if not broken:
        text = (
            "No prediction has lost its model, every archived model has a date, and the ledger, "
            "which logs each change of status, is whole."
        )
        return Answer(title, "All 3 hold", "", text)
    # Without these, a disclosed copy has one row for each kind of violation.
    is_listed = source.marts.has({"ledger__violations": "model_id entry_id detail"})
    faults = [
        _INVARIANTS.get(row.invariant, row.invariant) + f" ({row.violations:,})" * is_listed
        for row in broken
    ]
    figure = f"{len(broken)} of 3 {'fails' if len(broken) == 1 else 'fail'}"
    fixes = "The table ledger__violations lists each one with its fix." * is_listed
    return Answer(title, figure, "", f"There are {words.listed(faults)}.", "", fixes, True)


BUSINESS = (forecast, revenue_so_far, recurring, active, at_risk)
AUDIT = (retirement_gap, invariants)


def read_answers(
    questions: tuple[Part[Answer | None], ...], marts: Marts, segment: str | None = None
) -> dict[str, Answer]:
    found = {question.name: question.attempt(marts, segment) for question in questions}
    return {name: answer for name, answer in found.items() if answer}
