"""The matrices of a Newton step, from tables of summed weights. The design matrix is never formed.

At the weekly grain there are 500 coefficients, and these products are most of a forecast's time.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import blas, lapack

from attrition.arrays import Floats, Integers

# Shares of the diagonal. With next to no noise, rounding can leave a matrix just short of definite.
RIDGES = (0, 1e-13, 1e-10, 1e-7, 1e-4)


class _Axis:
    """The columns of a basis that touch a known cell. Those that mark one level need no product."""

    def __init__(self, at: Integers, basis: Floats, row: Integers, rows: int) -> None:
        is_seen = np.bincount(at, minlength=len(basis)) > 0
        self.at, basis = (is_seen.cumsum() - 1)[at], basis[is_seen]
        self.size = len(basis)
        touched = np.count_nonzero(basis, axis=0)
        is_mark = (touched == 1) & (basis.sum(axis=0) == 1)
        shaped, marks = np.flatnonzero((touched > 0) & ~is_mark), np.flatnonzero(is_mark)
        self.columns = np.concatenate([shaped, marks])
        self.basis, self._shapes = basis[:, self.columns], basis[:, shaped]
        self._marked = basis[:, marks].argmax(axis=0)
        of_row = np.zeros(rows, np.int64)
        of_row[row] = self.at
        # An axis such as the cohort's has one level in each row.
        self.by_row = self.basis[of_row] if (of_row[row] == self.at).all() else None

    def project(self, table: Floats) -> Floats:
        """[coefficient, ...] from [level, ...]."""
        return np.concatenate([self._shapes.T @ table, table[self._marked]])


class Cells:
    """The known cells of a design. Matrices have only the `informed` coefficients, in its order."""

    def __init__(
        self, row: Integers, rows: int, levels: Sequence[Integers], bases: Sequence[Floats]
    ) -> None:
        self._row, self._rows = row, rows
        self._axes = [_Axis(at, basis, row, rows) for at, basis in zip(levels, bases, strict=True)]
        firsts = np.cumsum([0, *(basis.shape[1] for basis in bases[:-1])])
        self.informed = np.concatenate(
            [a.columns + n for a, n in zip(self._axes, firsts, strict=True)]
        )
        edges = np.cumsum([0, *(len(axis.columns) for axis in self._axes)]).tolist()
        self._places = list(map(slice, edges, edges[1:]))

    def sum_by_row(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self._row, values, self._rows), float)

    def score(self, residual: Floats, by_row: Floats) -> Floats:
        """X'r, given the sums of r by row as well."""
        return np.concatenate(
            [
                np.bincount(axis.at, residual, axis.size) @ axis.basis
                if axis.by_row is None
                else by_row @ axis.by_row
                for axis in self._axes
            ]
        )

    def predict(self, coefficients: Floats, row_effects: Floats) -> Floats:
        """For each cell."""
        by_cell = []
        for axis, place in zip(self._axes, self._places, strict=True):
            if axis.by_row is None:
                by_cell.append((axis.basis @ coefficients[place])[axis.at])
            else:
                row_effects = row_effects + axis.by_row @ coefficients[place]
        return sum(by_cell, row_effects[self._row])

    def information(self, precision: Floats, by_row: Floats) -> tuple[Floats, Floats]:
        """X'WX, and [coefficient, row]: its counterpart between coefficients and row effects."""
        count = len(self.informed)
        information, coupling = np.empty((count, count)), np.empty((count, self._rows))
        crossing: list[tuple[_Axis, slice]] = []
        for axis, own in zip(self._axes, self._places, strict=True):
            if axis.by_row is not None:
                coupling[own] = axis.by_row.T * by_row
                continue
            table = cross(axis.at, self._row, precision, axis.size, self._rows)
            coupling[own] = axis.project(table)
            information[own, own] = axis.project(table.sum(axis=1)[:, None] * axis.basis)
            for other, place in crossing:
                table = cross(axis.at, other.at, precision, axis.size, other.size)
                information[place, own] = other.project(axis.project(table).T)
                information[own, place] = information[place, own].T
            crossing.append((axis, own))
        for axis, own in zip(self._axes, self._places, strict=True):
            if axis.by_row is not None:
                information[:, own] = coupling @ axis.by_row
                information[own] = information[:, own].T
        return information, coupling


def cross(first: Integers, second: Integers, weight: Floats, rows: int, columns: int) -> Floats:
    """The weights summed by each pair of levels."""
    sums = np.bincount(first * columns + second, weight, rows * columns)
    return np.asarray(sums, dtype=float).reshape(rows, columns)


def root_of_inverse(hessian: Floats) -> Floats:
    """The lower triangle R for which R'R is the inverse."""
    for ridge in RIDGES:
        lifted = hessian + np.diag(ridge * np.diag(hessian)) if ridge else hessian
        factor, failed = lapack.dpotrf(lifted.T, lower=True)
        if not failed:
            root: Floats = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
            return root
    raise np.linalg.LinAlgError("The regression has no finite information")


def squared_lengths(root: Floats, columns: Floats) -> Floats:
    """Of each column, once it is multiplied by that triangle."""
    product = blas.dtrmm(1.0, root, columns.T, side=True, lower=True, trans_a=True)
    lengths: Floats = np.einsum("rc,rc->r", product, product)
    return lengths
