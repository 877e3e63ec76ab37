"""The units that make a segment's signals as noisy as Poisson counts.

Customers are measured one by one and then pooled, so no step needs a whole segment's weeks.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.churn.changes.histories import MINIMUM_WEEKS, Histories


@dataclass(frozen=True)
class Noise:
    """Of one signal, with an entry for each customer who has any weeks."""

    weeks: Integers
    total: Floats
    # Week-to-week steps measure the noise whether or not the level has shifted.
    squared_steps: Floats
    lowest: Floats
    weeks_at_lowest: Integers
    next_lowest: Floats  # The same as the lowest, for no weeks, if there is only one value.
    weeks_at_next_lowest: Integers

    @classmethod
    def measure(cls, histories: Histories, column: int) -> Self:
        signal = np.ascontiguousarray(histories.values[:, column])
        has_weeks = histories.length > 0
        first, weeks = histories.first_row[has_weeks], histories.length[has_weeks]
        steps = np.diff(signal, prepend=0)
        steps[first] = 0
        lowest = np.minimum.reduceat(signal, first)
        is_lowest = signal == lowest.repeat(weeks)
        above = np.minimum.reduceat(np.where(is_lowest, np.inf, signal), first)
        return cls(
            weeks,
            np.add.reduceat(signal, first),
            np.add.reduceat(steps**2, first),
            lowest,
            np.add.reduceat(is_lowest, first, dtype=np.int64),
            np.where(np.isinf(above), lowest, above),
            np.add.reduceat(signal == above.repeat(weeks), first, dtype=np.int64),
        )


@dataclass(frozen=True)
class Scale:
    """A signal is counted in `unit`s up from `floor`.

    `can_spike` marks an amount whose rise is bad. Three tickets in a week are three pieces of
    evidence, but one large refund is only one.
    """

    floor: float
    unit: float
    can_spike: bool

    @classmethod
    def pool(cls, noise: Noise, direction: int) -> Self:
        """Choose the unit in which the median customer's variance equals their mean."""
        floor = float(noise.lowest.min(initial=0))
        values = np.concatenate([noise.lowest, noise.next_lowest]) - floor
        weeks = np.concatenate([noise.weeks_at_lowest, noise.weeks_at_next_lowest])
        if not values.any():
            return cls(floor, 1.0, False)
        least = float(values[values > 0].min())
        weeks_above_floor = noise.weeks.sum() - weeks[values == 0].sum()
        is_amount = 2 * weeks[values == least].sum() <= weeks_above_floor

        is_above_floor: Flags = noise.next_lowest > floor
        seen = is_above_floor & (noise.weeks >= MINIMUM_WEEKS)
        ratios = noise.squared_steps[seen] / (noise.total - floor * noise.weeks)[seen]
        dispersion = float(np.median(ratios)) / 2 if seen.any() else 0.0
        # However regular customers are, one event more, or one missed, is no change.
        unit = max(dispersion, least * (1 if direction > 0 else 0.5))
        return cls(floor, unit, bool(direction > 0 and is_amount))
