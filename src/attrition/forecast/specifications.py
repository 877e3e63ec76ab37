"""The candidates of the grid, as listed in the `forecast_specifications` seed."""

from typing import Literal

import pyarrow as pa
from pydantic import BaseModel, PositiveInt

Basis = Literal["level", "survival", "decay"]
Estimator = Literal[
    "mean", "recency_weighted", "median", "pooled", "latest", "exponential", "power", "blend"
]
OWN_HISTORY = ("exponential", "power", "blend")


class Specification(BaseModel, frozen=True):
    specification: str
    basis: Basis
    estimator: Estimator
    window_size: PositiveInt | None  # None uses every cohort or reading
    is_floor: bool = False

    @property
    def reads_own_history(self) -> bool:
        return self.estimator in OWN_HISTORY

    @property
    def family(self) -> str:
        if self.estimator == "blend":
            return "blend"
        return f"own_{self.estimator}" if self.reads_own_history else f"prior_{self.basis}"


def read_specifications(seed: pa.Table) -> list[Specification]:
    """The floor comes first, so it wins ties and is used until there is evidence."""
    listed = [Specification.model_validate(row) for row in seed.to_pylist()]
    return sorted(listed, key=lambda each: (not each.is_floor, each.specification))
