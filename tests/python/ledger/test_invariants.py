"""One build with no predictions, in which each model is a case."""

import hashlib
import json
import random

import pandas as pd
import pytest

from attrition.simulate.pool import simulate_pool

AT = "2024-03-01T10:00:00"
EVIDENCE = {"z": [1e-05, 0.1, None], "a": {"naïve": '日本 "x"\n'}}


def chain(model_id, *states, start="born", reason="Zoë's, rule"):
    """Entries written without the package's own hashing."""
    entries, prev_hash = [], "0" * 64
    for from_state, to_state in zip((start, *states), states, strict=False):
        entry = {
            "model_id": model_id,
            "from_state": from_state,
            "to_state": to_state,
            "reason": reason,
            "evidence": EVIDENCE,
            "at": AT,
        }
        body = json.dumps(entry, sort_keys=True, separators=(",", ":"))
        entry_hash = hashlib.sha256((prev_hash + body).encode()).hexdigest()
        stored = {"evidence": json.dumps(EVIDENCE), "prev_hash": prev_hash}
        entries.append(entry | stored | {"entry_hash": entry_hash})
        prev_hash = entry_hash
    return entries


def edited(entries, **changes):
    return [*entries[:-1], entries[-1] | changes]


# model id: (status or None for no row, entries, expected violations)
CASES = {
    "007": ("demoted", chain("007", "active", "demoted"), set()),
    "live": ("active", [], set()),
    "declared": ("Champion", [], set()),
    "reclassified": ("hibernating", [], set()),
    "spelled": ("pending_retrain", chain("spelled", "Pending Retrain"), set()),
    "no_reason": ("demoted", chain("no_reason", "demoted", reason=""), set()),
    "printed": ("demoted", edited(chain("printed", "demoted"), at=AT.replace("T", " ")), set()),
    "archived": ("archived", chain("archived", "archived"), set()),
    "tombstoned": (None, chain("tombstoned", "active", "hard_deleted"), set()),
    "undated": ("archived", [], {"undated_archive", "unrecorded_status"}),
    "benched": ("on-bench", [], {"unrecorded_status"}),
    "vanished": (None, chain("vanished", "active"), {"status_mismatch"}),
    "no_tail": ("demoted", chain("no_tail", "active", "demoted")[:1], {"status_mismatch"}),
    "no_head": (
        "demoted",
        chain("no_head", "active", "demoted")[1:],
        {"broken_link", "broken_continuity"},
    ),
    "jumped": ("demoted", chain("jumped", "demoted", start="active"), {"broken_continuity"}),
    "not_json": ("demoted", edited(chain("not_json", "demoted"), evidence="{"), {"hash_mismatch"}),
    "no_hash": ("demoted", edited(chain("no_hash", "demoted"), entry_hash=None), {"hash_mismatch"}),
    "twin_a": ("demoted", edited(chain("twin_a", "demoted"), id=0), {"repeated_id"}),
    "twin_b": ("demoted", edited(chain("twin_b", "demoted"), id=0), {"repeated_id"}),
}
EDITS = {
    "from_state": "validating",
    "to_state": "nonsense",
    "reason": "other",
    "evidence": '{"n": -1}',
    "at": "2023-01-01T00:00:00",
    "prev_hash": "f" * 64,
    "entry_hash": "f" * 64,
}


def tamper(entries, rng):
    """One edit, deletion, insertion or swap in a chain of two entries or more."""
    place = rng.randrange(len(entries) - 1)
    change = rng.choice([*EDITS, "delete", "insert", "swap"])
    if change == "delete":
        del entries[place]
    elif change == "insert":
        entries.insert(place, dict(entries[place]))
    elif change == "swap":
        entries[place], entries[place + 1] = entries[place + 1], entries[place]
    else:
        rng.choice(entries)[change] = EDITS[change]


@pytest.fixture(scope="module")
def simulated():
    pool, rng = simulate_pool(3), random.Random(3)
    ledger = pool.ledger.to_pandas().drop(columns="id")
    chains = {model: rows.to_dict("records") for model, rows in ledger.groupby("model_id")}
    tampered = {model for model, rows in chains.items() if len(rows) > 1 and rng.random() < 0.5}
    for model in sorted(tampered):
        tamper(chains[model], rng)
    return pool.models.to_pandas(), [row for rows in chains.values() for row in rows], tampered


@pytest.fixture(scope="module")
def run(build, simulated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("invariants")
    models, entries, _ = simulated
    rows = [
        {"model_id": model, "lifecycle_status": status}
        for model, (status, _, _) in CASES.items()
        if status
    ]
    pd.concat([models, pd.DataFrame(rows)]).to_csv(folder / "models.csv", index=False)
    entries = entries + [entry for _, written, _ in CASES.values() for entry in written]
    ledger = pd.DataFrame([{"id": n} | entry for n, entry in enumerate(entries, 1)])
    ledger.sample(frac=1, random_state=3).to_csv(folder / "ledger.csv", index=False)
    return build(
        {
            "attrition_models": {"path": str(folder / "models.csv")},
            "attrition_ledger": {"path": str(folder / "ledger.csv")},
            "attrition_states": {"live": ["champion", "hibernating"], "On Bench": "retired"},
            # Before every entry: the invariants must still read them all.
            "attrition_as_of": "2020-01-01",
        }
    )


@pytest.fixture(scope="module")
def violations(run):
    return run.query("select * from ledger__violations").groupby("model_id").violation.agg(set)


@pytest.mark.parametrize("model_id", CASES)
def test_each_case_has_exactly_its_violations(violations, model_id):
    assert violations.get(model_id, set()) == CASES[model_id][2]


def test_every_tampered_chain_is_caught_and_no_other(violations, simulated):
    tampered = simulated[2]
    assert len(tampered) > 100
    assert set(violations.index) - set(CASES) == tampered


def test_without_predictions_only_the_invariants_run(run):
    assert run.status("no_orphan_predictions") == "pass"
    assert run.status("archived_models_have_archived_at") == "fail"
    assert run.status("ledger_verifies_from_genesis") == "fail"
    tables = set(run.query("show tables").name)
    assert "ledger__violations" in tables
    assert "audit__cohort_rates" not in tables
