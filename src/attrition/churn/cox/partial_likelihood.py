"""The Cox partial likelihood and its derivatives at one set of coefficients.

Events in the same week are treated as in Efron (1977) or Breslow (1974).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from attrition.arrays import Flags, Floats, Integers, row_blocks
from attrition.churn.cox.risk_sets import RiskSets

Ties = Literal["efron", "breslow"]

# A risk set's total under this would underflow once squared and divided.
_SMALLEST_SAFE_TOTAL = 1e-100
# The centre only keeps exponents small, so a rough one will do.
_ROWS_FOR_CENTRE = 10_000


class Design:
    """Checked survival data: its risk sets, and the centred covariates of the rows in them."""

    def __init__(
        self,
        start: ArrayLike,
        stop: ArrayLike,
        event: ArrayLike,
        covariates: ArrayLike,
        ties: Ties,
        strata: ArrayLike | None,
    ) -> None:
        start, stop = np.asarray(start, np.float64), np.asarray(stop, np.float64)
        event, covariates = np.asarray(event), np.asarray(covariates, np.float64)
        _check(start, stop, event, covariates, ties)
        self.size = len(stop)
        stratum = (
            np.zeros(self.size, np.int64) if strata is None else encode(strata, self.size, "strata")
        )
        self.risk = risk = RiskSets(start, stop, event.astype(bool), stratum)

        # The median, since an outlier would drag a mean far from every ordinary row.
        sample = covariates[risk.rows[:: 1 + len(risk.rows) // _ROWS_FOR_CENTRE]]
        self.centre: Floats = (
            np.median(sample, axis=0) if len(sample) else np.zeros(covariates.shape[1])
        )
        self.covariates: Floats = np.empty((len(risk.rows), len(self.centre)))
        for rows in row_blocks(len(risk.rows)):
            chosen = risk.rows[rows]
            # From a slice, which is quick whichever way the input is laid out.
            block = covariates[chosen[0] : chosen[-1] + 1].take(chosen - chosen[0], axis=0)
            np.subtract(block, self.centre, out=self.covariates[rows])

        self._first_event = np.searchsorted(risk.event_time, np.arange(len(risk.times)))
        self.tied: Integers = np.bincount(risk.event_time)[risk.event_time]
        # Efron: the k-th of d tied events sees a risk set that has lost k/d of each of them.
        place = np.arange(len(risk.events)) - self._first_event[risk.event_time]
        self.gone: Floats = place / self.tied * (ties == "efron")

    def sum_by_time(self, values: Floats) -> Floats:
        """Add up one value, or one row, for each event into one for each event time."""
        return np.add.reduceat(values, self._first_event, axis=0)

    def least_by_time(self, values: Floats) -> Floats:
        return np.minimum.reduceat(values, self._first_event)


@dataclass(frozen=True)
class _Band:
    """Event times whose risk scores share one scale. `inverse` is zero at all other events."""

    weights: Floats  # For each row, exp(predictor) on that scale.
    inverse: Floats  # For each event, 1 / the total weight it was drawn from.


class PartialLikelihood:
    """The log likelihood, with derivatives on request."""

    def __init__(self, design: Design, coefficients: Floats) -> None:
        self.design, self.coefficients = design, coefficients
        risk, covariates = design.risk, design.covariates
        predictor = covariates @ coefficients
        self._bands: list[_Band] = []
        self.event_covariates = covariates.take(risk.events, axis=0)
        self._means = np.zeros_like(self.event_covariates)
        self.value = 0.0
        for shift, weights, totals, in_band in _scale_risks(risk, predictor):
            own = weights[risk.events]
            chosen = in_band[risk.event_time]
            total = (totals[risk.event_time] - design.gone * self._of_ties(own))[chosen]
            inverse = np.zeros(len(own))
            inverse[chosen] = 1 / total
            self._bands.append(_Band(weights, inverse))
            self.value += float(np.sum(predictor[risk.events][chosen] - shift - np.log(total)))
            sums = risk.sum_at_risk(weights, covariates)[risk.event_time]
            sums -= design.gone[:, None] * self._of_ties(own[:, None] * self.event_covariates)
            self._means += inverse[:, None] * sums

    def schoenfeld_residuals(self) -> Floats:
        """Each event's covariates less their expectation among those at risk. Sums to the score."""
        return self.event_covariates - self._of_ties(self._means) / self.design.tied[:, None]

    @cached_property
    def second_moments(self) -> Floats:
        """The information before risk-set means are taken out of it."""
        return self._second_moments(np.ones(len(self._means)))

    @cached_property
    def information(self) -> Floats:
        """The covariates' covariance among those at risk, summed over events."""
        return self.second_moments - self._means.T @ self._means

    def weighted_information(self, event_weights: Floats) -> Floats:
        """No weight may be negative."""
        return self._second_moments(event_weights) - (self._means.T * event_weights) @ self._means

    def cluster_scores(self, cluster: Integers) -> Floats:
        """Each cluster's part of the score, given the cluster of every input row."""
        risk = self.design.risk
        residuals = self._exposure(self._means)
        residuals -= self._exposure(np.ones((1, 1))) * self.design.covariates
        residuals[risk.events] += self.schoenfeld_residuals()
        rows = np.arange(len(risk.rows))
        membership = sparse.csr_array((np.ones(len(rows)), (cluster[risk.rows], rows)))
        scores: Floats = membership @ residuals
        return scores

    def _second_moments(self, event_weights: Floats) -> Floats:
        covariates = self.design.covariates
        # A matrix times its own transpose takes half the work of any other product.
        roots = np.sqrt(self._exposure(event_weights[:, None]).clip(0))
        moments = np.zeros((covariates.shape[1],) * 2)
        for rows in row_blocks(len(covariates)):
            scaled = roots[rows] * covariates[rows]
            moments += scaled.T @ scaled
        return moments

    def _exposure(self, event_values: Floats) -> Floats:
        """For each row, the sum over events of the event's values times the row's share of it."""
        design, risk = self.design, self.design.risk
        parts = []
        for band in self._bands:
            hazard = band.inverse[:, None] * event_values
            exposure = risk.sum_while_at_risk(design.sum_by_time(hazard))
            exposure[risk.events] -= self._of_ties(design.gone[:, None] * hazard)
            exposure *= band.weights[:, None]
            parts.append(exposure)
        return sum(parts[1:], parts[0])

    def _of_ties(self, values: Floats) -> Floats:
        """For each event, the sum of `values` over the events at its time."""
        return self.design.sum_by_time(values)[self.design.risk.event_time]


