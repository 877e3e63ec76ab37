"""History and forecast, what the forecast is made of, and its record on the past."""

from attrition.report import outlook, words
from attrition.report.briefing import REVISIONS, revisions_by_period
from attrition.report.figures import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    VERMILION,
    band,
    bars,
    date_axis,
    figure,
    line,
    measure_axis,
    table,
)
from attrition.report.marts import Row, Source, grouped, pluck, total
from attrition.report.measures import (
    HISTORY,
    MEANINGS,
    RATIOS,
    by_measure,
    by_metric,
    histories,
)
from attrition.report.parts import View, Views, part

# Further back than this many horizons, history would squeeze the forecast out of sight.
_HORIZONS_OF_HISTORY = 3
_PERIOD_COLUMNS = "metric period existing_cohorts new_cohorts without_customer forecast lower upper"
PERIODS = {"forecast__totals": f"segment {_PERIOD_COLUMNS}", "forecast__overall": _PERIOD_COLUMNS}
_BACKTESTS = {"forecast__backtests": "segment metric origin period forecast actual"}
_METHODS = {
    "structural": "The level, trend and season of past totals",
    "last_three": "The average of the last three periods",
    "last_year": "The same period last year",
    "company_share": "This segment's recent share of the company",
    "apc": "How each group of customers has aged, with the season",
    "apc_recent": "How each group has aged, corrected by its latest figures",
    "decay_pooled_12": "The pace at which recent groups of customers shrank",
    "sbg": "A fitted curve of how long customers stay",
    "contracts": "Each subscription's chance of renewing",
}


def forecast_periods(source: Source) -> list[Row]:
    """The company's range is its own, since those of segments do not add."""
    mart = "forecast__overall" if source.segment is None else "forecast__totals"
    return source.rows(f"from {mart} order by period")


def _outcomes(source: Source) -> list[Row]:
    return source.rows(f"""
        , outcomes as (select distinct segment, metric, period, actual from forecast__backtests)
        select metric, period, {total("actual")} as actual from outcomes
        group by metric, period order by period
    """)


@part(
    "History and forecast",
    PERIODS,
    HISTORY | outlook.FIGURES | _BACKTESTS,
    scope="any",
    is_wide=True,
)
def totals(source: Source) -> Views:
    past, summaries, grain = histories(source), outlook.summaries(source), source.grain

    def draw(rows: list[Row]) -> View | None:
        metric = rows[0].metric
        reach = _HORIZONS_OF_HISTORY * max(len(rows), source.periods_a_year, 4)
        known = past.get(metric, [])[-reach:]
        if not any(pluck(rows, "forecast") + pluck(known, "value")):
            return None
        complete = [row for row in known if row.is_complete]
        incomplete = [row for row in known if not row.is_complete]
        traces = [line(complete, "period", "value", "Actual", BLUE)]
        unnamed = ""
        if any(pluck(rows, "without_customer")):
            # Only the replays hold past totals that include sales with no customer.
            whole = by_measure(_outcomes(source)).get(metric, [])
            traces = [
                line(whole, "period", "actual", "Actual", BLUE),
                line(complete, "period", "value", "From known customers", GREY, "dot"),
            ]
            incomplete = []
            unnamed = (
                "The dotted line leaves out sales with no customer's name. The solid line has "
                "them, and covers only the time on which the forecast was tested."
            )
        traces += [
            line(incomplete, "period", "value", f"Part of a {grain}", BLUE)
            | {"mode": "markers", "marker": {"symbol": "circle-open", "size": 8, "color": BLUE}},
            line(rows, "period", "forecast", "Forecast", VERMILION, "dash"),
            *band(rows, "period", "lower", "upper", "80% range", ORANGE),
        ]
        summary = summaries.get(metric)
        is_told = metric == "revenue" or summary is None or summary.forecast is None
        caption = words.sentences(
            "" if is_told or not summary else outlook.forecast_sentence(summary, source),
            MEANINGS.get(metric, ""),
            f"The shaded band is the 80% range: about 8 {grain}s in 10 should fall inside it."
            * (rows[0].lower is not None),
            unnamed,
        )
        return View(caption, figure(traces, date_axis(grain), measure_axis(metric), 300))

    return by_metric(forecast_periods(source), draw)


@part("Who it depends on", PERIODS, scope="any")
def sources(source: Source) -> Views:
    def draw(rows: list[Row]) -> View | None:
        expected = sum(filter(None, pluck(rows, "forecast")))
        if rows[0].metric in RATIOS or expected <= 0:
            return None
        traces = [
            bars(rows, column, name, colour)
            for column, name, colour in (
                ("existing_cohorts", "Today's customers", BLUE),
                ("new_cohorts", "Customers not yet won", GREEN),
                ("without_customer", "No customer's name", GREY),
            )
            if any(pluck(rows, column))
        ]
        share = words.percent(sum(filter(None, pluck(rows, "new_cohorts"))) / expected, 0)
        caption = f"Over the whole forecast, {share} comes from customers not yet won."
        y = measure_axis(rows[0].metric)
        return View(caption, figure(traces, date_axis(source.grain), y, barmode="relative"))

    return by_metric(forecast_periods(source), draw)


