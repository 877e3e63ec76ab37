"""The levers of a plan, the scenarios that were configured, and what pays back."""

from attrition.report import words
from attrition.report.figures import (
    GREEN,
    VERMILION,
    date_axis,
    figure,
    largest_first,
    line,
    listing,
    measure_axis,
    table,
)
from attrition.report.marts import Row, Source, grouped, pluck, total
from attrition.report.measures import LEVELS, by_metric, cell_format
from attrition.report.parts import View, Views, part

RESPONSES = {"plan__responses": "segment metric churn period forecast from_new_customers"}
_SCENARIOS = {
    "baseline": "As things stand",
    "tenth_less_churn": "Fewer leave",
    "tenth_more_acquisition": "More join",
    "tenth_higher_price": "Higher prices",
}
_PAYBACK = {
    "observed": "Has paid back",
    "forecast": "Expected to",
    "not_within_forecast": "Not within the forecast",
}


def responses(source: Source) -> list[Row]:
    """A change of churn has no answer for the company unless it has one in every segment."""
    return source.rows(f"""
        select metric, churn, period, {total("forecast")} as forecast,
            {total("from_new_customers")} as from_new_customers
        from plan__responses group by metric, churn, period
        qualify min((count(forecast) = count(*))::int) over (partition by metric, churn) = 1
        order by churn, period
    """)


def _counted(rows: list[Row], grain: str) -> str:
    """What a plan's one figure is. A level is read in the last period, as a target is."""
    metric, periods = rows[0].metric, sorted(pluck(rows, "period"))
    first = periods[-1] if metric in LEVELS else periods[0]
    return f"{words.label(metric)} for {words.span(first, periods[-1], grain)}"


@part("What if?", RESPONSES, scope="any", is_wide=True)
def levers(source: Source) -> Views:
    def draw(rows: list[Row]) -> View | None:
        metric, at = rows[0].metric, grouped(rows, "churn")
        if not any(pluck(at.get(1, []), "forecast")):
            return None
        traces = [
            line(at[1], "period", "forecast", "Forecast", VERMILION, "dash"),
            line(at[1], "period", "forecast", "Your plan", GREEN),
        ]
        held = {
            "subject": _counted(rows, source.grain),
            "is_level": metric in LEVELS,
            "has_price": cell_format(metric) == "money",
            "responses": {
                str(round(100 * (churn - 1))): [
                    pluck(same, "forecast"),
                    pluck(same, "from_new_customers"),
                ]
                for churn, same in at.items()
            },
        }
        caption = (
            f"Move a lever to see the forecast respond. Each applies from the first {source.grain} "
            "of the forecast. With 20% fewer leaving, a rate of 5 in 100 becomes 4 in 100."
        )
        return View(
            caption, figure(traces, date_axis(source.grain), measure_axis(metric), 280), levers=held
        )

    return by_metric(responses(source), draw)


@part(
    "Saved scenarios",
    {"plan__scenarios": "scenario segment metric period forecast lift churn acquisition price"},
    scope="any",
    is_wide=True,
)
def scenarios(source: Source) -> Views:
    def draw(rows: list[Row]) -> View | None:
        if not any(pluck(rows, "forecast")):
            return None
        metric, listed = rows[0].metric, []
        for name, periods in grouped(rows, "scenario").items():
            counted = periods[-1:] if metric in LEVELS else periods
            sums = {column: sum(pluck(counted, column)) for column in ("forecast", "lift")}
            label = _SCENARIOS.get(name, words.label(name))
            listed.append(Row(**vars(periods[0]) | sums | {"scenario": label}))
        columns = [
            ("scenario", "Scenario", "text"),
            ("forecast", _counted(rows, source.grain), cell_format(metric)),
            ("lift", "Difference", cell_format(metric)),
            ("churn", "Rate of leaving", "change"),
            ("acquisition", "New customers", "change"),
            ("price", "Prices", "change"),
        ]
        caption = (
            "To keep a plan of your own here, add it to attrition_scenarios in the configuration."
        )
        return View(caption, table=table(columns, listed))

    rows = source.rows(f"""
        select scenario, metric, period, {total("forecast")} as forecast, {total("lift")} as lift,
            min(churn) - 1 as churn, min(acquisition) - 1 as acquisition, min(price) - 1 as price
        from plan__scenarios group by scenario, metric, period
        qualify count(*) = max(count(*)) over (partition by metric, period)
        order by scenario != 'baseline', scenario, period
    """)
    return by_metric(rows, draw)


@part(
    "Do new customers pay back their cost?",
    {
        "plan__payback": "segment cohort channel is_all_channels customers cost_per_customer "
        "margin value_per_customer months_to_pay_back payback"
    },
    scope="company",
    is_wide=True,
)
def payback(source: Source) -> Views:
    rows = source.rows("from plan__payback order by channel nulls first")
    if not rows:
        return {}
    rows = sorted(largest_first(rows, source), key=lambda row: row.cohort, reverse=True)
    has_channels = not all(pluck(rows, "is_all_channels"))
    for row in rows:
        row.payback = _PAYBACK[row.payback]
        row.channel = row.channel if has_channels else None
    columns = [
        ("cohort", "Joined", source.grain),
        ("channel", "Channel", "text"),
        ("customers", "Customers", "count"),
        ("cost_per_customer", "Cost of each", "money"),
        ("value_per_customer", "Value of each", "money"),
        ("months_to_pay_back", "Months to pay back", "tenths"),
        ("payback", "Paid back?", "text"),
    ]
    caption = (
        f"Value is the {words.percent(rows[0].margin, 0)} of their revenue that you keep, so far "
        "and to the end of the forecast. Older customers have had longer to earn it."
    )
    return {"": listing(caption, columns, rows, source, "plan__payback")}
