"""Checks on the user's pins and handovers."""

from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

from attrition.forecast.history import ACTIVE, RATIOS, History, Plan
from attrition.forecast.methods.registry import METHODS
from attrition.forecast.published.replay import PER_METRIC

PINS, HANDOVERS = "attrition_forecast_pins", "attrition_forecast_handovers"
# Earlier releases had these methods, and a configuration that pins one must still open.
RETIRED = ("apc_latest", "adjusted_decay", "adjusted_survival")


def is_retired(pin: str, plan: Plan) -> bool:
    return pin in RETIRED and all(pin != each.specification for each in plan.specifications)


def without_idle_pins(plan: Plan, segments: Collection[History]) -> Plan:
    """A pin that no segment can follow must not switch off the rules of the default."""
    listed = {each.specification for each in plan.specifications}

    def can_follow(history: History, metric: str, pin: str) -> bool:
        lacks_churn = history.sizes is not None and history.survivors is None
        return pin in listed or not (
            pin in RETIRED
            or (pin in METHODS and metric in history.derived)
            or (pin == "sbg" and lacks_churn)
            or (pin == "company_share" and len(segments) == 1)
        )

    kept = {
        metric: pin
        for metric, pin in plan.pins.items()
        if any(can_follow(each, metric, pin) for each in segments)
    }
    return replace(plan, pins=kept)


def find_mistake(plan: Plan, metrics: Collection[str]) -> str | None:
    if not plan.specifications:
        return "The seed forecast_specifications is empty. Keep at least one row."
    derived = {m: parts for m, parts in RATIOS.items() if all(p in metrics for p in parts)}
    known = {*metrics, *derived}
    for variable, named in ((PINS, plan.pins), (HANDOVERS, plan.handovers)):
        for metric in named:
            if metrics and metric not in known:
                return f"{variable}: there is no metric {metric}. Use {', '.join(sorted(known))}."

    candidates = {PER_METRIC, *METHODS, *(each.specification for each in plan.specifications)}
    for metric, pin in plan.pins.items():
        if pin not in candidates and pin not in RETIRED:
            nearest = get_close_matches(pin, sorted(candidates), n=1, cutoff=0)[0]
            return f"{PINS}.{metric}: there is no specification {pin}. Did you mean {nearest}?"
        if metric in derived and derived[metric][0] in {*plan.pins, *plan.handovers}:
            return (
                f"{PINS}: pinning {metric} sets {derived[metric][0]}, which has a pin or a "
                "handover of its own. Keep one of the two."
            )
    for metric, handover in plan.handovers.items():
        if metric in derived:
            return f"{HANDOVERS}: {metric} is a ratio of two forecasts. Hand over one of those."
        lacks_active = metric == ACTIVE or (metrics and ACTIVE not in metrics)
        if handover.method == "active_times_conversion" and lacks_active:
            return f"{HANDOVERS}.{metric}: {handover.method} needs {ACTIVE} as another metric."
    return None
