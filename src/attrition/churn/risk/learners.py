"""The models that are compared. Each learns a score that rises with the hazard of the event.

XGBoost grows the trees. scikit-survival's rank no better, and take 50 to 200 times as long.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray
from scipy.special import logit

from attrition.arrays import Flags, Floats, Integers
from attrition.churn.cox.fit import CoxFit, fit_cox
from attrition.churn.panel import HORIZON_WEEKS, Cohort, Panel

# A stretch of tenure needs about this many events before its own hazard outweighs the average.
PRIOR_EVENTS = 20
# Risk changes most in the first quarter, and again after the first year.
TENURE_BENDS = (13, 52)
# Prior standard deviations of a coefficient, from next to no effect to a large one.
RIDGE_SPREADS = (0.03, 0.06, 0.12, 0.25, 0.5, 1.0)
# For each fold. More trees cost time, and no longer raise the concordance.
FOREST_TREES = 40
FEWEST_COLUMNS = 4
# A leaf's hazard is then known to within about a third.
EVENTS_IN_LEAF = 10
# At a learning rate of at most 0.1, which applies from this many events.
BOOSTING_ROUNDS = 100
EVENTS_AT_FULL_RATE = 2_000
_TREES = {"nthread": 1, "seed": 0, "max_bin": 64, "verbosity": 0}


@dataclass(frozen=True)
class Features:
    matrix: Floats
    tenure: Integers
    silent_weeks: Floats

    def take(self, rows: Integers) -> "Features":
        return Features(self.matrix.take(rows, axis=0), self.tenure[rows], self.silent_weeks[rows])

    @cached_property
    def for_trees(self) -> NDArray[np.float32]:
        """In the precision that xgboost works in."""
        return np.concatenate([self.matrix, self.tenure[:, None]], axis=1, dtype=np.float32)


@dataclass(frozen=True)
class Lesson:
    """What a model may learn from."""

    panel: Panel
    features: Features  # Of every panel row.
    cohort: Cohort
    landmark: Integers  # Of each cohort row. Each landmark has its own baseline hazard.
    weeks: Flags  # The panel rows of the same customers and period.
    is_inferred: bool


Scorer = Callable[[Features], Floats]
Learner = Callable[[Lesson], Scorer]
LogRisk = Callable[[Floats], Floats]


def learn_recency(lesson: Lesson) -> Scorer:
    """Silence is taken to be bad: it brings churn nearer, and a return further off."""
    sign = -1 if lesson.is_inferred else 1
    return lambda features: sign * np.log1p(features.silent_weeks)


def learn_cox(lesson: Lesson) -> Scorer:
    cohort = lesson.cohort
    seen = lesson.features.take(cohort.rows)

    def inputs(features: Features) -> Floats:
        tenure = features.tenure.clip(seen.tenure.min(), seen.tenure.max())
        bends = [np.log1p(np.maximum(tenure, bend)) for bend in (0, *TENURE_BENDS)]
        return np.column_stack([features.matrix, *bends])

    matrix = inputs(seen)
    start, names = np.zeros(len(matrix)), _names(matrix)
    fit = fit_cox(start, cohort.duration, cohort.event, matrix, names, strata=lesson.landmark)
    ridge = _shrink(fit, _overlap(lesson))
    return lambda features: ridge.linear_predictor(inputs(features))


def learn_time_varying_cox(lesson: Lesson) -> Scorer:
    return with_weekly_coefficients_of(lesson)(lesson)


def with_weekly_coefficients_of(lesson: Lesson) -> Learner:
    """A time-varying Cox learner that has only its baseline left to learn, on the same panel."""
    log_risk = _learn_weekly_log_risk(lesson)
    return partial(_add_tenure_baseline, log_risk, log_risk(lesson.features.matrix))


def _learn_weekly_log_risk(lesson: Lesson) -> LogRisk:
    panel, rows = lesson.panel, lesson.weeks
    matrix = lesson.features.matrix.compress(rows, axis=0)
    if not matrix.size:
        return lambda covariates: np.zeros(len(covariates))
    fit = fit_cox(panel.start[rows], panel.stop[rows], panel.event[rows], matrix, _names(matrix))
    return _shrink(fit, 1).linear_predictor


def _add_tenure_baseline(log_risk: LogRisk, by_row: Floats, lesson: Lesson) -> Scorer:
    """Add the baseline hazard over the coming 13 weeks of tenure.

    That carries peaks such as a yearly renewal. Shrinking towards the average keeps the oldest
    customers, whose coming tenure few have reached, from getting a hazard of zero.
    """
    panel, rows = lesson.panel, lesson.weeks
    start, stop, event = panel.start[rows], panel.stop[rows], panel.event[rows]
    size = int(panel.stop.max()) + HORIZON_WEEKS + 1
    predictor = by_row[rows]
    risk = np.exp(predictor - predictor.max(initial=0))
    exposure = np.cumsum(np.bincount(start, risk, size) - np.bincount(stop, risk, size)).clip(0)
    events = np.bincount(stop[event] - 1, minlength=size)
    expected = exposure * events.sum() / (exposure.sum() or 1)
    found, average = (
        np.convolve(each, np.ones(HORIZON_WEEKS), "valid") + PRIOR_EVENTS
        for each in (events, expected)
    )
    return lambda features: log_risk(features.matrix) + np.log(found / average)[features.tenure]


def learn_forest(lesson: Lesson) -> Scorer:
    """A relative-risk forest: splits by the log-rank statistic, leaves of observed over expected.

    Squared error on that ratio, weighted by the expected events, gives exactly those splits.
    See LeBlanc and Crowley (1992), "Relative risk trees for censored survival data", and Ishwaran
    and others (2008), "Random survival forests".
    """
    forest = {
        "num_parallel_tree": FOREST_TREES,
        "subsample": 0.632,
        "colsample_bynode": _column_share(lesson, 0.3),
        "max_depth": 8,
        "learning_rate": 1,
        "min_child_weight": _events_in_leaf(lesson),
        "base_score": 1,
    }
    ratio = _grow(_event_ratios(lesson), forest, 1)
    return lambda features: np.log(ratio(features).clip(1e-3))


def learn_boosted(lesson: Lesson) -> Scorer:
    """Boosts the likelihood of proportional hazards, on the Nelson-Aalen baseline.

    Ridgeway (1999), "The state of boosting", Computing Science and Statistics 31.
    """
    cohort = lesson.cohort
    rarer = min(cohort.event.sum(), (~cohort.event).sum())
    boosting: dict[str, Any] = {
        "max_depth": 3,
        "subsample": 0.7,
        "colsample_bynode": _column_share(lesson, 0.5),
        "reg_lambda": EVENTS_IN_LEAF,
        "min_child_weight": _events_in_leaf(lesson),
        # Fewer events bear less fitting.
        "learning_rate": 0.1 * np.clip(rarer / EVENTS_AT_FULL_RATE, 0.04, 1) ** 0.5,
    }
    if cohort.duration.max() > 1:
        poisson = {"objective": "count:poisson", "max_delta_step": 0.3, "base_score": 1}
        return _grow(_event_ratios(lesson), boosting | poisson, BOOSTING_ROUNDS)
    # Over a single interval the outcome is a plain yes or no.
    rows = xgboost.DMatrix(
        lesson.features.take(cohort.rows).for_trees,
        cohort.event,
        base_margin=logit(_expected_events(cohort, lesson.landmark).clip(0.001, 0.999)),
        nthread=1,
    )
    return _grow(rows, boosting | {"objective": "binary:logistic"}, BOOSTING_ROUNDS)


LEARNERS: dict[str, Learner] = {
    "recency": learn_recency,
    "cox": learn_cox,
    "time_varying_cox": learn_time_varying_cox,
    "survival_forest": learn_forest,
    "boosted_survival": learn_boosted,
}


def _names(matrix: Floats) -> list[str]:
    return [str(column) for column in range(matrix.shape[1])]


def _shrink(fit: CoxFit, overlap: int) -> CoxFit:
    """A ridge on the likelihood's quadratic form, with the strength the estimates support best.

    Covariates that nearly coincide would otherwise get large coefficients of opposite signs.
    """
    fit = replace(fit, optimum=None)  # A scorer has no need to keep the data alive.
    if not fit.converged or not fit.names:
        return replace(fit, coefficients=0 * fit.coefficients)
    noise, axes = np.linalg.eigh(overlap * fit.covariance)
    estimates, signal = axes.T @ fit.coefficients, np.square(RIDGE_SPREADS)[:, None]
    variance = signal + noise.clip(0)
    best = (np.log(variance) + estimates**2 / variance).sum(axis=1).argmin()
    return replace(fit, coefficients=axes @ (estimates * signal[best] / variance[best]))


def _column_share(lesson: Lesson, share: float) -> float:
    """A branch ends if none of the columns drawn can split it, so never draw only a few."""
    return min(max(share, FEWEST_COLUMNS / (int(lesson.features.matrix.shape[1]) + 1)), 1.0)


def _overlap(lesson: Lesson) -> int:
    """How many landmarks see each event."""
    return len(np.unique(lesson.landmark % HORIZON_WEEKS))


def _events_in_leaf(lesson: Lesson) -> float:
    return float(min(EVENTS_IN_LEAF * _overlap(lesson), lesson.cohort.event.sum() / 8))


def _expected_events(cohort: Cohort, landmark: Integers) -> Floats:
    """Each row's Nelson-Aalen cumulative hazard, among the rows of its landmark."""
    group, width = landmark - landmark.min(), int(cohort.duration.max()) + 1
    cell, size = group * width + cohort.duration, (int(group.max()) + 1) * width
    ending = np.bincount(cell, minlength=size).reshape(-1, width)
    at_risk = ending[:, ::-1].cumsum(axis=1)[:, ::-1]
    events = np.bincount(cell[cohort.event], minlength=size).reshape(-1, width)
    expected: Floats = (events / at_risk.clip(1)).cumsum(axis=1).ravel()[cell]
    return expected


def _event_ratios(lesson: Lesson) -> xgboost.DMatrix:
    cohort = lesson.cohort
    expected = _expected_events(cohort, lesson.landmark).clip(1e-6)
    matrix = lesson.features.take(cohort.rows).for_trees
    return xgboost.DMatrix(matrix, cohort.event / expected, weight=expected, nthread=1)


def _grow(rows: xgboost.DMatrix, parameters: dict[str, Any], rounds: int) -> Scorer:
    booster = xgboost.train(_TREES | parameters, rows, rounds)
    return lambda features: np.asarray(
        booster.inplace_predict(features.for_trees, predict_type="margin"), np.float64
    )
