"""A simulated pool of prediction models, with weekly retirements and a sound ledger."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa

from attrition.ledger.format import (
    GENESIS_HASH,
    GENESIS_STATE,
    TOMBSTONE_STATE,
    canonical_json,
    entry_hash,
    payload,
)

PREDICTIONS_SCHEMA = pa.schema(
    [
        ("prediction_id", pa.string()),
        ("model_id", pa.string()),
        ("created_at", pa.timestamp("us")),
        ("hit", pa.bool_()),
        ("settled", pa.bool_()),
    ]
)
MODELS_SCHEMA = pa.schema(
    [
        ("model_id", pa.string()),
        ("lifecycle_status", pa.string()),
        ("parent_id", pa.string()),
        ("archived_at", pa.timestamp("us")),
        ("reactivated_at", pa.timestamp("us")),
    ]
)
_LEDGER_TEXT = ("model_id", "from_state", "to_state", "reason", "evidence", "at")
LEDGER_SCHEMA = pa.schema(
    [("id", pa.int64())]
    + [(name, pa.string()) for name in (*_LEDGER_TEXT, "prev_hash", "entry_hash")]
)

_START = datetime(2024, 1, 1)
_WEEKS = 52
_FOUNDERS = 60
_BIRTHS_A_WEEK = 7
_MEAN_SKILL = 0.56
_SKILL_SPREAD = 0.06
_VOID_SHARE = 0.02
_SETTLING_TIME = timedelta(days=3)
_SECONDS_A_WEEK = 7 * 24 * 3600
_LIVE_STATES = ("incubating", "evolving", "active")

# Moves that ignore a model's record: state -> (weekly chance, next state, reason).
_HOUSEKEEPING = {
    "evolving": [(0.004, "paused", "data_feed_down")],
    "active": [(0.006, "retraining", "drift_detected")],
    "paused": [(0.15, "evolving", "data_feed_restored")],
    "retraining": [(0.2, "evolving", "retrained")],
    "demoted": [(0.015, "evolving", "second_chance"), (0.008, TOMBSTONE_STATE, "purged")],
    "eliminated": [(0.012, "archived", "moved_to_archive"), (0.006, TOMBSTONE_STATE, "purged")],
}


@dataclass(frozen=True)
class Pool:
    """The three audit inputs, under their public column names."""

    predictions: pa.Table
    models: pa.Table
    ledger: pa.Table


@dataclass
class _Model:
    model_id: str
    parent_id: str | None
    skill: float
    predictions_a_week: float
    lifecycle_status: str = GENESIS_STATE
    last_hash: str = GENESIS_HASH
    archived_at: datetime | None = None
    reactivated_at: datetime | None = None
    graded: int = 0
    hits: int = 0


def simulate_pool(seed: int) -> Pool:
    """Simulate a year in which hasty retirement rules flatter the survivors' hit rate."""
    rng = np.random.default_rng(seed)
    models: list[_Model] = []
    predictions: list[dict[str, object]] = []
    ledger: list[dict[str, object]] = []
    for week in range(_WEEKS):
        monday = _START + timedelta(weeks=week)
        for model in models:
            if move := _review(model, rng):
                ledger.append(_transition(model, *move, at=monday))
        parents = [model for model in models if model.lifecycle_status == "active"]
        for _ in range(rng.poisson(_BIRTHS_A_WEEK) if week else _FOUNDERS):
            models.append(_new_model(str(len(models) + 1), parents, rng))
            ledger.append(_transition(models[-1], "incubating", "created", at=monday))
        for model in models:
            if model.lifecycle_status in _LIVE_STATES:
                predictions.extend(_predict(model, monday, rng))

    return Pool(
        predictions=pa.Table.from_pylist(
            [{"prediction_id": str(n), **row} for n, row in enumerate(predictions, 1)],
            PREDICTIONS_SCHEMA,
        ),
        models=pa.Table.from_pylist(
            [vars(model) for model in models if model.lifecycle_status != TOMBSTONE_STATE],
            MODELS_SCHEMA,
        ),
        ledger=pa.Table.from_pylist(
            [{"id": n, **row} for n, row in enumerate(ledger, 1)], LEDGER_SCHEMA
        ),
    )


def _new_model(model_id: str, parents: list[_Model], rng: np.random.Generator) -> _Model:
    parent = parents[rng.integers(len(parents))] if parents and rng.random() < 0.5 else None
    expected_skill = (parent.skill + _MEAN_SKILL) / 2 if parent else _MEAN_SKILL
    return _Model(
        model_id=model_id,
        parent_id=parent.model_id if parent else None,
        skill=rng.normal(expected_skill, _SKILL_SPREAD),
        predictions_a_week=rng.lognormal(0.4, 0.9),
    )


def _review(model: _Model, rng: np.random.Generator) -> tuple[str, str] | None:
    """Return the state that this week's review moves the model to, and why."""
    state = model.lifecycle_status
    rate = model.hits / max(model.graded, 1)
    if state == "incubating" and model.graded >= 4:
        return ("demoted", "poor_start") if rate < 0.4 else ("evolving", "passed_incubation")
    if state in _LIVE_STATES and model.graded >= 15 and rate < 0.49:
        return "eliminated", "low_hit_rate"
    if state == "evolving" and model.graded >= 40 and rate > 0.6:
        return "active", "promoted"
    for chance, next_state, reason in _HOUSEKEEPING.get(state, []):
        if rng.random() < chance:
            return next_state, reason
    return None


def _transition(model: _Model, to_state: str, reason: str, at: datetime) -> dict[str, object]:
    """Move the model to a state, and return the ledger entry that records it."""
    evidence = {"n": model.graded, "hits": model.hits}
    fields = {
        "model_id": model.model_id,
        "from_state": model.lifecycle_status,
        "to_state": to_state,
        "reason": reason,
        "at": at.isoformat(timespec="seconds"),
    }
    prev_hash = model.last_hash
    model.last_hash = entry_hash(prev_hash, payload(**fields, evidence=canonical_json(evidence)))
    if to_state == "archived":
        model.archived_at = at
    if to_state in _LIVE_STATES and model.lifecycle_status not in (GENESIS_STATE, *_LIVE_STATES):
        model.reactivated_at = at
    model.lifecycle_status = to_state
    return {
        **fields,
        "evidence": json.dumps(evidence),
        "prev_hash": prev_hash,
        "entry_hash": model.last_hash,
    }


def _predict(model: _Model, monday: datetime, rng: np.random.Generator) -> list[dict[str, object]]:
    """Return the model's predictions for one week, and add the graded ones to its record."""
    settled_by = _START + timedelta(weeks=_WEEKS) - _SETTLING_TIME
    rows: list[dict[str, object]] = []
    for second in sorted(rng.integers(1, _SECONDS_A_WEEK, rng.poisson(model.predictions_a_week))):
        created_at = monday + timedelta(seconds=int(second))
        settled = created_at < settled_by
        hit = None
        if settled and rng.random() >= _VOID_SHARE:
            hit = rng.random() < model.skill
            model.graded += 1
            model.hits += hit
        rows.append(
            {"model_id": model.model_id, "created_at": created_at, "hit": hit, "settled": settled}
        )
    return rows
