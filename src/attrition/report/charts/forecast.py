"""Totals with their band, and the forecast's record on the past."""

from attrition.report import words
from attrition.report.answers import SUMMARY_COLUMNS, forecast_answer
from attrition.report.figures import (
    BLUE,
    GREY,
    NUMBER,
    ORANGE,
    PERCENT,
    VERMILION,
    axis,
    band,
    by_metric,
    date_axis,
    figure,
    line,
    table,
)
from attrition.report.marts import Row, Source, grouped, pluck
from attrition.report.parts import Json, View, Views, part

_RATIOS = ("conversion_rate", "revenue_per_payer")
# Further back than this many horizons, history would squeeze the forecast out of sight.
_HORIZONS_OF_HISTORY = 5
_HISTORY = """
    select
        period,
        bool_and(is_complete) as is_complete,
        sum(active_customers) as active_customers,
        sum(paying_customers) as paying_customers,
        sum(orders) as orders,
        sum(cast(revenue as decimal(38, 6))) as revenue,
        sum(paying_customers) / nullif(sum(active_customers), 0) as conversion_rate,
        sum(cast(revenue as decimal(38, 6))) / nullif(sum(paying_customers), 0) as revenue_per_payer
    from cohorts__panel where period is not null group by period order by period
"""
# A total is known only in periods where every cohort born so far has a cell.
_READY_MADE_HISTORY = f"""
    , totals as (
        select metric, period, bool_and(is_complete) as is_complete, count(*) as cohorts,
            sum(cast(value as decimal(38, 6))) as value
        from cohorts__triangle
        where period is not null and metric not in {_RATIOS}
        group by metric, period
    )
    select metric, period, is_complete, if(cohorts = (
        select count(distinct (segment, cohort)) from cohorts__triangle as cells
        where cells.metric = totals.metric and cells.cohort <= totals.period
    ), value, null) as value
    from totals order by period
"""
_REPLAYED_HISTORY = """
    select metric, period, true as is_complete, sum(cast(actual as decimal(38, 6))) as value
    from (select distinct segment, metric, period, actual from forecast__backtests)
    where metric in ('total_revenue', 'mrr') group by metric, period order by period
"""
_HISTORY_COLUMNS = {
    "cohorts__panel": "segment period is_complete active_customers paying_customers orders revenue",
    "cohorts__triangle": "segment metric cohort period is_complete value",
    "forecast__backtests": "segment metric period actual",
}
_TOTAL_COLUMNS = "metric period existing_cohorts forecast lower upper"


def _without_repeats(rows: list[Row]) -> list[Row]:
    """Where all revenue has a customer, total revenue would only show the same again."""
    revenue, total = (
        [vars(row) | {"metric": ""} for row in rows if row.metric == metric]
        for metric in ("revenue", "total_revenue")
    )
    return [row for row in rows if row.metric != "total_revenue" or revenue != total]


def _histories(source: Source) -> dict[str, list[Row]]:
    histories = grouped(source.rows(_READY_MADE_HISTORY), "metric")
    for row in source.rows(_HISTORY):
        for metric in vars(row).keys() - {"period", "is_complete"}:
            total = Row(period=row.period, is_complete=row.is_complete, value=getattr(row, metric))
            histories.setdefault(metric, []).append(total)
    # Revenue with no customer is in no cohort, and neither is MRR in the panel.
    return grouped(source.rows(_REPLAYED_HISTORY), "metric") | histories


def _value_axis(metric: str) -> Json:
    formats = PERCENT if metric == "conversion_rate" else NUMBER
    return axis(words.label(metric), rangemode="tozero", **formats)


@part(
    "The whole company",
    {"forecast__overall": _TOTAL_COLUMNS, "forecast__summary": SUMMARY_COLUMNS},
    _HISTORY_COLUMNS,
    is_wide=True,
)
def overall(source: Source) -> Views:
    if len(source.marts.segments) < 2:
        return {}
    summaries = source.rows("from forecast__summary where is_all_segments")
    return _draw_totals(source, source.rows("from forecast__overall order by period"), summaries)


@part(
    "Totals and their forecast",
    {"forecast__totals": f"segment {_TOTAL_COLUMNS}", "forecast__summary": SUMMARY_COLUMNS},
    _HISTORY_COLUMNS,
    is_wide=True,
)
def totals(source: Source) -> Views:
    summaries = source.rows("from forecast__summary")
    return _draw_totals(source, source.rows("from forecast__totals order by period"), summaries)


