"""What opens each section: its finding, and a verdict on how far to trust it."""

import math

from attrition.report import briefing, outlook, words
from attrition.report.answers import LATEST_PRICES, MRR, last_two_years, mrr_by_period
from attrition.report.charts.cohorts import CURVE_SIZES, CURVES, pooled_curve
from attrition.report.charts.plans import RESPONSES, responses
from attrition.report.marts import Row, Source, grouped, pluck, total
from attrition.report.measures import HISTORY, LEVELS, by_measure, shown
from attrition.report.parts import Finding, Verdict, part

# A share of fewer customers than this can be out by over ten points.
_MANY_CUSTOMERS = 100
# And one of fewer than this, by twenty.
_FEWEST_LOST = 25
# A figure from fewer cohorts than this mostly shows the season that they had reached.
_FEWEST_COHORTS = 3
# Expected losses within this share of the true number, or within chance of it, are called close.
_CLOSE_COUNT = 0.1
# A ranking or an alarm is called useful from this many times what chance would give.
_USEFUL_LIFT = 1.5
# An alarm that misses nine in ten is of little use, however seldom it is false.
_FEWEST_WARNED = 0.1


@part(
    "The forecast's finding",
    outlook.RECORD,
    HISTORY
    | outlook.FIGURES
    | {
        "forecast__totals": "segment metric new_customers",
        "forecast__weights": "segment candidate",
    },
)
def ahead(source: Source) -> Finding | None:
    row = outlook.leading(source)
    if row is None:
        tested = [row for row in outlook.summaries(source).values() if row.backtest_wape]
        text = "This copy holds the forecast's record, and not its amounts."
        return Finding(text, outlook.verdict(tested[0], source.grain)) if tested else None
    details = (*_parts(row, source), _method(source))
    return Finding(
        outlook.forecast_sentence(row, source), outlook.verdict(row, source.grain), details
    )


def _parts(row: Row, source: Source) -> list[str]:
    if not row.forecast or row.forecast < 0 or row.existing_cohorts is None:
        return []
    new = row.new_cohorts or 0
    share = words.percent(new / row.forecast, 0)
    if row.metric != "revenue":
        return [f"Customers not yet won make up {share} of it."]
    (past,) = source.rows(f"""
        , latest as (
            select distinct period from cohorts__panel where is_complete and period is not null
            order by period desc limit {row.periods}
        )
        select count(distinct period) as periods,
            {total("if(cohort in (from latest), 0, revenue)")} as existing,
            {total("if(cohort in (from latest), revenue, 0)")} as new,
            sum(if(age = 0, cohort_size, 0)) as joined,
            bool_or(age = 0 and is_opening_cohort) as has_opening,
            (select {total("new_customers")} from forecast__totals where metric = 'revenue')
                as joining
        from cohorts__panel where period in (from latest)
    """)
    joining = (
        f": about {words.amount(round(past.joining))} are expected to join" if past.joining else ""
    )
    before = ""
    if past.periods == row.periods and past.existing and not past.has_opening:
        before = (
            f"In the {words.length(row.periods, source.grain)} before, existing customers brought "
            f"{source.money(past.existing)}, and {past.joined:,} new ones {source.money(past.new)}."
        )
    expected = words.sentences(
        f"Today's customers are expected to bring {source.money(row.existing_cohorts)}.",
        f"Another {source.money(new)}, or {share}, depends on customers not yet won{joining}."
        if new
        else "No new customers are expected.",
        f"Sales with no customer's name add {source.money(row.without_customer)}."
        if row.without_customer
        else "",
    )
    return [expected, before]


def _method(source: Source) -> str:
    used = set(pluck(source.rows("select distinct candidate from forecast__weights"), "candidate"))
    others = used - {"contracts"}
    return words.sentences(
        "The forecast blends several methods, last year's figures among them, since no one "
        "method stays the best." * (len(others) > 1),
        "Subscriptions are forecast from each one's chance of renewing." * ("contracts" in used),
        "Nothing is assumed to change in how you run the business.",
    )


@part("The plans' finding", RESPONSES)
def plans(source: Source) -> Finding | None:
    measures = by_measure(responses(source)).values()
    rows = next((rows for rows in measures if any(pluck(rows, "forecast"))), None)
    if rows is None:
        return None
    metric, last = rows[0].metric, rows[-1].period
    counted = [row for row in rows if metric not in LEVELS or row.period == last]
    at = grouped(counted, "churn")
    new = shown(0.1 * sum(pluck(at[1], "from_new_customers")), metric, source)
    when = words.span(counted[0].period, last, source.grain)
    text = f"Winning 10% more customers would add {new} to {words.noun(metric)} for {when}."
    if 0.9 in at and (kept := sum(pluck(at[0.9], "forecast")) - sum(pluck(at[1], "forecast"))):
        text += (
            f" Cutting the rate at which they leave by 10% would add {shown(kept, metric, source)}."
        )
    record = (
        "These figures say what follows if a change is made, not whether it can be made. They are "
        "no surer than the forecast, and they assume that a higher price drives nobody away."
    )
    targets = briefing.target.read(source.marts, source.segment) or []
    details = [point.text for point in targets]
    return Finding(text, Verdict("Assumptions, not tested", record, "fair"), details)


