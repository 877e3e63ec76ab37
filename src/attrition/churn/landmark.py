"""From a weekly hazard to the chance of being lost within the horizon.

Holding this week's covariates fixed for 13 weeks overstates extremes, since a bad week is usually
followed by ordinary ones. So the Cox risk is one input to a regression on what really happened in
the 13 weeks after earlier landmarks.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import SplineTransformer

from attrition.churn.panel import HORIZON_WEEKS, Flags, Floats, Integers, Panel

PRIOR_EVENTS = 20
PRIOR_INFORMATION = 5  # Keeps a landmark with a handful of customers from making a large miss.
YEAR = 52
FEWEST_YEAR_PAIRS = 6
FOLDS = 3
INVERSE_PENALTIES = (0.0003, 0.003, 0.03, 0.3)


def tenure_effect(panel: Panel, log_risk: Floats, training: Flags) -> Floats:
    """Each row's log baseline hazard over the horizon ahead, relative to the average.

    It carries peaks such as a yearly renewal. Shrinking towards the average keeps the oldest
    customers, whose coming tenure few have reached, from getting a hazard of zero.
    """
    size = int(panel.stop.max()) + HORIZON_WEEKS + 1
    start, stop = panel.start[training], panel.stop[training]
    risk = np.exp(log_risk[training] - log_risk[training].max())
    exposure = np.cumsum(np.bincount(start, risk, size) - np.bincount(stop, risk, size)).clip(0)
    events = np.bincount(stop[panel.event[training]] - 1, minlength=size)
    expected = exposure * events.sum() / exposure.sum()
    window = np.ones(HORIZON_WEEKS)
    ratio = (np.convolve(events, window, "valid") + PRIOR_EVENTS) / (
        np.convolve(expected, window, "valid") + PRIOR_EVENTS
    )
    effect: Floats = np.log(ratio)[panel.start]
    return effect


def horizon_probabilities(
    panel: Panel, matrix: Floats, cox_risk: Floats, landmarks: Flags, scored: Flags
) -> Floats:
    """Learn from the `landmarks` rows and return a probability for each `scored` row."""
    rows = np.concatenate([np.flatnonzero(landmarks), np.flatnonzero(scored)])
    known = int(landmarks.sum())
    curves = [_curve(values[rows], known) for values in (cox_risk, np.log1p(panel.start))]
    inputs = np.column_stack([matrix[rows], *curves])
    lost, weeks = panel.lost[landmarks], panel.week[landmarks]
    # Overlapping horizons see the same outcome several times.
    overlap = len(np.unique(weeks % HORIZON_WEEKS))
    strength = _best_inverse_penalty(inputs[:known], lost, panel.customer[landmarks], overlap)
    log_odds = _regression(strength / overlap).fit(inputs[:known], lost).decision_function(inputs)
    misses = _misses(weeks, lost, expit(log_odds[:known]))
    shift = expected_miss(misses, int(panel.week[scored][0]))
    probabilities: Floats = expit(log_odds[known:] + shift)
    return probabilities


def expected_miss(misses: Mapping[int, float], week: int) -> float:
    """The latest year's mean miss, plus as much of last year's season as has been recurring."""
    newest = max(misses)
    usual = float(np.mean([miss for at, miss in misses.items() if at > newest - YEAR]))
    pairs = [(misses[at - YEAR], miss) for at, miss in misses.items() if at - YEAR in misses]
    if len(pairs) < FEWEST_YEAR_PAIRS or week - YEAR not in misses:
        return usual
    before, after = np.array(pairs).T
    recurrence = np.clip(np.cov(before, after)[0, 1] / (before.var(ddof=1) + 1e-12), 0, 1)
    return float(usual + recurrence * (misses[week - YEAR] - usual))


def _misses(weeks: Integers, lost: Flags, fitted: Floats) -> dict[int, float]:
    """How far each landmark's outcomes lay above the fit, in log odds."""
    landmarks, position = np.unique(weeks, return_inverse=True)
    information = np.bincount(position, fitted * (1 - fitted)) + PRIOR_INFORMATION
    sizes = np.bincount(position, lost - fitted) / information
    return dict(zip(landmarks.tolist(), sizes.tolist(), strict=True))


def _curve(values: Floats, known: int) -> Floats:
    """A line plus a spline, flat beyond the range of the first `known` values."""
    seen = values[:known]
    if np.ptp(seen) < 1e-9:
        return np.zeros((len(values), 1))
    line = ((values.clip(seen.min(), seen.max()) - seen.mean()) / seen.std())[:, None]
    spline = SplineTransformer(n_knots=5, degree=2).fit(line[:known])
    # Doubling gives a bend about the same penalty as a slope.
    return np.column_stack([line, 2 * spline.transform(line)])


def _regression(inverse_penalty: float) -> LogisticRegression:
    return LogisticRegression(C=inverse_penalty, solver="newton-cholesky", warm_start=True)


def _best_inverse_penalty(inputs: Floats, lost: Flags, customer: Integers, overlap: int) -> float:
    """Cross-validate with whole customers held out."""
    if min(lost.sum(), (~lost).sum()) > 5_000 * overlap:
        return INVERSE_PENALTIES[-1]  # The data outweigh any of the penalties.
    fold = np.unique(customer, return_inverse=True)[1] % FOLDS
    losses = np.zeros(len(INVERSE_PENALTIES))
    for held_out in (fold == number for number in range(FOLDS)):
        if not held_out.any() or len(np.unique(lost[~held_out])) < 2:
            continue
        model = _regression(1)
        for index, strength in enumerate(INVERSE_PENALTIES):
            model.set_params(C=strength / overlap).fit(inputs[~held_out], lost[~held_out])
            log_odds = model.decision_function(inputs[held_out])
            losses[index] += np.logaddexp(0, np.where(lost[held_out], -log_odds, log_odds)).sum()
    return INVERSE_PENALTIES[int(losses.argmin())]
