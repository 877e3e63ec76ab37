"""Making the six customer metrics agree with one another."""

from collections.abc import Mapping

import numpy as np

from attrition.forecast.triangle import Floats, Triangle, ratio

COUNTS = ("active_customers", "paying_customers", "orders")
ADDITIVE = (*COUNTS, "revenue")
RATIOS = {
    "conversion_rate": ("paying_customers", "active_customers"),
    "revenue_per_payer": ("revenue", "paying_customers"),
}


def reconcile(forecasts: Mapping[str, Floats], cohort_size: Floats) -> dict[str, Floats]:
    """Cohort size limits active customers, they limit payers, and only payers buy."""
    active = np.clip(forecasts["active_customers"], 0, cohort_size[:, None])
    paying = np.clip(forecasts["paying_customers"], 0, active)
    revenue = forecasts["revenue"]
    return {
        "active_customers": active,
        "paying_customers": paying,
        "orders": np.where(paying > 0, np.maximum(forecasts["orders"], paying), 0),
        "revenue": np.where(paying > 0, revenue, np.minimum(revenue, 0)),
    }


def derive_ratios(
    forecasts: Mapping[str, Floats], history: Mapping[str, Triangle]
) -> dict[str, Floats]:
    """Divide the parts. Where nobody is expected, give the ratio over the segment's history."""
    derived = {}
    for metric, (above, below) in RATIOS.items():
        total = np.nansum(history[below].values)
        usual = np.nansum(history[above].values) / total if total > 0 else np.nan
        expected = forecasts[below] > 0
        derived[metric] = np.where(expected, ratio(forecasts[above], forecasts[below]), usual)
    return derived


def limit_bounds(
    forecasts: Mapping[str, Floats],
    bounds: Mapping[str, tuple[Floats, Floats]],
    cohort_size: Floats,
    has_net_refunds: bool,
) -> dict[str, tuple[Floats, Floats]]:
    """Keep bounds to values that can occur, and around their forecast."""
    limited: dict[str, tuple[Floats, Floats]] = {}
    for metric in (*ADDITIVE, *RATIOS):
        pair = np.stack(bounds[metric])
        if metric in COUNTS:
            # A lower bound of 0.02 customers would exclude zero, often the likeliest outcome.
            pair = pair.round()
        if not (has_net_refunds and metric in ("revenue", "revenue_per_payer")):
            pair = np.maximum(pair, 0)
        if metric == "active_customers":
            pair = np.minimum(pair, cohort_size[:, None])
        elif metric == "paying_customers":
            pair = np.minimum(pair, np.stack(limited["active_customers"]))
        elif metric == "conversion_rate":
            pair = np.minimum(pair, 1)
        forecast = forecasts[metric]
        limited[metric] = np.minimum(pair[0], forecast), np.maximum(pair[1], forecast)
    return limited
