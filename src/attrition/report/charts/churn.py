"""How long customers stay and why they go, and the models behind the chances of leaving."""

import math

from attrition.report import words
from attrition.report.figures import (
    BLUE,
    GREY,
    ORANGE,
    PERCENT,
    SERIES,
    age_axis,
    axis,
    band,
    dots,
    figure,
    largest_first,
    line,
    row_figure,
    rule,
    table,
    whiskers,
)
from attrition.report.marts import Row, Source, grouped, pluck
from attrition.report.parts import View, Views, part

_MOST_CURVES = 5
_MOST_COVARIATES = 20
# Label, colour, symbol and offset within a row.
_HAZARD_MODELS = {
    "snapshot": ("Snapshot", ORANGE, "square", -0.16),
    "time_varying": ("Updated weekly", BLUE, "circle", 0.16),
}
_HAZARD_COLUMNS = (
    ("trait", "Trait", "text"),
    ("protocol", "Protocol", "text"),
    ("hazard_ratio", "Ratio", "ratio"),
    ("lower", "Low", "ratio"),
    ("upper", "High", "ratio"),
    ("unit", "For", "text"),
)
_PROTOCOLS = {
    "frozen": ("Scored once", ORANGE, "square", -0.16),
    "updated_weekly": ("Scored again each week", BLUE, "circle", 0.16),
}
_SPLITS = {"out_of_time": "On later weeks", "by_customer": "On other customers"}
_MODELS = {"recency": "Recency alone", "time_varying_cox": "Time-varying Cox"}


def inferred(row: Row) -> str:
    return "" if row.basis != "inferred" else "With no leaving dates, a loss is 13 silent weeks."


@part(
    "How long customers stay",
    {"churn__survival": "segment tenure_months survival"},
    {"churn__survival": "survival_lower survival_upper"},
    scope="any",
)
def survival(source: Source) -> Views:
    rows = largest_first(source.rows("from churn__survival order by tenure_months"), source)
    curves = list(grouped(rows, "segment").items())
    if not curves:
        return {}
    traces = [
        line(
            months, "tenure_months", "survival", segment if source.is_sum else "Still there", colour
        )
        for (segment, months), colour in zip(curves[:_MOST_CURVES], SERIES, strict=False)
    ]
    if len(curves) == 1:
        traces += band(
            rows, "tenure_months", "survival_lower", "survival_upper", "Margin of error", BLUE
        )
    caption = words.sentences(
        "The share who have not yet left, allowing for those who joined too lately to tell.",
        f"These are {_MOST_CURVES} of {len(curves)} segments." * (len(curves) > _MOST_CURVES),
    )
    y = axis("Share still there", rangemode="tozero", **PERCENT)
    return {"": View(caption, figure(traces, age_axis("month"), y, showlegend=True))}


@part(
    "The reasons on record",
    {"churn__cumulative_incidence": "segment churn_reason churned"},
    scope="any",
)
def reasons(source: Source) -> Views:
    rows = source.rows("""
        select churn_reason, sum(churned) as lost, lost / sum(lost) over () as share
        from churn__cumulative_incidence group by churn_reason having lost > 0
        order by lost desc, churn_reason
    """)
    columns = [
        ("churn_reason", "Reason", "text"),
        ("lost", "Customers", "count"),
        ("share", "Share", "whole_percent"),
    ]
    caption = "Why customers left, where your data says."
    return {"": View(caption, table=table(columns, rows))} if rows else {}


