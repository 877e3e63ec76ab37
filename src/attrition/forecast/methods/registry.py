"""The members of the default forecast, and the share that each starts with."""

from collections.abc import Callable
from typing import NamedTuple

from attrition.forecast.methods import cohorts, simple, survivors, totals
from attrition.forecast.methods.known import Forecaster, Known


class Method(NamedTuple):
    forecast: Forecaster
    shares: tuple[float, float, float, float]  # by `Stage`: settled, growing, closed and glimpsed
    aptness: Callable[[Known], float] = lambda _: 1.0  # multiplies the share


# In real settled businesses, totals have been forecast better as totals than as sums of cohorts. In
# a growing one the cohorts know what is still piling up, and in a closed one how fast it drains.
METHODS = {
    "apc": Method(cohorts.apc, (0.1, 0.4, 0.1, 0.04)),
    "apc_recent": Method(cohorts.apc_recent, (0.05, 0.2, 0.05, 0.02)),
    # It rests on no prior, so even a tiny share takes over where it has been all but exact.
    "decay_pooled_12": Method(cohorts.chain_ladder, (0.0002, 0.02, 0.5, 0.0002)),
    "sbg": Method(survivors.beta_geometric, (0.08, 0.25, 0.1, 0.08)),
    "structural": Method(totals.structural, (0.4, 0.3, 0.15, 0.4)),
    "company_share": Method(totals.company_share, (0.3, 0.1, 0.05, 0.3)),
    "last_three": Method(simple.last_three, (0.1, 0.08, 0.2, 0.06)),
    "last_year": Method(simple.last_year, (0.35, 0.03, 0.01, 0.48), simple.likeness_to_last_year),
}
