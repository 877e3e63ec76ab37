"""Every `attrition_` variable, with its default. Field `x` is the variable `attrition_x`."""

import calendar
from datetime import date, datetime
from typing import Annotated, Any, ClassVar, Literal, Self

import pyarrow as pa
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    StringConstraints,
    Tag,
    ValidationError,
    model_validator,
)

from attrition.declarations import declared
from attrition.errors import InputError
from attrition.settings.input_keys import (
    LOCATION_KEYS,
    MAX_EXTRA_COLUMNS,
    ActivityConfig,
    CohortsConfig,
    CustomersConfig,
    InputConfig,
    LedgerConfig,
    Names,
    StrictModel,
    SubscriptionsConfig,
    TimeZone,
)
from attrition.settings.plans import (
    BASELINE,
    FORMS,
    AcquisitionCost,
    Margin,
    Scenario,
    SpendConfig,
    Target,
)
from attrition.spelling import spell_state

PREFIX = "attrition_"
PERIODS_PER_YEAR = {"week": 52, "month": 12, "quarter": 4, "year": 1}
MAX_HORIZON_YEARS = 10

_any_case = BeforeValidator(lambda given: str(given).strip().lower())
Grain = Annotated[Literal["week", "month", "quarter", "year"], _any_case]
Weekday = Annotated[
    Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"],
    _any_case,
]
Billing = Annotated[
    Literal["auto", "none", "recurring", "week", "month", "quarter", "year"], _any_case
]
HandoverMethod = Literal["per_age_decay", "pooled_decay", "carry_flat", "active_times_conversion"]


def _form_of_rates(given: Any) -> str:
    is_fixed = isinstance(given, dict) and given.keys().isdisjoint(LOCATION_KEYS)
    return "fixed" if is_fixed else "dated"


Currency = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, min_length=1)]
ExchangeRates = Annotated[
    Annotated[dict[Currency, Annotated[float, Field(gt=0, lt=1e9)]], Tag("fixed")]
    | Annotated[InputConfig, Tag("dated")],
    Discriminator(_form_of_rates),
]


def _iso_day(given: object) -> date:
    try:
        return datetime.fromisoformat(str(given)).date()
    except ValueError:
        raise ValueError(f"'{given}' is not a date. Write it like 2024-06-30.") from None


class RetirementRule(StrictModel):
    status: str | None = None
    min_n: Annotated[int, Field(ge=0, le=10**9)] | None = None
    below_rate: Annotated[float, Field(gt=0, le=1)] | None = None
    measure: Literal["rate", "upper_bound"] | None = None


class Handover(StrictModel):
    age: Annotated[int, Field(ge=1, le=10_000)]
    method: HandoverMethod = "per_age_decay"


