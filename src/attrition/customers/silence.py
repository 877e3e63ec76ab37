"""Each customer's odds of any activity in the next 13 weeks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from attrition.arrays import Flags, Floats, Integers
from attrition.churn.panel import HORIZON_WEEKS
from attrition.churn.risk.level import forecast_level
from attrition.customers.baseline import Baseline, visits_of
from attrition.customers.features import a_year_before
from attrition.customers.trees import Trees, thin

# A customer who is as likely to return as not weighs a quarter, so a leaf needs twenty such.
# `gamma` asks of a split about the gain that passes a test at 5%.
_LOGISTIC = {"objective": "binary:logistic", "min_child_weight": 5, "reg_lambda": 100, "gamma": 4}
# BG/NBD's certainties are pulled in this far, from where the trees can still reach either end.
_LEAST_DOUBT = 0.002
# The prior standard deviation of a landmark's level, in log odds.
_LEVEL_SPREAD = 1.0
_NEWTON_STEPS = 12


@dataclass(frozen=True)
class ReturnModel:
    baseline: Baseline
    trees: Trees
    level: float  # In log odds, forecast from the levels at earlier landmarks.

    @classmethod
    def fit(
        cls, baseline: Baseline, past: pd.DataFrame, features: Floats, week: int
    ) -> tuple[Self, Floats]:
        """For use in `week`. Also returns the chances of `past`, each at its landmark's level."""
        returned = past["active_weeks_ahead"].to_numpy() > 0
        start = _starting_odds(baseline, past)
        weeks, landmark = np.unique(past["week"].to_numpy(), return_inverse=True)
        rows = _rows(past, features, start)

        # Each landmark has a level of its own, so the trees learn who returns, not when.
        levelled = start + _levels(start, returned, landmark)[0][landmark]
        kept, weight = thin(np.sqrt(expit(levelled)) + returned)
        trees = Trees.grow(_LOGISTIC, rows[kept], 1.0 * returned[kept], levelled[kept], weight)

        odds = start + trees.correction(rows)
        levels, errors = _levels(odds, returned, landmark)
        centre = float(np.average(levels, weights=errors**-2))
        level = centre + forecast_level(weeks, levels - centre, errors, week)
        return cls(baseline, trees, level), expit(odds + levels[landmark])

    def log_odds(self, histories: pd.DataFrame, features: Floats) -> Floats:
        start = _starting_odds(self.baseline, histories)
        return start + self.trees.correction(_rows(histories, features, start)) + self.level


def _starting_odds(baseline: Baseline, histories: pd.DataFrame) -> Floats:
    chance = baseline.visits.chance_of_purchase(visits_of(histories), HORIZON_WEEKS)
    odds: Floats = logit(_LEAST_DOUBT + (1 - 2 * _LEAST_DOUBT) * chance)
    return odds


def _rows(histories: pd.DataFrame, features: Floats, start: Floats) -> Floats:
    return np.column_stack([features, *a_year_before(histories, 0, "active_days"), start])


def _levels(odds: Floats, returned: Flags, landmark: Integers) -> tuple[Floats, Floats]:
    """What to add to each landmark's log odds to match its returns, with standard errors."""
    levels = np.zeros(landmark.max() + 1)
    for _ in range(_NEWTON_STEPS):
        chance = expit(odds + levels[landmark])
        information = np.bincount(landmark, chance * (1 - chance)) + _LEVEL_SPREAD**-2
        slope = np.bincount(landmark, returned - chance) - levels / _LEVEL_SPREAD**2
        levels += (slope / information).clip(-1, 1)
    errors: Floats = np.power(information, -0.5)
    return levels, errors
