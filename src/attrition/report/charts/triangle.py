"""The retention triangle: observed, open and forecast cells on one scale."""

from collections.abc import Sequence
from datetime import date

from attrition.report import words
from attrition.report.figures import BLUES, GREY, INK, ORANGES, PALE, age_axis, figure
from attrition.report.marts import Row, Source, grouped
from attrition.report.parts import Json, View, Views, part

_MOST_COHORTS = 300
_MEASURES = {
    "active_customers": ("Share active", "The share of each cohort that was active", ".1%"),
    "paying_customers": ("Share paying", "The share of each cohort that paid", ".1%"),
    "revenue": ("Revenue per customer", "Net revenue for each customer in the cohort", ",.2f"),
}
_KINDS = {
    "Observed": (BLUES, BLUES[1][1]),
    "Open, so far": ([[0, PALE], [1, PALE]], PALE),
    "Forecast": (ORANGES, ORANGES[1][1]),
}
# A cohort's cells of one kind, by age.
Cells = dict[date, dict[int, float]]


@part(
    "Retention by cohort and age",
    {"cohorts__panel": "segment cohort age is_complete cohort_size active_customers"},
    {
        "cohorts__panel": "is_opening_cohort paying_customers revenue",
        "forecast__cohorts": "segment metric cohort age forecast",
    },
    is_wide=True,
)
def triangle(source: Source) -> Views:
    panel = grouped(source.rows("from cohorts__panel order by cohort, age"), "cohort")
    cohorts = {cohort: panel[cohort] for cohort in list(panel)[-_MOST_COHORTS:]}
    forecasts = grouped(source.rows("from forecast__cohorts where forecast is not null"), "metric")
    views = {}
    for metric, (name, subject, number_format) in _MEASURES.items():
        observed, still_open, forecast = _cells(cohorts, forecasts.get(metric, []), metric)
        if not any(any(ages.values()) for ages in (*observed.values(), *still_open.values())):
            continue
        kinds = dict(zip(_KINDS, (observed, still_open, forecast), strict=True))
        is_opening = next(iter(cohorts.values()))[0].is_opening_cohort
        caption = words.sentences(
            f"{subject}, {source.grain} by {source.grain}.",
            "The darkest shade also covers the few cells above the scale.",
            f"Grey cells are open: their {source.grain} is not over." if still_open else "",
            "The first cohort holds customers older than the data." if is_opening else "",
            f"These are the latest {len(cohorts)} cohorts." if len(cohorts) < len(panel) else "",
        )
        tags = [tag for tag, cells in (("open cells", still_open), ("forecast", forecast)) if cells]
        views[name] = View(caption, _draw(cohorts, kinds, number_format, source.grain), tags=tags)
    return views


def _cells(
    cohorts: dict[date, list[Row]], forecasts: Sequence[Row], metric: str
) -> tuple[Cells, Cells, Cells]:
    observed: Cells = {}
    still_open: Cells = {}
    forecast: Cells = {}
    for cohort, rows in cohorts.items():
        for row in rows:
            if (value := getattr(row, metric)) is not None:
                cells = observed if row.is_complete else still_open
                cells.setdefault(cohort, {})[row.age] = float(value) / row.cohort_size
    for row in forecasts:
        known = cohorts.get(row.cohort)
        if known and row.age is not None and row.age > known[-1].age:
            forecast.setdefault(row.cohort, {})[row.age] = row.forecast / known[0].cohort_size
    return observed, still_open, forecast


def _draw(
    cohorts: dict[date, list[Row]], kinds: dict[str, Cells], number_format: str, grain: str
) -> Json:
    names = [words.period(cohort, grain) for cohort in cohorts]
    last_age = max(max(ages) for cells in kinds.values() for ages in cells.values())
    top = _top_of_scale(kinds["Observed"])
    is_share = number_format.endswith("%")
    traces: list[Json] = []
    for kind, cells in kinds.items():
        if not cells:
            continue
        scale, swatch = _KINDS[kind]
        rows = [cells.get(cohort, {}) for cohort in cohorts]
        hover = f"Cohort of %{{y}}, age %{{x}}<br>{kind}: %{{z:{number_format}}}<extra></extra>"
        bar = {"thickness": 8, "len": 0.4, "y": 0, "yanchor": "bottom", "outlinewidth": 0}
        traces.append(
            {
                "type": "heatmap",
                "name": kind,
                "y": names,
                # report.js pads each row to its first age, which halves the file.
                "first_ages": [min(ages, default=0) for ages in rows],
                "z": [[round(ages[age], 4) for age in sorted(ages)] for ages in rows],
                "cell_text": "%{z:.0%}" if is_share else "%{z:.2~s}" if top > 20 else "%{z:.2f}",
                "zmin": 0,
                "zmax": top,
                "colorscale": scale,
                "showscale": kind == "Observed",
                "colorbar": bar | {"tickformat": ".1~%" if is_share else ",~r", "xpad": 4},
                "hoverongaps": False,
                "hovertemplate": hover,
            }
        )
        marker = {"symbol": "square", "size": 12, "color": swatch, "line": {"color": GREY}}
        traces.append({"x": [None], "y": [None], "mode": "markers", "name": kind, "marker": marker})
    x = age_axis(grain) | {"range": [-0.5, last_age + 0.5], "showline": False}
    y = {"type": "category", "range": [len(names) - 0.5, -0.5], "showgrid": False, "nticks": 26}
    height = min(640, max(260, 110 + 20 * len(names)))
    edge = _edge([max(kinds["Observed"].get(cohort, [-1])) for cohort in cohorts])
    legend = {"itemclick": False, "itemdoubleclick": False}
    return figure(traces, x, y, height, hovermode="closest", shapes=[edge], legend=legend)


def _top_of_scale(observed: Cells) -> float:
    """Age 0 and a few outliers would wash out every other cell."""
    later = sorted(v for ages in observed.values() for age, v in ages.items() if age and v > 0)
    if later:
        return later[int(0.95 * len(later))]
    return max((value for ages in observed.values() for value in ages.values()), default=0) or 1


def _edge(last_ages: Sequence[int]) -> Json:
    """A stepped line after the last complete cells, which needs no colour to be read."""
    steps = "".join(f"H{age + 0.5}V{row + 0.5}" for row, age in enumerate(last_ages))
    path = f"M{last_ages[0] + 0.5},-0.5{steps}"
    return {"type": "path", "path": path, "line": {"color": INK, "width": 1}}
