"""The sentences that open the report and end `attrition run`."""

from dataclasses import replace

from attrition.report import words
from attrition.report.marts import Marts, Row, Source, grouped, pluck
from attrition.report.parts import Answer, Part, part
from attrition.sql_text import literal

SUMMARY_COLUMNS = (
    "segment is_all_segments metric first_period last_period periods new_cohorts forecast lower "
    "upper previous backtest_origins backtest_wape share_without_customer "
    "last_three_wape last_year_wape backtest_periods backtest_sum_error has_seen_a_year"
)
INFERRED = "Churn is inferred: lost means no activity for 13 weeks."
LATEST_PRICES = (
    "The data holds only each latest price, so past upgrades and downgrades are missing."
)
_INVARIANTS = {
    "no_orphan_predictions": "missing models that left predictions",
    "archived_models_have_archived_at": "archived models with no date",
    "ledger_verifies_from_genesis": "faults and gaps in the ledger",
}
_MOST_NAMED_SEGMENTS = 3
# Rows with no customer are stated with each revenue figure.
_LEFT_OUT = {
    "not_kept": "whose status or kind does not count",
    "further_order_line": "from orders whose total counts once",
    "duplicate": "repeating an event",
    "refund_never_active": "refunding someone who never bought",
    "before_cohort": "dated before the customer signed up",
}
_MATERIAL_SHARE = 0.01


def forecast_answer(row: Row, grain: str) -> Answer:
    """Puts a row of forecast__summary into words."""
    # A customer active in three periods counts three times in the sum.
    is_headcount = row.metric in ("active_customers", "paying_customers", "mrr")
    divisor = row.periods if is_headcount else 1

    def shown(value: float) -> str:
        is_rate = row.metric == "conversion_rate"
        return words.percent(value) if is_rate else words.amount(value / divisor)

    first, last = (words.period(when, grain) for when in (row.first_period, row.last_period))
    name = "MRR" if row.metric == "mrr" else words.label(row.metric).lower()
    if row.metric == "total_revenue" and not row.share_without_customer:
        name = "revenue"
    length = grain if row.periods == 1 else words.count(row.periods, grain)
    span = f"the {length} from {first}"
    if grain != "week":
        span = first if row.periods == 1 else f"{span} to {last}"
    each = f" a {grain}" if is_headcount else ""
    forecast = f"The forecast of {name} for {span} is {shown(row.forecast)}{each}"
    if row.lower is None or row.upper is None:
        forecast += ", with too little history for a range."
    else:
        forecast += f", with an 80% range of {shown(row.lower)} to {shown(row.upper)}."
    previous = ""
    if row.previous is not None:
        previous = f"In the {length} before, it was {shown(row.previous)}."
    unattributed = words.without_customer(row.share_without_customer)
    if row.metric == "total_revenue":
        share = row.share_without_customer and words.percent(row.share_without_customer)
        unattributed = f"It includes revenue with no customer, {share} so far." if share else ""
    text = words.sentences(forecast, previous, _track_record(row, grain), unattributed)
    return Answer(shown(row.forecast), f"{name}{each}, next {length}", text, ["forecast"])


def _track_record(row: Row, grain: str) -> str:
    if not row.backtest_origins:
        return "It could not be tested on the past."
    if row.backtest_wape is None:
        return "Its replays have no error to give, since every outcome was zero."
    replays = (
        f"Replayed from {words.count(row.backtest_origins, 'past date')}, it missed a {grain}'s "
        f"total by {words.percent(row.backtest_wape)} on average"
    )
    if row.backtest_sum_error is not None and row.backtest_periods > 1:
        length = words.count(row.backtest_periods, grain)
        replays += f", and the total of {length} by {words.percent(row.backtest_sum_error)}"
    simple = ""
    if None not in (row.last_three_wape, row.last_year_wape):
        simple = (
            f"Repeating the last three {grain}s missed a {grain} by "
            f"{words.percent(row.last_three_wape)}, and repeating the year before by "
            f"{words.percent(row.last_year_wape)}."
        )
    untested = ""
    if not row.has_seen_a_year:
        untested = "The data covers under a year, so these errors say nothing of the rest of it."
    elif row.backtest_periods < row.periods:
        untested = "No replay reaches as far ahead as the forecast does."
    return words.sentences(f"{replays}.", simple, untested)


