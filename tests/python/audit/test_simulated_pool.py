import hashlib
import json

import pytest

from attrition.simulate.pool import simulate_pool


def test_the_seed_decides_the_pool():
    assert simulate_pool(1) == simulate_pool(1)
    assert simulate_pool(1) != simulate_pool(2)


@pytest.mark.parametrize("seed", range(3))
def test_the_ledger_accounts_for_every_model(seed):
    pool = simulate_pool(seed)
    states, hashes = {}, {}
    for entry in pool.ledger.to_pylist():
        model_id = entry["model_id"]
        payload = {key: entry[key] for key in ("from_state", "to_state", "reason", "at")}
        payload |= {"model_id": int(model_id), "evidence": json.loads(entry["evidence"])}
        text = entry["prev_hash"] + json.dumps(payload, sort_keys=True, separators=(",", ":"))
        assert entry["entry_hash"] == hashlib.sha256(text.encode()).hexdigest()
        assert entry["prev_hash"] == hashes.get(model_id, "0" * 64)
        assert entry["from_state"] == states.get(model_id, "born")
        states[model_id], hashes[model_id] = entry["to_state"], entry["entry_hash"]

    models = pool.models.to_pandas().set_index("model_id")
    deleted = {model_id for model_id, state in states.items() if state == "hard_deleted"}
    assert states == models.lifecycle_status.to_dict() | dict.fromkeys(deleted, "hard_deleted")
    assert deleted & set(pool.predictions["model_id"].to_pylist())
    assert set(models.parent_id.dropna()) <= set(states)
    assert models.archived_at.notna().equals(models.lifecycle_status == "archived")
    assert models[["archived_at", "reactivated_at", "parent_id"]].notna().any().all()
