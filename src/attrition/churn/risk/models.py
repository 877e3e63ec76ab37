"""A fitted risk model: a learner's score, calibrated on customers it has not seen.

A landmark is a past week from which the next 13 are predicted, as in van Houwelingen (2007),
"Dynamic prediction by landmarking in event history analysis", Scandinavian Journal of Statistics
34(1).
"""

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.churn.design import Covariate, build_design
from attrition.churn.panel import HORIZON_WEEKS, Cohort, Panel
from attrition.churn.risk.calibration import Calibration, calibrate
from attrition.churn.risk.concordance import concordance
from attrition.churn.risk.learners import (
    LEARNERS,
    Features,
    Learner,
    Lesson,
    Scorer,
    with_weekly_coefficients_of,
)
from attrition.churn.segments import FEWEST_EVENTS, Segment

# More folds cost more fits, and the average of three is already steady.
FOLDS = 3
# With this many events for each covariate Cox coefficients overfit too little to need folds.
AMPLE_EVENTS_PER_COVARIATE = 20
# A variance of this many scores is within a few hundredths of that of all.
ROWS_FOR_VARIANCE = 2_000
# The customary split, which leaves enough on both sides.
HELD_OUT_IN_TEN = 3
# A year covers every renewal date, and a snapshot says little beyond it.
LONGEST_FOLLOW_UP = 52
# The last two years of landmarks choose the model, since it must suit the business as it is now.
LANDMARKS_FOR_CHOICE = 24


@dataclass(frozen=True)
class Task:
    """A lesson, with the outcomes that calibrate it and the week whose level is wanted."""

    lesson: Lesson
    covariates: Sequence[Covariate]
    outcomes: Cohort
    week: int


@dataclass(frozen=True)
class RiskModel:
    scorers: Sequence[Scorer]
    sign: int
    calibrations: Mapping[int, Calibration]  # By horizon in weeks.
    fit_seconds: float
    # Within landmarks, on the folds' unseen customers. It uses no week that the lesson does not.
    training_concordance: float = 0.5

    def risk(self, features: Features) -> Floats:
        """Higher where the customer is likelier to be lost."""
        risk: Floats = self.sign * np.mean([scorer(features) for scorer in self.scorers], axis=0)
        return risk

    def probability(self, features: Features) -> Floats:
        return self.calibrations[HORIZON_WEEKS].probability(self.risk(features))


@dataclass(frozen=True)
class _Fold:
    scorer: Scorer
    is_unseen: Flags  # By cohort row.
    scores: Floats  # Of those rows.
    seconds: float


def fit_model(name: str, task: Task, horizons: Sequence[int] = (HORIZON_WEEKS,)) -> RiskModel:
    """Average a fit for each fold, and calibrate on each fold's scores from the fit without it."""
    began = time.thread_time()
    lesson, learn = task.lesson, LEARNERS[name]
    panel, cohort = lesson.panel, lesson.cohort
    events = panel.customers_in(cohort.rows[cohort.event])
    is_ample = events >= AMPLE_EVENTS_PER_COVARIATE * len(task.covariates)
    if name == "time_varying_cox" and is_ample:
        # The baseline still needs folds: seen in sample, its chance bumps would pass for signal.
        learn = with_weekly_coefficients_of(lesson)
    folds: list[_Fold] = []
    if name == "recency" or (name == "cox" and is_ample):
        scorers = [learn(lesson)]
        unseen = scorers[0](lesson.features.take(cohort.rows))
    else:
        # Trees grow outside the interpreter's lock, so folds can use cores that would sit idle.
        with ThreadPoolExecutor(FOLDS) as threads:
            folds = list(filter(None, threads.map(partial(_fit_fold, learn, lesson), range(FOLDS))))
        scorers, unseen = [fold.scorer for fold in folds], np.zeros(len(cohort.rows))
        for fold in folds:
            unseen[fold.is_unseen] = fold.scores
        unseen = _as_if_averaged(unseen, scorers, lesson)
    sign = -1 if lesson.is_inferred else 1
    calibrations = {}
    for weeks in horizons:
        known = task.outcomes.seen >= weeks
        if known.sum() >= 2 * FEWEST_EVENTS:
            lost = task.outcomes.lost_within(weeks, lesson.is_inferred)[known]
            landmark = lesson.landmark[known]
            calibrations[weeks] = calibrate(sign * unseen[known], lost, landmark, task.week)
    seconds = time.thread_time() - began + sum(fold.seconds for fold in folds)
    return RiskModel(scorers, sign, calibrations, seconds, _within_landmarks(unseen, lesson))


