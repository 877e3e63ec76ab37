"""Cox regression on intervals (start, stop], with delayed entry, strata and clustered errors.

Cox (1972), "Regression models and life-tables", Journal of the Royal Statistical Society B 34(2).
Intervals follow Andersen and Gill (1982), and clustered errors Lin and Wei (1989).
scikit-survival's Cox model has no intervals, strata or standard errors.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh

from attrition.arrays import Floats, Integers, row_blocks
from attrition.churn.cox.partial_likelihood import Design, PartialLikelihood, Ties, encode

DropReason = Literal["constant", "collinear", "infinite", "no_events"]

# Newton needs under ten steps where there is an optimum, and 60 halvings exhaust a double.
_MAX_ITERATIONS = 100
_MAX_HALVINGS = 60
# Newton stops once a full step promises less than this much log likelihood for each event.
_GAIN_TOLERANCE = 1e-10
# A column is redundant when it has less than this share of its second moment to itself.
_RANK_TOLERANCE = 1e-10
_ROUNDING = 1e-14
# A direction runs away if its information has fallen to this share, it spans this log ratio, and
# going as far again loses no more than this much log likelihood.
_COLLAPSED_SHARE = 0.01
_LARGE_LOG_RATIO = 5.0
_NEGLIGIBLE_LOSS = 1e-6
# Above log(1/2) every event outranks its whole risk set, so there is no optimum to wait for.
_SEPARATED_LOG_LIKELIHOOD = -1e-4


@dataclass(frozen=True)
class CoxFit:
    """A fitted model. `names` and the arrays cover the columns kept; `dropped` has the rest.

    A column is `constant` if it never differs among those at risk together, `collinear` if earlier
    columns determine it, and `infinite` if the likelihood rises for ever along it. The model is
    fitted without them. With no events nothing is fitted, and `converged` is false.
    """

    names: tuple[str, ...]
    coefficients: Floats
    covariance: Floats
    robust_standard_errors: Floats | None
    dropped: dict[str, DropReason]
    converged: bool
    columns: Integers  # Where each kept column is in the original matrix.
    centre: Floats  # The row, in all the original columns, whose predictor is zero.
    optimum: PartialLikelihood | None  # Holds all the data. None with no events.

    @property
    def standard_errors(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))

    def linear_predictor(self, covariates: ArrayLike) -> Floats:
        """Log hazard ratios against `centre`, for rows with all the original columns."""
        covariates = np.asarray(covariates, np.float64)
        if covariates.ndim != 2 or covariates.shape[1] != len(self.centre):
            raise ValueError(f"covariates needs the {len(self.centre)} columns given to the fit.")
        predictor = np.empty(len(covariates))
        for rows in row_blocks(len(covariates)):
            terms = covariates[rows].take(self.columns, axis=1)
            terms -= self.centre[self.columns]
            terms *= self.coefficients
            # Not a BLAS product, whose rounding varies by row position and would split tied scores.
            predictor[rows] = terms.sum(axis=1)
        return predictor


def fit_cox(
    start: ArrayLike,
    stop: ArrayLike,
    event: ArrayLike,
    covariates: ArrayLike,
    names: Sequence[str],
    *,
    ties: Ties = "efron",
    strata: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> CoxFit:
    """Fit by Newton's method. Each row is at risk in (start, stop], with any event at its stop."""
    design = Design(start, stop, event, covariates, ties, strata)
    if not len(names) == len(set(names)) == len(design.centre):
        raise ValueError("names needs one distinct name for each column of covariates.")
    cluster = None if clusters is None else encode(clusters, design.size, "clusters")

    dropped: dict[int, DropReason] = dict.fromkeys(range(len(names)), "no_events")
    columns = np.empty(0, np.int64)
    coefficients, covariance = np.empty(0), np.empty((0, 0))
    robust = None if cluster is None else np.empty(0)
    best, converged = None, False
    if len(design.risk.events):
        best, dropped, converged = _fit_estimable_columns(design)
        columns = _kept(len(names), dropped)
        coefficients = best.coefficients[columns]
        covariance = invert(best.information[np.ix_(columns, columns)])
        if cluster is not None:
            influence = best.cluster_scores(cluster)[:, columns] @ covariance
            robust = np.linalg.norm(influence, axis=0)

    return CoxFit(
        names=tuple(names[column] for column in columns.tolist()),
        coefficients=coefficients,
        covariance=covariance,
        robust_standard_errors=robust,
        dropped={names[column]: dropped[column] for column in sorted(dropped)},
        converged=converged,
        columns=columns,
        centre=design.centre,
        optimum=best,
    )


def _kept(count: int, dropped: dict[int, DropReason]) -> Integers:
    return np.array([column for column in range(count) if column not in dropped], np.int64)


