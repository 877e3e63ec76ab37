"""Boosted trees that correct a model which is already good, with the same settings for all data.

XGBoost: Chen and Guestrin (2016), "XGBoost: a scalable tree boosting system", KDD.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import xgboost

from attrition.arrays import Floats, Integers

# Few, shallow and heavily shrunk, so that little data leaves the standard model as it is. Halving
# or doubling any of these moves the benchmark's error by about a hundredth.
_ROUNDS = 60
_SETTINGS: dict[str, Any] = {
    "learning_rate": 0.1,
    "max_depth": 4,
    "colsample_bynode": 0.5,
    "max_bin": 64,
    "nthread": 1,
    "seed": 0,
    "verbosity": 0,
}
# More rows slow the fit, and no longer improve it.
MOST_ROWS = 40_000


@dataclass(frozen=True)
class Trees:
    """`booster` is None where there was nothing to learn from."""

    booster: xgboost.Booster | None = None

    @classmethod
    def grow(
        cls, objective: dict[str, Any], rows: Floats, outcome: Floats, start: Floats, weight: Floats
    ) -> Self:
        """`start` is the standard model's prediction, on the objective's own scale."""
        matrix = xgboost.DMatrix(rows, outcome, weight=weight, base_margin=start, nthread=1)
        return cls(xgboost.train(_SETTINGS | objective, matrix, _ROUNDS))

    def correction(self, rows: Floats) -> Floats:
        if self.booster is None or not len(rows):
            return np.zeros(len(rows))
        found = self.booster.inplace_predict(
            rows, predict_type="margin", base_margin=np.zeros(len(rows))
        )
        return np.asarray(found, np.float64)


def thin(importance: Floats) -> tuple[Integers, Floats]:
    """About MOST_ROWS rows, and the weights that make them stand for all.

    Most rows of an old business are of customers long gone, of whom a few say as much as all.
    """
    chance = np.ones(len(importance))
    if len(importance) > MOST_ROWS:
        chance = importance
        for _ in range(5):  # Rows that are certain leave their spare chance to the others.
            chance = (chance * MOST_ROWS / chance.sum()).clip(max=1)
    rows = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
    return rows, 1 / chance[rows]
