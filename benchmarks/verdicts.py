"""A benchmark's result, and the table of them."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from measure import Cost

HEADINGS = ("Work", "Ours, s", "Peer", "Peer, s", "Times as fast", "Accuracy")
HEADINGS += ("Our CPU s", "Peer CPU s", "Our GB", "Peer GB", "Target", "Verdict")


@dataclass(frozen=True)
class Result:
    work: str
    ours: Cost
    peer_name: str = ""
    peer: Cost | None = None
    accuracy: str = ""
    target: str = ""
    is_met: bool | None = None

    def cells(self) -> list[str]:
        ours, peer = self.ours, self.peer
        return [
            self.work,
            _figure(ours.seconds),
            self.peer_name,
            _figure(peer.seconds) if peer else "",
            _figure(peer.seconds / ours.seconds) if peer else "",
            self.accuracy,
            _figure(ours.cpu_seconds),
            _figure(peer.cpu_seconds) if peer else "",
            f"{ours.gigabytes:.2f}",
            f"{peer.gigabytes:.2f}" if peer else "",
            self.target,
            "" if self.is_met is None else "met" if self.is_met else "MISSED",
        ]


def faster(
    times: int,
    work: str,
    ours: Cost,
    peer_name: str,
    peer: Cost,
    accuracy: str,
    condition: tuple[str, bool] = ("", True),
) -> Result:
    """A result that must be so many times as fast as its peer, and meet a condition on accuracy."""
    demand, holds = condition
    target = ", ".join(filter(None, [f"{times} times", demand]))
    is_met = holds and peer.seconds >= times * ours.seconds
    return Result(work, ours, peer_name, peer, accuracy, target, is_met)


def print_table(results: Iterable[Result]) -> None:
    """In Markdown."""
    rows = [HEADINGS, *(result.cells() for result in results)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    print()
    for row in rows:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")


def run_alone(main: Callable[..., list[Result]]) -> None:
    """Run one benchmark, at the size on the command line if there is one."""
    print_table(main(*map(int, sys.argv[1:])))


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"
