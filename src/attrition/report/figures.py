"""Colours and building blocks for plotly figures."""

import html
import json
import textwrap
from collections.abc import Sequence
from typing import Any

from attrition.report import words
from attrition.report.marts import Row, Source, pluck
from attrition.report.measures import cell_format
from attrition.report.parts import Json, View

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, PURPLE = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, VERMILION, INK, GREY, PALE = "#56b4e9", "#d55e00", "#1d2733", "#7d8793", "#cdd3da"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, INK, GREY)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "cross", "star")
# An axis's `cells` is the format of its values in the chart's table and tooltip.
PERCENT = {"tickformat": ".3~%", "cells": "percent"}
NUMBER = {"tickformat": ",~r", "cells": "amount"}
COUNT = NUMBER | {"cells": "count"}
MONEY = NUMBER | {"cells": "money"}
Column = tuple[str, str, str]


def plain(text: str) -> str:
    """plotly reads tags and entities in every label."""
    return html.escape(text, quote=False)


def figure(traces: Sequence[Json], x: Json, y: Json, height: int = 320, **layout: Any) -> Json:
    return {"data": traces, "layout": {"xaxis": x, "yaxis": y, "height": height, **layout}}


def axis(title: str = "", **options: Any) -> Json:
    return {"title": {"text": plain(title)}, **options}


def age_axis(grain: str, title: str = "") -> Json:
    return axis(title or f"{words.label(grain)}s since joining", tickformat=",d", cells="count")


def measure_axis(metric: str) -> Json:
    kind = cell_format(metric)
    formats = PERCENT if kind == "percent" else NUMBER | {"cells": kind}
    return axis(words.label(metric), rangemode="tozero", **formats)


def date_axis(grain: str) -> Json:
    formats = {"month": "%b %Y", "quarter": "Q%q %Y", "year": "%Y"}
    return axis(type="date", hoverformat=formats.get(grain, "%-d %b %Y"), cells=grain)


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
    lone = []
    if len(bounded) == 1:
        (row,) = bounded
        ends = {"x": [getattr(row, x)] * 2, "y": [getattr(row, lower), getattr(row, upper)]}
        bar = {"color": translucent(colour, 0.3), "width": 14}
        lone = [
            ends | {"mode": "lines", "line": bar, "name": name, "hoverinfo": "skip", "heading": ""}
        ]
    edge = {"x": pluck(bounded, x), "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    fill = {"fill": "tonexty", "fillcolor": translucent(colour, 0.2), "name": name}
    return [
        edge | {"y": pluck(bounded, lower), "showlegend": False, "heading": f"{name}, low"},
        edge
        | fill
        | {"y": pluck(bounded, upper), "showlegend": not lone, "heading": f"{name}, high"},
        *lone,
    ]


def bars(rows: Sequence[Row], column: str, name: str, colour: str, sign: int = 1) -> Json:
    """One bar for each period, on the side of zero that `sign` gives. An unfinished one is pale."""
    is_whole = [getattr(row, "is_complete", True) for row in rows]
    return {
        "type": "bar",
        "name": name,
        "x": pluck(rows, "period"),
        "y": [None if value is None else sign * value for value in pluck(rows, column)],
        "marker": {"color": colour, "opacity": [1 if whole else 0.35 for whole in is_whole]},
    }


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
        "names": [name.replace("\n", " ") for name in names],
    }
    row_height = 46 if max(map(len, labels)) > 2 else 36
    height = max(200, 90 + row_height * len(names))
    return figure(traces, {"showgrid": True, **x}, y, height, hovermode="closest", **layout)


def _wrap(text: str) -> list[str]:
    return textwrap.wrap(text, 22, max_lines=3, placeholder="…")


def table(columns: Sequence[Column], rows: Sequence[Row], **more: Any) -> Json:
    """Each column is its name, its heading and a format that formats.js knows."""
    return {
        "columns": [{"heading": heading, "format": kind} for _, heading, kind in columns],
        "rows": [[getattr(row, name) for name, _, _ in columns] for row in rows],
        **more,
    }


def largest_first(rows: Sequence[Row], source: Source) -> list[Row]:
    places = {name: place for place, name in enumerate(source.marts.segments)}
    return sorted(rows, key=lambda row: places[row.segment])


def listing(
    caption: str,
    columns: Sequence[Column],
    rows: Sequence[Row],
    source: Source,
    mart: str,
    most_bytes: int = 150_000,
    **more: Any,
) -> View:
    """A table across segments, which the page filters. It says so if rows had to be left out.

    Rows that come from a query with a limit carry the number before it, as `in_all`.
    """
    if source.marts.is_divided:
        columns = [*columns[:1], ("segment", "Segment", "segment"), *columns[1:]]
    listed = table(columns, rows, **more)
    for kept, row in enumerate(listed["rows"]):
        most_bytes -= len(json.dumps(row, default=str).replace("<", r"\u003c"))
        if most_bytes < 0:
            del listed["rows"][kept:]
            break
    in_all, held = getattr(rows[0], "in_all", len(rows)), len(listed["rows"])
    if held < in_all:
        listed["rest"] = (
            f"This page holds {held:,} of {in_all:,} rows. All are in csv/{mart}.csv, beside it."
        )
    return View(caption, table=listed)
