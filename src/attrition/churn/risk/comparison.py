"""Every model on the same unseen rows: concordance by protocol, Brier score and calibration.

The integrated Brier score (Graf and others, 1999, Statistics in Medicine 18) and the Kaplan-Meier
estimate (1958) are scikit-survival's.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import rankdata
from sksurv.metrics import integrated_brier_score
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

from attrition.arrays import Floats, Integers
from attrition.churn.panel import HORIZON_WEEKS, Cohort
from attrition.churn.risk.concordance import Concordance, concordance, customer_weeks
from attrition.churn.risk.learners import LEARNERS, Lesson
from attrition.churn.risk.models import RiskModel, Task, fit_model, whole_horizon
from attrition.churn.segments import Row

# Closer together early on, where the curves move most.
BRIER_WEEKS = (1, 4, 8, 13, 26, 39, 52)
CALIBRATION_WEEKS = (13, 26, 52)
FROZEN, UPDATED = "frozen", "updated_weekly"


@dataclass(frozen=True)
class Trial:
    """One model's showing on the unseen rows."""

    model: RiskModel | None  # None if it was fitted elsewhere.
    risk: Floats
    probabilities: Mapping[int, Floats]  # Of being lost, by horizon in weeks.
    concordances: Mapping[str, Concordance]  # By protocol.


def run_trials(task: Task, unseen: Cohort) -> dict[str, Trial]:
    lesson = task.lesson
    has_activity = bool(lesson.panel.behaviour)
    # Once the outcome is 13 silent weeks, watching those weeks go by would be cheating.
    is_yes_or_no = lesson.is_inferred and lesson.cohort.duration.max() == 1
    judged = whole_horizon(unseen) if is_yes_or_no else unseen
    frozen = lesson.features.take(unseen.rows)
    customer, week = customer_weeks(judged.duration)
    updated = None
    if has_activity and not is_yes_or_no:
        later = lesson.features.take(lesson.panel.rows_later(unseen.rows[customer], week))
        updated = replace(later, tenure=frozen.tenure[customer])

    trials = {}
    for name in (name for name in LEARNERS if has_activity or name != "recency"):
        model = fit_model(name, task, BRIER_WEEKS)
        risk = model.risk(frozen)
        found = {FROZEN: concordance(judged.duration, judged.event, model.sign * risk)}
        if updated is not None:
            hazard = model.sign * model.risk(updated)
            found[UPDATED] = concordance(judged.duration, judged.event, hazard, weekly=True)
        concordances = {protocol: value for protocol, value in found.items() if value}
        trials[name] = Trial(model, risk, _curves(model, risk), concordances)
    return trials


def best_in_training(trials: Mapping[str, Trial]) -> str:
    """Chosen without the unseen rows, so that they check it fairly. Of equals, the simplest."""
    found = {name: each.model.training_concordance for name, each in trials.items() if each.model}
    return max(found, key=lambda name: found[name])


def given_trial(probability: Floats, unseen: Cohort) -> Trial | None:
    """Of a model fitted elsewhere, whose `probability` is that of no event in the horizon."""
    ranked = concordance(whole_horizon(unseen).duration, unseen.event, -probability)
    if ranked is None:
        return None
    return Trial(None, probability, {HORIZON_WEEKS: probability}, {FROZEN: ranked})


def comparison_rows(lesson: Lesson, unseen: Cohort, trials: Mapping[str, Trial]) -> Iterator[Row]:
    for name, trial in trials.items():
        for protocol, own in trial.concordances.items():
            rivals = {other: each.concordances[protocol] for other, each in trials.items()}
            references = {
                "recency": rivals.get("recency"),
                "best": max(rivals.values(), key=lambda rival: rival.value),
                "frozen": trial.concordances[FROZEN] if protocol == UPDATED else None,
            }
            row = {
                "kind": "comparison",
                "model": name,
                "protocol": protocol,
                "customers": len(unseen.rows),
                "events": int(unseen.event.sum()),
                "concordance": own.value,
                "concordance_error": own.standard_error,
                "fit_seconds": trial.model and trial.model.fit_seconds,
            }
            for label, reference in references.items():
                if reference is not None:
                    row[f"gain_over_{label}"] = (own - reference).value
                    row[f"gain_over_{label}_error"] = (own - reference).standard_error
            if protocol == FROZEN:
                row["integrated_brier"] = _integrated_brier(unseen, trial, lesson.is_inferred)
                row["top_decile_lift"] = top_decile_lift(unseen, trial.risk, lesson.is_inferred)
            yield row


