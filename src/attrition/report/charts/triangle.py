"""The triangle: each cohort's figure at each age, as a shaded table."""

from collections.abc import Sequence
from datetime import date
from statistics import median_low
from typing import Any

from attrition.report import words
from attrition.report.marts import Row, Source, grouped, pluck, total
from attrition.report.measures import RATIOS, by_metric, cell_format
from attrition.report.parts import View, Views, part

_MOST_COHORTS = _MOST_AGES = 60
_MEASURES = {
    "revenue": "Each cell is the revenue for each customer in the cohort",
    "mrr": "Each cell is the MRR for each customer in the cohort",
    "active_customers": "Each cell is the share of the cohort who were active",
    "paying_customers": "Each cell is the share of the cohort who paid",
    "orders": "Each cell is the orders for each customer in the cohort",
}
_FORMATS = {"active_customers": "whole_percent", "paying_customers": "whole_percent"}
# One letter for each kind of cell, which tables.js reads.
_ACTUAL, _PARTIAL, _FORECAST, _UNKNOWN = "a", "p", "f", " "
_FORECASTS = {"forecast__cohorts": "segment metric cohort age forecast"}


def _forecasts(source: Source) -> dict[str, list[Row]]:
    rows = source.rows(f"""
        select metric, cohort, age, {total("forecast")} as forecast, count(forecast) as segments
        from forecast__cohorts where age <= {_MOST_AGES} group by metric, cohort, age
    """)
    return grouped(rows, "metric")


@part(
    "Each cohort, as it ages",
    {"cohorts__panel": "segment cohort age is_complete cohort_size active_customers"},
    {"cohorts__panel": "is_opening_cohort paying_customers revenue orders mrr", **_FORECASTS},
    scope="any",
    is_wide=True,
)
def triangle(source: Source) -> Views:
    sums = ", ".join(
        f"{total(metric)} as {metric}, count({metric}) as {metric}_segments" for metric in _MEASURES
    )
    panel = source.rows(f"""
        select cohort, age, bool_and(is_complete) as is_complete, sum(cohort_size) as cohort_size,
            bool_or(is_opening_cohort) as is_opening_cohort, {sums}
        from cohorts__panel where age <= {_MOST_AGES} group by cohort, age order by cohort, age
    """)
    forecasts, views = _forecasts(source), {}
    sizes = {row.cohort: row.cohort_size for row in panel}
    for metric, meaning in _MEASURES.items():
        if any(pluck(panel, metric)):
            cells = [
                Row(
                    **vars(row),
                    value=getattr(row, metric),
                    segments=getattr(row, f"{metric}_segments"),
                )
                for row in panel
            ]
            caption = words.sentences(f"{meaning}.", _older_customers(panel, source.grain))
            kind = _FORMATS.get(metric, "money" if cell_format(metric) == "money" else "amount")
            views[metric] = _view(
                caption, metric, kind, cells, forecasts.get(metric, []), sizes, source
            )
    return views


@part(
    "The triangle",
    {"cohorts__triangle": "segment metric cohort age is_complete value"},
    _FORECASTS,
    scope="any",
    is_wide=True,
)
def ready_made_triangle(source: Source) -> Views:
    forecasts = _forecasts(source)

    def draw(rows: list[Row]) -> View | None:
        metric = rows[0].metric
        if metric in RATIOS and source.is_sum:
            return None
        caption = "Each cell is the cohort's own figure."
        return _view(
            caption, metric, cell_format(metric), rows, forecasts.get(metric, []), {}, source
        )

    rows = source.rows(f"""
        select metric, cohort, age, bool_and(is_complete) as is_complete, {total("value")} as value,
            count(value) as segments
        from cohorts__triangle where age <= {_MOST_AGES}
        group by metric, cohort, age order by cohort, age
    """)
    return by_metric(rows, draw)


def _older_customers(panel: Sequence[Row], grain: str) -> str:
    opening = sorted({row.cohort for row in panel if row.is_opening_cohort})
    if not opening:
        return ""
    last = words.period(opening[-1], grain)
    subject = f"The cohorts up to {last} hold" if len(opening) > 1 else "The first cohort holds"
    return f"{subject} customers who joined before the data begins."


def _view(
    subject: str,
    metric: str,
    kind: str,
    cells: Sequence[Row],
    forecasts: Sequence[Row],
    sizes: dict[date, int],
    source: Source,
) -> View:
    cohorts, ahead = grouped(cells, "cohort"), grouped(forecasts, "cohort")
    ages = range(max(pluck(cells, "age")) + 1)
    rows, kinds = [], []
    for cohort in list(cohorts)[-_MOST_COHORTS:]:
        # A sum that lacks one of the cohort's segments is unknown, and not small.
        whole = max(pluck(cohorts[cohort], "segments")) or None
        known = {
            row.age: (_FORECAST, row.forecast)
            for row in ahead.get(cohort, [])
            if row.segments == whole
        } | {
            row.age: (_ACTUAL if row.is_complete else _PARTIAL, row.value)
            for row in cohorts[cohort]
            if row.segments == whole
        }
        values = [known[age][1] / sizes.get(cohort, 1) if age in known else None for age in ages]
        rows.append([cohort, sizes.get(cohort), *(value and round(value, 5) for value in values)])
        kinds.append("".join(known[age][0] if age in known else _UNKNOWN for age in ages))
    grain, drawn = source.grain, "".join(kinds)
    caption = words.sentences(
        f"A row is a cohort: the customers who joined in one {grain}. A column is their age: the "
        f"{grain}s since then.",
        subject,
        "Orange italics are forecasts." * (_FORECAST in drawn),
        f"A starred cell covers only part of its {grain}." * (_PARTIAL in drawn),
    )
    columns = [("Joined", grain), ("Customers", "count"), *((str(age), kind) for age in ages)]
    table = {
        "kind": "triangle",
        "columns": [{"heading": heading, "format": shape} for heading, shape in columns],
        "rows": rows,
        "kinds": kinds,
        "top": _top_of_scale(rows, kinds),
    }
    if len(cohorts) > _MOST_COHORTS or ages[-1] == _MOST_AGES:
        mart = "cohorts__panel" if sizes else "cohorts__triangle"
        table["rest"] = (
            f"This page holds the latest {len(rows)} cohorts, up to age {ages[-1]}. "
            f"All are in csv/{mart}.csv, beside it."
        )
    return View(caption, table=table, measure=metric)


def _top_of_scale(rows: Sequence[list[Any]], kinds: Sequence[str]) -> float:
    """Age 0, tiny cohorts and a few outliers would wash out every other cell."""
    usual = median_low(row[1] or 1 for row in rows)
    later = sorted(
        value
        for row, letters in zip(rows, kinds, strict=True)
        if 2 * (row[1] or 1) >= usual
        for value, letter in zip(row[3:], letters[1:], strict=True)
        if letter == _ACTUAL and value > 0
    )
    return float(later[int(0.95 * len(later))] if later else max(row[2] or 0 for row in rows) or 1)
