"""From a risk score to a probability, by what followed such scores at earlier landmarks.

Platt's (1999) logistic scaling, with bends. Isotonic regression would tie many scores together.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from attrition.arrays import Flags, Floats, Integers
from attrition.churn.panel import HORIZON_WEEKS
from attrition.churn.risk.level import forecast_level

# Closer together at the top, where the risk rises fastest and the lists are drawn from.
KNOT_QUANTILES = (0, 0.1, 0.5, 0.8, 0.95, 1)
# The curve is straight within a hundredth of the scores, so finer cells would change nothing.
BINS = 100
LEAST_SLOPE = 1e-3  # A flat stretch would throw the ranking away.
# Prior standard deviations, in log odds. A slope is for one standard deviation of the score.
SLOPE_SPREAD, BEND_SPREAD, LANDMARK_SPREAD = 3.0, 0.3, 0.5


@dataclass(frozen=True)
class Calibration:
    """Log odds that rise with the score in straight pieces, and stay level beyond the knots."""

    knots: Floats
    log_odds: Floats

    def probability(self, score: Floats) -> Floats:
        probability: Floats = expit(np.interp(score, self.knots, self.log_odds))
        return probability


def calibrate(score: Floats, lost: Flags, landmark: Integers, week: int) -> Calibration:
    """Each landmark has a level of its own, from which the level in `week` is forecast."""
    ordered = np.sort(score)  # Quantiles are then several times quicker.
    knots = np.unique(np.quantile(ordered, KNOT_QUANTILES))
    scale = float(score.std()) or 1.0
    weeks, position = np.unique(landmark, return_inverse=True)
    # Rows with nearly the same score and the same landmark are fitted as one cell.
    edges = np.quantile(ordered, np.arange(1, BINS) / BINS)
    cell = position * BINS + np.searchsorted(edges, score)
    cells = np.flatnonzero(np.bincount(cell))
    # Overlapping horizons see the same outcome several times.
    overlap = len(np.unique(weeks % HORIZON_WEEKS))
    size = np.bincount(cell)[cells] / overlap
    losses = np.bincount(cell, lost)[cells] / overlap
    mean_score = np.bincount(cell, score)[cells] / overlap / size
    pieces = _pieces(mean_score, knots) / scale
    centre = np.average(pieces, axis=0, weights=size)
    inputs = np.column_stack([np.ones(len(cells)), pieces - centre])
    slopes = len(knots) - 1
    group = cells // BINS  # Each cell's landmark.

    rate = (losses.sum() + 0.5) / (size.sum() + 1)
    bends = np.diff(np.eye(slopes), axis=0)
    penalty = np.eye(1 + slopes + len(weeks)) / LANDMARK_SPREAD**2 / overlap
    penalty[0, 0] = 1 / SLOPE_SPREAD**2
    penalty[1 : 1 + slopes, 1 : 1 + slopes] = (
        np.eye(slopes) / SLOPE_SPREAD**2 + bends.T @ bends / BEND_SPREAD**2
    )
    # In units of their rough standard errors the parameters converge in a few steps.
    information = np.concatenate([size @ inputs**2, np.bincount(group, size)]) * rate * (1 - rate)
    unit = (information + penalty.diagonal()) ** -0.5

    def loss(scaled: Floats) -> tuple[float, Floats]:
        values = scaled * unit
        odds = logit(rate) + inputs @ values[: 1 + slopes] + values[1 + slopes :][group]
        miss = size * expit(odds) - losses
        pull = penalty @ values
        gradient = np.concatenate([miss @ inputs, np.bincount(group, miss)]) + pull
        misfit = size @ np.logaddexp(0, odds) - losses @ odds
        return misfit + values @ pull / 2, gradient * unit

    least = np.full(len(unit), -np.inf)
    least[1 : 1 + slopes] = LEAST_SLOPE
    bounds = [(bound, None) for bound in least / unit]
    fit = minimize(loss, np.zeros(len(unit)), jac=True, method="L-BFGS-B", bounds=bounds)
    intercept, slope, levels = np.split(fit.x * unit, [1, 1 + slopes])
    level = forecast_level(weeks, levels, unit[1 + slopes :] / overlap**0.5, week)
    curve = (_pieces(knots, knots) / scale - centre) @ slope
    return Calibration(knots, logit(rate) + intercept + level + curve)


def _pieces(score: Floats, knots: Floats) -> Floats:
    """How far each score reaches into each stretch between knots."""
    reach: Floats = np.clip(score[:, None], knots[:-1], knots[1:]) - knots[:-1]
    return reach