@part("What lies ahead", {"forecast__summary": SUMMARY_COLUMNS})
def outlook(source: Source) -> Answer | None:
    rows = source.rows("from forecast__summary where is_all_segments and forecast is not null")
    by_metric = {row.metric: row for row in rows}
    # Activity with no revenue column has a revenue of zero throughout.
    metrics = sorted(
        words.in_metric_order(by_metric),
        key=lambda name: not (by_metric[name].forecast or by_metric[name].previous),
    )
    if not metrics:
        return None
    answer = forecast_answer(by_metric[metrics[0]], source.grain)
    covered = source.rows(
        "select segment from forecast__summary where not is_all_segments "
        f"and forecast is not null and metric = {literal(metrics[0])}"
    )
    missing = len(source.marts.segments) - len(covered) if covered else 0
    unforecast = (
        f"No forecast could be made in {words.count(missing, 'segment')}." if missing > 0 else ""
    )
    return replace(answer, text=words.sentences(answer.text, unforecast))


@part(
    "Recurring revenue",
    {
        "subscriptions__mrr": "segment period is_complete mrr customers mrr_year_ago "
        "net_retention_year gross_retention_year has_price_history"
    },
)
def recurring(source: Source) -> Answer | None:
    rows = source.rows("from subscriptions__mrr order by period, segment")
    if not rows:
        return None
    now = grouped(rows, "period")[rows[-1].period]
    mrr, subscribers = sum(pluck(now, "mrr")), sum(pluck(now, "customers"))
    if not mrr:
        return Answer(f"{subscribers:,}", "subscribers", f"Subscribers today: {subscribers:,}.")
    text = (
        f"Monthly recurring revenue (MRR) is {mrr:,.0f}, "
        f"from {words.count(subscribers, 'subscriber')}."
    )
    has_history = all(pluck(now, "has_price_history"))
    kept = ""
    if compared := [row for row in rows if row.net_retention_year is not None]:
        latest = grouped(compared, "period")[compared[-1].period]
        base = sum(pluck(latest, "mrr_year_ago"))
        net, gross = (
            words.percent(sum(row.mrr_year_ago * getattr(row, rate) for row in latest) / base)
            for rate in ("net_retention_year", "gross_retention_year")
        )
        ended = words.period(latest[0].period, source.grain)
        kept = f"Of the MRR of a year before {ended}, {gross} was kept (gross retention)"
        kept += f", or {net} with those customers' upgrades (net)." if has_history else "."
    text = words.sentences(text, kept, "" if has_history else LATEST_PRICES)
    return Answer(f"{mrr:,.0f}", "MRR", text)


@part(
    "The target",
    {
        "plan__target": "metric target forecast chance verdict acquisition_needed "
        "new_customers_needed churn_needed with_no_churn"
    },
)
def target(source: Source) -> Answer | None:
    rows = source.rows("from plan__target order by metric desc")
    if not rows:
        return None
    figure = "No chance given" if rows[0].chance is None else words.percent(rows[0].chance, 0)
    text = words.sentences(*map(_what_it_takes, rows))
    return Answer(figure, "chance of reaching it", text, ["forecast"])


def _what_it_takes(row: Row) -> str:
    name = {"mrr": "MRR", "active_customers": "active customers"}.get(row.metric, "revenue")
    chance = "" if row.chance is None else f", and the chance is {words.percent(row.chance, 0)}"
    standing = (
        f"The target for {name} is {words.amount(row.target)}. "
        f"As things stand the forecast is {words.amount(row.forecast)}{chance}."
    )
    if row.verdict == "on_track":
        return standing
    ways = []
    if row.acquisition_needed is not None:
        joiners = row.new_customers_needed
        in_all = f" ({words.amount(round(joiners))} in all)" if joiners else ""
        ways.append(f"{words.percent(row.acquisition_needed - 1, 0)} more new customers{in_all}")
    if row.churn_needed is not None:
        ways.append(f"{words.percent(1 - row.churn_needed, 0)} less churn")
    limit = ""
    if row.churn_needed is None and row.with_no_churn is not None:
        limit = f"Ending all churn would give only {words.amount(row.with_no_churn)}."
    remedy = "Not even ten times the new customers would reach it."
    if ways:
        remedy = f"To raise the forecast to it takes {', or '.join(ways)}."
    return words.sentences(standing, remedy, limit)