def _draw_totals(source: Source, forecasts: list[Row], summarised: list[Row]) -> Views:
    histories = _histories(source)
    summaries = {row.metric: row for row in summarised if row.forecast is not None}

    def draw(rows: list[Row]) -> View | None:
        metric = rows[0].metric
        known = histories.get(metric, [])[-_HORIZONS_OF_HISTORY * max(len(rows), 12) :]
        if metric not in summaries or not any(pluck(rows, "forecast") + pluck(known, "value")):
            return None
        complete = [row for row in known if row.is_complete]
        incomplete = [row for row in known if not row.is_complete]
        forecast = line(rows, "period", "forecast", "Forecast", VERMILION, "dash")
        if None not in pluck(rows, "lower") + pluck(rows, "upper"):
            shape = _value_axis(metric)["hoverformat"]
            forecast["customdata"] = [[row.lower, row.upper] for row in rows]
            forecast["hovertemplate"] = (
                f"%{{y}} (%{{customdata[0]:{shape}}} to %{{customdata[1]:{shape}}})"
            )
        traces = [
            *band(rows, "period", "lower", "upper", "80% range", ORANGE),
            line(complete, "period", "value", "Observed", BLUE),
            line(incomplete, "period", "value", f"Incomplete {source.grain}", BLUE)
            | {"mode": "markers", "marker": {"symbol": "circle-open", "size": 8, "color": BLUE}},
            forecast,
        ]
        if metric not in _RATIOS and summaries[metric].new_cohorts:
            traces.append(line(rows, "period", "existing_cohorts", "Existing cohorts", GREY, "dot"))
        drawn = figure(traces, date_axis(source.grain), _value_axis(metric), 360)
        return View(forecast_answer(summaries[metric], source.grain).text, drawn, tags=["forecast"])

    return by_metric(_without_repeats(forecasts), draw)


@part(
    "Past forecasts against what happened",
    {"forecast__backtests": "segment metric origin period forecast actual"},
)
def backtests(source: Source) -> Views:
    def draw(rows: list[Row]) -> View | None:
        if not any(pluck(rows, "actual")):
            return None
        traces = [
            line(path, "period", "forecast", "Past forecasts", ORANGE, opacity=0.6)
            | {"showlegend": index == 0, "legendgroup": "past"}
            | {"hovertemplate": f"%{{y}}<extra>From {words.period(origin, source.grain)}</extra>"}
            for index, (origin, path) in enumerate(grouped(rows, "origin").items())
        ]
        outcomes = [same[0] for _, same in sorted(grouped(rows, "period").items())]
        traces.append(line(outcomes, "period", "actual", "What happened", BLUE))
        caption = (
            "Each orange line is the forecast replayed from a past date, seeing nothing later."
        )
        return View(caption, figure(traces, date_axis(source.grain), _value_axis(rows[0].metric)))

    rows = source.rows("from forecast__backtests order by origin, period")
    return by_metric(_without_repeats(rows), draw)


@part(
    "The forecast's track record",
    {
        "forecast__summary": "segment is_all_segments metric backtest_wape backtest_bias "
        "last_three_wape last_year_wape backtest_sum_error"
    },
    {"forecast__coverage": "segment metric scope coverage"},
)
def track_record(source: Source) -> Views:
    rows = source.rows(
        """
        select metric, backtest_wape, last_three_wape, last_year_wape, backtest_sum_error,
            backtest_bias, coverage
        from forecast__summary
        left join (from forecast__coverage where scope = 'period') using (metric)
        where backtest_wape is not null
        """
    )
    rows = _without_repeats(rows)
    if not rows:
        return {}
    order = words.in_metric_order(pluck(rows, "metric"))
    rows.sort(key=lambda row: order.index(row.metric))
    for row in rows:
        row.metric = words.label(row.metric)
    columns = [
        ("metric", "Measure", "text"),
        ("backtest_wape", "Error", "percent"),
        ("last_three_wape", "Last three", "percent"),
        ("last_year_wape", "Last year", "percent"),
        ("backtest_sum_error", "Error of the sum", "percent"),
        ("backtest_bias", "Bias", "signed_percent"),
        ("coverage", "In range", "percent"),
    ]
    caption = (
        f"Misses of each {source.grain}'s total in the replays, as a share of what happened, "
        f"beside those of repeating the last three {source.grain}s or the year before. "
        "The sum is over all that a replay forecast. A "
        "positive bias means forecasts ran high. The 80% range should hold about 80% of outcomes."
    )
    return {"": View(caption, table=table(columns, rows))}
