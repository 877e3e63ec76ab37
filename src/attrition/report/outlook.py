"""A row of forecast__summary in a reader's words: the figure, its range and its record."""

from attrition.report import words
from attrition.report.marts import Row, Source, pluck
from attrition.report.measures import HEADCOUNTS, RATIOS, by_measure, histories, shown
from attrition.report.parts import Verdict

FIGURES = {
    "forecast__summary": "segment is_all_segments metric first_period last_period periods "
    "forecast lower upper previous existing_cohorts new_cohorts without_customer "
    "share_without_customer last_period_forecast last_period_lower last_period_upper "
    "backtest_wape backtest_bias backtest_origins backtest_periods last_three_wape last_year_wape "
    "has_seen_a_year"
}
RECORD = {"forecast__summary": "segment is_all_segments metric backtest_wape"}
RECORD_DETAILS = {
    "forecast__summary": "periods backtest_bias backtest_origins backtest_periods "
    "last_three_wape last_year_wape has_seen_a_year"
}
# The usual reading of a forecast's mean error: under a tenth is good, and over a quarter is rough.
_GOOD_ERROR, _FAIR_ERROR = 0.1, 0.25


def summaries(source: Source) -> dict[str, Row]:
    return {
        metric: rows[0]
        for metric, rows in by_measure(source.rows("from forecast__summary")).items()
    }


def leading(source: Source) -> Row | None:
    """Revenue, or the first measure that has a figure. With no revenue column it is all zero."""
    rows = [row for row in summaries(source).values() if row.forecast is not None]
    return min(rows, key=lambda row: not (row.forecast or row.previous), default=None)


def _earlier(row: Row, source: Source) -> tuple[float | None, str]:
    """What to compare a forecast with. Under a year, the time just before is another season."""
    length, year = words.length(row.periods, source.grain), source.periods_a_year
    if row.periods < year and row.metric not in RATIOS and not row.without_customer:
        past = [known for known in histories(source).get(row.metric, []) if known.is_complete]
        values = pluck(past[-year:][: row.periods], "value")
        if len(past) >= year and None not in values:
            return sum(values), f"the same {length} a year before"
    return row.previous, f"the {length} before"


def stated(row: Row, source: Source) -> Row:
    """The `subject`, `period`, `figure`, `range` and `change` of a forecast, as text.

    The part must declare FIGURES and HISTORY.
    """
    grain, name = source.grain, words.label(row.metric)
    period = words.span(row.first_period, row.last_period, grain)
    earlier, when = _earlier(row, source)
    values = [row.forecast, row.lower, row.upper, earlier]
    if row.metric == "mrr":
        period = f"the end of {words.period_name(row.last_period, grain)}"
        values = [row.last_period_forecast, row.last_period_lower, row.last_period_upper, None]
    elif row.metric in HEADCOUNTS:
        name = f"{name} in an average {grain}"
        values = [None if value is None else value / row.periods for value in values]
    figure, lower, upper, previous = (
        None if value is None else shown(value, row.metric, source) for value in values
    )
    change = ""
    if previous and (moved := words.change(values[0], values[3])):
        change = f"{moved} on {when} ({previous})"
    spread = f"between {lower} and {upper}" if lower and upper else ""
    return Row(subject=name, period=period, figure=figure, range=spread, change=change)


def forecast_sentence(row: Row, source: Source) -> str:
    said = stated(row, source)
    change = f", {said.change}" if said.change else ""
    return f"{said.subject} for {said.period}: the forecast is {said.figure}{change}."


def verdict(row: Row, grain: str) -> Verdict:
    """It quotes one error, the same wherever this forecast is named outside the analysts' part."""
    if row.backtest_wape is None:
        why = "every outcome was zero" if row.backtest_origins else "the history is too short"
        return Verdict("Untested", f"It could not be tested on the past, since {why}.", "poor")
    dates = words.count(row.backtest_origins, "past date") if row.backtest_origins else "past dates"
    record = (
        f"Tested from {dates}, this forecast missed a {grain}'s figure by "
        f"{words.percent(row.backtest_wape, 0)} on average."
    )
    simple = [
        (error, name)
        for error, name in (
            (row.last_year_wape, "repeating last year"),
            (row.last_three_wape, f"averaging the last three {grain}s"),
        )
        if error is not None
    ]
    rival = lean = reach = ""
    if simple:
        error, name = min(simple)
        did = "did better, missing" if round(error, 2) < round(row.backtest_wape, 2) else "missed"
        rival = f"Simply {name} {did} by {words.percent(error, 0)}."
    if abs(row.backtest_bias or 0) > max(0.05, row.backtest_wape / 2):
        lean = f"It has mostly run too {'high' if row.backtest_bias > 0 else 'low'}."
    if row.backtest_periods and row.backtest_periods < (row.periods or 0):
        reach = f"It could be tested only {words.count(row.backtest_periods, grain)} ahead."
    record = words.sentences(record, rival, lean, reach)
    if row.has_seen_a_year is False:
        unseen = "The data covers under a year, so a busy or quiet season may still be unseen."
        return Verdict("Too early to tell", f"{record} {unseen}", "poor")
    if row.backtest_wape < _GOOD_ERROR:
        return Verdict("Close so far", record, "good")
    if row.backtest_wape < _FAIR_ERROR:
        return Verdict("Fair so far", record, "fair")
    return Verdict("Rough so far", record, "poor")