@part(
    "Calibration",
    {"churn__calibration": "segment decile basis predicted observed"},
    {"churn__calibration": "customers observed_lower observed_upper"},
)
def calibration(source: Source) -> Views:
    rows = source.rows("from churn__calibration order by decile")
    if not rows:
        return {}
    tips = [
        f"Risk decile {row.decile}"
        + (f", {words.count(row.customers, 'customer')}" if row.customers else "")
        + f"\nPredicted {words.percent(row.predicted)}\nLost {words.percent(row.observed)}"
        for row in rows
    ]
    trace = dots("Deciles", BLUE, "circle", tips)
    trace |= {"x": pluck(rows, "predicted"), "y": pluck(rows, "observed")}
    trace["error_y"] = whiskers(rows, "observed", "observed_lower", "observed_upper", BLUE)
    top = min(1, 1.05 * max(max(r.predicted, r.observed_upper or r.observed, 0.01) for r in rows))
    span = [-0.02 * top, 1.02 * top]
    diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": top, "y1": top, "layer": "below"}
    diagonal["line"] = {"color": GREY, "width": 1, "dash": "dot"}
    caption = (
        "Scores made 13 weeks before the as-of date, against what followed. On the dotted line "
        "they were exact."
    )
    if None not in pluck(rows, "observed_lower") + pluck(rows, "observed_upper"):
        inside = sum(row.observed_lower <= row.predicted <= row.observed_upper for row in rows)
        caption += (
            f" In {inside} of {words.count(len(rows), 'risk group')}, the prediction is within "
            "the outcome's 95% interval."
        )
    x = axis("Predicted chance of loss", range=span, **PERCENT)
    y = axis("Share lost", range=span, **PERCENT)
    drawn = figure([trace], x, y, hovermode="closest", shapes=[diagonal])
    columns = [
        ("decile", "Risk decile", "count"),
        ("customers", "Customers", "count"),
        ("predicted", "Predicted", "percent"),
        ("observed", "Lost", "percent"),
        ("observed_lower", "Low", "percent"),
        ("observed_upper", "High", "percent"),
    ]
    return {"": View(words.sentences(caption, inferred(rows[0])), drawn, table(columns, rows))}


@part(
    "How well models rank",
    {
        "churn__model_comparison": "segment split model protocol basis concordance "
        "concordance_lower concordance_upper is_winner"
    },
)
def model_comparison(source: Source) -> Views:
    rows = source.rows(
        "from churn__model_comparison where concordance is not null "
        "order by split desc, protocol, concordance desc, model"
    )
    winners = {row.model for row in rows if row.is_winner}
    views = {}
    for split, judged in grouped(rows, "split").items():
        models = list(grouped(judged, "model"))
        has_both = len(grouped(judged, "protocol")) > 1
        traces = []
        for protocol, scores in grouped(judged, "protocol").items():
            name, colour, symbol, offset = _PROTOCOLS[protocol]
            tips = [f"{name}: {row.concordance:.3f}" for row in scores]
            bounds = ("concordance", "concordance_lower", "concordance_upper")
            traces.append(
                dots(name, colour, symbol, tips, x=pluck(scores, "concordance"))
                | {"y": [models.index(row.model) + offset * has_both for row in scores]}
                | {"error_x": whiskers(scores, *bounds, colour)}
            )
        names = [
            _MODELS.get(model, words.label(model)) + ("\n(in use)" if model in winners else "")
            for model in models
        ]
        caption = words.sentences(
            "How often the riskier of two customers was ranked higher, with 95% intervals. "
            "Chance is 0.5.",
            "Scoring again each week is an easier task, so compare only marks of one kind."
            if has_both
            else "",
        )
        drawn = row_figure(
            traces,
            axis("Concordance", cells="ratio"),
            names,
            shapes=[rule("x", 0.5)],
            showlegend=True,
        )
        drawn["layout"]["height"] = 320
        views[_SPLITS[split]] = View(words.sentences(caption, inferred(judged[0])), drawn)
    return views


