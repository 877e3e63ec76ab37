"""Time and peak memory of a command, and of a dbt build in a scratch folder."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import yaml

PROJECT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:7.1f} s {self.cpu_seconds:7.1f} CPU s {self.gigabytes:5.1f} GB"


def measure(command: list[object], **environment: str) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), cwd=PROJECT, env=os.environ | environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - began, cpu_seconds, usage.ru_maxrss * 1024 / 1e9)


def measure_dbt(folder: Path, variables: object, *arguments: str, **environment: str) -> Cost:
    """The warehouse is left in `folder` as attrition.duckdb."""
    dbt = Path(sys.executable).with_name("dbt")
    return measure(
        [dbt, *arguments, "--quiet", "--vars", yaml.safe_dump(variables)],
        ATTRITION_DB=str(folder / "attrition.duckdb"),
        DBT_TARGET_PATH=str(folder / "target"),
        DBT_LOG_PATH=str(folder / "logs"),
        **environment,
    )
