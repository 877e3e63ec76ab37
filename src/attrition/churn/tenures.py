"""Scores from a table of tenures, which says how long each customer stayed and never when."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from attrition.arrays import Flags
from attrition.churn.design import Covariate, build_design
from attrition.churn.panel import HORIZON_WEEKS, NEVER
from attrition.churn.risk.calibration import Calibration
from attrition.churn.risk.comparison import FROZEN, Trial, calibration_rows
from attrition.churn.risk.concordance import concordance
from attrition.churn.risk.learners import Features, Lesson, learn_time_varying_cox
from attrition.churn.risk.models import HELD_OUT_IN_TEN, RiskModel
from attrition.churn.segments import FEWEST_EVENTS, Row, Segment

MODEL = "time_varying_cox"


def fit_tenures(segment: Segment, training: Flags) -> tuple[RiskModel, Lesson, list[Covariate]]:
    """A Cox model on the attributes. Its baseline over the next 13 weeks of tenure sets the level.

    With no calendar there are no past dates to score from, as the other models need.
    """
    panel = segment.panel
    design = build_design(panel, segment.attributes, training)
    features = Features(design.matrix, panel.start, np.zeros(len(training)))
    cohort = panel.follow(panel.snapshots())
    lesson = Lesson(panel, features, cohort, np.zeros_like(cohort.rows), training, False)
    scorer = learn_time_varying_cox(lesson)

    # Each week at risk, so that the level makes the expected losses equal those seen.
    rows = np.flatnonzero(training)
    weeks = (panel.stop - panel.start)[rows]
    week_rows = np.repeat(rows, weeks)
    offsets = np.arange(len(week_rows)) - np.repeat(weeks.cumsum() - weeks, weeks)
    flat = scorer(replace(features, tenure=0 * panel.start))
    one_row = features.take(np.zeros(panel.stop.max() + 1, np.int64))
    by_tenure = scorer(replace(one_row, tenure=np.arange(panel.stop.max() + 1)))
    # A score looks a horizon ahead, so the one centred on a week describes that week.
    centred = np.maximum(panel.start[week_rows] + offsets - HORIZON_WEEKS // 2, 0)
    exposure = np.exp(flat[week_rows] + by_tenure[centred] - by_tenure[0]).sum()
    level = HORIZON_WEEKS * panel.event[rows].sum() / exposure

    scores = scorer(features)
    knots = np.linspace(scores.min() - 1, scores.max() + 1, 200)
    log_odds = np.log(np.expm1((level * np.exp(knots)).clip(1e-12, 30)))
    model = RiskModel([scorer], 1, {HORIZON_WEEKS: Calibration(knots, log_odds)}, 0)
    return model, lesson, design.covariates


def check_on_held_out_customers(segment: Segment) -> Iterator[Row]:
    """Learn from seven in ten, and score the other three as of the day they joined."""
    panel = segment.panel
    is_kept = panel.customer % 10 >= HELD_OUT_IN_TEN
    everyone = panel.follow(panel.snapshots())
    unseen = everyone.take(~is_kept[everyone.rows])
    if min(unseen.event.sum(), everyone.event.sum() - unseen.event.sum()) < FEWEST_EVENTS:
        return
    model, lesson, _ = fit_tenures(segment, panel.ended_by(0) & is_kept)
    features = lesson.features.take(unseen.rows)
    risk = model.risk(features)
    ranked = concordance(unseen.duration, unseen.event, risk)
    if ranked is None:
        return
    yield {
        "kind": "comparison",
        "split": "by_customer",
        "model": MODEL,
        "protocol": FROZEN,
        "customers": len(unseen.rows),
        "events": int(unseen.event.sum()),
        "concordance": ranked.value,
        "concordance_error": ranked.standard_error,
    }
    trial = Trial(model, risk, {HORIZON_WEEKS: model.probability(features)}, {FROZEN: ranked})
    followed = replace(unseen, seen=np.where(unseen.event, NEVER, unseen.seen))
    yield from calibration_rows(lesson, followed, {MODEL: trial})
