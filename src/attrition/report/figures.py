"""Colours and building blocks for plotly figures."""

import html
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from attrition.report import words
from attrition.report.marts import Row, grouped, pluck
from attrition.report.parts import Json, View, Views

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, PURPLE = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, VERMILION, INK, GREY, PALE = "#56b4e9", "#d55e00", "#1d2733", "#7d8793", "#cdd3da"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, INK, GREY)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "cross", "star")
BLUES = [[0, "#f1f6fb"], [0.5, "#6baed6"], [1, "#08457e"]]
ORANGES = [[0, "#fff6e8"], [0.5, "#f5b04c"], [1, "#9c4a00"]]
PERCENT = {"tickformat": ".3~%", "hoverformat": ".1%"}
NUMBER = {"tickformat": ",~r", "hoverformat": ",.2~f"}


def plain(text: str) -> str:
    """plotly reads tags and entities in every label."""
    return html.escape(text, quote=False)


def figure(traces: Sequence[Json], x: Json, y: Json, height: int = 320, **layout: Any) -> Json:
    return {"data": traces, "layout": {"xaxis": x, "yaxis": y, "height": height, **layout}}


def axis(title: str = "", **options: Any) -> Json:
    return {"title": {"text": plain(title)}, **options}


def age_axis(grain: str, title: str = "Age") -> Json:
    return axis(f"{title} in {grain}s", tickformat=",d")


def date_axis(grain: str) -> Json:
    formats = {"month": "%b %Y", "quarter": "Q%q %Y", "year": "%Y"}
    return axis(type="date", hoverformat=formats.get(grain, "%-d %b %Y"))


def line(
    rows: Sequence[Row], x: str, y: str, name: str, colour: str, dash: str = "solid", **more: Any
) -> Json:
    values = pluck(rows, y)
    # A line needs two points in a row, so a lone one would not show.
    has_lone_point = "_x_" in f"_{''.join('_' if value is None else 'x' for value in values)}_"
    return {
        "x": pluck(rows, x),
        "y": values,
        "name": plain(name),
        "mode": "lines+markers" if has_lone_point else "lines",
        "line": {"color": colour, "dash": dash, "width": 2},
        "marker": {"color": colour, "size": 8 if len(values) == 1 else 4},
        **more,
    }


def band(rows: Sequence[Row], x: str, lower: str, upper: str, name: str, colour: str) -> list[Json]:
    bounded = [row for row in rows if None not in (getattr(row, lower), getattr(row, upper))]
    if not bounded:
        return []
    if len(bounded) == 1:
        (row,) = bounded
        ends = {"x": [getattr(row, x)] * 2, "y": [getattr(row, lower), getattr(row, upper)]}
        bar = {"color": translucent(colour, 0.3), "width": 14}
        return [ends | {"mode": "lines", "line": bar, "name": name, "hoverinfo": "skip"}]
    edge = {"x": pluck(bounded, x), "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    fill = {"fill": "tonexty", "fillcolor": translucent(colour, 0.2), "name": name}
    return [
        edge | {"y": pluck(bounded, lower), "showlegend": False},
        edge | {"y": pluck(bounded, upper)} | fill,
    ]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def whiskers(rows: Sequence[Row], value: str, lower: str, upper: str, colour: str) -> Json:
    def distances(bound: str) -> list[float | None]:
        pairs = zip(pluck(rows, value), pluck(rows, bound), strict=True)
        return [None if None in pair else abs(pair[0] - pair[1]) for pair in pairs]

    lengths = {"array": distances(upper), "arrayminus": distances(lower)}
    return {**lengths, "color": colour, "thickness": 1.5, "width": 0}


def dots(name: str, colour: str, symbol: str, tips: Sequence[str], **more: Any) -> Json:
    marker = {"color": colour, "symbol": symbol, "size": 9}
    return {"name": plain(name), "mode": "markers", "marker": marker, **tooltips(tips), **more}


def tooltips(tips: Sequence[str]) -> Json:
    lines = ["<br>".join(map(plain, tip.split("\n"))) for tip in tips]
    return {"hovertext": lines, "hoverinfo": "text"}


def rule(along: str, at: float) -> Json:
    """A reference line at a value of the axis `along`, across the whole plot."""
    across = "y" if along == "x" else "x"
    ends = {f"{along}0": at, f"{along}1": at, f"{across}0": 0, f"{across}1": 1}
    style = {"color": GREY, "width": 1, "dash": "dot"}
    return {"type": "line", f"{across}ref": "paper", "line": style, **ends}


def row_figure(traces: Sequence[Json], x: Json, names: Sequence[str], **layout: Any) -> Json:
    """One row for each name, at y = 0, 1, … from the top. Names wrap to suit a phone."""
    labels = [[wrapped for part in name.split("\n") for wrapped in _wrap(part)] for name in names]
    y = {
        "tickvals": list(range(len(names))),
        "ticktext": ["<br>".join(map(plain, lines)) for lines in labels],
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
    }
    row_height = 46 if max(map(len, labels)) > 2 else 36
    height = max(200, 90 + row_height * len(names))
    return figure(traces, {"showgrid": True, **x}, y, height, hovermode="closest", **layout)


def _wrap(text: str) -> list[str]:
    return textwrap.wrap(text, 22, max_lines=3, placeholder="…")


def by_metric(rows: Sequence[Row], draw: Callable[[list[Row]], View | None]) -> Views:
    groups = grouped(rows, "metric")
    views = {words.label(name): draw(groups[name]) for name in words.in_metric_order(groups)}
    return {name: view for name, view in views.items() if view}


def table(columns: Sequence[tuple[str, str, str]], rows: Sequence[Row], **more: Any) -> Json:
    """Each column is its name, its heading and a format that tables.js knows."""
    return {
        "columns": [
            {"name": name, "heading": heading, "format": kind} for name, heading, kind in columns
        ],
        "rows": [[getattr(row, name) for name, _, _ in columns] for row in rows],
        **more,
    }
