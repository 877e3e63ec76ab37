"""Time and peak memory of a command, of a dbt build, and of a call."""

import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml
from threadpoolctl import threadpool_limits

PROJECT = Path(__file__).parents[1]
DATA = PROJECT.parent / "shared" / "data"
_FOR_ALL_BENCHMARKS = tempfile.TemporaryDirectory()
SCRATCH = Path(_FOR_ALL_BENCHMARKS.name)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:7.1f} s {self.cpu_seconds:7.1f} CPU s {self.gigabytes:5.1f} GB"

    def times(self, factor: float) -> "Cost":
        """The cost of that much more of the same work, done piece after piece."""
        return replace(self, seconds=self.seconds * factor, cpu_seconds=self.cpu_seconds * factor)


def measure(
    command: list[object],
    *,
    status: int = 0,
    is_quiet: bool = False,
    cwd: Path = PROJECT,
    **environment: str,
) -> Cost:
    """The command must end with `status`. A quiet one's output is shown only if it does not."""
    with tempfile.TemporaryFile("w+") as held:
        output = held if is_quiet else None
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=os.environ | environment,
            stdout=output,
            stderr=output,
        )
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if os.waitstatus_to_exitcode(ending) != status:
            held.seek(0)
            sys.exit(f"{held.read()}{command[0]} did not end with the status {status}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, _peak(usage))


def measure_dbt(
    folder: Path, variables: object, *arguments: str, project: Path = PROJECT, **environment: str
) -> Cost:
    """The warehouse is left in `folder` as attrition.duckdb."""
    dbt = Path(sys.executable).with_name("dbt")
    return measure(
        [dbt, *arguments, "--quiet", "--vars", yaml.safe_dump(variables)],
        cwd=project,
        PYTHONPATH=str(project / "src"),
        ATTRITION_DB=str(folder / "attrition.duckdb"),
        DBT_TARGET_PATH=str(folder / "target"),
        DBT_LOG_PATH=str(folder / "logs"),
        **environment,
    )


def measure_fit(work: Callable[[], Any]) -> tuple[Any, Cost]:
    """The result on one core. The memory is what the call adds to its input and libraries."""

    def measured() -> tuple[Any, Cost]:
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        with threadpool_limits(1):
            held, began, cpu_began = peak_gigabytes(), time.perf_counter(), time.process_time()
            result = work()
            seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - cpu_began
        return result, Cost(seconds, cpu_seconds, peak_gigabytes() - held)

    return apart(measured)


def median_fit(work: Callable[[], Any]) -> tuple[Any, Cost]:
    """The middle of three runs, for work so short that one run's time is mostly chance."""
    return sorted((measure_fit(work) for _ in range(3)), key=lambda run: run[1].seconds)[1]


def apart(work: Callable[[], Any]) -> Any:
    """The result from a forked process, so that its memory counts towards no later peak."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(work()))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        sys.exit("A step of the benchmark failed")
    finally:
        process.join()


def peak_gigabytes() -> float:
    return _peak(resource.getrusage(resource.RUSAGE_SELF))


def _peak(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * 1024 / 1e9