@part(
    "Hazard ratios under both protocols",
    {
        "churn__hazard_ratios": "segment model covariate basis event hazard_ratio lower upper "
        "p_value is_reversal"
    },
    {"churn__hazard_ratios": "unit"},
    is_wide=True,
)
def hazard_ratios(source: Source) -> Views:
    rows = source.rows(
        "from churn__hazard_ratios where model in ('snapshot', 'time_varying') "
        "and hazard_ratio > 0 order by p_value, model desc, covariate"
    )
    if not rows:
        return {}
    is_return = rows[0].event != "churn"
    if is_return:
        for row in rows:
            lower = 1 / row.upper if row.upper else None
            row.hazard_ratio, row.lower, row.upper = (
                1 / row.hazard_ratio,
                lower,
                1 / row.lower if row.lower else None,
            )
    clearest = grouped(rows, "covariate")
    covariates = sorted(
        list(clearest)[:_MOST_COVARIATES],
        key=lambda name: -max(clearest[name], key=lambda row: row.model).hazard_ratio,
    )
    shown = [row for row in rows if row.covariate in covariates]
    ratios = [1, *pluck(shown, "hazard_ratio")]
    # An unbounded interval runs off the edge instead of flattening the rest.
    low = max(min(ratios) / 2, min(1, *(row.lower or 0 for row in shown))) / 1.05
    high = min(max(ratios) * 2, max(1, *(row.upper or math.inf for row in shown))) * 1.05
    for row in shown:
        row.trait, row.protocol = _trait(row.covariate), _HAZARD_MODELS[row.model][0]
    listed = table(_HAZARD_COLUMNS, shown)  # before intervals are cut to fit the chart
    traces = []
    for model, fitted in sorted(grouped(shown, "model").items()):
        name, colour, symbol, offset = _HAZARD_MODELS[model]
        tips = [_hazard_tip(name, row) for row in fitted]
        for row in fitted:
            row.lower, row.upper = max(row.lower or 0, low), min(row.upper or math.inf, high)
        traces.append(
            dots(name, colour, symbol, tips, x=pluck(fitted, "hazard_ratio"))
            | {"y": [covariates.index(row.covariate) + offset for row in fitted]}
            | {"error_x": whiskers(fitted, "hazard_ratio", "lower", "upper", colour)}
        )
    reversed_ones = {row.covariate for row in shown if row.is_reversal}
    caption = words.sentences(
        "Right of 1 is worse: the trait goes with "
        + (
            "coming back later. To keep it so, each ratio is inverted."
            if is_return
            else "leaving sooner."
        ),
        "The snapshot freezes traits early in each customer's life; the other protocol follows "
        "them. Each ratio is for yes against no, or for one standard deviation more. These are "
        "associations, with 95% intervals.",
        "A star marks a trait whose two ratios clearly point opposite ways."
        if reversed_ones
        else "",
        f"These are the clearest {len(covariates)} of {len(clearest)} traits."
        if len(covariates) < len(clearest)
        else "",
    )
    ticks = [0.8, 0.9, 1, 1.1, 1.25] if high / low < 2 else [0.25, 0.5, 0.7, 1, 1.5, 2, 4]
    if high / low > 12:
        ticks = [10.0**power for power in range(-6, 7)] + ([0.3, 3] if high / low < 200 else [])
    span = [math.log10(low), math.log10(high)]
    title = "1 over the hazard ratio for returning" if is_return else "Hazard ratio for leaving"
    x = axis(title, type="log", range=span, tickvals=sorted(ticks))
    names = [_trait(name) + (" *" if name in reversed_ones else "") for name in covariates]
    return {
        "": View(
            caption, row_figure(traces, x, names, shapes=[rule("x", 1)], showlegend=True), listed
        )
    }


def _trait(covariate: str) -> str:
    """An attribute's level is the user's own text, and stays as it is."""
    name, equals, level = covariate.partition(" = ")
    return words.label(name) + equals + level


def _hazard_tip(protocol: str, row: Row) -> str:
    upper = "unbounded" if row.upper is None else f"{row.upper:.2f}"
    interval = f"{protocol}: {row.hazard_ratio:.2f} ({row.lower or 0:.2f} to {upper})"
    return "\n".join(filter(None, [row.covariate, interval, row.unit and f"For: {row.unit}"]))
