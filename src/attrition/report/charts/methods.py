"""How cohorts age, and which ways of forecasting them did best."""

from attrition.report import words
from attrition.report.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    NUMBER,
    ORANGE,
    PALE,
    PERCENT,
    PURPLE,
    SKY,
    SYMBOLS,
    age_axis,
    axis,
    figure,
    line,
    row_figure,
    rule,
    table,
    tooltips,
)
from attrition.report.marts import Row, Source, grouped, pluck
from attrition.report.measures import by_metric
from attrition.report.parts import Json, View, Views, part

# Ages with fewer cohorts are drawn faintly.
_FEWEST_COHORTS = 8
_HANDOVERS = {
    "survival": ("Never switch", ORANGE),
    "per_age_decay": ("Decay by age", BLUE),
    "pooled_decay": ("Pooled decay", GREEN),
    "carry_flat": ("Carry flat", GREY),
    "active_times_conversion": ("Active times conversion", PURPLE),
}
_STRATEGIES = {
    "floor": "Floor: one fixed method",
    "per_metric": "Best for the measure",
    "per_age_band": "Best for each age band",
    "per_cell": "Best for each cell",
    "per_family": "Best family by age",
    "handover_age": "One handover age",
    "oracle": "Oracle (hindsight)",
}
_FAMILIES = {
    "prior_level": "Older cohorts' level",
    "prior_survival": "Older cohorts' survival",
    "prior_decay": "Older cohorts' decay",
    "own_exponential": "Own exponential",
    "own_power": "Own power curve",
    "blend": "Blend",
}


def _by_age(rows: list[Row], column: str) -> list[Json]:
    thin = [row for row in rows if row.cohorts is not None and row.cohorts < _FEWEST_COHORTS]
    solid = [Row(**{**vars(row), column: None}) if row in thin else row for row in rows]
    faint = line(thin, "age", column, f"Under {_FEWEST_COHORTS} cohorts", GREY) | {
        "mode": "markers"
    }
    return [line(solid, "age", column, "Across cohorts", BLUE), faint]


def _pace(row: Row, grain: str) -> str:
    """A steady ratio is a steady pace of decline, and no end to it."""
    if row.flattening_age is None or row.plateau_decay is None:
        return ""
    pace = words.percent(abs(1 - row.plateau_decay), 0)
    way = "shrinking" if row.plateau_decay < 1 else "growing"
    effect = "hold their size" if row.plateau_decay == 1 else f"go on {way} by {pace} a {grain}"
    ratio = f"{row.plateau_decay:.2f}"
    return f"From age {row.flattening_age} the ratio is near {ratio}, at which cohorts {effect}."


@part(
    "Decay by age",
    {
        "deep_age__deep_age_diagnostics": "segment metric age median_decay flattening_age "
        "plateau_decay"
    },
    {"deep_age__deep_age_diagnostics": "cohorts"},
)
def decay(source: Source) -> Views:
    def draw(rows: list[Row]) -> View | None:
        if all(row.median_decay is None for row in rows):
            return None
        flat = rows[0].flattening_age
        caption = words.sentences(
            f"The median cohort's value over its value a {source.grain} earlier. At 1, it has "
            "stopped shrinking.",
            _pace(rows[0], source.grain),
        )
        traces = _by_age(rows, "median_decay")
        y = axis("Ratio to the age before", rangemode="tozero", **NUMBER)
        shapes = [rule("y", 1), *([] if flat is None else [rule("x", flat)])]
        return View(
            caption, figure(traces, age_axis(source.grain), y, 300, shapes=shapes, showlegend=True)
        )

    return by_metric(source.rows("from deep_age__deep_age_diagnostics order by age"), draw)


@part(
    "Cohorts that grow",
    {"deep_age__deep_age_diagnostics": "segment metric age share_growing"},
    {"deep_age__deep_age_diagnostics": "cohorts"},
)
def share_growing(source: Source) -> Views:
    def draw(rows: list[Row]) -> View | None:
        if all(row.share_growing is None for row in rows):
            return None
        caption = (
            f"The share of cohorts that rose from one {source.grain} to the next. Near a half, "
            "they fluctuate rather than drain."
        )
        traces = _by_age(rows, "share_growing")
        y = axis("Share of cohorts", range=[-0.02, 1.02], **PERCENT)
        shapes = [rule("y", 0.5)]
        return View(
            caption, figure(traces, age_axis(source.grain), y, 300, shapes=shapes, showlegend=True)
        )

    return by_metric(source.rows("from deep_age__deep_age_diagnostics order by age"), draw)


@part(
    "Evidence by age",
    {"forecast_grid__source_evidence_by_age": "segment metric age source readings crossing_age"},
)
def evidence(source: Source) -> Views:
    def draw(rows: list[Row]) -> View:
        sources, crossing = grouped(rows, "source"), rows[0].crossing_age
        traces = [
            line(sources.get("prior_cohorts", []), "age", "readings", "Older cohorts", BLUE),
            line(sources.get("own_readings", []), "age", "readings", "Its own", ORANGE, "dash"),
        ]
        caption = words.sentences(
            "A young cohort has many older ones to learn from, and an old one has its own past.",
            "" if crossing is None else f"Its own readings catch up at age {crossing}.",
        )
        y = axis("Readings", rangemode="tozero", **NUMBER)
        shapes = [] if crossing is None else [rule("x", crossing)]
        return View(caption, figure(traces, age_axis(source.grain), y, shapes=shapes))

    return by_metric(source.rows("from forecast_grid__source_evidence_by_age order by age"), draw)


