"""Models of the totals themselves, which read no cohort."""

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.methods.known import Known

SHARE_HALF_LIFE_YEARS = 0.5  # long enough to even out a small segment's lumps


def structural(known: Known) -> Floats | None:
    """A level, a fading trend and a season (Harvey, 1989). See `models/structural.py`."""
    return known.past.structure.totals if known.past else None


def company_share(known: Known) -> Floats | None:
    """The segment's recent share of the company's structural forecast.

    This is top-down forecasting by historical proportions (Gross and Sohl, 1990). It lends the
    company's season and trend to a segment that is too small to show its own.
    """
    whole = known.company and known.company.past
    if not (known.past and whole):
        return None
    count = min(len(known.past.totals), len(whole.totals))
    weights = 0.5 ** (np.arange(count)[::-1] / known.plan.per_year / SHARE_HALF_LIFE_YEARS)
    own, together = (weights @ each.totals[-count:] for each in (known.past, whole))
    return whole.structure.totals * float(own / together) if together > 0 else None
