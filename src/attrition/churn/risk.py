"""One segment's Cox fit and scores, from only what was known when a given week began."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from attrition.churn.cox import CoxFit, fit_cox
from attrition.churn.design import Design, build_design
from attrition.churn.landmark import horizon_probabilities, tenure_effect
from attrition.churn.panel import Flags, Floats, Panel

FEWEST_EVENTS = 10


@dataclass(frozen=True)
class Hazards:
    design: Design
    cox: CoxFit | None  # None when no covariate varies.
    training: Flags


def fit_hazards(
    panel: Panel, attributes: pd.DataFrame, week: int, *, clustered: bool = False
) -> Hazards | None:
    """None when there are too few events. Events that recur call for `clustered` errors."""
    training = panel.ended_by(week)
    if panel.customers_in(panel.event & training) < FEWEST_EVENTS:
        return None
    design = build_design(panel, attributes, training)
    if not design.covariates:
        return Hazards(design, None, training)
    cox = fit_cox(
        panel.start[training].astype(float),
        panel.stop[training].astype(float),
        panel.event[training],
        design.matrix[training],
        [covariate.name for covariate in design.covariates],
        clusters=panel.customer[training] if clustered else None,
    )
    return Hazards(design, cox, training)


def score(panel: Panel, hazards: Hazards, week: int) -> tuple[Flags, Floats] | None:
    """The rows at risk when `week` began and their probabilities; None with too few outcomes."""
    landmarks = panel.landmarks_known_by(week)
    scored = (panel.week == week) & (panel.start > 0)
    outcomes = (landmarks & panel.lost, landmarks & ~panel.lost)
    if min(panel.customers_in(rows) for rows in outcomes) < FEWEST_EVENTS:
        return None
    if not scored.any():
        return scored, np.empty(0)
    matrix = hazards.design.matrix
    log_risk = np.zeros(len(matrix))
    if hazards.cox is not None and hazards.cox.converged:
        log_risk = hazards.cox.linear_predictor(matrix)
    cox_risk = log_risk + tenure_effect(panel, log_risk, hazards.training)
    return scored, horizon_probabilities(panel, matrix, cox_risk, landmarks, scored)
