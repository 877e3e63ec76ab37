"""What the report is made of: answers and charts, each with the columns that it needs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from attrition.report.marts import Columns, Marts, Needs, Source

Json = dict[str, Any]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Answer:
    figure: str
    unit: str
    text: str
    tags: Sequence[str] = ()
    is_alarming: bool = False


@dataclass(frozen=True)
class View:
    """A caption above a plotly figure or a table."""

    caption: str
    figure: Json | None = None
    table: Json | None = None
    tags: Sequence[str] = ()


# The views that a reader can choose between, by label. A chart with no choice labels its view "".
Views = dict[str, View]


@dataclass(frozen=True)
class Part(Generic[Result]):
    name: str
    title: str
    needs: Needs
    compute: Callable[[Source], Result]
    is_wide: bool

    def read(self, marts: Marts, segment: str | None = None) -> Result | None:
        """None when a table or column that it needs is absent."""
        if not marts.has(self.needs.required):
            return None
        return self.compute(Source(marts, self.needs, segment))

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
    title: str, needs: Columns, optional: Columns | None = None, *, is_wide: bool = False
) -> Callable[[Callable[[Source], Result]], Part[Result]]:
    def declare(compute: Callable[[Source], Result]) -> Part[Result]:
        return Part(compute.__name__, title, Needs(needs, optional or {}), compute, is_wide)

    return declare
