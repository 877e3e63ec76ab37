"""The keys of an input variable: where the rows are, and how to read them."""

import codecs
from typing import Annotated, Any, ClassVar, Literal, Self

import pytz
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    StrictBool,
    field_validator,
    model_validator,
)

from attrition.errors import did_you_mean

MAX_EXTRA_COLUMNS = 50
LOCATION_KEYS = ("path", "ref", "source", "url_env")  # which say where an input's rows are
ANY_OTHER = "*"  # under `meanings`, each filled cell that is not listed
AS_WRITTEN = "as_written"  # as a time zone: each time is the clock time shown, whatever its offset


def _known_time_zone(name: str) -> str:
    try:
        return str(pytz.timezone(name).zone)
    except pytz.UnknownTimeZoneError:
        hint = "" if any(map(str.isdigit, name)) else did_you_mean(name, pytz.common_timezones)
        hint = hint or " Use a name such as Europe/London."
        raise ValueError(f"'{name}' is not a time zone.{hint}") from None


def _zone_or_as_written(name: str) -> str:
    return name if name == AS_WRITTEN else _known_time_zone(name)


def _listed(given: Any) -> Any:
    return given if isinstance(given, list) else [given]


def _no_boolean(text: Any) -> Any:
    if isinstance(text, bool):
        raise ValueError('put each text on the left in quotes, as in `"Yes": false`.')
    return text


TimeZone = Annotated[str, AfterValidator(_known_time_zone)]
Names = Annotated[list[str], BeforeValidator(_listed)]
# By header, the cells that pick a row. YAML reads `true` as a boolean, and null is an empty cell.
Cell = Annotated[bool, Field(strict=True)] | str | None
Cells = dict[str, Annotated[list[Cell], BeforeValidator(_listed), Field(min_length=1)]]
# By column, what each of the file's own words stands for.
Meanings = dict[str, dict[Annotated[str, BeforeValidator(_no_boolean)], StrictBool | str]]


class StrictModel(BaseModel):
    """Refuses an unknown key, and suggests the nearest known one."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    key_prefix: ClassVar[str] = ""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                unknown = f"{cls.key_prefix}{key}"
                known = [cls.key_prefix + name for name in cls.model_fields]
                hint = did_you_mean(unknown, known) or f" The known ones are {', '.join(known)}."
                raise ValueError(f"{unknown} is not a known setting.{hint}")
        return given


class InputConfig(StrictModel):
    path: str | list[str] | None = None
    ref: str | None = None
    source: tuple[str, str] | None = None
    url_env: str | None = None
    table: str | None = None
    sheet: Names = []
    columns: dict[str, str | None] = {}  # null leaves an optional column unread
    meanings: Meanings = {}
    encoding: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal[".", ","] | None = None
    timezone: Annotated[str, AfterValidator(_zone_or_as_written)] | None = None

    @property
    def paths(self) -> list[str]:
        return [self.path] if isinstance(self.path, str) else self.path or []

    @property
    def leaves_rows_out(self) -> bool:
        """Whether staging may set rows aside, which then need no date."""
        return False

    @property
    def numbers_its_rows(self) -> bool:
        """Whether a row's place stands in for a customer id that the file lacks."""
        return False

    @property
    def relation_name(self) -> str:
        """Empty unless the input is a dbt relation."""
        return self.ref or ".".join(self.source or ())

    @property
    def extra_columns(self) -> list[str]:
        """The user's own columns that pass through under their own names."""
        return []

    @model_validator(mode="before")
    @classmethod
    def _bare_text_is_a_path(cls, given: Any) -> Any:
        if not isinstance(given, str | dict | cls):
            raise ValueError("give one path or glob, or keys such as `path: orders.csv`.")
        return {"path": given} if isinstance(given, str) else given

    @field_validator("source", mode="before")
    @classmethod
    def _split_dotted_source(cls, given: Any) -> Any:
        return given.split(".", 1) if isinstance(given, str) else given

    @field_validator("path")
    @classmethod
    def _is_no_url(cls, path: Any) -> Any:
        if "://" in str(path):  # messages quote the path, and a URL may hold a password
            raise ValueError(
                "give a file, not a URL. For a database, put its URL in an environment variable "
                "and name that in `url_env`."
            )
        return path

    @field_validator("url_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name and not name.isidentifier():
            raise ValueError("give the name of an environment variable, not the URL that it holds.")
        return name

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"'{name}' is not an encoding. Use a name such as cp1251.") from None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(map(bool, (self.path, self.ref, self.source, self.url_env))) != 1:
            raise ValueError("give exactly one of path, ref, source and url_env.")
        if self.url_env and not (self.table or isinstance(self, LedgerConfig)):
            raise ValueError("url_env needs `table`, as in `table: sales.orders`.")
        extras = self.extra_columns
        if len(set(extras)) < len(extras):
            raise ValueError(f"a column is listed twice in {extras}. List each once.")
        if len(extras) > MAX_EXTRA_COLUMNS:
            raise ValueError(f"{len(extras)} columns are listed; the limit is {MAX_EXTRA_COLUMNS}.")
        return self


class BillingConfig(InputConfig):
    """An export of money, of which only some rows may count."""

    keep: Cells = {}
    minor_units: Annotated[bool, Field(strict=True)] = False


class ActivityConfig(BillingConfig):
    signals: list[str] = []
    guest_ids: list[str] | None = None
    refunds: Cells = {}
    ignore: Names = []
    revenue_per: Literal["row", "order"] | None = None
    _breakdowns: list[str] = PrivateAttr(
        []
    )  # no key of this input: attrition_breakdowns names them

    def with_breakdowns(self, names: list[str]) -> Self:
        copy = self.model_copy()
        copy._breakdowns = names
        return copy

    @property
    def breakdown_headers(self) -> list[str]:
        """A breakdown may go by Attrition's name for a column, such as `plan`."""
        return [self.columns.get(name) or name for name in self._breakdowns]

    @property
    def extra_columns(self) -> list[str]:
        return self.signals

    @property
    def leaves_rows_out(self) -> bool:
        return bool(self.keep) or self.revenue_per == "order"


class SubscriptionsConfig(BillingConfig):
    @property
    def leaves_rows_out(self) -> bool:
        return True  # one that never began, by its status, may have no start


class CohortsConfig(InputConfig):
    cumulative: bool = False


class LedgerConfig(InputConfig):
    timezone: TimeZone | None = "UTC"  # the format stores `at` in UTC, with no offset
    checkpoint: str | None = None


class CustomersConfig(InputConfig):
    attributes: list[str] = []
    tenure_unit: Literal["day", "week", "month", "year"] = "month"

    @property
    def extra_columns(self) -> list[str]:
        return self.attributes

    @property
    def numbers_its_rows(self) -> bool:
        return bool(self.path) and self.columns.get("customer_id", "") is None
