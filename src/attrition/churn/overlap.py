"""Choose covariates that overlap little, so that each hazard ratio can be read on its own."""

from dataclasses import replace

import numpy as np

from attrition.arrays import Floats
from attrition.churn.meanings import meaning_of
from attrition.churn.panel import Panel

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


def distinct_columns(matrix: Floats) -> list[int]:
    """Take columns in order, unless one would inflate any coefficient's variance tenfold."""
    correlation = np.atleast_2d(np.corrcoef(matrix, rowvar=False)) + 1e-9 * np.eye(matrix.shape[1])
    kept: list[int] = []
    for column in range(len(correlation)):
        trial = correlation[np.ix_([*kept, column], [*kept, column])]
        if np.linalg.inv(trial).diagonal().max() < LARGEST_INFLATION:
            kept.append(column)
    return kept
