"""What the reader should be told about a segment's forecast."""

from collections.abc import Iterator

from attrition.forecast.history import RATIOS, REVENUE, History, Plan
from attrition.forecast.origins import PERIODS_BEFORE_AN_ORIGIN
from attrition.forecast.overrides import is_retired
from attrition.forecast.published.blend import CONTRACTS
from attrition.forecast.published.company import Published
from attrition.forecast.rows import Rows, note
from attrition.forecast.tables import forecast_metrics


def segment_notes(
    segment: str, history: History, now: Published, has_backtest: bool, plan: Plan
) -> Iterator[Rows]:
    outlook, metrics = now.outlook, forecast_metrics(now)
    known = next(iter(outlook.blends.values())).candidates.known
    whole = known.company or known
    periods = len(whole.past.totals if whole.past else whole.history.totals(whole.metric))
    is_contracted = any(CONTRACTS in each for each in outlook.weights.values())
    if not has_backtest:
        opening = history.opening_end - history.first_period
        yield note(
            segment,
            "The history is too short for a backtest, so the intervals are the model's alone.",
            f"{opening + PERIODS_BEFORE_AN_ORIGIN + 1} complete periods.",
        )
    elif periods <= plan.per_year and not is_contracted:
        yield note(
            segment,
            "No time of year has been seen twice, so a season is hard to tell from growth, and "
            "yearly renewals that have yet to come due are not in the forecast. The range is wide "
            "for any time of year that has not been seen at all.",
            f"More than {plan.per_year} complete periods, or attrition_earlier_totals.",
        )
    apart = outlook.blends[REVENUE].candidates.apart if REVENUE in outlook.blends else None
    if apart and known.company is None:
        share = apart.cells.sum() / (outlook.total(REVENUE).sum() or 1)
        yield note(
            segment,
            f"Dominant customers are forecast on their own, and bring {share:.0%} of the revenue."
            if share > 0
            else "A giant order, or a dominant customer who has stopped, is not expected again.",
            None,
        )
    if undefined := sorted(history.metrics.keys() - metrics):
        yield note(
            segment,
            f"No forecast of {', '.join(undefined)}: the denominator has always been zero.",
            "Activity with positive revenue in a complete period.",
        )
    if lone := sorted(RATIOS.keys() & set(history.direct)):
        yield note(
            segment,
            f"No totals of {', '.join(lone)}: a ratio cannot be summed over cohorts.",
            "Its numerator and denominator, as metrics over the same cohorts.",
        )
    for metric, pin in sorted(plan.pins.items()):
        is_followed = list(outlook.weights.get(metric, ())) == [pin]
        if metric in history.metrics and not is_followed and not is_retired(pin, plan):
            yield note(
                segment,
                f"{metric} is pinned to {pin}, which cannot be fitted here, so it has the default.",
                "For sbg, customers who have churned; for a ratio, a row of the seed; for a method "
                f"of totals, {PERIODS_BEFORE_AN_ORIGIN} complete periods; for company_share, "
                "several segments.",
            )


def retired_pin_notes(plan: Plan) -> Iterator[Rows]:
    for metric, pin in sorted(plan.pins.items()):
        if is_retired(pin, plan):
            yield note(
                None,
                f"{metric} is pinned to {pin}, which is no longer a method, so it has the default.",
                "No pin, or another one, such as apc_recent.",
            )
