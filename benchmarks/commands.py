"""`attrition run`, of this code or of the release that it is held against."""

import subprocess
import sys
import tarfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import PROJECT, SCRATCH, Cost, apart, measure
from shops import write_orders

RELEASE = "edebba2"
_ONLY_IN_RELEASE = ("beautifulsoup4", "soupsieve")
_MAIN = "from attrition.cli.main import main; main()"


@cache
def released_project() -> Path:
    """From this clone's history. It shares our libraries, so that only the code differs."""
    folder = SCRATCH / RELEASE
    if not folder.exists():
        archive = SCRATCH / f"{RELEASE}.tar"
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=PROJECT, check=True)
        with tarfile.open(archive) as files:
            files.extractall(folder, filter="data")
        uv = Path(sys.executable).with_name("uv")
        install = [uv, "pip", "install", "--quiet", "--no-deps", "--python", sys.executable]
        subprocess.run([*install, "--target", folder / "src", *_ONLY_IN_RELEASE], check=True)
    return folder


def orders(rows: int, customers: int, segments: int = 1, years: float = 3) -> Path:
    path = SCRATCH / f"orders_{rows}_{customers}_{segments}_{years}.csv"
    return apart(lambda: write_orders(path, rows, customers, segments, years))


def measure_run(
    activity: Path, *options: str, project: Path = PROJECT, is_first: bool = False, status: int = 0
) -> Cost:
    """A first run has to parse the dbt project. Any other may use an earlier run's parse."""
    with TemporaryDirectory() as out:
        command = [sys.executable, "-P", "-c", _MAIN, "run", "--activity", activity, *options]
        cost = measure(
            [*command, "--out", out],
            status=status,
            is_quiet=True,
            PYTHONPATH=str(project / "src"),
            ATTRITION_CACHE=str(Path(out if is_first else SCRATCH, "cache")),
        )
    which = RELEASE if project != PROJECT else "first run" if is_first else ""
    print(f"{cost}  {activity.name} {' '.join(options)} {which}", flush=True)
    return cost
