"""Checks on the user's pins and handovers."""

from collections.abc import Collection
from difflib import get_close_matches

from attrition.forecast.history import ACTIVE, RATIOS, Plan
from attrition.forecast.methods.registry import METHODS
from attrition.forecast.published.replay import PER_METRIC

PINS, HANDOVERS = "attrition_forecast_pins", "attrition_forecast_handovers"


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
        if pin not in candidates:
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