@part(
    "The handover sweep",
    {"deep_age__deep_age_methods": "segment metric method switch_age total_wape wape"},
)
def handover(source: Source) -> Views:
    def draw(rows: list[Row]) -> View:
        traces = []
        for index, (method, sweep) in enumerate(grouped(rows, "method").items()):
            name, colour = _HANDOVERS.get(method, (words.label(method), INK))
            marker = {"symbol": SYMBOLS[index % len(SYMBOLS)], "size": 6}
            dash = "dash" if method == "survival" else "solid"
            trace = line(sweep, "switch_age", "total_wape", name, colour, dash)
            by_cohort = {"heading": f"{name}, by cohort", "format": "percent"}
            trace["beside"] = by_cohort | {"values": pluck(sweep, "wape")}
            traces.append(trace | {"mode": "lines+markers", "marker": marker})
        caption = (
            "The error of changing method at each age, all scored on the same cells. Below the "
            "dashed line, the switch helped."
        )
        x = age_axis(source.grain, f"Switch age in {source.grain}s")
        return View(caption, figure(traces, x, axis("Error of totals (WAPE)", **PERCENT)))

    query = (
        "from deep_age__deep_age_methods where total_wape is not null order by method, switch_age"
    )
    return by_metric(source.rows(query), draw)


@part(
    "Strategies against floor and oracle",
    {
        "forecast_grid__selection_strategies": "segment metric strategy uses_hindsight "
        "is_published wape total_wape is_total_margin_resolved"
    },
)
def strategies(source: Source) -> Views:
    def colour(row: Row) -> str:
        if row.is_published:
            return BLUE
        return PALE if row.uses_hindsight else ORANGE if row.strategy == "floor" else SKY

    def tip(row: Row) -> str:
        lines = [f"Error of totals: {words.percent(row.total_wape)}"]
        if row.wape is not None:
            lines.append(f"Error by cohort: {words.percent(row.wape)}")
        return "\n".join(lines)

    def draw(rows: list[Row]) -> View:
        names = [
            _STRATEGIES.get(row.strategy, words.label(row.strategy))
            + ("\n(in use)" if row.is_published else "")
            for row in rows
        ]
        errors = pluck(rows, "total_wape")
        bars = {
            "type": "bar",
            "orientation": "h",
            "heading": "Error of totals",
            "x": errors,
            "y": list(range(len(rows))),
            "marker": {"color": [colour(row) for row in rows]},
            "text": [
                words.percent(row.total_wape) + (" *" if row.is_total_margin_resolved else "")
                for row in rows
            ],
            "textposition": "auto",
            "textangle": 0,
            **tooltips([tip(row) for row in rows]),
        }
        caption = (
            "These errors compare ways of choosing a method, on existing cohorts at held-out "
            "dates. They are not the error of the forecast above. "
            "A star marks a difference from the floor "
            "that passes a lenient test against chance. "
            "The oracle picked the handover age with the least error by cohort, in hindsight. "
            "It cannot be had, and on totals it can lose."
        )
        x = axis("Error of totals (WAPE)", range=[0, 1.1 * max(errors) or 1], **PERCENT)
        shapes = [
            rule("x", row.total_wape) | {"layer": "between"}
            for row in rows
            if row.strategy == "floor"
        ]
        return View(caption, row_figure([bars], x, names, shapes=shapes))

    rows = source.rows(
        "from forecast_grid__selection_strategies where total_wape is not null "
        "order by strategy = 'floor' desc, uses_hindsight, total_wape, strategy"
    )
    return by_metric(rows, draw)


@part(
    "Winning families",
    {
        "forecast_grid__winning_family_by_age": "segment metric age_band first_age family "
        "share_of_wins"
    },
)
def winning_families(source: Source) -> Views:
    def draw(rows: list[Row]) -> View:
        bands = list(grouped(rows, "age_band"))
        listed = [
            Row(
                **dict.fromkeys(bands) | {row.age_band: row.share_of_wins for row in wins},
                family=_FAMILIES.get(family, words.label(family)),
            )
            for family, wins in grouped(rows, "family").items()
        ]
        columns = [
            ("family", "Family", "text"),
            *((band, f"Ages {band}", "whole_percent") for band in bands),
        ]
        caption = (
            "Which kind of method would have been best at each age, as a share of horizons. It is "
            "a description in hindsight; the strategies show what acting on it is worth."
        )
        return View(caption, table=table(columns, listed))

    rows = source.rows(
        "from forecast_grid__winning_family_by_age where share_of_wins is not null "
        "order by first_age, family"
    )
    return by_metric(rows, draw)
