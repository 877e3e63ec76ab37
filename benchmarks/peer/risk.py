"""Five risk models, compared on held-out customers and out of time, then today's scores."""

import numpy as np
import pandas as pd
from lifelines.utils import concordance_index
from sklearn.linear_model import LogisticRegression
from sksurv.metrics import integrated_brier_score
from sksurv.util import Surv

from peer.clock import SWAPPED
from peer.hazards import fit_cox, follow, snapshots
from peer.trees import FOLDS, fit_xgboost, time_scikit_survival
from peer.weeks import design

MODELS = ("recency", "cox", "time_varying_cox", "survival_forest", "boosted_survival")
FEWEST_EVENTS = 10
HORIZON, BRIER_WEEKS = 13, (1, 4, 8, 13, 26, 39, 52)


def compare_and_score(panel, values, winner, clock):
    """Concordance by split, model and protocol, and the 13-week probabilities from `winner`."""
    everyone = follow(snapshots(panel), 52).assign(landmark=0)
    is_kept = everyone.draw % 10 >= 3
    latest = follow(panel[(panel.week == -HORIZON) & (panel.tenure > 0)])
    splits = {
        "by_customer": (
            *(everyone[is_kept], everyone[~is_kept]),
            (panel.week < 0) & (panel.draw % 10 >= 3),
        ),
        "out_of_time": (landmarks(panel, -HORIZON), latest, panel.week < -HORIZON),
    }
    found = {}
    for split, (seen, unseen, training) in splits.items():
        with clock.step("Design matrices"):
            matrix = risk_design(panel, values, training)
        for name in MODELS:
            score, unseen_scores = fit(name, seen, panel[training], matrix, values, clock)
            with clock.step("Predictions, concordance and Brier scores"):
                found[split, name, "frozen"], found[split, name, "updated_weekly"] = judge(
                    score, calibrations(seen, unseen_scores, BRIER_WEEKS), unseen
                )

    with clock.step("Design matrices"):
        seen, matrix = landmarks(panel, 0), risk_design(panel, values, panel.week < 0)
    score, unseen_scores = fit(winner, seen, panel[panel.week < 0], matrix, values, clock)
    with clock.step("Predictions, concordance and Brier scores"):
        today = panel[(panel.week == 0) & (panel.tenure > 0)]
        curve = calibrations(seen, unseen_scores, [HORIZON])[HORIZON]
        probability = curve.predict_proba(score(today.index)[:, None])[:, 1]
    return found, pd.Series(probability, today.key)


def landmarks(panel, week):
    is_known = (panel.tenure > 0) & (panel.week + HORIZON <= week)
    rows = follow(panel[is_known & (panel.week % HORIZON).isin([0, 4, 9])], HORIZON)
    return rows.assign(landmark=rows.week)


def risk_design(panel, values, training):
    matrix = design(values, training)
    return matrix.loc[:, ~is_twin(matrix[training])].assign(tenure=panel.tenure)


def is_twin(matrix):
    """Whether each column nearly repeats an earlier one."""
    return np.triu(np.abs(np.corrcoef(matrix, rowvar=False)) > 0.98, 1).any(axis=0)


def fit(name, seen, weeks, matrix, values, clock):
    """A score for any rows of the panel, and the scores of `seen` to calibrate on."""
    if name in ("survival_forest", "boosted_survival"):
        return fit_folds(name, seen, matrix, clock)
    inputs = matrix.drop(columns="tenure")
    if name == "recency":
        scores = np.log1p(values.silent_weeks)
    elif name == "cox":
        with clock.step("Cox at landmarks, lifelines"):
            inputs["log_tenure"] = np.log1p(matrix.tenure)
            # lifelines does not converge on a column in which hardly any events differ.
            at_events = inputs.loc[seen.index[seen.event]]
            rare = (at_events != at_events.median()).sum() < FEWEST_EVENTS
            table = inputs.loc[seen.index, ~rare]
            cox = fit_cox(seen.assign(tenure=0), table.loc[:, ~is_twin(table)], seen.landmark)
            scores = inputs[cox.index] @ cox
    else:
        with clock.step("Time-varying Cox for risk, lifelines"):
            scores = inputs @ fit_cox(weeks, inputs)
    return lambda rows: scores[rows].to_numpy(), scores[seen.index].to_numpy()


def fit_folds(name, seen, matrix, clock):
    inputs, fold = matrix.loc[seen.index].to_numpy(), (seen.draw % FOLDS).to_numpy()
    time_scikit_survival(name, seen[fold != 0], inputs[fold != 0], clock)
    models, unseen_scores = [], np.zeros(len(seen))
    with clock.step("Forest and boosting, xgboost", SWAPPED):
        for number in range(FOLDS):
            models.append(fit_xgboost(name, seen[fold != number], inputs[fold != number]))
            unseen_scores[fold == number] = models[-1](inputs[fold == number])

    def score(rows):
        new = matrix.loc[rows].to_numpy()
        return np.mean([model(new) for model in models], axis=0)

    return score, unseen_scores


def calibrations(seen, scores, horizons):
    return {
        weeks: LogisticRegression().fit(
            scores[known, None], (seen.event & (seen.duration <= weeks))[known]
        )
        for weeks in horizons
        if (known := (seen.seen >= weeks).to_numpy()).any()
    }


def judge(score, curves, unseen):
    """Frozen and weekly concordance. A customer's later weeks are the panel's next rows."""
    risk, time = score(unseen.index), unseen.duration + 0.5 * ~unseen.event
    horizons = [weeks for weeks in curves if time.min() <= weeks < time.max()]
    kept = np.column_stack([curves[weeks].predict_proba(risk[:, None])[:, 0] for weeks in horizons])
    outcome = Surv.from_arrays(unseen.event, time)
    integrated_brier_score(outcome, outcome, kept, horizons)

    followed = unseen.loc[unseen.index.repeat(unseen.duration)]
    week = followed.groupby("key").cumcount().to_numpy()
    weekly = pd.DataFrame({"week": week, "risk": score(followed.index + week)})
    weekly["ends"] = (followed.event & (week == followed.duration - 1)).to_numpy()
    by_week = weekly.assign(ranks=weekly.groupby("week").risk.rank() * weekly.ends).groupby("week")
    ends = by_week.ends.sum()
    wins = by_week.ranks.sum() - ends * (ends + 1) / 2
    updated = wins.sum() / (ends * (by_week.size() - ends)).sum()
    return concordance_index(unseen.duration, -risk, unseen.event), updated
