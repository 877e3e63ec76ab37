"""Two tempting ways to score risk, measured against the simulator's truth."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from sklearn.linear_model import LogisticRegression

from attrition.churn.risk.comparison import deciles, observed_shares
from attrition.churn.risk.concordance import concordance, customer_weeks
from attrition.churn.risk.models import LONGEST_FOLLOW_UP, snapshot_task
from attrition.churn.segments import Row, Segment
from attrition.validation.oracle import Truth, truth_by_row

LABEL_WEEKS = 52

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("segment", "kind")),
        # naive
        ("mechanism", pa.string()),
        ("customers", pa.int64()),
        *(
            (name, pa.float64())
            for name in ("top_share", "overall_share", "censored_share", "predicted", "observed")
        ),
        # streak
        ("measure", pa.string()),
        ("first_attempt", pa.float64()),
        ("corrected", pa.float64()),
        ("truth", pa.float64()),
    ]
)


def mistake_rows(segment: Segment, hazards: pa.Table) -> Iterator[Row]:
    if segment.is_subscription:  # their simulator hides no mechanism
        return
    truth = truth_by_row(segment, hazards)
    yield from _naive_classifier(segment, truth)
    yield from _absolute_streak(segment, truth)


def _naive_classifier(segment: Segment, truth: Truth) -> Iterator[Row]:
    """Label whoever has not been seen to leave within a year as staying, however briefly seen."""
    split = snapshot_task(segment)
    if split is None:
        return
    task, unseen = split
    seen, matrix = task.lesson.cohort, task.lesson.features.matrix
    label = seen.lost_within(LABEL_WEEKS, is_inferred=False)
    if label.all():
        return
    classifier = LogisticRegression(solver="newton-cholesky").fit(matrix[seen.rows], label)
    probability = classifier.predict_proba(matrix[unseen.rows])[:, 1]
    is_top, mechanism = deciles(probability) == 10, truth.mechanism[unseen.rows]
    whole = {
        "censored_share": np.mean(~seen.event & (seen.duration < LABEL_WEEKS)),
        "predicted": probability.mean(),
        "observed": observed_shares(unseen, False).get(LABEL_WEEKS, {}).get("observed"),
    }
    for name in np.unique(mechanism[is_top]).tolist():
        yield whole | {
            "kind": "naive",
            "mechanism": name,
            "customers": int(np.sum(mechanism[is_top] == name)),
            "top_share": np.mean(mechanism[is_top] == name),
            "overall_share": np.mean(mechanism == name),
        }


def _absolute_streak(segment: Segment, truth: Truth) -> Iterator[Row]:
    """Rank each week by weeks since an order, by that time in usual gaps, and by the truth."""
    panel = segment.panel
    cohort = panel.follow(panel.snapshots(), LONGEST_FOLLOW_UP)
    customer, week = customer_weeks(cohort.duration)
    rows = panel.rows_later(cohort.rows[customer], week)
    scores = {
        "first_attempt": panel.behaviour["order_silent_weeks"][rows],
        "corrected": panel.behaviour["order_silence_in_usual_gaps"][rows],
        "truth": truth.hazard[rows],
    }
    ranking: Row = {"kind": "streak", "measure": "concordance, updated weekly"}
    quiet: Row = {"kind": "streak", "measure": "stable-low share of the riskiest tenth"}
    for name, score in scores.items():
        found = concordance(cohort.duration, cohort.event, score, weekly=True)
        if found is None:
            return
        ranking[name] = found.value
        is_top = score >= np.quantile(score, 0.9)
        quiet[name] = np.mean(truth.mechanism[rows][is_top] == "stable_low")
    yield from (ranking, quiet)
