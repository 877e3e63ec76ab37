"""Sums over who is at risk at each event time, for intervals (start, stop]."""

import numpy as np
from scipy import sparse

from attrition.arrays import Flags, Floats, Integers


class RiskSets:
    """The event times of every stratum laid end to end, and the run of them each row covers.

    A running total that adds rows as they enter and subtracts them as they leave is ruined by one
    huge weight. Instead each run is cut in two at the roundest binary position inside it, so that
    both halves are prefix sums within a block and nothing is ever subtracted. The block's size is
    the run's level; a run of one time has level 0.
    """

    def __init__(self, start: Floats, stop: Floats, event: Flags, stratum: Integers) -> None:
        times = np.unique(stop[event])
        stride = len(times) + 1
        entry = stratum * stride + np.searchsorted(times, start, side="right")
        leave = stratum * stride + np.searchsorted(times, stop, side="right")
        keys = np.unique(leave[event])
        first = np.searchsorted(keys, entry, side="right")
        last = np.searchsorted(keys, leave, side="right") - 1

        self.times: Floats = times[keys % stride - 1]
        # A row that spans no event time tells a Cox model nothing; all below speaks of the rest.
        self.rows: Integers = np.flatnonzero(first <= last)
        first, last = first[self.rows], last[self.rows]
        events = np.flatnonzero(event[self.rows])
        self.events: Integers = events[np.argsort(last[events], kind="stable")]
        self.event_time: Integers = last[self.events]

        level = np.frexp(first ^ last)[1]
        self._levels: list[int] = np.flatnonzero(np.bincount(level)).tolist()
        self._width = 1 << max(len(keys) - 1, 0).bit_length()
        offset = np.searchsorted(self._levels, level) * self._width
        is_cut = level > 0
        edges = np.concatenate([[0], np.cumsum(1 + is_cut)])
        ends = (offset + first).repeat(1 + is_cut)
        ends[edges[1:] - 1] = offset + last
        self._ends = sparse.csr_array(
            (np.ones(len(ends)), ends, edges),
            shape=(len(self.rows), len(self._levels) * self._width),
        )

    def sum_at_risk(self, weights: Floats, values: Floats) -> Floats:
        """For each event time, the weighted sum of the rows of `values` then at risk."""
        ends = self._ends
        if ends.nnz > len(weights):
            weights = weights.repeat(np.diff(ends.indptr))
        weighted = sparse.csr_array((weights, ends.indices, ends.indptr), shape=ends.shape)
        tables = (weighted.T @ values).reshape(len(self._levels), self._width, values.shape[1])
        total = np.zeros(tables.shape[1:])
        for level, table in zip(self._levels, tables, strict=True):
            total += _accumulate(np.add, table, level, inward=True)
        return total[: len(self.times)]

    def sum_while_at_risk(self, values: Floats) -> Floats:
        """For each row, the sum of `values` over the event times at which it is at risk."""
        sums: Floats = self._ends @ self._outward_tables(np.add, values)
        return sums

    def least_while_at_risk(self, values: Floats) -> Floats:
        """For each row, the least of `values` over the event times at which it is at risk."""
        halves = self._outward_tables(np.minimum, values)[self._ends.indices]
        least: Floats = np.minimum.reduceat(halves, self._ends.indptr[:-1])
        return least

    def _outward_tables(self, combine: np.ufunc, values: Floats) -> Floats:
        padded = np.zeros((self._width, *values.shape[1:]))
        padded[: len(values)] = values
        return np.concatenate(
            [_accumulate(combine, padded, level, inward=False) for level in self._levels]
        )


def _accumulate(combine: np.ufunc, table: Floats, level: int, *, inward: bool) -> Floats:
    """Accumulate towards, or away from, the middle of each block of 2**level times."""
    if level == 0:
        return table
    halves = table.reshape(len(table) >> level, 2, 1 << (level - 1), *table.shape[1:])
    sums = np.empty_like(halves)
    forward, backward = (0, 1) if inward else (1, 0)
    sums[:, forward] = combine.accumulate(halves[:, forward], axis=1)
    sums[:, backward, ::-1] = combine.accumulate(halves[:, backward, ::-1], axis=1)
    return sums.reshape(table.shape)
