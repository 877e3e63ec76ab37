"""Quasi-Poisson regression whose effects are shrunk by as much as the data asks for.

Every term has a normal prior. Its variance starts at a stated guess and is re-estimated between
Newton steps (Schall's method), so an absent season fades away and a strong one is let through.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, inv

from attrition.arrays import Floats, Integers

MAX_STEPS = 30  # most fits settle in under ten
TOLERANCE = 2e-3  # of the fitted total: far below any forecast's error
LARGEST_STEP = 2.0  # in logs; a full Newton step from a poor start can overflow
GUESS_WEIGHT = 3.0  # a guessed variance counts as this many well-measured effects
GUESSED_NOISE = 0.1  # of an average cell
LOOSE_START = 4.0  # twice the guessed deviation
ROW_SD = 0.25  # cohorts are guessed to differ by a quarter
FREE_SD = 3.0  # a factor of 20 either way, which constrains nothing
TAIL_DEGREES = 3.0  # the heaviest tail that has a variance


@dataclass(frozen=True)
class Term:
    basis: Floats  # [level of its axis, coefficient]
    sd: float
    is_learned: bool = True
    mean: float = 0.0
    largest_sd: float = np.inf
    outliers: int = 0  # this many first coefficients follow Student's t, so may be huge


@dataclass(frozen=True)
class Design:
    """A table of cells. Each has a level on every axis, and each row has an effect of its own."""

    offset: Floats  # [row, column]
    levels: Sequence[Integers]  # for each axis, [row, column]
    terms: Sequence[Sequence[Term]]  # for each axis
    row_sd: Floats  # NaN where the variance is shared and learned

    def bases(self) -> list[Floats]:
        return [np.hstack([term.basis for term in terms]) for terms in self.terms]


@dataclass(frozen=True)
class Fit:
    design: Design
    effects: list[Floats]  # for each axis, by level
    coefficients: list[Floats]  # for each term, in the design's order
    row_effects: Floats
    dispersion: float  # a cell's variance over its mean
    covariance: Floats  # of the terms' coefficients
    row_variance: Floats  # of the row effects, given those coefficients
    row_slopes: Floats  # [row, coefficient]: how far a row effect gives way to each

    def means(self) -> Floats:
        parts = zip(self.effects, self.design.levels, strict=True)
        total = self.design.offset + self.row_effects[:, None] + sum(e[at] for e, at in parts)
        means: Floats = np.exp(total)
        return means

    def effect_of(self, term: Term) -> Floats:
        """One term's part in the effects of its axis."""
        terms = [each for axis in self.design.terms for each in axis]
        pairs = zip(terms, self.coefficients, strict=True)
        return term.basis @ next(values for each, values in pairs if each is term)

    def total_covariance(self, means: Floats) -> Floats:
        """[column, column] for sums over rows of the last columns, given their expected values."""
        count = means.shape[1]
        column = np.broadcast_to(np.arange(count), means.shape).ravel()
        slopes = [
            _cross(column, at[:, -count:].ravel(), means.ravel(), count, len(basis)) @ basis
            for at, basis in zip(self.design.levels, self.design.bases(), strict=True)
        ]
        net = np.hstack(slopes) - means.T @ self.row_slopes
        covariance: Floats = net @ self.covariance @ net.T + (means.T * self.row_variance) @ means
        return covariance + np.diag(self.dispersion * means.sum(axis=0))


