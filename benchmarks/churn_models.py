"""Compares the risk models on the simulated business, beside the oracle and scikit-survival.

python benchmarks/churn_models.py [CUSTOMERS]

Fit times are CPU seconds on one thread. Ours include the three folds and the calibration.
"""

import sys
import time

import pandas as pd
from sksurv.ensemble import GradientBoostingSurvivalAnalysis, RandomSurvivalForest
from sksurv.util import Surv
from warehouse import built

from attrition.churn.comparison import FROZEN, run_trials
from attrition.churn.concordance import concordance
from attrition.churn.models import snapshot_task
from attrition.churn.segments import Segment, split_segments

SEGMENT = "consumer"
STEPS = ("sample", "customer_weeks", "customer_spans")
REPORTS = (
    f"""
    select split, model, protocol, concordance, 1.96 * concordance_error as margin,
        integrated_brier, fit_seconds
    from main_internal.churn_fit where kind = 'comparison' and segment = '{SEGMENT}'
    order by split, protocol, model
    """,
    f"""
    select split, protocol, concordance as oracle
    from validation__oracle where segment = '{SEGMENT}' order by all
    """,
    """
    select model, count(*) as top_deciles, count_if(is_inside) as inside,
        avg(predicted - observed) as mean_miss
    from churn__model_calibration where decile = 10 group by model order by model
    """,
    """
    select segment, model, predicted, observed_lower, observed_upper
    from churn__calibration where decile = 10 order by segment
    """,
)


def against_scikit_survival(segment: Segment) -> pd.DataFrame:
    split = snapshot_task(segment)
    assert split
    task, unseen = split
    seen, features = task.lesson.cohort, task.lesson.features
    peers = {
        "survival_forest": RandomSurvivalForest(100, min_samples_leaf=30, random_state=0),
        "boosted_survival": GradientBoostingSurvivalAnalysis(n_estimators=100, random_state=0),
    }
    results = []
    for name, trial in run_trials(task, unseen, list(peers)).items():
        began = time.thread_time()
        outcome = Surv.from_arrays(seen.event, seen.duration)
        peer = peers[name].fit(features.take(seen.rows).for_trees(), outcome)
        seconds = time.thread_time() - began
        risk = peer.predict(features.take(unseen.rows).for_trees())
        theirs = concordance(unseen.duration, unseen.event, risk)
        assert theirs
        gain = trial.concordances[FROZEN] - theirs
        results.append(
            {
                "model": name,
                "training rows": len(seen.rows),
                "C over scikit-survival": f"{gain.value:+.3f} ± {1.96 * gain.standard_error:.3f}",
                "times as fast": round(seconds / trial.model.fit_seconds),
            }
        )
    return pd.DataFrame(results)


def main(customers: int = 50_000) -> None:
    select = "+validation__oracle +churn__model_calibration +churn__calibration"
    with built({"attrition_demo_customers": customers}, select) as db:
        for query in REPORTS:
            print(db.sql(query).df().round(3).to_string(index=False), end="\n\n", flush=True)
        names = [*(f"churn_{step}" for step in STEPS), "stg_attributes", "churn_signals"]
        tables = [db.sql(f"from main_internal.{name}").to_arrow_table() for name in names]
    segment = next(each for each in split_segments(*tables) if each.name == SEGMENT)
    print(against_scikit_survival(segment).to_string(index=False))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
