"""Let each segment's own record move the scores that a shared model gives it.

Its losses over those expected, shrunk towards 1: the credibility of Bühlmann (1967), "Experience
rating and credibility", ASTIN Bulletin 4(3).
"""

import numpy as np
import pandas as pd

from attrition.arrays import Floats
from attrition.churn.panel import HORIZON_WEEKS
from attrition.churn.risk.learners import Features
from attrition.churn.risk.models import RiskModel
from attrition.churn.segments import Segment

# A segment's record counts for half once it should have had this many losses. That suits segments
# whose hazards differ by about a half.
_PRIOR_LOSSES = 4


def hazard_factors(segment: Segment, model: RiskModel, every_row: Features, week: int) -> Floats:
    """By customer number, from what was known when `week` began. All 1 in a real segment."""
    if segment.own_segments is None:
        return np.ones(len(segment.customer_keys))
    panel = segment.panel
    rows = np.flatnonzero(panel.ended_by(week))
    weekly = -np.log1p(-model.probability(every_row.take(rows)).clip(max=0.999)) / HORIZON_WEEKS
    expected = weekly * (panel.stop - panel.start)[rows]
    expected *= panel.event[rows].sum() / expected.sum()
    group, names = pd.factorize(segment.own_segments)
    found, due = (
        np.bincount(group[panel.customer[rows]], each, len(names)) + _PRIOR_LOSSES
        for each in (panel.event[rows], expected)
    )
    factors: Floats = (found / due)[group]
    return factors
