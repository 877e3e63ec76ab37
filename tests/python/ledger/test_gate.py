"""Each invariant fails alone, each time on a ledger that is kept in a different place."""

import json

import psycopg
import pytest
import sqlalchemy as sa
from builds import run_dbt
from ledger.recipe import chain

from attrition.ledger import Ledger
from attrition.ledger.exports import export_entries
from attrition.ledger.tables import checkpoint_table

INVARIANTS = {
    "no_orphan_predictions",
    "archived_models_have_archived_at",
    "ledger_verifies_from_genesis",
}
GATE = "+tag:ledger_invariant"


def failing(run):
    statuses = {name: run.status(name) for name in INVARIANTS}
    assert set(statuses.values()) <= {"pass", "fail"}, run.output
    return {name for name, status in statuses.items() if status == "fail"}


def pool(folder, ledger, *, models="", predictions=""):
    """Sound books, with a checkpoint that the ledger has outgrown, and the given extra rows."""
    ledger.record("007", "active", "=naïve, 日本\r\n'", {"rate": [1e-05, {"é": None}]})
    ledger.record(-3, "hard_deleted", "'purged")
    ledger.record("spare", "active", "why")
    ledger.checkpoint().write(folder / "kept.json")
    ledger.record("007", "archived" if not models else "demoted", "why")
    status = ledger.history("007")[-1].to_state
    (folder / "models.csv").write_text(
        f"model_id,lifecycle_status\n007,{status}\nspare,active\n{models}"
    )
    (folder / "predictions.csv").write_text(
        f"prediction_id,model_id,created_at,hit\n1,-3,2024-01-01,1\n{predictions}"
    )
    return {f"attrition_{name}": str(folder / f"{name}.csv") for name in ("models", "predictions")}


def test_an_orphan_fails_alone_on_an_export(replay_sql, tmp_path):
    ledger = Ledger(tmp_path / "ledger.sqlite")
    variables = pool(tmp_path, ledger, predictions="2,gone,2024-01-01,0")
    export_entries(ledger.entries(), tmp_path / "ledger.csv")
    kept = {"path": str(tmp_path / "ledger.csv"), "checkpoint": str(tmp_path / "kept.json")}
    run = replay_sql(variables | {"attrition_ledger": kept})
    assert failing(run) == {"no_orphan_predictions"}


def test_an_undated_archive_fails_alone_on_sqlite_which_dbt_leaves_untouched(tmp_path):
    path = tmp_path / "ledger.sqlite"
    variables = pool(tmp_path, Ledger(path), models="shelved,archived")
    variables |= {
        "attrition_ledger": {"path": str(path), "checkpoint": str(tmp_path / "kept.json")},
        # Otherwise the model needs an entry, and one that leaves it archived also dates that.
        "attrition_states": {"archived": "live"},
    }
    before = path.read_bytes()
    run = run_dbt(tmp_path / "run", variables, GATE)
    assert failing(run) == {"archived_models_have_archived_at"}
    assert path.read_bytes() == before


def test_a_deleted_chain_fails_alone_on_postgresql(tmp_path, postgres_url, monkeypatch):
    monkeypatch.setenv("BOOKS", postgres_url)
    variables = pool(tmp_path, Ledger(postgres_url))
    variables["attrition_ledger"] = {"url_env": "BOOKS", "checkpoint": str(tmp_path / "kept.json")}
    with sa.create_engine(postgres_url, poolclass=sa.NullPool).begin() as owner:
        owner.exec_driver_sql("alter table attrition_ledger disable trigger append_only")
        owner.exec_driver_sql("delete from attrition_ledger where model_id = 'spare'")
    run = run_dbt(tmp_path / "run", variables, GATE)
    assert list(run.query("select detail from ledger__violations").detail) == [
        "The checkpoint covers 3 entries up to id 3, but the ledger has 2. "
        "Restore the ledger from a trusted copy."
    ]
    gate = run_dbt(tmp_path / "run", variables, "tag:ledger_invariant", command="test")
    assert (gate.returncode, failing(gate)) == (1, {"ledger_verifies_from_genesis"})
    password = sa.make_url(postgres_url).password.encode()
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and password in p.read_bytes()]


def test_json_and_timestamp_columns_verify_as_they_are_stored(
    replay_sql, tmp_path, postgres_url, monkeypatch
):
    monkeypatch.setenv("BOOKS", postgres_url)
    rows = chain(1, "active") + chain(2, "active", at="2024-03-01T10:00:00+00:00")
    rows += chain(3, "active", evidence="a remark") + chain(4, "active", evidence=True)
    rows += [chain(5, "active", evidence={"n": 3})[0] | {"evidence": '{"n": 99, "n": 3}'}]
    with psycopg.connect(postgres_url) as owner:
        owner.execute("""create table theirs (
            model_id int, from_state text, to_state text, reason text, evidence json,
            at timestamptz, prev_hash text, entry_hash text, id serial)""")
        owner.execute("set timezone = 'UTC'")
        for row in rows:
            owner.execute(f"insert into theirs values ({'%s, ' * 8}default)", list(row.values()))
    (tmp_path / "models.csv").write_text("model_id,lifecycle_status\n")
    run = replay_sql(
        {
            "attrition_models": str(tmp_path / "models.csv"),
            "attrition_ledger": {"url_env": "BOOKS", "table": "theirs"},
        }
    )
    assert run.query("from ledger_entry_faults").model_id.tolist() == ["5"]
    assert [found.model_id for found in Ledger(postgres_url, "theirs").verify().violations] == ["5"]


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"checkpoint_format": 2}, "Upgrade Attrition"),
        ({"checkpoint_format": 1, "entries": 1, "last_id": 1, "digest": ""}, "not a checkpoint"),
    ],
)
def test_a_checkpoint_that_cannot_be_read_stops_the_build(tmp_path, fields, problem):
    (tmp_path / "kept.json").write_text(json.dumps(fields))
    assert problem in checkpoint_table(str(tmp_path / "kept.json"))["problem"][0].as_py()
