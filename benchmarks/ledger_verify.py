"""Times the verification of a ledger against its checkpoint, by the command and by dbt.

python benchmarks/ledger_verify.py [ENTRIES]

The peer is the plain loop that the format's description suggests: read each row, parse its
evidence, serialise the payload, hash it and compare.
"""

import hashlib
import json
import os
import random
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from attrition.ledger import Entry, Ledger
from attrition.ledger.format import GENESIS_HASH, GENESIS_STATE
from attrition.ledger.moves import Move, evidence_text
from attrition.project import project_folder

ENTRIES_PER_MODEL = 10
STATES = ["active", "evolving", "demoted", "paused"]


def simulated_entries(count: int, last: dict[str, Entry]) -> Iterator[Entry]:
    """No two entries share their evidence or their time, so no cache helps."""
    rng, start = random.Random(0), datetime(2020, 1, 1)
    for number in range(1, count + 1):
        model_id = str(rng.randrange(max(count // ENTRIES_PER_MODEL, 1)))
        evidence = evidence_text({"n": number, "hits": number // 2, "rate": round(rng.random(), 4)})
        at = (start + timedelta(minutes=number)).isoformat()
        move = Move(model_id, rng.choice(STATES), "weekly_review", evidence, at=at)
        last[model_id] = Entry(number, **move.after(last.get(model_id)))
        yield last[model_id]


def plain_loop(path: Path) -> None:
    heads: dict[str, tuple[str, str]] = {}
    with closing(sqlite3.connect(path)) as db:
        rows = db.execute(f"select {', '.join(Entry._fields)} from attrition_ledger order by id")
        for _, model, before, after, reason, evidence, at, prev_hash, entry_hash in rows:
            fields = {"model_id": int(model), "from_state": before, "to_state": after}
            fields |= {"reason": reason, "evidence": json.loads(evidence), "at": at}
            body = json.dumps(fields, sort_keys=True, separators=(",", ":"))
            assert hashlib.sha256((prev_hash + body).encode()).hexdigest() == entry_hash
            assert heads.get(model, (GENESIS_HASH, GENESIS_STATE)) == (prev_hash, before)
            heads[model] = (entry_hash, after)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    def cpu() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    wall_before, cpu_before = time.perf_counter(), cpu()
    work()
    return time.perf_counter() - wall_before, cpu() - cpu_before


def main(count: int, folder: Path) -> None:
    path, kept, models = folder / "ledger.sqlite", folder / "kept.json", folder / "models.csv"
    last: dict[str, Entry] = {}
    Ledger(path).restore(simulated_entries(count, last))
    Ledger(path).checkpoint().write(kept)
    statuses = (f"{model_id},{entry.to_state}\n" for model_id, entry in last.items())
    models.write_text("model_id,lifecycle_status\n" + "".join(statuses))

    variables = {
        "attrition_models": str(models),
        "attrition_ledger": {"path": str(path), "checkpoint": str(kept)},
    }
    environment = os.environ | {
        "ATTRITION_DB": str(folder / "warehouse.duckdb"),
        "DBT_TARGET_PATH": str(folder / "target"),
        "DBT_LOG_PATH": str(folder / "logs"),
    }
    run = partial(
        subprocess.run, cwd=project_folder(), env=environment, check=True, capture_output=True
    )
    verify = [sys.executable, "-c", "from attrition.cli.main import main; main()", "ledger"]
    verify += ["verify", "--ledger", str(path), "--checkpoint", str(kept)]
    build = [str(Path(sys.executable).with_name("dbt")), "build", "-s", "+tag:ledger_invariant"]
    build += ["--exclude-resource-type", "unit_test", "--vars", json.dumps(variables)]
    times = {
        "plain loop (peer)": timed(partial(plain_loop, path)),
        "attrition ledger verify": timed(partial(run, verify)),
        "dbt build, with start-up": timed(partial(run, build)),
    }
    steps = json.loads((folder / "target/run_results.json").read_text())["results"]

    print(f"{f'{count:,} entries':28}{'wall s':>8}{'CPU s':>8}{'CPU / peer':>12}")
    for name, (wall, cpu) in times.items():
        print(f"{name:28}{wall:8.1f}{cpu:8.1f}{cpu / times['plain loop (peer)'][1]:12.2f}")
    for step in sorted(steps, key=lambda step: -step["execution_time"])[:5]:
        print(f"  {step['unique_id'].split('.')[2]:26}{step['execution_time']:8.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, Path(scratch))