@part("Past forecasts against what happened", _BACKTESTS, scope="any")
def backtests(source: Source) -> Views:
    outcomes = by_measure(_outcomes(source))

    def draw(rows: list[Row]) -> View | None:
        metric, grain = rows[0].metric, source.grain
        if metric in RATIOS and source.is_sum:
            return None
        actual = {row.period: row.actual for row in outcomes[metric]}
        # A segment that could not be replayed from a date would be missing from that date's sum.
        rows = [
            row for row in rows if abs(row.actual - actual[row.period]) <= 0.02 * abs(row.actual)
        ]
        if not any(pluck(rows, "actual")):
            return None
        traces = [
            line(path, "period", "forecast", "Past forecasts", ORANGE, opacity=0.6)
            | {"showlegend": index == 0, "legendgroup": "past"}
            | {"heading": f"Forecast after {words.period(origin, grain)}"}
            for index, (origin, path) in enumerate(grouped(rows, "origin").items())
        ]
        traces.append(line(outcomes[metric], "period", "actual", "What happened", BLUE))
        caption = "Each orange line is the forecast as it would have been made on a past date."
        return View(caption, figure(traces, date_axis(grain), measure_axis(metric)))

    rows = source.rows(f"""
        select metric, origin, period, {total("forecast")} as forecast, {total("actual")} as actual
        from forecast__backtests where actual is not null
        group by metric, origin, period order by origin, period
    """)
    return by_metric(rows, draw)


@part("What changed in the forecast", REVISIONS, scope="any")
def revisions(source: Source) -> Views:
    def draw(rows: list[Row]) -> View | None:
        traces = [
            bars(rows, column, name, colour)
            for column, name, colour in (
                ("from_existing", "Existing customers", BLUE),
                ("from_acquisition", "New customers", GREEN),
                ("from_no_customer", "No customer's name", GREY),
            )
            if any(pluck(rows, column))
        ]
        caption = words.sentences(
            f"Today's forecast, less the one made a {source.grain} ago.",
            "The first bar is what actually happened, less that forecast." * (rows[0].horizon == 0),
        )
        y = measure_axis(rows[0].metric) | {"title": {"text": "Change"}, "zeroline": True}
        drawn = figure(traces, date_axis(source.grain), y, barmode="relative", showlegend=True)
        return View(caption, drawn) if traces else None

    return by_metric(revisions_by_period(source), draw)


@part("How far to trust each measure", outlook.RECORD, outlook.RECORD_DETAILS, scope="any")
def track_record(source: Source) -> Views:
    silent = source.marts.silent.get(source.segment, set())
    rows = [
        Row(
            measure=words.label(metric),
            verdict=outlook.verdict(row, source.grain).word,
            miss=row.backtest_wape,
            simple=min({row.last_year_wape, row.last_three_wape} - {None}, default=None),
        )
        for metric, row in outlook.summaries(source).items()
        if row.backtest_wape is not None and metric not in silent
    ]
    columns = [
        ("measure", "Measure", "text"),
        ("verdict", "Verdict", "text"),
        ("miss", "Average miss", "whole_percent"),
        ("simple", "Simple guess", "whole_percent"),
    ]
    caption = (
        f"How far past forecasts missed a {source.grain}'s figure. The simple guess repeats last "
        f"year (or the latest {source.grain}, if that is unknown) or averages the last three "
        f"{source.grain}s, whichever missed by less."
    )
    return {"": View(caption, table=table(columns, rows))} if rows else {}


@part("How the forecast is made", {"forecast__weights": "segment metric candidate weight"})
def weights(source: Source) -> Views:
    def draw(rows: list[Row]) -> View:
        for row in rows:
            row.method = _METHODS.get(row.candidate, words.label(row.candidate))
        columns = [("method", "Forecasts from", "text"), ("weight", "Share", "whole_percent")]
        return View("The share that each method has in the forecast.", table=table(columns, rows))

    rows = source.rows(
        "from forecast__weights where weight >= 0.005 and metric != 'total_revenue' "
        "order by weight desc, candidate"
    )
    return by_metric(rows, draw)


@part(
    "The forecast's errors in full",
    outlook.RECORD,
    {
        "forecast__summary": "backtest_bias backtest_periods backtest_sum_error last_three_wape "
        "last_year_wape",
        "forecast__coverage": "segment metric scope coverage",
    },
    scope="any",
    is_wide=True,
)
def errors(source: Source) -> Views:
    measures = by_measure(
        source.rows(f"""
            select * from forecast__summary
            left join (
                select metric, coverage from forecast__coverage
                where scope = 'period' and {not source.is_sum}
            ) using (metric)
            where backtest_wape is not null
        """)
    )
    silent = source.marts.silent.get(source.segment, set())
    rows = [same[0] for metric, same in measures.items() if metric not in silent]
    for row in rows:
        row.metric = words.label(row.metric)
    columns = [
        ("metric", "Measure", "text"),
        ("backtest_wape", f"Error of a {source.grain} (WAPE)", "percent"),
        ("last_three_wape", "Last three", "percent"),
        ("last_year_wape", "Last year", "percent"),
        ("backtest_bias", "Bias", "signed_percent"),
        ("coverage", "In the 80% range", "percent"),
        ("backtest_sum_error", "Error of the sum", "percent"),
        ("backtest_periods", f"{words.label(source.grain)}s summed", "count"),
    ]
    caption = (
        "WAPE is absolute errors over outcomes, and is the miss that the rest of this page quotes. "
        "A positive bias means that forecasts ran high. The error of the sum is of all the periods "
        "together, in which misses partly cancel, and it rests on fewer replays."
    )
    return {"": View(caption, table=table(columns, rows))} if rows else {}
