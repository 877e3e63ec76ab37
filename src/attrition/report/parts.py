"""What the report is made of: answers, findings and charts, each with the columns that it needs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from attrition.report import words
from attrition.report.marts import Columns, Marts, Needs, Source

Json = dict[str, Any]
Result = TypeVar("Result")
# What a part is read for. `segment`: each segment alone, since its figures do not add.
# `any`: the company too. `company`: once, whichever segment the reader chooses.
Scope = Literal["segment", "any", "company"]
Tone = Literal["good", "fair", "poor", "plain"]


@dataclass(frozen=True)
class Answer:
    """One of the few figures that open the report and end `attrition run`."""

    title: str
    figure: str
    period: str
    text: str
    change: str = ""
    caveat: str = ""
    is_alarming: bool = False
    unit: str = ""

    @property
    def said(self) -> str:
        subject = ", ".join(filter(None, [self.title, self.period]))
        figure = ", ".join(filter(None, [f"{self.figure} {self.unit}".strip(), self.change]))
        return words.sentences(f"{subject}: {figure}.", self.text, self.caveat)


@dataclass(frozen=True)
class Verdict:
    """How far to trust a section: a word or two, and the record behind them."""

    word: str
    record: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Finding:
    text: str
    verdict: Verdict | None = None
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Point:
    """A sentence on the first screen, and the id of the place that says more."""

    text: str
    link: str


@dataclass(frozen=True)
class View:
    """A caption above a plotly figure or a table. A figure with no table gets one in tables.js."""

    caption: str
    figure: Json | None = None
    table: Json | None = None
    levers: Json | None = None
    measure: str = ""


# By measure, or by the label of a choice that is the chart's own. A lone view is labelled "".
Views = dict[str, View]


@dataclass(frozen=True)
class Part(Generic[Result]):
    name: str
    title: str
    needs: Needs
    compute: Callable[[Source], Result]
    scope: Scope
    is_wide: bool

    def read(self, marts: Marts, segment: str | None = None) -> Result | None:
        """None when a table or column that it needs is absent."""
        if not marts.has(self.needs.required):
            return None
        return self.compute(Source(marts, self.needs, segment))

    def attempt(self, marts: Marts, segment: str | None = None) -> Result | None:
        """As `read`, and None too when it fails."""
        with self.contained(marts, segment):
            return self.read(marts, segment)
        return None

    @contextmanager
    def contained(self, marts: Marts, segment: str | None = None) -> Iterator[None]:
        """Records a failure for the page and the terminal, so that it costs only this part."""
        try:
            yield
        except Exception as error:
            where = "" if segment is None else f", first in segment {segment!r}"
            cause = str(error).partition("\n")[0]
            marts.faults.setdefault(
                self.title,
                f'A bug in Attrition left "{self.title}" out of the report{where} '
                f"({type(error).__name__}: {cause}). The tables are not affected.",
            )


def part(
    title: str,
    needs: Columns,
    optional: Columns | None = None,
    *,
    scope: Scope = "segment",
    is_wide: bool = False,
) -> Callable[[Callable[[Source], Result]], Part[Result]]:
    def declare(compute: Callable[[Source], Result]) -> Part[Result]:
        return Part(compute.__name__, title, Needs(needs, optional or {}), compute, scope, is_wide)

    return declare
