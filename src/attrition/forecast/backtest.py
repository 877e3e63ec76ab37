"""Replaying the grid over rolling origins, choosing at each on what was known by then."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from attrition.forecast.grid import forecast_grid
from attrition.forecast.specifications import Specification
from attrition.forecast.triangle import Floats, Triangle, ratio

ORIGINS = 9


@dataclass(frozen=True)
class Errors:
    """The errors of one origin's forecasts. Every specification has the same cells."""

    origin: int
    of_cells: Floats  # [specification, horizon], the root of the sum of squares over cohorts
    of_totals: Floats  # [specification, horizon], the absolute error of the sum over cohorts
    actual: Floats  # [horizon], absolute values summed over cohorts

    @classmethod
    def measure(cls, origin: int, forecasts: Floats, outcomes: Floats) -> Self:
        misses = forecasts - np.nan_to_num(outcomes)
        misses *= ~np.isnan(outcomes)
        actual = np.nansum(np.abs(outcomes), axis=0)
        # Squares, since absolute errors favour forecasts near zero on thin cohorts.
        of_cells = np.sqrt(np.einsum("sch,sch->sh", misses, misses))
        return cls(origin, of_cells, np.abs(misses.sum(axis=1)), actual)


@dataclass(frozen=True)
class Choice:
    """The specification preferred at an origin, and its forecast from there."""

    origin: int
    specification: Specification
    forecast: Floats  # [cohort, horizon]
    loss: float  # NaN when no outcome was known
    floor_loss: float


def rolling_origins(triangle: Triangle, horizon: int) -> list[int]:
    """Up to nine past origins, spread so that the earliest have seen the whole horizon play out."""
    periods = int((~np.isnan(triangle.values)).sum(axis=1).max(initial=0))
    # A third of the history is kept back, so the first origin has something to learn from.
    reach = min(horizon + ORIGINS - 1, 2 * periods // 3)
    steps_back = np.linspace(reach, 1, min(ORIGINS, reach)).round()
    return [triangle.origin - int(steps) for steps in steps_back]


def known_losses(errors: Sequence[Errors], origin: int) -> tuple[Floats, float]:
    """Each specification's loss on the outcomes known at `origin`, and those outcomes' size."""
    loss, actual = np.zeros(1), 0.0
    for past in errors:
        known = max(origin - past.origin, 0)
        loss = loss + (past.of_cells[:, :known] + past.of_totals[:, :known]).sum(axis=1) / 2
        actual += past.actual[:known].sum()
    return loss, actual


def replay(
    triangle: Triangle,
    specifications: Sequence[Specification],
    origins: Sequence[int],
    horizon: int,
    max_ratio: float,
) -> list[Choice]:
    """Choose and forecast at each origin, in rising order. The first specification is the floor."""
    errors: list[Errors] = []
    choices = []
    for origin in origins:
        forecasts = forecast_grid(triangle.as_of(origin), specifications, horizon, max_ratio)
        loss, actual = known_losses(errors, origin)
        # Specifications that differ only by rounding tie, and the earliest listed wins.
        best = int(np.argmax(loss <= loss.min() + 1e-9 * actual))
        shares = ratio(loss, np.array(actual))
        choices.append(
            Choice(origin, specifications[best], forecasts[best].copy(), shares[best], shares[0])
        )
        errors.append(Errors.measure(origin, forecasts, triangle.outcomes(origin, horizon)))
    return choices
