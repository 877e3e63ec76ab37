"""Choose covariates that overlap little, so that each hazard ratio can be read on its own."""

from dataclasses import replace

import numpy as np

from attrition.churn.design import Design
from attrition.churn.meanings import meaning_of
from attrition.churn.panel import Panel

# The customary limit on a variance inflation factor.
LARGEST_INFLATION = 10
# Each with the flag for customers who have no such gap yet.
SILENCES = {
    "order_silence_in_usual_gaps": "has_no_usual_order_gap",
    "silence_in_usual_gaps": "has_no_usual_gap",
}


def without_restatements(panel: Panel) -> Panel:
    """Keep one measure of silence: beside the stronger one, the other takes the wrong sign."""
    behaviour = {
        name: values
        for name, values in panel.behaviour.items()
        if not meaning_of(name).for_scores_only
    }
    known = panel.ended_by(0)
    event = panel.event[known]

    def contrast(name: str) -> float:
        gaps = np.log1p(behaviour[name][known])
        return abs(gaps[event].mean() - gaps.mean()) / gaps.std() if np.ptp(gaps) else 0.0

    if SILENCES.keys() <= behaviour.keys() and event.any():
        weaker = min(SILENCES, key=contrast)
        del behaviour[weaker], behaviour[SILENCES[weaker]]
    return replace(panel, behaviour=behaviour)


def without_overlaps(design: Design) -> Design:
    """Take columns in order, unless one would inflate any coefficient's variance tenfold."""
    correlation = design.correlation + 1e-9 * np.eye(len(design.covariates))
    kept: list[int] = []
    dropped = {}
    for column, covariate in enumerate(design.covariates):
        trial = correlation[np.ix_([*kept, column], [*kept, column])]
        if np.linalg.inv(trial).diagonal().max() < LARGEST_INFLATION:
            kept.append(column)
        else:
            dropped[covariate.name] = "mostly explained by other covariates"
    return design.keep(kept, dropped)
