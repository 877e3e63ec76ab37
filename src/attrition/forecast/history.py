"""What is known of one segment, and how the user wants it forecast."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.forecast.specifications import Specification
from attrition.forecast.triangle import Triangle, ratio
from attrition.settings import Handover

ACTIVE, PAYING, ORDERS, REVENUE = "active_customers", "paying_customers", "orders", "revenue"
TOTAL_REVENUE = "total_revenue"
CONVERSION, SPEND = "conversion_rate", "revenue_per_payer"
COUNTS = (ACTIVE, PAYING, ORDERS)
RATIOS = {CONVERSION: (PAYING, ACTIVE), SPEND: (REVENUE, PAYING)}


@dataclass(frozen=True)
class Plan:
    specifications: Sequence[Specification]  # the floor first
    horizon: int
    per_year: int
    max_ratio: float
    pins: Mapping[str, str] = field(default_factory=dict)
    handovers: Mapping[str, Handover] = field(default_factory=dict)

    def is_pinned(self, metric: str) -> bool:
        """By a pin of its own, or of the ratio whose numerator it is."""
        return any(RATIOS.get(each, [each])[0] == metric for each in self.pins)


@dataclass(frozen=True)
class Series:
    """A value for each period from `first_period` on, NaN where it is unknown."""

    first_period: int
    values: Floats

    def at(self, periods: Integers, outside: float = np.nan) -> Floats:
        places = periods - self.first_period
        inside = (places >= 0) & (places < len(self.values))
        return np.where(inside, self.values[places * inside], outside)


@dataclass(frozen=True)
class LargeCustomer:
    """One who has brought a tenth of their segment's revenue in some period."""

    cohort: int
    large_since: int
    revenue: Series


@dataclass(frozen=True)
class Contracted:
    """One metric as forecast from the contracts in force at one origin. Arrays are [horizon]."""

    by_cohort: Mapping[int, Floats]
    new_cohorts: Floats
    variance: Floats
    running_variance: Floats


@dataclass(frozen=True)
class History:
    metrics: Mapping[str, Triangle]
    sizes: Floats | None = None  # customers in each cohort; a ready-made triangle has none
    survivors: Triangle | None = None  # not churned when each period began, where that is observed
    large_customers: Sequence[LargeCustomer] = ()
    contracts: Mapping[tuple[str, int], Contracted] = field(default_factory=dict)  # metric, origin
    earlier: Series | None = None  # the company's whole revenue, from before the data began
    filled: Mapping[str, Floats] = field(default_factory=dict)  # totals with gaps filled in
    gaps: Sequence[int] = ()  # the periods that were

    def as_of(self, origin: int) -> "History":
        metrics = {name: triangle.as_of(origin) for name, triangle in self.metrics.items()}
        cohorts = len(next(iter(metrics.values())).births)
        return replace(
            self,
            metrics=metrics,
            sizes=None if self.sizes is None else self.sizes[:cohorts],
            survivors=self.survivors and self.survivors.as_of(origin),
            large_customers=[each for each in self.large_customers if each.large_since <= origin],
        )

    @property
    def origin(self) -> int:
        return next(iter(self.metrics.values())).origin

    @cached_property
    def first_period(self) -> int:
        """From here on, every metric has a cohort."""
        return max(self.metrics[metric].first_period for metric in self.direct)

    @property
    def opening_end(self) -> int:
        return max(self.metrics[metric].opening_end for metric in self.direct)

    def totals(self, metric: str) -> Floats:
        """Sums over cohorts, from the metric's first period to the origin."""
        return self.filled[metric] if metric in self.filled else self.metrics[metric].by_period

    def share_cohorts(self, *names: str) -> bool:
        """Whether these metrics are all there, over the same cohorts."""
        cohorts = {self._cohorts.get(name) for name in names}
        return len(cohorts) == 1 and None not in cohorts

    @cached_property
    def _cohorts(self) -> dict[str, tuple[int, ...]]:
        return {name: tuple(each.births.tolist()) for name, each in self.metrics.items()}

    @cached_property
    def all_pay(self) -> bool:
        """As in a file of orders, where a fit of payers would only repeat that of the active."""
        return self.share_cohorts(ACTIVE, PAYING) and np.array_equal(
            self.metrics[ACTIVE].values, self.metrics[PAYING].values, equal_nan=True
        )

    @cached_property
    def derived(self) -> dict[str, tuple[str, str]]:
        """The ratios that can be had from their parts."""
        return {name: parts for name, parts in RATIOS.items() if self.share_cohorts(*parts)}

    @cached_property
    def direct(self) -> list[str]:
        derived = self.derived
        return [name for name in self.metrics if name not in derived]

    def with_ratios(self) -> "History":
        """With each ratio that can be derived made afresh from its parts."""
        metrics = dict(self.metrics)
        for metric, (above, below) in self.derived.items():
            values = ratio(metrics[above].values, metrics[below].values)
            metrics[metric] = replace(metrics[above], values=values)
        return replace(self, metrics=metrics)


def add_series(series: Sequence[Floats]) -> Floats:
    """The sum of series that end together. One that began later had nothing until then."""
    total = np.zeros(max(map(len, series)))
    for each in series:
        total[len(total) - len(each) :] += each
    return total
