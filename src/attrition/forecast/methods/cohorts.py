"""Methods that follow each cohort as it ages."""

from attrition.arrays import Floats
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.methods.known import Known
from attrition.forecast.specifications import Specification

POOLED_DECAY = Specification(
    specification="decay_pooled_12", basis="decay", estimator="pooled", window_size=12
)


def apc(known: Known) -> Floats:
    """A Poisson regression on age, period and cohort. See `models/apc.py`."""
    return known.model.cells


def apc_recent(known: Known) -> Floats:
    """The same, with each cohort moved by its recent misses, as in credibility theory."""
    return known.model.corrected


def chain_ladder(known: Known) -> Floats | None:
    """Each age's ratio to the age before, pooled over 12 cohorts: the actuaries' chain ladder."""
    if known.triangle.ages.max() == 0:
        return None
    plan = known.plan
    path: Floats = forecast_grid(known.triangle, [POOLED_DECAY], plan.horizon, plan.max_ratio)[0]
    return path
