"""Boosted survival and the survival forest against scikit-survival, on each segment's snapshots.

python benchmarks/survival_trees.py [CUSTOMERS]

Ours is three fits, the calibration and the scores. The peer is one fit and the scores. Times
are summed over the segments, and the gain in concordance is their mean, with a 95% interval.
It is taken on every customer not learnt from: the sample's own held-out customers are too few to
tell a difference of 0.005 from chance.
"""

from dataclasses import replace

import numpy as np
from measure import Cost, apart, measure_fit
from sksurv.ensemble import GradientBoostingSurvivalAnalysis, RandomSurvivalForest
from sksurv.util import Surv
from verdicts import Result, faster, run_alone
from warehouse import SIGNALS, built, business_inputs, default_build

from attrition.churn.risk.comparison import BRIER_WEEKS
from attrition.churn.risk.concordance import concordance
from attrition.churn.risk.models import LONGEST_FOLLOW_UP, fit_model, snapshot_task
from attrition.churn.segments import split_segments

TABLES = ("churn_sample", "churn_customer_weeks", "churn_customer_spans", "stg_attributes")


def snapshots(customers):
    """For each segment: the default build's lesson, its held-out rows, and all unseen rows."""
    with default_build(customers).connect() as db:
        query = "select segment, count_if(is_sampled) from main_internal.churn_sample group by 1"
        sampled = dict(db.sql(query).fetchall())
    unsampled = business_inputs(customers) | {"attrition_churn_sample_weeks": 2_000_000_000}
    with built(unsampled, " ".join(f"+{name}" for name in TABLES)) as db:
        tables = [db.sql(f"from main_internal.{name}").to_arrow_table() for name in TABLES]
    splits = {}
    for segment in split_segments(SIGNALS, *tables):
        panel, (task, held_out) = segment.panel, snapshot_task(segment)
        is_sampled, lesson = panel.customer < sampled[segment.name], task.lesson
        everyone = panel.follow(panel.snapshots(), LONGEST_FOLLOW_UP)
        seen = lesson.cohort.take(is_sampled[lesson.cohort.rows])
        lesson = replace(
            lesson, cohort=seen, landmark=np.zeros_like(seen.rows), weeks=lesson.weeks & is_sampled
        )
        splits[segment.name] = (
            replace(task, lesson=lesson, outcomes=seen),
            held_out.take(is_sampled[held_out.rows]),
            everyone.take(~np.isin(everyone.rows, seen.rows)),
        )
    return splits


def compare(name, estimator, task, held_out, unseen):
    """Our cost, the peer's, and our gain in concordance."""
    seen, features = task.lesson.cohort, task.lesson.features
    known, scored, new = (features.take(each.rows) for each in (seen, held_out, unseen))
    outcome = Surv.from_arrays(seen.event, seen.duration)

    def fit_peer():
        estimator.fit(known.for_trees, outcome).predict(scored.for_trees)
        return estimator

    _, ours = measure_fit(lambda: fit_model(name, task, BRIER_WEEKS).risk(scored))
    fitted, peer = measure_fit(fit_peer)
    risks = apart(lambda: (fit_model(name, task).risk(new), fitted.predict(new.for_trees)))
    own, other = (concordance(unseen.duration, unseen.event, each) for each in risks)
    return ours, peer, own - other


def over_segments(name, estimator, splits):
    ours, peers, gains = zip(
        *(compare(name, estimator, *split) for split in splits.values()), strict=True
    )
    gain = np.mean([each.value for each in gains])
    margin = 1.96 * np.linalg.norm([each.standard_error for each in gains]) / len(gains)
    parts = ", ".join(f"{key} {each.value:+.3f}" for key, each in zip(splits, gains, strict=True))
    accuracy = f"C {gain:+.4f} ± {margin:.4f} ({parts})"
    return (in_turn(ours), "scikit-survival", in_turn(peers), accuracy), gain


def in_turn(costs):
    seconds, cpu_seconds, gigabytes = zip(*(vars(cost).values() for cost in costs), strict=True)
    return Cost(sum(seconds), sum(cpu_seconds), max(gigabytes))


def main(customers: int = 50_000) -> list[Result]:
    splits = snapshots(customers)
    size = f"{sum(len(task.lesson.cohort.rows) for task, *_ in splits.values()):,} snapshots"
    boosting = GradientBoostingSurvivalAnalysis(n_estimators=100, random_state=0)
    forest = RandomSurvivalForest(100, min_samples_leaf=30, random_state=0)
    boosted, gain = over_segments("boosted_survival", boosting, splits)
    as_good = ("C at most 0.005 lower", gain >= -0.005)
    return [
        faster(100, f"Boosted survival, {size}", *boosted, as_good),
        Result(f"Survival forest, {size}", *over_segments("survival_forest", forest, splits)[0]),
    ]


if __name__ == "__main__":
    run_alone(main)