def _within_landmarks(scores: Floats, lesson: Lesson) -> float:
    """The landmarks' concordances, each weighted by its events."""
    cohort, total, events = lesson.cohort, 0.0, 0
    for landmark in np.unique(lesson.landmark)[-LANDMARKS_FOR_CHOICE:]:
        own = lesson.landmark == landmark
        if found := concordance(cohort.duration[own], cohort.event[own], scores[own]):
            total += found.value * cohort.event[own].sum()
            events += cohort.event[own].sum()
    return float(total / events) if events else 0.5


def landmark_task(segment: Segment, week: int) -> Task | None:
    """Learn from the landmarks whose horizon was over when `week` began, if there are enough."""
    panel = segment.panel if week == 0 else segment.earlier_panel
    outcomes = panel.follow(panel.landmarks_known_by(week), HORIZON_WEEKS)
    if not has_both_outcomes(panel, outcomes):
        return None
    training = panel.ended_by(week)
    features, covariates = _features(segment, panel, training)
    cohort = whole_horizon(outcomes) if segment.is_inferred else outcomes
    landmark = panel.week[cohort.rows]
    lesson = Lesson(panel, features, cohort, landmark, training, segment.is_inferred)
    return Task(lesson, covariates, outcomes, week)


def snapshot_task(segment: Segment) -> tuple[Task, Cohort] | None:
    """Learn from seven in ten customers' snapshots. Also returns the other three in ten."""
    panel = segment.panel
    everyone = panel.follow(panel.snapshots(), LONGEST_FOLLOW_UP)
    is_kept = panel.customer % 10 >= HELD_OUT_IN_TEN
    cohort, held_out = (everyone.take(side[everyone.rows]) for side in (is_kept, ~is_kept))
    if min(cohort.event.sum(), held_out.event.sum()) < FEWEST_EVENTS:
        return None
    training = panel.ended_by(0) & is_kept
    features, covariates = _features(segment, panel, training)
    landmark: Integers = np.zeros_like(cohort.rows)
    lesson = Lesson(panel, features, cohort, landmark, training, segment.is_inferred)
    return Task(lesson, covariates, cohort, 0), held_out


def whole_horizon(cohort: Cohort) -> Cohort:
    """One interval for the horizon. Whether a customer returns matters, not in which week."""
    return replace(cohort, duration=np.ones_like(cohort.duration))


def has_both_outcomes(panel: Panel, cohort: Cohort) -> bool:
    sides = (cohort.rows[cohort.event], cohort.rows[~cohort.event])
    return min(panel.customers_in(rows) for rows in sides) >= FEWEST_EVENTS


def _as_if_averaged(unseen: Floats, scorers: Sequence[Scorer], lesson: Lesson) -> Floats:
    """Shrink single fits' scores by the share of their variance that averaging cancels.

    Otherwise the calibration would discount noise that the average does not have, and would
    understate the highest risks.
    """
    some = lesson.features.take(lesson.cohort.rows[:: 1 + len(unseen) // ROWS_FOR_VARIANCE])
    scores = np.array([scorer(some) for scorer in scorers])
    single = scores.var(axis=1).mean()
    share = scores.mean(axis=0).var() / single if single else 1
    shrunk: Floats = unseen.mean() + share * (unseen - unseen.mean())
    return shrunk


def _features(segment: Segment, panel: Panel, training: Flags) -> tuple[Features, list[Covariate]]:
    design = build_design(panel, segment.attributes, training)
    silent_weeks = panel.behaviour.get("silent_weeks", np.zeros(len(training))).astype(float)
    return Features(design.matrix, panel.start, silent_weeks), design.covariates


def _fit_fold(learn: Learner, lesson: Lesson, fold: int) -> _Fold | None:
    """Learn without one fold of customers, and score them. None if they are all there are."""
    began, cohort = time.thread_time(), lesson.cohort
    is_kept = lesson.panel.customer % FOLDS != fold
    kept = is_kept[cohort.rows]
    if not kept.any():
        return None
    weeks = lesson.weeks & is_kept
    scorer = learn(
        replace(lesson, cohort=cohort.take(kept), landmark=lesson.landmark[kept], weeks=weeks)
    )
    scores = np.empty(0) if kept.all() else scorer(lesson.features.take(cohort.rows[~kept]))
    return _Fold(scorer, ~kept, scores, time.thread_time() - began)
