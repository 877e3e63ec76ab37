"""The forest and boosting, fitted in full by xgboost and timed on a part for scikit-survival."""

import numpy as np
import xgboost
from sksurv.ensemble import GradientBoostingSurvivalAnalysis, RandomSurvivalForest
from sksurv.util import Surv

from peer.clock import USUAL, now

FOLDS, TREES, STAGES = 3, 40, 100
TIMED_TREES, TIMED_STAGES, TIMED_ROWS = 2, 2, 6_000
FOREST = {"num_parallel_tree": TREES, "subsample": 0.632, "colsample_bynode": 0.3, "max_depth": 8}
BOOSTING = {"max_depth": 3, "subsample": 0.7, "colsample_bynode": 0.5, "reg_lambda": 10}


def fit_xgboost(name, rows, inputs):
    own, rounds = (FOREST, 1) if name == "survival_forest" else (BOOSTING, STAGES)
    settings = own | {"objective": "survival:cox", "max_bin": 64, "min_child_weight": 10}
    settings["learning_rate"] = 1 if rounds == 1 else 0.1
    data = xgboost.DMatrix(inputs, np.where(rows.event, rows.duration, -rows.duration))
    booster = xgboost.train(settings, data, rounds)
    return lambda new: booster.inplace_predict(new, predict_type="margin")


def time_scikit_survival(name, rows, inputs, clock):
    """Adds the time of all the folds, from a part of one. Its predictions are not counted."""
    outcome = Surv.from_arrays(rows.event, rows.duration)
    if name == "survival_forest":
        forest = RandomSurvivalForest(
            TIMED_TREES, max_depth=8, min_samples_leaf=30, max_features=0.3, n_jobs=-1
        )
        note = f"from {TIMED_TREES} of {TREES} trees, on one of {FOLDS} folds"
        with clock.step("Forest, scikit-survival", USUAL, FOLDS * TREES / TIMED_TREES, note):
            forest.fit(inputs, outcome)
        return

    def seconds(size, stages):
        part = np.random.default_rng(0).permutation(len(rows))[:size]
        began = now()
        GradientBoostingSurvivalAnalysis(
            n_estimators=stages, subsample=0.7, max_features=0.5, random_state=0
        ).fit(inputs[part], outcome[part])
        return now() - began

    def stage(size):
        """A difference, so that the cost of starting is not multiplied."""
        return (seconds(size, 1 + TIMED_STAGES) - seconds(size, 1)) / TIMED_STAGES

    size = min(TIMED_ROWS, len(rows))
    whole = stage(size)
    if size < len(rows):
        # Its gradient visits every pair of rows, so a power above 2 is only noise.
        power = min(np.log2(whole[1] / stage(size // 2)[1]), 2)
        whole *= (len(rows) / size) ** power
        print(f"    a stage on {len(rows):,} rows: {whole[0]:.0f} s, at rows to the {power:.2f}")
    note = f"from {TIMED_STAGES} of {STAGES} stages on up to {TIMED_ROWS:,} rows, as rows grow"
    clock.add("Boosting, scikit-survival", USUAL, whole * STAGES * FOLDS, note)
