"""The priority list, and the models behind it."""

import math

from attrition.report import words
from attrition.report.answers import INFERRED, at_risk
from attrition.report.figures import (
    BLUE,
    GREY,
    ORANGE,
    PERCENT,
    age_axis,
    axis,
    band,
    dots,
    figure,
    line,
    row_figure,
    rule,
    table,
    whiskers,
)
from attrition.report.marts import Row, Source, grouped, pluck
from attrition.report.parts import View, Views, part

# Listed customers: at most, at least, and shared among the segments between those limits.
_MOST_LISTED, _FEWEST_LISTED, _LISTED_IN_ALL = 10_000, 100, 20_000
_MOST_COVARIATES = 20
# Label, colour, symbol and offset within a row.
_HAZARD_MODELS = {
    "snapshot": ("Snapshot", ORANGE, "square", -0.16),
    "time_varying": ("Updated weekly", BLUE, "circle", 0.16),
}
_PROTOCOLS = {
    "frozen": ("Scored once", ORANGE, "square", -0.16),
    "updated_weekly": ("Scored again each week", BLUE, "circle", 0.16),
}
_SPLITS = {"out_of_time": "On later weeks", "by_customer": "On other customers"}
_MODELS = {"recency": "Recency alone", "time_varying_cox": "Time-varying Cox"}


def basis_tags(row: Row) -> list[str]:
    return ["inferred churn"] if row.basis == "inferred" else []


@part(
    "Who to look at first",
    {"churn__scores": "segment customer_id basis churn_probability priority_rank"},
    {
        "churn__scores": "expected_value priority last_active_on reason_1 likely_route "
        "route_warning_weeks",
    },
    is_wide=True,
)
def priority_list(source: Source) -> Views:
    share = _LISTED_IN_ALL // len(source.marts.segments)
    limit = min(_MOST_LISTED, max(_FEWEST_LISTED, share))
    rows = source.rows(f"from churn__scores order by priority_rank, customer_id limit {limit}")
    if not rows:
        return {}
    (scored,) = pluck(source.rows("select count(*) as scored from churn__scores"), "scored")
    has_value = any(row.expected_value is not None for row in rows)
    columns = [
        ("priority_rank", "Rank", "count"),
        ("customer_id", "Customer", "text"),
        ("churn_probability", "Chance of loss", "percent"),
        *([("expected_value", "Expected in 13 weeks", "amount")] if has_value else []),
        *([("priority", "At risk", "amount")] if has_value else []),
        ("last_active_on", "Last active", "unbroken"),
        ("reason_1", "Why", "text"),
        ("likely_route", "Likely route", "text"),
        ("route_warning_weeks", "Usual warning, weeks", "number"),
    ]
    answer = at_risk.read(source.marts, source.segment)
    caption = words.sentences(
        answer.text if answer else INFERRED if basis_tags(rows[0]) else "",
        "The rank is the chance of loss in 13 weeks"
        + (" times usual spend." if has_value else "."),
        "It does not say who can be won back. The lists to contact are in customers__actions.",
        f"The list and its download hold the first {limit:,}; churn__scores has all {scored:,}."
        if scored > limit
        else "",
    )
    constants = {"segment": source.segment, "basis": rows[0].basis}
    listed = table(columns, rows, download="priority-list.csv", constants=constants)
    return {"": View(caption, table=listed, tags=["forecast", *basis_tags(rows[0])])}


@part(
    "How long customers stay",
    {"churn__survival": "segment tenure_months survival"},
    {"churn__survival": "survival_lower survival_upper"},
)
def survival(source: Source) -> Views:
    rows = source.rows("from churn__survival order by tenure_months")
    if not rows:
        return {}
    year = [row for row in rows if row.tenure_months <= 12][-1:]
    caption = words.sentences(
        *(
            f"{words.percent(row.survival, 0)} of customers are still there after "
            f"{words.count(row.tenure_months, 'month')}."
            for row in year
        ),
        "The curve allows for those who joined too lately to tell.",
    )
    traces = [
        *band(rows, "tenure_months", "survival_lower", "survival_upper", "95% interval", BLUE),
        line(rows, "tenure_months", "survival", "Still there", BLUE),
    ]
    y = axis("Share of customers", rangemode="tozero", **PERCENT)
    return {"": View(caption, figure(traces, age_axis("month", "Tenure"), y))}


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
    return {"": View(caption, drawn, tags=basis_tags(rows[0]))}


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
            traces, axis("Concordance"), names, shapes=[rule("x", 0.5)], showlegend=True
        )
        drawn["layout"]["height"] = 320
        views[_SPLITS[split]] = View(caption, drawn, tags=basis_tags(judged[0]))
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
        "Right of 1, the trait goes with "
        + ("leaving sooner." if rows[0].event == "churn" else "coming back sooner, which is good."),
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
    x = axis(f"Hazard ratio for {rows[0].event}", type="log", range=span, tickvals=sorted(ticks))
    names = [_trait(name) + (" *" if name in reversed_ones else "") for name in covariates]
    drawn = row_figure(traces, x, names, shapes=[rule("x", 1)], showlegend=True)
    return {"": View(caption, drawn, tags=basis_tags(rows[0]))}


def _trait(covariate: str) -> str:
    """An attribute's level is the user's own text, and stays as it is."""
    name, equals, level = covariate.partition(" = ")
    return words.label(name) + equals + level


def _hazard_tip(protocol: str, row: Row) -> str:
    upper = "unbounded" if row.upper is None else f"{row.upper:.2f}"
    interval = f"{protocol}: {row.hazard_ratio:.2f} ({row.lower or 0:.2f} to {upper})"
    return "\n".join(filter(None, [row.covariate, interval, row.unit and f"For: {row.unit}"]))