@part(
    "What is at risk",
    {
        "churn__revenue_at_risk": "segment basis customers lapsed_customers expected_losses "
        "revenue_at_risk revenue_share_without_customer"
    },
    {
        "churn__calibration": "segment customers predicted lost",
        "churn__revenue_at_risk": "overdue_customers overdue_yearly_revenue",
    },
)
def at_risk(source: Source) -> Answer | None:
    rows = source.rows("from churn__revenue_at_risk order by segment")
    if not rows:
        return None

    def total(column: str) -> float:
        return float(sum(value or 0 for value in pluck(rows, column)))

    lost = f"{total('expected_losses'):,.0f}"
    customers = words.count(int(total("customers")), "current customer")
    is_inferred = "inferred" in pluck(rows, "basis")
    overdue = _overdue(int(total("overdue_customers")), total("overdue_yearly_revenue"))
    figure, unit, revenue, unattributed = lost, "customers, next 13 weeks", "", ""
    if total("revenue_at_risk") > 0:
        figure, unit = words.amount(total("revenue_at_risk")), "revenue at usual spending rates"
        revenue = (
            f"Those expected to be lost would usually spend {figure} in 13 weeks. The forecast "
            "already allows for such losses."
        )
        unattributed = words.without_customer(rows[0].revenue_share_without_customer)
    lapsed = int(total("lapsed_customers"))
    unscored = len(source.marts.segments) - len(rows) if source.segment is None else 0
    text = words.sentences(
        overdue,
        f"Of {customers}, about {lost} are expected to be lost in the next 13 weeks.",
        INFERRED if is_inferred else "",
        _check_of_scores(source),
        revenue,
        f"Not counted: {words.count(lapsed, 'customer')} already lapsed." if lapsed else "",
        f"No score could be given in {words.count(unscored, 'segment')}." if unscored > 0 else "",
        unattributed,
    )
    tags = ([] if revenue else ["forecast"]) + (["inferred churn"] if is_inferred else [])
    return Answer(figure, unit, text, tags)


def _overdue(customers: int, yearly_revenue: float) -> str:
    if not customers:
        return ""
    worth = f", usually worth {words.amount(yearly_revenue)} a year," if yearly_revenue else ""
    verb = "is" if customers == 1 else "are"
    return f"{words.count(customers, 'customer')}{worth} {verb} overdue; see customers__actions."


def _check_of_scores(source: Source) -> str:
    deciles = source.rows("from churn__calibration order by all")
    if not deciles or any(None in (row.customers, row.predicted, row.lost) for row in deciles):
        return ""
    expected = sum(row.customers * row.predicted for row in deciles)
    return (
        f"Tested on the last 13 weeks, the scores expected {expected:,.0f} losses and there were "
        f"{sum(pluck(deciles, 'lost')):,}."
    )


@part("What was left out", {"inputs__reconciliation": "input reason row_count revenue"})
def left_out(source: Source) -> Answer | None:
    rows = source.rows(
        "select reason, row_count, abs(revenue) as amount from inputs__reconciliation "
        "where input = 'activity' and reason != 'after_as_of' order by row_count desc, reason"
    )
    aside = [row for row in rows if row.reason in _LEFT_OUT and row.row_count]
    row_share, amount_share = (
        sum(pluck(aside, column)) / (sum(pluck(rows, column)) or 1)
        for column in ("row_count", "amount")
    )
    if max(row_share, amount_share) < _MATERIAL_SHARE:
        return None
    reasons = [f"{words.count(row.row_count, 'row')} {_LEFT_OUT[row.reason]}" for row in aside]
    amounts = f", with {words.percent(amount_share)} of its amounts" if amount_share else ""
    text = (
        f"These answers leave out {words.percent(row_share)} of the activity's rows{amounts}: "
        f"{words.listed(reasons)}."
    )
    return Answer(words.percent(row_share), "of rows", text)


