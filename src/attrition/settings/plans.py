"""The variables that ask a question of the forecast: scenarios, a target and a cost."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime
from typing import Annotated, Any, Self

import pyarrow as pa
from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from attrition.settings.input_keys import InputConfig, StrictModel

BASELINE = "baseline"
# Any more is likelier to be a percentage than a multiplier.
LARGEST_MULTIPLIER = 10
# The forms that a value may take, which pydantic puts in the place of a mistake.
FORMS = ("(number)", "(list)", "(mapping)", "(input)")


def _no_flag(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError(f"give a number, not {str(given).lower()}.")
    return given


def _multiplier(given: float) -> float:
    if not 0 <= given <= LARGEST_MULTIPLIER:
        raise ValueError(
            f"{given:g} is not a multiplier from 0 to {LARGEST_MULTIPLIER}. "
            "Write 0.8 for a fifth less, and 1.25 for a quarter more."
        )
    return given


def _margin(given: float) -> float:
    if not 0 < given <= 1:
        raise ValueError(f"{given:g} is not a share above 0 and up to 1. Write 0.6 for 60%.")
    return given


def _first_day(given: object) -> date:
    for missing in ("", "-01"):
        try:
            return datetime.fromisoformat(f"{given}{missing}").date()
        except ValueError:
            continue
    raise ValueError(f"'{given}' is not a period's first day. Write it like 2025-01-01 or 2025-01.")


def _form_of_plan(given: Any) -> str:
    if isinstance(given, dict):
        return "(mapping)"
    return "(list)" if isinstance(given, list) else "(number)"


def _form_of_cost(given: Any) -> str:
    return "(number)" if isinstance(given, int | float) else "(input)"


Number = Annotated[float, BeforeValidator(_no_flag)]
Multiplier = Annotated[Number, AfterValidator(_multiplier)]
Margin = Annotated[Number, AfterValidator(_margin)]
Goal = Annotated[Number, Field(gt=0, lt=1e18)]
Customers = Annotated[Number, Field(ge=0, le=1e9)]
NewCustomers = Annotated[
    Annotated[Customers, Tag("(number)")]
    | Annotated[list[Customers], Field(min_length=1), Tag("(list)")]
    | Annotated[
        dict[Annotated[date, BeforeValidator(_first_day)], Customers],
        Field(min_length=1),
        Tag("(mapping)"),
    ],
    Discriminator(_form_of_plan),
]


class SpendConfig(InputConfig):
    by: str | None = None  # the breakdown that holds each customer's channel


AcquisitionCost = Annotated[
    Annotated[Number, Field(ge=0, lt=1e12), Tag("(number)")]
    | Annotated[SpendConfig, Tag("(input)")],
    Discriminator(_form_of_cost),
]


class Scenario(StrictModel):
    churn: Multiplier = 1.0
    acquisition: Multiplier = 1.0
    price: Multiplier = 1.0
    new_customers: NewCustomers | None = None

    @model_validator(mode="before")
    @classmethod
    def _names_its_levers(cls, given: Any) -> Any:
        if not isinstance(given, dict | cls):
            raise ValueError("give the levers that change, as in `{churn: 0.8, price: 1.1}`.")
        return given


class Target(StrictModel):
    revenue: Goal | None = None
    active_customers: Goal | None = None
    mrr: Goal | None = None

    @model_validator(mode="before")
    @classmethod
    def _names_a_metric(cls, given: Any) -> Any:
        if not isinstance(given, dict | cls):
            raise ValueError("say what it is a target for, as in `{revenue: 12000000}`.")
        return given

    @model_validator(mode="after")
    def _has_a_figure(self) -> Self:
        if not (self.revenue or self.active_customers or self.mrr):
            raise ValueError("give a figure for revenue, active_customers or mrr.")
        return self


DEFAULT_SCENARIOS = {
    "tenth_less_churn": Scenario(churn=0.9),
    "tenth_more_acquisition": Scenario(acquisition=1.1),
    "tenth_higher_price": Scenario(price=1.1),
}
LEVERS_SCHEMA = pa.schema(
    [
        ("scenario", pa.string()),
        ("churn", pa.float64()),
        ("acquisition", pa.float64()),
        ("price", pa.float64()),
        ("horizon", pa.int32()),
        ("period", pa.date32()),
        ("new_customers", pa.float64()),
    ]
)


def levers_table(scenarios: Mapping[str, Scenario], horizon: int) -> pa.Table:
    """A row for each scenario, or for each period for which it plans new customers."""
    rows = [
        {"scenario": name, **scenario.model_dump(exclude={"new_customers"}), **planned}
        for name, scenario in {BASELINE: Scenario(), **(scenarios or DEFAULT_SCENARIOS)}.items()
        for planned in _planned(scenario, horizon)
    ]
    return pa.Table.from_pylist(rows, LEVERS_SCHEMA)


def _planned(scenario: Scenario, horizon: int) -> Iterator[dict[str, Any]]:
    plan = scenario.new_customers
    if plan is None:
        yield {}
    elif isinstance(plan, dict):
        yield from ({"period": day, "new_customers": count} for day, count in plan.items())
    else:
        for step, count in enumerate(plan if isinstance(plan, list) else [plan] * horizon, start=1):
            yield {"horizon": step, "new_customers": count}
