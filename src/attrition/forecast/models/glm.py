"""Quasi-Poisson regression whose effects are shrunk by as much as the data asks for.

Every term has a normal prior. Its variance starts at a stated guess and is re-estimated between
Newton steps (Schall's method), so an absent season fades away and a strong one is let through.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.models.information import Cells, cross, root_of_inverse, squared_lengths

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

    @cached_property
    def bases(self) -> list[Floats]:
        return [np.hstack([term.basis for term in terms]) for terms in self.terms]


@dataclass(frozen=True)
class Doubt:
    """The covariance of the coefficients and the row effects."""

    informed: Integers  # the coefficients that any known cell bears on
    root: Floats  # theirs is root.T @ root
    variances: Floats  # of every coefficient
    row_variance: Floats  # of the row effects, given the coefficients
    row_slopes: Floats  # [row, informed coefficient]: how far a row effect gives way to each

    def of_sums(self, slopes: Floats, by_row: Floats) -> Floats:
        """The covariance of sums that move by [sum, coefficient] and [sum, row]."""
        whitened = (slopes[:, self.informed] - by_row @ self.row_slopes) @ self.root.T
        unseen = self.variances.copy()
        unseen[self.informed] = 0
        apart = (slopes * unseen) @ slopes.T + (by_row * self.row_variance) @ by_row.T
        covariance: Floats = whitened @ whitened.T + apart
        return covariance


@dataclass(frozen=True)
class Fit:
    design: Design
    effects: list[Floats]  # for each axis, by level
    coefficients: list[Floats]  # for each term, in the design's order
    row_effects: Floats
    dispersion: float  # a cell's variance over its mean
    doubt: Doubt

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
            cross(column, at[:, -count:].ravel(), means.ravel(), count, len(basis)) @ basis
            for at, basis in zip(self.design.levels, self.design.bases, strict=True)
        ]
        covariance = self.doubt.of_sums(np.hstack(slopes), means.T)
        return covariance + np.diag(self.dispersion * means.sum(axis=0))


def fit_glm(
    design: Design, values: Floats, weights: Floats, dispersion: float | None = None
) -> Fit:
    """Fit the cells that are not NaN. None is negative, and at least one is positive."""
    known = ~np.isnan(values)
    y, weight = values[known], np.broadcast_to(weights, values.shape)[known]
    levels = [at[known] for at in design.levels]
    cells = Cells(np.nonzero(known)[0], len(values), levels, design.bases)
    informed = cells.informed  # The rest, such as those of future periods, keep their priors.
    terms = [term for axis in design.terms for term in axis]
    term_of = np.repeat(np.arange(len(terms)), [term.basis.shape[1] for term in terms])
    in_term = np.eye(len(terms))[:, term_of]
    guesses = np.array([term.sd**2 for term in terms])
    is_learned, is_shared = np.array([t.is_learned for t in terms]), np.isnan(design.row_sd)

    largest = np.array([term.largest_sd**2 for term in terms])
    has_outliers = np.concatenate([np.arange(t.basis.shape[1]) < t.outliers for t in terms])

    centres = np.array([term.mean for term in terms])[term_of]
    coefficients, row_effects = np.zeros(len(term_of)), np.zeros(len(values))
    predictor = design.offset[known] + cells.predict(centres[informed], row_effects)
    total = weight @ y
    start = np.log(total / (weight @ np.exp(predictor)))
    predictor += start
    mean = np.exp(predictor)
    # Starting loose keeps a large effect from being pinned on the wrong term for good.
    scales = np.where(is_learned, LOOSE_START, 1) * guesses
    variances = scales[term_of]
    row_prior = np.where(is_shared, ROW_SD, design.row_sd) ** 2
    guessed_noise = GUESSED_NOISE**2 * float(y.mean())
    noise = dispersion or guessed_noise + float(weight @ (y - mean) ** 2 / total)

    for steps in range(MAX_STEPS):
        trust = weight / noise
        precision, residual = trust * mean, trust * (y - mean)
        # Row effects touch only their own cells, so they are solved for apart from the rest.
        row_precision, row_residual = cells.sum_by_row(precision), cells.sum_by_row(residual)
        row_variance = 1 / (row_precision + 1 / row_prior)
        hessian, coupling = cells.information(precision, row_precision)
        # A matrix times its own transpose takes half the work of any other product.
        halved = coupling * np.sqrt(row_variance)
        hessian -= halved @ halved.T
        hessian.flat[:: len(hessian) + 1] += 1 / variances[informed]
        root = root_of_inverse(hessian)
        doubts = variances.copy()
        doubts[informed] = np.einsum("rc,rc->c", root, root)

        score = cells.score(residual, row_residual) - (coefficients / variances)[informed]
        row_alone = row_variance * (row_residual - row_effects / row_prior)
        step = root @ (score - coupling @ row_alone) @ root
        row_step = row_alone - row_variance * (step @ coupling)
        change = cells.predict(step, row_step)
        moved = np.abs(change)
        damping = LARGEST_STEP / max(moved.max(), LARGEST_STEP)
        coefficients[informed] += damping * step
        row_effects += damping * row_step
        if steps > 2 and mean @ moved < TOLERANCE * mean.sum():
            break
        predictor += damping * change
        mean = np.exp(predictor)

        measured = in_term @ (1 - doubts / variances)
        unsure = row_variance * (1 + squared_lengths(root, halved))
        rows_measured = 1 - unsure / row_prior
        squares = coefficients**2
        learned = _variance(in_term @ (squares * (scales[term_of] / variances)), measured, guesses)
        scales = np.where(is_learned, np.minimum(learned, largest), guesses)
        own = TAIL_DEGREES * scales[term_of] + squares + doubts
        variances = np.where(has_outliers, own / (TAIL_DEGREES + 1), scales[term_of])
        row_prior[is_shared] = _variance(
            (row_effects[is_shared] ** 2).sum(), rows_measured[is_shared].sum(), ROW_SD**2
        )
        if dispersion is None:
            spare = max(len(y) - measured.sum() - rows_measured.sum(), 0)
            seen = weight @ (y - mean) ** 2 / total
            noise = float((len(y) * seen + guessed_noise) / (spare + 1))

    coefficients += centres
    by_term = [coefficients[term_of == place] for place in range(len(terms))]
    by_axis = np.split(coefficients, np.cumsum([each.shape[1] for each in design.bases])[:-1])
    effects = [basis @ each for basis, each in zip(design.bases, by_axis, strict=True)]
    doubt = Doubt(informed, root, doubts, row_variance, (coupling * row_variance).T)
    return Fit(design, effects, by_term, row_effects + start, noise, doubt)


def _variance(squares: Floats, measured: Floats, guess: Floats | float) -> Floats:
    return (squares + GUESS_WEIGHT * guess) / (np.maximum(measured, 0) + GUESS_WEIGHT)
