"""The grid of one metric, replayed over rolling origins."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.grid.paths import Grid
from attrition.forecast.grid.scores import ABSOLUTE_ERROR, SUMS, band_starts, score
from attrition.forecast.grid.selection import winner
from attrition.forecast.history import Plan
from attrition.forecast.specifications import Specification
from attrition.forecast.triangle import Triangle


@dataclass(frozen=True)
class Backtest:
    """Each mapping is keyed by origin."""

    scores: dict[int, Floats]  # [sum, specification, age band, horizon]
    winners: dict[int, int]  # the best specification on the outcomes known there
    winning_paths: dict[int, Floats]  # [cohort, horizon]
    floor_paths: dict[int, Floats]
    # [sum, specification, horizon] for those that are scored beside the grid, and cannot win.
    scores_beside: dict[int, Floats] = field(default_factory=dict)

    @classmethod
    def run(
        cls,
        triangle: Triangle,
        origins: Sequence[int],
        plan: Plan,
        beside: Sequence[Specification] = (),
    ) -> Self:
        """`origins` rise. Bands go by a cohort's age at the origin."""
        made = cls({}, {}, {}, {})
        starts, listed = band_starts(plan.per_year), plan.specifications
        for origin in origins:
            grid = Grid(triangle.as_of(origin), plan.max_ratio)
            sums = np.zeros((len(SUMS), len(listed) + len(beside), len(starts), plan.horizon))
            if passed := min(plan.horizon, triangle.origin - origin):
                band = np.searchsorted(starts, grid.triangle.ages, side="right") - 1
                members = np.equal.outer(np.arange(len(starts)), band).astype(float)
                paths = grid.paths([*listed, *beside], passed)
                sums[..., :passed] = score(paths, triangle.outcomes(origin, passed), members)
            made.scores[origin] = sums[:, : len(listed)]
            made.scores_beside[origin] = sums[:, len(listed) :].sum(axis=2)
            chosen = made.winners[origin] = winner(made.losses(origin))
            paths = grid.paths([listed[chosen], listed[0]], plan.horizon)
            made.winning_paths[origin], made.floor_paths[origin] = paths
        return made

    def known_sum(self, which: int, origin: int) -> Floats:
        """The observability rule: only outcomes that had come in by `origin`."""
        total: Floats = np.sum(
            [
                scores[which] * (past + np.arange(1, scores.shape[-1] + 1) <= origin)
                for past, scores in self.scores.items()
                if past <= origin
            ],
            axis=0,
        )
        return total

    def losses(self, origin: int) -> Floats:
        return self.known_sum(ABSOLUTE_ERROR, origin)

    def score_choice(self, origin: int, choice: Integers) -> Floats:
        """[sum, age band, horizon] for a specification in each [age band, horizon]."""
        return np.take_along_axis(self.scores[origin], choice[None, None], axis=1)[:, 0]
