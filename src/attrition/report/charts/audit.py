"""Both hit rates, the gap between them, the funnel plot and the candidate rules."""

from attrition.report import words
from attrition.report.figures import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PERCENT,
    VERMILION,
    axis,
    band,
    date_axis,
    dots,
    figure,
    line,
    row_figure,
    rule,
    table,
    tooltips,
    whiskers,
)
from attrition.report.marts import Row, Source, grouped, pluck
from attrition.report.parts import View, Views, part

_COHORT_VIEWS = {
    "all_cohort": ("All models", INK),
    "live_only": ("Live only", BLUE),
    "retired_cohort": ("Retired", VERMILION),
}
# Open symbols, since models of several classes can share a record.
_CLASSES = {
    "live": (BLUE, "circle-open"),
    "retired": (VERMILION, "x-thin-open"),
    "other": (GREY, "diamond-open"),
}
_FEWEST_IN_MONTH = 10
_MOST_RECORDS, _MOST_REASONS = 3000, 50
_IN_POINTS = {"cells": "signed", "zeroline": True}


def _record(row: Row) -> str:
    graded = f" of {words.count(row.n, 'prediction')}" if row.n else ""
    if row.hit_rate is None:
        return "No graded prediction"
    return f"Hit {words.percent(row.hit_rate, 2)}{graded}"


@part(
    "Both rates, together",
    {"audit__cohort_rates": "cohort_view hit_rate"},
    {"audit__cohort_rates": "n hit_rate_lower hit_rate_upper"},
    scope="company",
)
def both_rates(source: Source) -> Views:
    rows = source.rows("from audit__cohort_rates where hit_rate is not null order by cohort_view")
    if not rows:
        return {}
    traces = []
    for position, row in enumerate(rows):
        name, colour = _COHORT_VIEWS[row.cohort_view]
        interval = whiskers([row], "hit_rate", "hit_rate_lower", "hit_rate_upper", colour)
        traces.append(
            dots(name, colour, "circle", [_record(row)], x=[row.hit_rate], y=[position])
            | {"error_x": interval, "mode": "markers+text", "textposition": "top center"}
            | {"text": [words.percent(row.hit_rate, 2)], "cliponaxis": False}
        )
    caption = words.sentences(
        "The hit rate of all models ever run, of those still live, and of those retired.",
        ""
        if rows[0].hit_rate_lower is None
        else "Each line is a 95% range: how far luck alone could move the rate.",
    )
    names = [_COHORT_VIEWS[row.cohort_view][0] for row in rows]
    drawn = row_figure(traces, axis("Hit rate", **PERCENT), names, showlegend=False)
    drawn["layout"]["height"] = 280
    for row, name in zip(rows, names, strict=True):
        row.name = name
    columns = [
        ("name", "Models", "text"),
        ("n", "Predictions", "count"),
        ("hit_rate", "Hit rate", "percent"),
        ("hit_rate_lower", "Low", "percent"),
        ("hit_rate_upper", "High", "percent"),
    ]
    return {"": View(caption, drawn, table(columns, rows))}


@part(
    "Both rates by month",
    {"audit__retirement_gap": "month n live_n all_cohort_rate live_only_rate"},
    scope="company",
)
def monthly_rates(source: Source) -> Views:
    rows = source.rows(
        f"""
        select month, if(n >= {_FEWEST_IN_MONTH}, all_cohort_rate, null) as all_cohort_rate,
            if(live_n >= {_FEWEST_IN_MONTH}, live_only_rate, null) as live_only_rate
        from audit__retirement_gap order by month
        """
    )
    if all(row.all_cohort_rate is None for row in rows):
        return {}
    traces = [
        line(rows, "month", "all_cohort_rate", "All models", INK),
        line(rows, "month", "live_only_rate", "Live only", BLUE, "dash"),
    ]
    caption = (
        "By the month of the prediction. Live means still in use today, which nobody knew at "
        f"the time. Rates on under {_FEWEST_IN_MONTH} predictions are left out."
    )
    drawn = figure(traces, date_axis("month"), axis("Hit rate", **PERCENT), 280)
    return {"": View(caption, drawn)}