class Settings(StrictModel):
    key_prefix: ClassVar[str] = PREFIX

    activity: ActivityConfig | None = None
    subscriptions: SubscriptionsConfig | None = None
    customers: CustomersConfig | None = None
    exchange_rates: ExchangeRates | None = None
    earlier_totals: InputConfig | None = None
    acquisition_cost: AcquisitionCost | None = None
    cohorts: CohortsConfig | None = None
    predictions: InputConfig | None = None
    models: InputConfig | None = None
    ledger: LedgerConfig | None = None

    only: Annotated[str, _any_case] | None = None
    as_of: Annotated[date, BeforeValidator(_iso_day)] | None = None
    grain: Grain = "month"
    horizon: Annotated[int, Field(ge=1)] | None = None
    timezone: TimeZone = "UTC"
    week_start: Weekday = "monday"
    currency: Currency | None = None
    billing: Billing = "auto"
    max_decay_ratio: Annotated[float, Field(gt=1, allow_inf_nan=False)] = 5.0
    forecast_pins: dict[str, str] = {}
    forecast_handovers: dict[str, Handover] = {}
    scenarios: dict[str, Scenario] = {}
    target: Target | None = None
    margin: Margin | None = None
    breakdowns: Names = []
    states: dict[str, str | list[str]] = {}
    eliminated_state: Annotated[str, AfterValidator(spell_state)] = "eliminated"
    max_retirement_gap: Annotated[float, Field(ge=0, le=1)] = 0.03
    min_predictions: Annotated[int, Field(ge=1, le=10**9)] = 20
    retirement_rules: dict[str, RetirementRule] = {}
    discount_rate: Annotated[float, Field(ge=0, le=1)] = 0.1
    churn_history_weeks: Annotated[int, Field(ge=26, le=5200)] = 208
    demo_customers: Annotated[int, Field(ge=1, le=50_000)] = 3_000
    teaching: Annotated[bool, Field(strict=True)] = False
    churn_sample_weeks: Annotated[int, Field(ge=10_000, le=2_000_000_000)] = 500_000
    churn_ties: Annotated[Literal["efron", "breslow"], _any_case] = "efron"
    churn_strata: list[str] = []
    churn_cluster_by: str | None = None

    @property
    def periods_per_year(self) -> int:
        return PERIODS_PER_YEAR[self.grain]

    @property
    def horizon_periods(self) -> int:
        return self.horizon or self.periods_per_year

    def input(self, name: str) -> InputConfig | None:
        """None if the input is absent, or is given in place as fixed rates are."""
        given = getattr(self, name)
        if isinstance(given, ActivityConfig):
            return given.with_breakdowns(self.order_breakdowns)
        return given if isinstance(given, InputConfig) else None

    @property
    def signals(self) -> list[str]:
        """The user's names for signal_1, signal_2 and so on."""
        return self.activity.signals if self.activity else []

    @property
    def order_breakdowns(self) -> list[str]:
        """The breakdowns that only the activity can hold, as the macro of this name has them."""
        cost = self.acquisition_cost
        channel = [cost.by] if isinstance(cost, SpendConfig) and cost.by else []
        elsewhere = [*(self.customers.attributes if self.customers else [])]
        elsewhere += ["plan"] if self.subscriptions else []
        return [name for name in dict.fromkeys(self.breakdowns + channel) if name not in elsewhere]

    @property
    def state_names(self) -> list[str]:
        """Every text that may name a state, as written. `states` goes either way round."""
        names = [rule.status for rule in self.retirement_rules.values() if rule.status]
        for key, value in self.states.items():
            names += value if isinstance(value, list) else [key, value]
        return names

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.predictions or self.ledger) and not self.models:
            raise ValueError(
                "attrition_predictions and attrition_ledger need attrition_models. "
                "Point it at a table with model_id and lifecycle_status."
            )
        if self.exchange_rates is not None and not (self.activity or self.subscriptions):
            raise ValueError(
                "attrition_exchange_rates needs attrition_activity or attrition_subscriptions, "
                "whose amounts it converts. Give one too, or remove the rates."
            )
        if self.earlier_totals and not (self.activity or self.subscriptions):
            raise ValueError(
                "attrition_earlier_totals needs attrition_activity or attrition_subscriptions, "
                "whose history it lengthens. Give one too, or remove the totals."
            )
        if self.cohorts and (self.activity or self.subscriptions or self.customers):
            raise ValueError(
                "attrition_cohorts stands in for attrition_activity, attrition_subscriptions and "
                "attrition_customers, and cannot be given with any of them. Remove one, or build "
                "each into its own ATTRITION_DB."
            )
        is_numbered = self.customers and self.customers.numbers_its_rows
        if is_numbered and (self.activity or self.subscriptions):
            raise ValueError(
                "attrition_customers has `customer_id: null`, so nothing ties its rows to the "
                "other inputs. Name the column of ids, or build it on its own."
            )
        if self.exchange_rates and not self.currency:
            raise ValueError(
                "attrition_exchange_rates needs the currency that they convert to, "
                "as in `attrition_currency: USD`."
            )
        longest = MAX_HORIZON_YEARS * self.periods_per_year
        if self.horizon_periods > longest:
            raise ValueError(
                f"attrition_horizon counts {self.grain}s, and the limit is {longest} "
                f"({MAX_HORIZON_YEARS} years)."
            )
        return self

    @model_validator(mode="after")
    def _check_only(self) -> Self:
        if self.only is None:
            return self
        domains, inputs = declared("declared_domains"), declared("declared_inputs")
        if self.only not in domains:
            raise ValueError(f"attrition_only is '{self.only}'. Choose from {', '.join(domains)}.")
        needs = set(domains[self.only]["needs"])
        enough = [name for name, keys in inputs.items() if needs & set(keys["turns_on"])]
        given = [name for name, keys in inputs.items() if keys["turns_on"] and self.input(name)]
        if given and not set(given) & set(enough):
            raise ValueError(
                f"Only {self.only} is asked for, and that needs "
                f"{' or '.join(PREFIX + name for name in enough)}."
            )
        return self

    @model_validator(mode="after")
    def _check_churn_groups(self) -> Self:
        if not (self.activity or self.subscriptions or self.customers):
            return self
        attributes = self.customers.attributes if self.customers else []
        clusters = [] if self.churn_cluster_by in (None, "customer_id") else [self.churn_cluster_by]
        for variable, names in (
            ("churn_strata", self.churn_strata),
            ("churn_cluster_by", clusters),
        ):
            for name in names:
                if name not in attributes:
                    raise ValueError(
                        f"{PREFIX}{variable} names '{name}'. "
                        "List it under attributes in attrition_customers."
                    )
        return self

    @model_validator(mode="after")
    def _check_plans(self) -> Self:
        has_cohorts = bool(self.activity or self.subscriptions)
        is_demo = not (has_cohorts or self.customers or self.cohorts or self.models)
        may_be_answered = {
            "scenarios": is_demo or self.cohorts,
            "target": is_demo or self.cohorts,
            "breakdowns": is_demo,
            "acquisition_cost": is_demo and not self.input("acquisition_cost"),
        }
        for name, is_possible in may_be_answered.items():
            if getattr(self, name) not in (None, {}, []) and not (has_cohorts or is_possible):
                raise ValueError(
                    f"{PREFIX}{name} needs attrition_activity or attrition_subscriptions. "
                    "Give one too, or remove it."
                )
        if not len(self.breakdowns) == len(set(self.breakdowns)) <= MAX_EXTRA_COLUMNS:
            raise ValueError(
                f"attrition_breakdowns: list each column once, and at most {MAX_EXTRA_COLUMNS}."
            )
        if self.order_breakdowns and not (self.activity or is_demo):
            raise ValueError(
                f"attrition_breakdowns names '{self.order_breakdowns[0]}'. With no "
                "attrition_activity, list it under attributes in attrition_customers."
            )
        for name, scenario in self.scenarios.items():
            if mistake := self._scenario_mistake(name, scenario):
                raise ValueError(f"{PREFIX}scenarios.{name}: {mistake}")
        return self

    def _scenario_mistake(self, name: str, scenario: Scenario) -> str | None:
        plan = scenario.new_customers
        if name == BASELINE and scenario != Scenario():
            return "that name is kept for the unchanged forecast. Choose another."
        if plan is not None and self.cohorts:
            return "attrition_cohorts counts no new customers to replace. Use `acquisition`."
        if isinstance(plan, list) and len(plan) > self.horizon_periods:
            return (
                f"new_customers lists {len(plan)} {self.grain}s, and the forecast has "
                f"{self.horizon_periods}. Shorten the list, or raise attrition_horizon."
            )
        for day in plan if isinstance(plan, dict) else ():
            if not self._starts_a_period(day):
                return f"new_customers gives {day}, which is not the first day of a {self.grain}."
        return None

    def _starts_a_period(self, day: date) -> bool:
        if self.grain == "week":
            return bool(day.weekday() == getattr(calendar, self.week_start.upper()))
        return day.day == 1 and (day.month - 1) % (12 // self.periods_per_year) == 0

    @classmethod
    def from_variables(cls, variables: dict[str, Any]) -> Self:
        for name in variables:
            if not str(name).startswith(PREFIX):
                raise InputError(
                    f"{name} is not a variable, since every variable starts with {PREFIX}. "
                    "Put variables at the top level, and indent the keys of an input under it."
                )
        given = {
            name.removeprefix(PREFIX): value
            for name, value in variables.items()
            if value is not None
        }
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(_first_mistake(error)) from None

    @classmethod
    def from_table(cls, table: pa.Table) -> Self:
        """Read back the one row of the `settings` model, which `dbt build --empty` leaves out."""
        return cls.model_validate_json(table["settings_json"][0].as_py() if len(table) else "{}")


def _first_mistake(error: ValidationError) -> str:
    mistake = error.errors()[0]
    if mistake["type"] == "value_error":
        cause = str(mistake["ctx"]["error"])
    else:
        cause = f"{mistake['msg']}, but it is {mistake['input']!r}."
    forms = ("fixed", "dated", "[key]", *FORMS)
    place = ".".join(str(key) for key in mistake["loc"] if key not in forms)
    return f"{PREFIX}{place}: {cause}" if place else cause
