"""`attrition run` on small files, where dbt's own work and fixed costs are most of the wait.

python benchmarks/small_shops.py [RUNS]

Wall time varies, so on the shop the sides take turns and each figure is that of the middle run. The
other targets are in CPU time, for which one run does.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import RELEASE, measure_run, orders, released_project
from measure import DATA, Cost, measure_dbt
from verdicts import Result, run_alone

RETAIL = DATA / "online_retail_ii/activity.csv"
WEEKLY = ("--grain", "week")


def in_turns(runs: int, *sides: Callable[[], Cost]) -> list[Cost]:
    rounds = [[side() for side in sides] for _ in range(runs)]
    by_time = partial(sorted, key=lambda cost: cost.seconds)
    return [by_time(costs)[runs // 2] for costs in zip(*rounds, strict=True)]


def keep_parse(*options: str) -> None:
    """So that the next runs are later ones. This file is no export, and is soon refused."""
    measure_run(Path(__file__), *options, status=1)


def shop(runs: int) -> list[Result]:
    file = RETAIL if RETAIL.exists() else orders(37_000, 6_000, years=2)
    name = "Online Retail II" if file == RETAIL else "37,000 made-up orders"
    keep_parse()
    released, first, later = in_turns(
        runs,
        partial(measure_run, file, project=released_project()),
        partial(measure_run, file, is_first=True),
        partial(measure_run, file),
    )
    longest = 0.8 * released.seconds
    return [
        Result(work, ours, RELEASE, released, "", "0.8 of its time", ours.seconds <= longest)
        for work, ours in ((f"{name}, first run", first), (f"{name}, later runs", later))
    ]


def segments() -> Result:
    one, many = (measure_run(orders(56_000, 9_000, count)) for count in (1, 60))
    is_met = many.cpu_seconds <= 2.5 * one.cpu_seconds
    return Result(
        "60 segments, 56,000 rows", many, "one segment", one, "", "2.5 times its CPU", is_met
    )


def weeks() -> Result:
    run = partial(measure_run, orders(74_000, 9_000, years=10), *WEEKLY)
    keep_parse(*WEEKLY)
    released, ours = run(project=released_project()), run()
    is_met = (
        ours.cpu_seconds <= released.cpu_seconds / 2 and ours.gigabytes <= released.gigabytes / 2
    )
    target = "half its CPU and memory"
    return Result("Ten years of weeks, 74,000 rows", ours, RELEASE, released, "", target, is_met)


def start_up() -> Cost:
    with TemporaryDirectory() as folder:
        return measure_dbt(Path(folder), {"attrition_activity": "orders.csv"}, "parse")


def refusals() -> list[Result]:
    refuse = partial(measure_run, is_first=True, status=1)
    cases = {
        "Refusing 600 segments": refuse(orders(56_000, 9_000, 600)),
        "Refusing 41 years of weeks": refuse(orders(74_000, 9_000, years=41), *WEEKLY),
    }
    parse = start_up()
    most = 2 * parse.cpu_seconds
    return [
        Result(work, cost, "dbt parse", parse, "", "twice its CPU", cost.cpu_seconds <= most)
        for work, cost in cases.items()
    ]


def main(runs: int = 3) -> list[Result]:
    return [*shop(runs), segments(), weeks(), *refusals()]


if __name__ == "__main__":
    run_alone(main)
