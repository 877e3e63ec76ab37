"""Forecast the level of churn at a landmark from its level at earlier ones.

The level is a Gaussian process: a drift, a yearly season, passing shocks and sampling noise. A
short history cannot tell these apart, so every mix is weighted by how well it explains the past.
Rasmussen and Williams (2006), Gaussian Processes for Machine Learning, chapters 2, 4 and 5.
"""

from itertools import product

import numpy as np
from scipy.special import softmax

from attrition.arrays import Floats, Integers
from attrition.churn.panel import HORIZON_WEEKS

YEAR = 52.18
# Standard deviations in log odds, from none to very large. The drift's is over a year.
DRIFTS = (0, 0.1, 0.3, 0.8)
SEASONS = (0, 0.1, 0.25, 0.6)
SHOCKS = (0.02, 0.08, 0.2)
# Four years, which show a season several times and keep the matrices small.
LANDMARKS = 48


def forecast_level(landmarks: Integers, levels: Floats, errors: Floats, week: int) -> float:
    """`landmarks` are weeks in rising order, and `errors` the levels' standard errors."""
    landmarks, levels, errors = landmarks[-LANDMARKS:], levels[-LANDMARKS:], errors[-LANDMARKS:]
    weeks = np.append(landmarks, week)
    apart = np.abs(weeks[:, None] - weeks)
    walk = (np.minimum(weeks[:, None], weeks) - weeks[0]) / YEAR
    yearly = np.exp(-3 * np.sin(np.pi * apart / YEAR) ** 2)
    # Horizons that overlap share most of their outcomes.
    shared = 0.8 * np.clip(1 - apart / HORIZON_WEEKS, 0, 1) + 0.2 * (apart == 0)
    # Until a year has come round, any rise fits a season, which would send the level back to
    # where the data began. A young customer base drifts away from there for good.
    seasons = SEASONS if np.ptp(landmarks) >= int(YEAR) else SEASONS[:1]
    variances = np.square(list(product(DRIFTS, seasons, SHOCKS)))  # A row for each mix.
    drift, season, shock = variances.T[:, :, None, None]
    covariance = 1 + drift * walk + season * yearly + shock * shared
    past = covariance[:, :-1, :-1] + shared[:-1, :-1] * np.outer(errors, errors)
    weights = np.linalg.solve(past, levels)
    evidence = -(weights @ levels + np.linalg.slogdet(past)[1]) / 2
    forecasts = (covariance[:, -1, :-1] * weights).sum(axis=1)
    return float(softmax(evidence) @ forecasts)