@part(
    "The gap by month",
    {"audit__retirement_gap": "month gap gap_lower gap_upper retired_share"},
    {"audit__retirement_gap": "n"},
    scope="company",
)
def monthly_gap(source: Source) -> Views:
    rows = source.rows(
        "select *, 100 * gap as middle, 100 * gap_lower as low, 100 * gap_upper as high "
        "from audit__retirement_gap where gap is not null order by month"
    )
    if not rows:
        return {}
    tips = [
        f"{words.period(row.month, 'month')}: {words.points(row.gap)} points\n"
        + (f"{words.count(row.n, 'prediction')}\n" if row.n else "")
        + f"{words.percent(row.retired_share)} by retired models"
        for row in rows
    ]
    trace = dots("Gap", BLUE, "circle", tips, x=pluck(rows, "month"), y=pluck(rows, "middle"))
    trace["error_y"] = whiskers(rows, "middle", "low", "high", BLUE)
    if len(rows) > 40:
        trace["marker"]["size"], trace["error_y"]["thickness"] = 4, 0.5
    caption = (
        "The live-only rate less the rate of all models, with 95% ranges. Above zero, leaving "
        "models out flatters that month."
    )
    y = axis("Gap in points", rangemode="tozero", **_IN_POINTS)
    return {"": View(caption, figure([trace], date_axis("month"), y, hovermode="closest"))}


@part(
    "The gap by status",
    {"audit__status_rates": "lifecycle_status lifecycle_class hit_rate gap_contribution"},
    {"audit__status_rates": "n"},
    scope="company",
)
def status_gap(source: Source) -> Views:
    rows = source.rows(
        "from audit__status_rates where lifecycle_class <> 'live' and hit_rate is not null "
        "and gap_contribution is not null order by gap_contribution desc, lifecycle_status"
    )
    if not rows:
        return {}
    parts = [100 * row.gap_contribution for row in rows]
    bars = {
        "type": "bar",
        "orientation": "h",
        "heading": "Points of the gap",
        "x": parts,
        "y": list(range(len(rows))),
        "marker": {"color": [_CLASSES[row.lifecycle_class][0] for row in rows]},
        "text": [words.points(row.gap_contribution) for row in rows],
        "textposition": "outside",
        **tooltips([_record(row) for row in rows]),
    }
    room = 0.3 * (max(*parts, 0) - min(*parts, 0)) or 1
    span = [min(parts) - room if min(parts) < 0 else 0, max(*parts, 0) + room]
    caption = (
        "What leaving out each status adds to the gap; the bars sum to it. Retired statuses are "
        "orange, and the others grey."
    )
    names = [words.label(row.lifecycle_status) for row in rows]
    x = axis("Points of the gap", range=span, **_IN_POINTS)
    return {"": View(caption, row_figure([bars], x, names))}


@part(
    "Models against chance",
    {
        "audit__model_rates": "lifecycle_class n hit_rate chance_lower chance_upper",
        "audit__summary": "all_cohort_rate",
    },
    {"audit__model_rates": "model_id"},
    is_wide=True,
    scope="company",
)
def funnel(source: Source) -> Views:
    pool = source.one(
        """
        select
            count(*) as models,
            count(*) filter (hit_rate > chance_upper) as above,
            count(*) filter (hit_rate < chance_lower) as below,
            any_value(all_cohort_rate) as rate
        from audit__model_rates, audit__summary where n > 0
        """
    )
    if pool is None or not pool.models:
        return {}
    records = source.rows(
        f"""
        select lifecycle_class, n, hit_rate, count(*) as models, min(model_id) as model_id,
            min(chance_lower) as chance_lower, min(chance_upper) as chance_upper
        from audit__model_rates where n > 0 group by lifecycle_class, n, hit_rate
        order by hash(lifecycle_class, n, hit_rate), n limit {_MOST_RECORDS}
        """
    )
    records.sort(key=lambda row: (row.n, row.hit_rate, row.lifecycle_class))
    edges = [same[0] for same in grouped(records, "n").values()]
    traces = band(edges, "n", "chance_lower", "chance_upper", "95% of records by chance", ORANGE)
    classes = grouped(records, "lifecycle_class")
    for name in filter(classes.__contains__, _CLASSES):
        rows = classes[name]
        tips = [f"{_who(row)}\n{_record(row)}" for row in rows]
        trace = dots(words.label(name), *_CLASSES[name], tips)
        sizes = [min(22, round(4 + 1.2 * row.models**0.5, 1)) for row in rows]
        trace["marker"] |= {"size": sizes, "opacity": 0.8, "line": {"width": 1.2}}
        traces.append(trace | {"x": pluck(rows, "n"), "y": pluck(rows, "hit_rate")})
    drawn = sum(pluck(records, "models"))
    caption = words.sentences(
        "If all models were equally good, luck would leave about 95% in the shaded funnel. Of "
        f"{words.count(pool.models, 'model')} with a record, {pool.above:,} lie above it and "
        f"{pool.below:,} below. A larger mark is several models with the same record.",
        f"A sample of records is drawn, holding {drawn:,} models." if drawn < pool.models else "",
    )
    ticks = [step * 10**power for power in range(9) for step in (1, 3)]
    x = axis("Graded predictions", type="log", tickvals=ticks, tickformat=",d")
    y = axis("Hit rate", range=[-0.05, 1.05], **PERCENT)
    shapes = [rule("y", pool.rate)]
    for row in records:
        row.who = _who(row)
    columns = [
        ("who", "Model", "text"),
        ("lifecycle_class", "Status", "text"),
        ("n", "Predictions", "count"),
        ("hit_rate", "Hit rate", "percent"),
    ]
    drawing = figure(traces, x, y, 420, hovermode="closest", shapes=shapes)
    return {"": View(caption, drawing, table(columns, records[::-1]))}


