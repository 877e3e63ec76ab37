"""All that a method may read: one metric of one segment, at one origin."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from attrition.arrays import Floats
from attrition.forecast.history import History, Plan
from attrition.forecast.models.apc import Projection
from attrition.forecast.models.arrivals import Arrivals
from attrition.forecast.models.structural import Structure
from attrition.forecast.stage import Stage
from attrition.forecast.triangle import Triangle


@dataclass(frozen=True)
class Past:
    """The metric's totals, with any earlier ones before them."""

    totals: Floats
    structure: Structure
    # [horizon]: what the earlier totals show, and a method that has not read them is multiplied by.
    hindsight: Floats


@dataclass(frozen=True)
class Known:
    metric: str
    history: History  # without gaps, giant orders and dominant customers
    plan: Plan
    stage: Stage
    first_value: float  # at age 0, for each unit of a new cohort's size
    fit: Callable[[], tuple[Arrivals, Projection]]  # slow, so called only once it is needed
    past: Past | None  # None where totals are unknown, or are no guide
    company: "Known | None"  # the same of all segments together, if this is one of several
    is_borrowed: bool  # the arrivals and the model are shares of the company's

    @property
    def triangle(self) -> Triangle:
        return self.history.metrics[self.metric]

    @property
    def arrivals(self) -> Arrivals:
        return self._fitted[0]

    @property
    def model(self) -> Projection:
        return self._fitted[1]

    @cached_property
    def _fitted(self) -> tuple[Arrivals, Projection]:
        return self.fit()


Forecaster = Callable[[Known], Floats | None]
