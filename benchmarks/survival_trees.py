"""Boosted survival and the survival forest against scikit-survival, on one segment's snapshots.

python benchmarks/survival_trees.py [CUSTOMERS]

Ours is three fits, the calibration and the scores. The peer is one fit and the scores.
"""

from measure import apart, measure_fit
from results import Result, faster, run_alone
from sksurv.ensemble import GradientBoostingSurvivalAnalysis, RandomSurvivalForest
from sksurv.util import Surv
from warehouse import default_build

from attrition.churn.risk.comparison import BRIER_WEEKS
from attrition.churn.risk.concordance import concordance
from attrition.churn.risk.models import fit_model, snapshot_task
from attrition.churn.segments import split_segments

SEGMENT = "consumer"
TABLES = (
    *("churn_sample", "churn_customer_weeks", "churn_customer_spans"),
    *("stg_attributes", "churn_signals"),
)


def snapshots(build):
    with build.connect() as db:
        tables = [db.sql(f"from main_internal.{name}").to_arrow_table() for name in TABLES]
    return snapshot_task(next(each for each in split_segments(*tables) if each.name == SEGMENT))


def compare(name, estimator, task, unseen):
    """Our cost, the peer's, and our gain in concordance on the held-out customers."""
    seen, features = task.lesson.cohort, task.lesson.features
    known, new = features.take(seen.rows), features.take(unseen.rows)
    outcome = Surv.from_arrays(seen.event, seen.duration)
    risk, ours = measure_fit(lambda: fit_model(name, task, BRIER_WEEKS).risk(new))
    theirs, peer = measure_fit(
        lambda: estimator.fit(known.for_trees, outcome).predict(new.for_trees)
    )
    own, other = (concordance(unseen.duration, unseen.event, each) for each in (risk, theirs))
    gain = own - other
    accuracy = f"C {own.value:.3f}: {gain.value:+.3f} ± {1.96 * gain.standard_error:.3f}"
    return (ours, "scikit-survival", peer, accuracy), gain.value


def main(customers: int = 50_000) -> list[Result]:
    build = default_build(customers)
    task, unseen = apart(lambda: snapshots(build))
    size = f"{len(task.lesson.cohort.rows):,} snapshots"
    boosting = GradientBoostingSurvivalAnalysis(n_estimators=100, random_state=0)
    forest = RandomSurvivalForest(100, min_samples_leaf=30, random_state=0)
    boosted, gain = compare("boosted_survival", boosting, task, unseen)
    as_good = ("C at most 0.005 lower", gain >= -0.005)
    return [
        faster(100, f"Boosted survival, {size}", *boosted, as_good),
        Result(f"Survival forest, {size}", *compare("survival_forest", forest, task, unseen)[0]),
    ]


if __name__ == "__main__":
    run_alone(main)