def _who(row: Row) -> str:
    is_named = row.models == 1 and row.model_id is not None
    return f"Model {row.model_id}" if is_named else words.count(row.models, "model")


@part(
    "Why models were retired",
    {"audit__state_intervals": "model_id reason is_retirement"},
    scope="company",
)
def retirement_reasons(source: Source) -> Views:
    rows = source.rows(f"""
        select coalesce(nullif(reason, 'adopted'), '(none recorded)') as why,
            count(distinct model_id) as models
        from audit__state_intervals where is_retirement group by why
        order by models desc, why limit {_MOST_REASONS}
    """)
    if not rows:
        return {}
    named = [row for row in rows if row.why != "(none recorded)"]
    caption = "The ledger records no reason for any retirement."
    if named:
        top = named[0]
        caption = f"The reason on record for most models is “{top.why}”. It retired {top.models:,}."
    columns = [("why", "Reason", "text"), ("models", "Models retired", "count")]
    return {"": View(caption, table=table(columns, rows))}


@part(
    "How to fix the failing checks",
    {"ledger__violations": "violation"},
    {"ledger__violations": "model_id detail"},
    scope="company",
    is_wide=True,
)
def fixes(source: Source) -> Views:
    rows = source.rows("""
        select violation, nullif(count(detail), 0) as cases,
            min((detail, model_id))[1] as detail, min((detail, model_id))[2] as model_id
        from ledger__violations group by violation order by cases desc, violation
    """)
    for row in rows:
        row.violation = words.label(row.violation)
    columns = [
        ("violation", "Fault", "text"),
        ("cases", "Cases", "count"),
        ("model_id", "For example, model", "text"),
        ("detail", "What is wrong, and the fix", "prose"),
    ]
    caption = "One case of each kind. In the full results, ledger__violations has every fix."
    return {"": View(caption, table=table(columns, rows))} if rows else {}


def _removes(rule: Row) -> str | None:
    """A disclosed copy withholds the conditions."""
    if rule.status is None and rule.measure is None:
        return None
    limit = "the rate of all models" if rule.below_rate is None else words.percent(rule.below_rate)
    conditions = [
        f"are {rule.status}" if rule.status else "",
        f"have {rule.min_n:,} or more graded predictions" if (rule.min_n or 0) > 1 else "",
        f"hit under {limit}" if rule.measure == "rate" else "",
        f"hit under {limit} even allowing for bad luck" if rule.measure == "upper_bound" else "",
    ]
    return f"Models that {words.listed(list(filter(None, conditions)))}"


@part(
    "Which rules for retiring models would help",
    {
        "audit__retirement_rules": "rule removed_rate lift evidence_lost "
        "replay_lift replay_lift_lower replay_lift_upper verdict"
    },
    {"audit__retirement_rules": "models_removed status min_n below_rate measure"},
    is_wide=True,
    scope="company",
)
def rules(source: Source) -> Views:
    rows = source.rows("from audit__retirement_rules order by lift desc, rule")
    if not rows:
        return {}
    for row in rows:
        row.removes = _removes(row)
        row.rule, row.verdict = words.label(row.rule), words.label(row.verdict)
        bounds = (row.replay_lift_lower, row.replay_lift_upper)
        row.interval = None if None in bounds else " to ".join(map(words.points, bounds))
    columns = [
        ("rule", "Rule", "text"),
        ("removes", "Removes", "prose"),
        ("verdict", "Verdict", "text"),
        ("lift", "Gain on paper", "points"),
        ("replay_lift", "Gain when tried", "points"),
        ("interval", "95% range", "text"),
        ("models_removed", "Models removed", "count"),
        ("removed_rate", "Their rate", "percent"),
        ("evidence_lost", "Predictions dropped", "percent"),
    ]
    caption = (
        "Removing the worst records always lifts the hit rate on paper. To see whether a rule "
        "really helps, it was tried on past dates and scored on the month that followed. Gains "
        "are in percentage points."
    )
    return {"": View(caption, table=table(columns, rows))}