def fit_glm(
    design: Design, values: Floats, weights: Floats, dispersion: float | None = None
) -> Fit:
    """Fit the cells that are not NaN. None is negative, and at least one is positive."""
    known = ~np.isnan(values)
    row, y = np.nonzero(known)[0], values[known]
    weight = np.broadcast_to(weights, values.shape)[known]
    levels, bases = [at[known] for at in design.levels], design.bases()
    basis = block_diag(*bases)
    edges = np.cumsum([0, *map(len, bases)])
    terms = [term for axis in design.terms for term in axis]
    term_of = np.repeat(np.arange(len(terms)), [term.basis.shape[1] for term in terms])
    in_term = np.eye(len(terms))[:, term_of]
    guesses = np.array([term.sd**2 for term in terms])
    is_learned, is_shared = np.array([t.is_learned for t in terms]), np.isnan(design.row_sd)

    largest = np.array([term.largest_sd**2 for term in terms])
    has_outliers = np.concatenate([np.arange(t.basis.shape[1]) < t.outliers for t in terms])

    centres = np.array([term.mean for term in terms])[term_of]
    expected = np.split(basis @ centres, edges[1:-1])
    predictor = design.offset[known] + sum(e[at] for e, at in zip(expected, levels, strict=True))
    start = np.log(weight @ y / (weight @ np.exp(predictor)))
    predictor = predictor + start
    coefficients, row_effects = np.zeros(len(term_of)), np.zeros(len(values))
    # Starting loose keeps a large effect from being pinned on the wrong term for good.
    scales = np.where(is_learned, LOOSE_START, 1) * guesses
    variances = scales[term_of]
    row_prior = np.where(is_shared, ROW_SD, design.row_sd) ** 2
    guessed_noise = GUESSED_NOISE**2 * float(y.mean())
    noise = dispersion or guessed_noise + float(
        weight @ (y - np.exp(predictor)) ** 2 / (weight @ y)
    )

    for steps in range(MAX_STEPS):
        mean = np.exp(predictor)
        precision, residual = weight * mean / noise, weight * (y - mean) / noise
        # Row effects touch only their own cells, so they are solved for apart from the rest.
        row_variance = 1 / (np.bincount(row, precision, len(values)) + 1 / row_prior)
        coupling = np.hstack(
            [
                _cross(row, at, precision, len(values), len(each)) @ each
                for at, each in zip(levels, bases, strict=True)
            ]
        )
        row_slopes = coupling * row_variance[:, None]
        hessian = _information(levels, bases, precision) - coupling.T @ row_slopes
        hessian[np.diag_indices_from(hessian)] += 1 / variances
        # Exactly symmetric, so that scipy takes the quicker Cholesky route.
        covariance: Floats = inv((hessian + hessian.T) / 2, check_finite=False)

        by_level = [np.bincount(at, residual, len(b)) for at, b in zip(levels, bases, strict=True)]
        score = np.concatenate(by_level) @ basis - coefficients / variances
        row_score = np.bincount(row, residual, len(values)) - row_effects / row_prior
        step = covariance @ (score - row_score @ row_slopes)
        row_step = row_variance * row_score - row_slopes @ step
        moved = np.split(basis @ step, edges[1:-1])
        change = row_step[row] + sum(e[at] for e, at in zip(moved, levels, strict=True))
        damping = LARGEST_STEP / max(np.abs(change).max(), LARGEST_STEP)
        coefficients, row_effects = coefficients + damping * step, row_effects + damping * row_step
        predictor = predictor + damping * change
        if mean @ np.abs(change) < TOLERANCE * mean.sum() and steps > 2:
            break

        measured = in_term @ (1 - np.diag(covariance) / variances)
        unsure = row_variance + np.einsum("rc,rc->r", row_slopes @ covariance, row_slopes)
        rows_measured = 1 - unsure / row_prior
        squares = coefficients**2 * (scales[term_of] / variances)
        learned = _variance(in_term @ squares, measured, guesses)
        scales = np.where(is_learned, np.minimum(learned, largest), guesses)
        own = TAIL_DEGREES * scales[term_of] + coefficients**2 + np.diag(covariance)
        variances = np.where(has_outliers, own / (TAIL_DEGREES + 1), scales[term_of])
        row_prior[is_shared] = _variance(
            (row_effects[is_shared] ** 2).sum(), rows_measured[is_shared].sum(), ROW_SD**2
        )
        if dispersion is None:
            spare = max(len(y) - measured.sum() - rows_measured.sum(), 0)
            seen = weight @ (y - np.exp(predictor)) ** 2 / (weight @ y)
            noise = float((len(y) * seen + guessed_noise) / (spare + 1))

    coefficients, row_effects = centres + coefficients, row_effects + start
    effects = np.split(basis @ coefficients, edges[1:-1])
    by_term = [coefficients[term_of == place] for place in range(len(terms))]
    return Fit(design, effects, by_term, row_effects, noise, covariance, row_variance, row_slopes)


def _variance(squares: Floats, measured: Floats, guess: Floats | float) -> Floats:
    return (squares + GUESS_WEIGHT * guess) / (np.maximum(measured, 0) + GUESS_WEIGHT)


def _information(levels: Sequence[Integers], bases: Sequence[Floats], precision: Floats) -> Floats:
    """X'WX from tables of summed weights, without ever forming X."""
    blocks: dict[tuple[int, int], Floats] = {}
    for i, (at, basis) in enumerate(zip(levels, bases, strict=True)):
        blocks[i, i] = (basis.T * np.bincount(at, precision, len(basis))) @ basis
        for j in range(i):
            table = _cross(at, levels[j], precision, len(basis), len(bases[j]))
            blocks[i, j] = basis.T @ (table @ bases[j])
            blocks[j, i] = blocks[i, j].T
    return np.block([[blocks[i, j] for j in range(len(bases))] for i in range(len(bases))])


def _cross(first: Integers, second: Integers, weight: Floats, rows: int, columns: int) -> Floats:
    sums = np.bincount(first * columns + second, weight, rows * columns)
    return np.asarray(sums, dtype=float).reshape(rows, columns)