@part("The retention finding", CURVES, CURVE_SIZES)
def retention(source: Source) -> Finding | None:
    rows = [row for row in pooled_curve(source) if 0 < row.age <= source.periods_a_year]
    if not rows:
        return None
    solid = [
        row
        for row in rows
        if (row.customers or _MANY_CUSTOMERS) >= _MANY_CUSTOMERS
        and (row.cohorts or _FEWEST_COHORTS) >= _FEWEST_COHORTS
    ]
    last = solid[-1] if solid else rows[0]
    shares = [
        f"{words.percent(row.active, 0)} are active in {source.grain} {row.age} after joining"
        for row in ([rows[0], last] if last.age > rows[0].age else rows[:1])
    ]
    text = f"Of new customers, {', and '.join(shares)}"
    record = "These are counts of what happened, not a forecast."
    if last.customers is None:
        return Finding(f"{text}.", Verdict("Counted", record))
    record += f" The last figure rests on {words.count(last.customers, 'customer')}."
    if last.customers < _MANY_CUSTOMERS:
        return Finding(f"{text}.", Verdict("Few customers", record, "fair"))
    return Finding(f"{text}.", Verdict("Counted", record, "good"))


@part("The subscriptions' finding", MRR, outlook.FIGURES | HISTORY)
def subscriptions(source: Source) -> Finding | None:
    rows = mrr_by_period(source)
    if not rows:
        return None
    now = rows[-1]
    if not any(pluck(rows, "mrr")):
        return Finding(f"There are {words.count(now.customers, 'subscriber')}, with no prices.")
    text = (
        f"Monthly recurring revenue (MRR) is {source.money(now.mrr)}, "
        f"from {words.count(now.customers, 'subscriber')}."
    )
    latest, _ = last_two_years(rows, source)
    kept = ""
    if latest and latest[-1].gross is not None:
        kept = f"Of the MRR of a year earlier, {words.percent(latest[-1].gross, 0)} was kept"
        with_upgrades = f", or {words.percent(latest[-1].net, 0)} with those customers' upgrades."
        kept += with_upgrades if now.has_price_history else "."
    expected, verdict = "", Verdict("Counted", "These are counts of what happened.", "good")
    row = outlook.summaries(source).get("mrr")
    if row and row.last_period_forecast is not None:
        said, verdict = outlook.stated(row, source), outlook.verdict(row, source.grain)
        spread = f", with 8 chances in 10 of being {said.range}" if said.range else ""
        expected = f"For {said.period}, the forecast of MRR is {said.figure}{spread}."
    details = (words.sentences(kept, "" if now.has_price_history else LATEST_PRICES), expected)
    return Finding(text, verdict, details)


@part(
    "The lists' finding",
    briefing.ACTIONS,
    {
        "customers__outlook": "segment state",
        "churn__calibration": "segment basis decile customers predicted lost",
    },
)
def contact(source: Source) -> Finding | None:
    states = source.rows("select state, count(*) as n from customers__outlook group by state")
    counts = {row.state: row.n for row in states}
    (listed,) = source.rows(f"""
        select count(*) as customers, count(*) filter (is_new) as new,
            {total("revenue_at_stake")} as at_stake
        from customers__actions
    """)
    if not counts and not listed.customers:
        return None
    text = "Nobody stands out as worth contacting."
    if listed.customers:
        stake = f", with {source.money(listed.at_stake)} a year at stake" if listed.at_stake else ""
        verb = "is" if listed.customers == 1 else "are"
        text = f"{words.count(listed.customers, 'customer')} {verb} worth contacting{stake}."
    details = (
        f"Four weeks ago, {listed.new:,} of them would not have been listed." if listed.new else "",
        f"All your customers so far: {counts.get('active', 0):,} active (within their own habit "
        f"or paid period), {counts.get('overdue', 0):,} overdue (past it, and may well return) "
        f"and {counts.get('lapsed', 0):,} lapsed (gone, or unlikely to return)."
        if counts
        else "",
    )
    return Finding(text, _record_of_scores(source), details)