def _fit_estimable_columns(design: Design) -> tuple[PartialLikelihood, dict[int, DropReason], bool]:
    covariates = design.covariates
    null = PartialLikelihood(design, np.zeros(covariates.shape[1]))
    dropped = _redundant_columns(null)

    for column in _separating_columns(null):
        dropped.setdefault(column, "infinite")

    while True:
        columns = _kept(covariates.shape[1], dropped)
        best, converged = _maximise(null, columns)
        runaway = _runaway_column(null, best, columns)
        if runaway is None:
            return best, dropped, converged
        # One at a time: a column that separates the events drags harmless ones along with it.
        dropped[runaway] = "infinite"


def _redundant_columns(null: PartialLikelihood) -> dict[int, DropReason]:
    """Eliminate columns in order, so that of two copies the first is kept."""
    remaining = null.information.copy()
    floor = _RANK_TOLERANCE * np.diag(null.second_moments)
    dropped: dict[int, DropReason] = {}
    for column in range(len(floor)):
        pivot = remaining[column, column]
        if pivot > floor[column]:
            remaining -= np.outer(remaining[column], remaining[column] / pivot)
        else:
            varies = null.information[column, column] > floor[column]
            dropped[column] = "collinear" if varies else "constant"
    return dropped


def _separating_columns(null: PartialLikelihood) -> Iterator[int]:
    """Columns in which every event is the highest of its risk set, or every one the lowest."""
    design = null.design
    residuals = null.schoenfeld_residuals()
    for sign in (1, -1):
        # Such events are never below their risk set's mean, which rules most columns out at once.
        slack = _RANK_TOLERANCE * np.abs(residuals).max(axis=0)
        for column in np.flatnonzero((sign * residuals >= -slack).all(axis=0)).tolist():
            ceiling = design.least_by_time(sign * null.event_covariates[:, column])
            values = sign * design.covariates[:, column]
            if (values <= design.risk.least_while_at_risk(ceiling)).all():
                yield column


def _runaway_column(
    null: PartialLikelihood, best: PartialLikelihood, columns: Integers
) -> int | None:
    """The column that does most in a direction with no finite optimum, if there is one.

    Along such a direction the information has collapsed, and going as far again costs nothing.
    An outlier also collapses the information, but fails the second test.
    """
    if not len(columns):
        return None
    before = null.information[np.ix_(columns, columns)]
    shares, axes = eigh(best.information[np.ix_(columns, columns)], before)
    travelled = axes.T @ before @ best.coefficients[columns]
    direction = np.zeros_like(best.coefficients)
    for axis in np.flatnonzero(shares < _COLLAPSED_SHARE):
        direction[columns] += travelled[axis] * axes[:, axis]
        if np.ptp(best.design.covariates @ direction) < _LARGE_LOG_RATIO:
            continue
        further = PartialLikelihood(best.design, best.coefficients + direction)
        if further.value > best.value - _NEGLIGIBLE_LOSS:
            return int(np.argmax(direction**2 * np.diag(null.information)))
    return None


def _maximise(current: PartialLikelihood, columns: Integers) -> tuple[PartialLikelihood, bool]:
    """The best point found, and whether the likelihood had levelled off there."""
    tolerance = _GAIN_TOLERANCE * len(current.design.risk.events)
    for _ in range(_MAX_ITERATIONS):
        score = current.schoenfeld_residuals().sum(axis=0)
        step = np.zeros_like(score)
        step[columns] = invert(current.information[np.ix_(columns, columns)]) @ score[columns]
        levelled = bool(score @ step / 2 < tolerance)
        improved = _halve_until_better(current, _restrain(current, step))
        if levelled or improved is None:
            return improved or current, levelled
        current = improved
        if current.value > _SEPARATED_LOG_LIKELIHOOD:
            break
    return current, False


def _restrain(current: PartialLikelihood, step: Floats) -> Floats:
    """Shorten a leap that would land where the likelihood is flat to within rounding."""
    at_events = current.event_covariates
    allowed = _LARGE_LOG_RATIO + float(np.ptp(at_events @ current.coefficients))
    return step * (allowed / max(allowed, float(np.ptp(at_events @ step))))


def _halve_until_better(current: PartialLikelihood, step: Floats) -> PartialLikelihood | None:
    slack = 100 * _ROUNDING * (1 + abs(current.value))
    for halvings in range(_MAX_HALVINGS):
        candidate = PartialLikelihood(current.design, current.coefficients + step / 2**halvings)
        if candidate.value >= current.value - slack:
            return candidate
    return None


def invert(information: Floats) -> Floats:
    """An inverse that ignores units, and stays positive when rounding makes the input singular."""
    scale = np.sqrt(np.maximum(np.abs(np.diag(information)), 1e-200))
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    root = vectors / scale[:, None] / np.sqrt(np.maximum(np.abs(values), _ROUNDING))
    inverse: Floats = root @ root.T
    return inverse
