"""How far a long fit has come. The numerics count their steps, and the engine says who hears."""

import time
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Step = TypeVar("Step")

MARK = "... "  # sets these lines off from dbt's own
SECONDS_BETWEEN_LINES = 3.0  # and before the first, so that a quick fit says nothing
MOST_COUNTS = 2  # in a line, the outermost first


@dataclass
class _Task:
    doing: str
    tell: Callable[[str], None]
    told_at: float


_task: ContextVar[_Task | None] = ContextVar("task", default=None)
_outer_counts: ContextVar[tuple[str, ...]] = ContextVar("outer_counts", default=())


def begin(doing: str, tell: Callable[[str], None]) -> None:
    """From now on, `tell` hears of the steps that this thread counts."""
    _task.set(_Task(doing, tell, time.monotonic()))
    _outer_counts.set(())


def move_on(doing: str) -> None:
    """For a second pass over the same steps, which would otherwise seem to have started again."""
    if task := _task.get():
        task.doing = doing


def counted(steps: Collection[Step], unit: str) -> Iterator[Step]:
    """The same steps, with a line such as "Forecasting: 12 of 60 segments" now and then.

    A count inside another is added to its line.
    """
    task, outer, total = _task.get(), _outer_counts.get(), len(steps)
    try:
        for number, step in enumerate(steps, 1):
            counts = outer if total == 1 else (*outer, f"{number:,} of {total:,} {unit}")
            _outer_counts.set(counts)
            if task and counts and time.monotonic() - task.told_at >= SECONDS_BETWEEN_LINES:
                task.told_at = time.monotonic()
                task.tell(f"{task.doing}: {', '.join(counts[:MOST_COUNTS])}")
            yield step
    finally:
        _outer_counts.set(outer)