def _scale_risks(
    risk: RiskSets, predictor: Floats
) -> Iterator[tuple[float, Floats, Floats, Flags]]:
    """Yield a shift, row weights, each time's total weight, and the times for which they hold.

    One shift nearly always serves. An outlier can sit so far above the rest that they underflow;
    the times at which it is absent then get a shift of their own.
    """
    pending = np.ones(len(risk.times), dtype=bool)
    ones = np.ones((len(predictor), 1))
    while True:
        shift = float(predictor.max())
        weights = np.exp(predictor - shift)
        totals = risk.sum_at_risk(weights, ones)[:, 0]
        in_band = pending & (totals > _SMALLEST_SAFE_TOTAL)
        yield shift, weights, totals, in_band
        pending &= ~in_band
        if not pending.any():
            return
        predictor = np.where(risk.sum_while_at_risk(pending * 1.0) > 0, predictor, -np.inf)


def encode(labels: ArrayLike, size: int, name: str) -> Integers:
    """A number for each row's label."""
    labels = np.asarray(labels)
    if labels.shape != (size,):
        raise ValueError(f"{name} needs one label for each of the {size} rows.")
    codes: Integers = pd.factorize(labels)[0]  # Hashing text is many times faster than sorting it.
    if (codes < 0).any():
        raise ValueError(f"{name} has a missing label.")
    return codes


def _check(start: Floats, stop: Floats, event: NDArray[Any], covariates: Floats, ties: str) -> None:
    if ties not in ("efron", "breslow"):
        raise ValueError(f"ties must be 'efron' or 'breslow', not {ties!r}.")
    if covariates.ndim != 2 or not start.shape == stop.shape == event.shape == (len(covariates),):
        raise ValueError("start, stop and event need one entry for each row of covariates.")
    if not (start < stop).all() or not np.isfinite(stop).all():
        raise ValueError("Every interval needs a finite stop that is after its start.")
    if not ((event == 0) | (event == 1)).all():
        raise ValueError("event must be 0 or 1 on every row.")
    if not np.isfinite(covariates).all():
        column = int(np.argmin(np.isfinite(covariates).all(axis=0)))
        raise ValueError(f"Column {column} of covariates has a missing or infinite value.")
