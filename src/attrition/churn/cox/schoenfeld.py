"""Test whether a Cox model's hazard ratios stay the same over time.

Grambsch and Therneau (1994), "Proportional hazards tests and diagnostics based on weighted
residuals", Biometrika 81(3).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import chi2, rankdata

from attrition.arrays import Floats
from attrition.churn.cox.fit import CoxFit

# A trend with less than this share of its information to itself cannot be told from its level.
_RANK_TOLERANCE = 1e-8


@dataclass(frozen=True)
class TrendTest:
    """A chi-squared test. A small `p_value` says hazards are not proportional."""

    statistic: float
    degrees_of_freedom: int
    p_value: float


@dataclass(frozen=True)
class Proportionality:
    """A column whose effect is seen at only one time cannot be tested and is left out."""

    by_name: dict[str, TrendTest]
    overall: TrendTest | None


def check_proportional_hazards(fit: CoxFit) -> Proportionality:
    """Test the scaled Schoenfeld residuals for a trend in the rank of the event time.

    This is the exact score test for a coefficient that moves with that rank. The usual shortcut
    gives every risk set the same covariance, which is far from true of covariates that grow with
    tenure. Clustering is not allowed for.
    """
    if fit.optimum is None or not fit.names or not fit.converged:
        return Proportionality({}, None)
    point, kept = fit.optimum, np.ix_(fit.columns, fit.columns)
    rank = rankdata(point.design.risk.times[point.design.risk.event_time])
    centred = rank - rank.mean()
    score = (centred @ point.schoenfeld_residuals())[fit.columns]
    shared = (point.weighted_information(rank) - rank.mean() * point.information)[kept]
    own = point.weighted_information(centred**2)[kept]
    variance = own - shared @ fit.covariance @ shared
    floor = _RANK_TOLERANCE * (np.diag(own) + np.diag(point.information[kept]))
    testable = np.flatnonzero(np.diag(variance) > floor).tolist()
    return Proportionality(
        by_name={fit.names[column]: _score_test(score, variance, [column]) for column in testable},
        overall=_score_test(score, variance, testable) if testable else None,
    )


def _score_test(score: Floats, variance: Floats, columns: Sequence[int]) -> TrendTest:
    scale = np.sqrt(np.diag(variance)[columns])
    values, axes = np.linalg.eigh(variance[np.ix_(columns, columns)] / np.outer(scale, scale))
    free = values > _RANK_TOLERANCE
    statistic = float(np.sum((score[columns] / scale @ axes[:, free]) ** 2 / values[free]))
    freedom = int(free.sum())
    return TrendTest(statistic, freedom, float(chi2.sf(statistic, freedom)))
