"""Shifted-beta-geometric retention: each customer has a fixed chance of leaving in a period.

From Fader and Hardie (2007), "How to project customer retention".
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.optimize import minimize

from attrition.arrays import Floats, Integers
from attrition.forecast.triangle import Triangle

LOG_LIMIT = 12.0  # with customers all alike, alpha and beta would both run to infinity


@dataclass(frozen=True)
class BetaGeometric:
    """Those chances follow a beta distribution."""

    alpha: float
    beta: float
    log_likelihood: float

    @classmethod
    def fit(cls, survivors: Triangle) -> Self | None:
        """Maximum likelihood over all cohorts. None until someone has left and someone stayed."""
        values = survivors.values[~survivors.is_opening]
        paired = ~np.isnan(values[:, 1:] - values[:, :-1])
        stayed = values[:, 1:].sum(axis=0, where=paired)
        left = values[:, :-1].sum(axis=0, where=paired) - stayed
        if not (left.sum() > 0 and stayed.sum() > 0):
            return None
        return cls(*_maximise(tuple(left), tuple(stayed)))

    def retention(self, ages: Integers) -> Floats:
        """The share of those present at the age before who are still there at each age."""
        return (self.beta + ages - 1) / (self.alpha + self.beta + ages - 1)

    def project(self, survivors: Triangle, horizon: int) -> Floats:
        """[cohort, horizon], onward from each cohort's latest count."""
        known = ~np.isnan(survivors.values)
        last_age = known.shape[1] - 1 - np.argmax(known[:, ::-1], axis=1)[:, None]
        ages = survivors.target_ages(horizon)
        log_share = np.append(0, np.log(self.retention(np.arange(1, ages.max() + 1))).cumsum())
        path: Floats = survivors.at(last_age) * np.exp(log_share[ages] - log_share[last_age])
        return path


@lru_cache(maxsize=1)  # every metric of a segment asks for the same fit in turn
def _maximise(leavers: tuple[float, ...], stayers: tuple[float, ...]) -> tuple[float, float, float]:
    """Alpha, beta and the log-likelihood, from the numbers who left and stayed at each age."""
    left, stayed = np.array(leavers), np.array(stayers)
    before, total = np.arange(len(left)), left.sum() + stayed.sum()

    def cost(logs: Floats) -> tuple[float, Floats]:
        alpha, beta = np.exp(logs)
        both = alpha + beta + before
        likelihood = left @ np.log(alpha / both) + stayed @ np.log((beta + before) / both)
        common = ((left + stayed) / both).sum()
        slopes = [left.sum() - alpha * common, beta * (stayed @ (1 / (beta + before)) - common)]
        return -likelihood / total, -np.array(slopes) / total

    limits = [(-LOG_LIMIT, LOG_LIMIT)] * 2
    start = [0, np.clip(np.log(stayed.sum() / left.sum()), -LOG_LIMIT, LOG_LIMIT)]
    best = minimize(cost, start, jac=True, bounds=limits, tol=1e-12)
    alpha, beta = np.exp(best.x)
    return float(alpha), float(beta), float(-best.fun * total)


def never_rises(triangle: Triangle) -> bool:
    """Whether a ready-made triangle can be read as a count of survivors."""
    return not ((np.diff(triangle.values) > 0).any() or (triangle.values < 0).any())
