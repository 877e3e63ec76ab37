"""Times the verification of a ledger against its checkpoint, by the command and by dbt.

python benchmarks/ledger_verify.py [ENTRIES]

The peer is the plain loop that the format's description suggests: read each row, parse its
evidence, serialise the payload, hash it and compare.
"""

import hashlib
import json
import random
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from measure import apart, measure, measure_dbt, measure_fit
from verdicts import Result, run_alone

from attrition.ledger import Entry, Ledger
from attrition.ledger.format import GENESIS_HASH, GENESIS_STATE
from attrition.ledger.moves import Move, evidence_text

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


def write_inputs(count: int, path: Path, kept: Path, models: Path) -> None:
    last: dict[str, Entry] = {}
    Ledger(path).restore(simulated_entries(count, last))
    Ledger(path).checkpoint().write(kept)
    statuses = (f"{model_id},{entry.to_state}\n" for model_id, entry in last.items())
    models.write_text("model_id,lifecycle_status\n" + "".join(statuses))


def main(count: int = 1_000_000) -> list[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path, kept, models = folder / "ledger.sqlite", folder / "kept.json", folder / "models.csv"
        apart(lambda: write_inputs(count, path, kept, models))
        _, peer = measure_fit(lambda: plain_loop(path))
        attrition = [sys.executable, "-c", "from attrition.cli.main import main; main()"]
        command = measure([*attrition, "ledger", "verify", "--ledger", path, "--checkpoint", kept])
        variables = {
            "attrition_models": str(models),
            "attrition_ledger": {"path": str(path), "checkpoint": str(kept)},
        }
        gate = ("--select", "+tag:ledger_invariant", "--exclude-resource-type", "unit_test")
        build = measure_dbt(folder, variables, "build", *gate)
    work, beside = f"Ledger of {count:,} entries", ("plain Python loop", peer, "both verify it")
    return [
        Result(
            f"{work}: `attrition ledger verify`", command, *beside, "15 s", command.seconds <= 15
        ),
        Result(f"{work}: `dbt build`", build, *beside),
    ]


if __name__ == "__main__":
    run_alone(main)