def _record_of_scores(source: Source) -> Verdict:
    rows = source.rows(
        "from churn__calibration where customers > 0 and lost is not null order by all"
    )
    lost = sum(pluck(rows, "lost"))
    if not lost or None in pluck(rows, "predicted"):
        record = "There is too little history to check the chances of loss against what happened."
        return Verdict("Untested", record, "poor")
    expected = sum(row.customers * row.predicted for row in rows)
    ends = [
        (min(deciles, key=lambda row: row.predicted), max(deciles, key=lambda row: row.predicted))
        for deciles in grouped(rows, "segment").values()
    ]
    safest, riskiest = (
        sum(pluck(group, "lost")) / sum(pluck(group, "customers"))
        for group in zip(*ends, strict=True)
    )
    outcome = "go silent" if "inferred" in pluck(rows, "basis") else "leave"
    record = (
        f"Tested on the last 13 weeks, {expected:,.0f} customers were expected to {outcome}, and "
        f"{lost:,} did. Of those rated riskiest, {words.percent(riskiest, 0)} were lost, and of "
        f"those rated safest, {words.percent(safest, 0)}. Whether a contact changes their mind "
        "has not been tested."
    )
    if riskiest <= _USEFUL_LIFT * safest:
        return Verdict("Weak so far", record, "poor")
    if abs(expected - lost) > max(_CLOSE_COUNT * lost, math.sqrt(expected)):
        return Verdict("Right order, wrong count", record, "fair")
    return Verdict("Close so far", record, "good")


@part(
    "The finding on leaving",
    {},
    {
        "churn__warning_horizons": "segment route basis lost warned_share false_alarm_rate "
        "warned_before_silence_share",
        "churn__survival": "segment tenure_months survival at_risk",
    },
)
def leaving(source: Source) -> Finding | None:
    rows = source.rows(
        "from churn__warning_horizons where lost > 0 order by lost desc, segment, route"
    )
    wholes = [row for row in rows if row.route == "All routes"]
    routes = [row for row in rows if row.route not in ("All routes", "Unclassified")]
    if not wholes or not routes:
        return _staying(source)
    lost = sum(pluck(wholes, "lost"))
    if lost < _FEWEST_LOST:
        text = f"Too few customers have been lost to show how they leave: {lost:,} so far."
        return _staying(source) or Finding(text)
    losses = {route: sum(pluck(same, "lost")) for route, same in grouped(routes, "route").items()}
    commonest = max(losses, key=losses.__getitem__)
    how = f"left in the same way, which is called “{commonest}” below"
    text = (
        f"Of {words.count(lost, 'lost customer')} whose activity is known, "
        f"{words.percent(losses[commonest] / lost, 0)} "
        f"{'stopped within 12 weeks of joining' if commonest == 'Early life' else how}."
    )
    details = (
        "A route is a pattern in what customers did before they left. An alarm is raised when a "
        "customer's own activity takes a lasting turn for the worse.",
        "With no leaving dates, lost means silent for so long that they are unlikely to return."
        * ("inferred" in pluck(rows, "basis")),
    )
    measured = [row for row in wholes if None not in (row.warned_share, row.false_alarm_rate)]
    tested = sum(pluck(measured, "lost"))
    if tested < _FEWEST_LOST:
        record = "Too few customers left after a long enough history to test the alarm."
        return Finding(text, Verdict("Untested", record, "poor"), details)
    warned, false = (
        sum(row.lost * getattr(row, column) for row in measured) / tested
        for column in ("warned_share", "false_alarm_rate")
    )
    record = (
        f"Where it could be tested, {words.percent(warned, 0)} of lost customers had raised an "
        f"alarm by the time they left. In an average week, {words.percent(false, 0)} of those who "
        "went on to stay had one too."
    )
    if None not in pluck(measured, "warned_before_silence_share"):
        early = sum(row.lost * row.warned_before_silence_share for row in measured) / tested
        record += (
            f" Only {words.percent(early, 0)} of the lost showed a sign while still active; for "
            "the rest of those with an alarm, the sign was that they had stopped."
        )
    if warned <= _USEFUL_LIFT * false or warned < _FEWEST_WARNED:
        return Finding(text, Verdict("Little warning", record, "poor"), details)
    if warned < 0.5:
        return Finding(text, Verdict("Warns of some", record, "fair"), details)
    return Finding(text, Verdict("Warns of most", record, "good"), details)


def _staying(source: Source) -> Finding | None:
    curves = grouped(
        source.rows(
            "from churn__survival where tenure_months between 1 and 12 and survival is not null "
            "order by tenure_months"
        ),
        "segment",
    )
    largest = next((name for name in source.marts.segments if name in curves), None)
    if largest is None:
        return None
    row = curves[largest][-1]
    where = f" in {largest}" if source.is_sum else ""
    text = (
        f"{words.percent(row.survival, 0)} of customers{where} stay "
        f"{words.count(row.tenure_months, 'month')} without leaving."
    )
    record = "This is what happened, allowing for those who joined too lately to tell."
    return Finding(text, Verdict("Counted", record, "good"))