@part(
    "The retirement gap",
    {"audit__summary": "all_cohort_rate live_only_rate gap"},
    {"audit__summary": "n gap_lower gap_upper is_over_limit"},
)
def retirement_gap(source: Source) -> Answer | None:
    row = source.one("from audit__summary")
    if row is None:
        return None
    if row.all_cohort_rate is None:
        return Answer("No rate", "", "No prediction has been graded, so there is no hit rate.")
    graded = words.count(row.n, "graded prediction") if row.n else "graded predictions"
    everyone = f"All models together hit {words.percent(row.all_cohort_rate, 2)} of {graded}"
    if row.gap is None:
        return Answer("No live rate", "", f"{everyone}. No live model has a graded prediction.")
    gap = words.points(row.gap)
    interval = verdict = ""
    if None not in (row.gap_lower, row.gap_upper) and row.gap_lower < row.gap_upper:
        interval = f" (95% interval {words.points(row.gap_lower)} to {words.points(row.gap_upper)})"
        # A disclosed bound of zero may have been rounded there from either side.
        verdict = "That could be chance." if row.gap_lower < 0 < row.gap_upper else ""
        if row.gap_lower > 0 or row.gap_upper < 0:
            effect = "flatters" if row.gap > 0 else "understates"
            verdict = f"Leaving the other models out {effect} the record."
    text = words.sentences(
        f"{everyone}. Live models alone hit {words.percent(row.live_only_rate, 2)}, "
        f"a gap of {gap} points{interval}.",
        verdict,
        "The gap is over its limit." if row.is_over_limit else "",
    )
    return Answer(gap, "points, live models over all", text, is_alarming=bool(row.is_over_limit))


@part("The ledger's invariants", {"ledger__violations": "invariant"})
def invariants(source: Source) -> Answer | None:
    broken = source.rows(
        "select invariant, count(*) as violations from ledger__violations group by all order by all"
    )
    if not broken:
        return Answer(
            "All 3 hold",
            "",
            "All 3 ledger invariants hold: no prediction has lost its model, every archived model "
            "has a date, and no status or entry is unaccounted for.",
        )
    # Without these, a disclosed copy has one row for each kind of violation.
    is_listed = source.marts.has({"ledger__violations": "model_id entry_id detail"})
    faults = [
        _INVARIANTS.get(row.invariant, row.invariant) + f" ({row.violations:,})" * is_listed
        for row in broken
    ]
    verb = "fails" if len(broken) == 1 else "fail"
    text = words.sentences(
        f"{len(broken)} of the 3 ledger invariants {verb}: {words.listed(faults)}.",
        "ledger__violations lists each one with its fix." if is_listed else "",
    )
    return Answer(f"{len(broken)} of 3 {verb}", "", text, is_alarming=True)


@part(
    "Not estimated, or worth knowing",
    {"run__notes": "part reason"},
    {"run__notes": "segment needed"},
)
def notes(source: Source) -> list[str]:
    """One line for each distinct note, however many segments share it."""
    rows = source.rows(
        "select *, (part, reason, needed) as note from run__notes "
        "order by part <> 'inputs', part, reason, needed"
    )
    lines = []
    for (about, reason, needed), alike in grouped(rows, "note").items():
        segments = sorted({row.segment for row in alike} - {None, "all"})
        if len(segments) > _MOST_NAMED_SEGMENTS:
            segments = [words.count(len(segments), "segment")]
        where = f" ({', '.join(segments)})" if segments else ""
        remedy = f"Needed: {needed.rstrip('.')}." if needed else ""
        said = f"{words.label(about)}{where}: {reason.rstrip('.')}."
        lines.append(words.sentences(said, remedy))
    return lines


def opening_answers(marts: Marts) -> list[tuple[Part[Answer | None], Answer]]:
    answers = []
    for question in (outlook, target, recurring, at_risk, left_out, retirement_gap, invariants):
        with question.contained(marts):
            if answer := question.read(marts):
                answers.append((question, answer))
    return answers


def opening_notes(marts: Marts) -> list[str]:
    with notes.contained(marts):
        return notes.read(marts) or []
    return []