def calibration_rows(lesson: Lesson, unseen: Cohort, trials: Mapping[str, Trial]) -> Iterator[Row]:
    for name, trial in trials.items():
        decile = deciles(trial.risk)
        for number in np.unique(decile).tolist():
            members = decile == number
            for weeks, shares in observed_shares(unseen.take(members), lesson.is_inferred).items():
                if weeks in trial.probabilities:
                    yield shares | {
                        "kind": "calibration",
                        "model": name,
                        "horizon_weeks": weeks,
                        "decile": number,
                        "customers": int(members.sum()),
                        "probability": trial.probabilities[weeks][members].mean(),
                    }


def deciles(risk: Floats) -> Integers:
    """Equal scores share a decile: splitting them would sort customers by chance."""
    decile: Integers = 10 * (rankdata(risk, "min").astype(np.int64) - 1) // len(risk) + 1
    return decile


def observed_shares(cohort: Cohort, is_inferred: bool) -> dict[int, Row]:
    """The Kaplan-Meier share lost by each horizon that was reached, with a log-log 95% interval."""
    times, survival, (lower, upper) = kaplan_meier_estimator(
        cohort.event, cohort.duration, conf_type="log-log"
    )
    shares = {}
    for weeks in CALIBRATION_WEEKS:
        followed = int((cohort.seen >= weeks).sum())
        if not followed:
            continue
        step = np.searchsorted(times, weeks, side="right") - 1
        kept = np.array([lower[step], survival[step], upper[step]]) if step >= 0 else np.ones(3)
        if kept[1] in (0, 1):  # Greenwood's interval has no width here, so take the exact one.
            edge = 0.025 ** (1 / followed)
            kept = np.array([edge, 1, 1] if kept[1] else [0, 0, 1 - edge])
        low, middle, high = kept if is_inferred else 1 - kept[::-1]
        shares[weeks] = {"observed": middle, "observed_lower": low, "observed_upper": high}
    return shares


def top_decile_lift(cohort: Cohort, risk: Floats, is_inferred: bool) -> float | None:
    """The riskiest tenth's loss rate over everyone's. Those tied at its edge share the places."""
    known = cohort.seen >= HORIZON_WEEKS
    lost, risk = cohort.lost_within(HORIZON_WEEKS, is_inferred)[known], risk[known]
    if not lost.any():
        return None
    above, through = rankdata(-risk, "min") - 1, rankdata(-risk, "max")
    share = np.clip((len(risk) / 10 - above) / (through - above), 0, 1)
    return float(np.average(lost, weights=share) / lost.mean())


def _curves(model: RiskModel, risk: Floats) -> dict[int, Floats]:
    """Each horizon is calibrated apart, so put them in order outwards from 13 weeks."""
    curves = {weeks: each.probability(risk) for weeks, each in model.calibrations.items()}
    if HORIZON_WEEKS in curves:
        shorter = sorted((weeks for weeks in curves if weeks <= HORIZON_WEEKS), reverse=True)
        longer = sorted(weeks for weeks in curves if weeks >= HORIZON_WEEKS)
        # Churn accumulates with time. The chance of no activity so far falls.
        bounds = (np.minimum, np.maximum)[:: model.sign]
        for horizons, bound in zip((shorter, longer), bounds, strict=True):
            ordered = bound.accumulate([curves[weeks] for weeks in horizons])
            curves.update(zip(horizons, ordered, strict=True))
    return curves


def _integrated_brier(unseen: Cohort, trial: Trial, is_inferred: bool) -> float | None:
    # Someone censored after a week is known to have got through it.
    time = unseen.duration + 0.5 * ~unseen.event
    horizons = [weeks for weeks in trial.probabilities if time.min() <= weeks < time.max()]
    if len(horizons) < 2:
        return None
    lost = np.column_stack([trial.probabilities[weeks] for weeks in horizons])
    outcome = Surv.from_arrays(unseen.event, time)
    survival = lost if is_inferred else 1 - lost
    return float(integrated_brier_score(outcome, outcome, survival, horizons))
