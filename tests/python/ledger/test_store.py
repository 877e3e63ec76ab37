"""The API and the database's own guards, on SQLite and on PostgreSQL."""

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import numpy as np
import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ledger.recipe import JSON_VALUES, QUICK, chain, numbered, recipe_hash
from sqlalchemy.orm import Session

from attrition.errors import InputError
from attrition.ledger import Entry, Ledger

COLUMNS = ", ".join(Entry._fields)
INSERT = f"into attrition_ledger ({COLUMNS}) values (:{COLUMNS.replace(', ', ', :')})"


@pytest.fixture
def ledger(engine):
    ledger = Ledger(engine)
    ledger.record(7, "active", "promoted")
    ledger.record(7, "demoted", "low_hit_rate", {"n": 40})
    return ledger


def test_entries_are_hashed_as_documented(ledger):
    first, second = ledger.history("7")
    assert (first.from_state, first.prev_hash) == ("born", "0" * 64)
    fields = {"model_id": 7, "from_state": "active", "to_state": "demoted", "at": second.at}
    fields |= {"reason": "low_hit_rate", "evidence": {"n": 40}}
    assert second.entry_hash == recipe_hash(first.entry_hash, fields)
    age = datetime.now(UTC) - datetime.fromisoformat(second.at + "Z")
    assert timedelta() <= age < timedelta(minutes=5)


def test_whatever_is_recorded_verifies_and_reads_back(engine):
    ledger, models = Ledger(engine), iter(range(10**6))
    times = st.datetimes(datetime(1990, 1, 1), datetime(2020, 1, 1), timezones=st.timezones())

    @settings(QUICK, suppress_health_check=[HealthCheck.too_slow])
    @given(JSON_VALUES, st.text(st.characters(min_codepoint=1, codec="utf-8")), times)
    def record(evidence, text, at):
        written = ledger.record(f"é{next(models)}{text}", "active", f"é{text}", [evidence], at=at)
        assert ledger.history(written.model_id) == [written]
        assert (written.reason, json.loads(written.evidence)) == (f"é{text}", [evidence])
        assert datetime.fromisoformat(written.at + "Z") == at.astimezone(UTC).replace(microsecond=0)

    record()
    assert ledger.verify()


def test_evidence_is_hashed_as_it_reads_back(ledger):
    evidence = {10: np.int64(3), 2: np.array([0.5]), "sum": Decimal("1.10"), "on": (None,)}
    entry = ledger.record(8, "active", "new", evidence)
    assert entry.evidence == '{"10":3,"2":[0.5],"on":[null],"sum":"1.10"}'
    assert ledger.verify()


def test_mistakes_are_refused_and_leave_no_entry(ledger):
    mistakes = {
        "cannot be stored as JSON": {"evidence": {"rate": float("nan")}},
        "repeats a key": {"evidence": {1: "a", "1": "b"}},
        "holds a set": {"evidence": {1}},
        "reason must be text": {"reason": " "},
        "NUL": {"reason": "a\0b"},
        "marks the entries of": {"reason": "adopted"},
        "before any entry": {"to_state": "Born"},
        'as "demoted", not "active"': {"from_state": "active"},
        "needs a time zone": {"at": datetime(2024, 1, 1)},
        "in the future": {"at": datetime.now(UTC) + timedelta(hours=1)},
        "before the last entry": {"at": datetime(2001, 1, 1, tzinfo=UTC)},
    }
    for message, mistake in mistakes.items():
        with pytest.raises(InputError, match=message):
            ledger.record(**{"model_id": 7, "to_state": "paused", "reason": "why"} | mistake)
    assert ledger.verify().entries == 2


@pytest.mark.parametrize("opener", [sa.Engine.connect, Session])
@pytest.mark.parametrize("status_first", [True, False])
def test_the_entry_and_the_callers_status_commit_together(engine, opener, status_first):
    with engine.begin() as connection:
        connection.exec_driver_sql("create table models (status text)")
        connection.exec_driver_sql("insert into models values ('new')")
    for state, ending in [("a", "rollback"), ("b", "commit"), ("c", "rollback")]:
        with opener(engine) as caller:
            steps = [
                lambda s=state, c=caller: Ledger(c).record(1, s, "why"),
                lambda s=state, c=caller: c.execute(sa.text(f"update models set status = '{s}'")),
            ]
            for step in reversed(steps) if status_first else steps:
                step()
            getattr(caller, ending)()
    with engine.connect() as connection:
        assert connection.scalar(sa.text("select status from models")) == "b"
    assert [entry.to_state for entry in Ledger(engine).entries()] == ["b"]


def test_a_connection_with_no_transaction_cannot_be_joined(engine):
    loose = engine.execution_options(isolation_level="AUTOCOMMIT")
    with loose.connect() as connection, pytest.raises(InputError, match="autocommit"):
        Ledger(connection).record(1, "active", "why")
    assert Ledger(loose).record(1, "active", "why") == Ledger(engine).history(1)[0]


def test_the_database_refuses_to_change_history(ledger, engine):
    first, last = before = list(ledger.entries())
    following = last._replace(id=9, from_state="demoted", prev_hash=last.entry_hash)
    refused = [
        ("update attrition_ledger set reason = 'x'", last),
        ("delete from attrition_ledger where id = 2", last),
        ("delete from attrition_ledger", last),
        (f"insert {INSERT}", last._replace(id=9, entry_hash="fork")),
        (f"insert {INSERT}", first._replace(id=9, entry_hash="second genesis")),
        (f"insert {INSERT}", following._replace(prev_hash="f" * 64)),
        (f"insert {INSERT}", following._replace(from_state="active")),
        (f"insert {INSERT}", following._replace(id=0)),
    ]
    if engine.dialect.name == "sqlite":
        refused += [
            (f"insert or replace {INSERT}", last._replace(id=9)),
            (f"insert or replace {INSERT}", first._replace(model_id="8")),
        ]
    else:
        upsert = f"insert {INSERT} on conflict (id) do update set reason = 'x'"
        refused += [("truncate attrition_ledger", last), (upsert, last)]
    for statement, entry in refused:
        with pytest.raises(sa.exc.IntegrityError), engine.begin() as connection:
            connection.execute(sa.text(statement), entry._asdict())
    assert list(ledger.entries()) == before
    with engine.begin() as connection:
        connection.execute(sa.text(f"insert {INSERT}"), following._asdict())


def test_a_table_name_stays_a_name(engine):
    name = "Our \"ledger\"; 100% 'safe' :x"
    if engine.dialect.name == "postgresql":
        with engine.begin() as connection:
            connection.exec_driver_sql('create schema "My Books"')
        name = f"My Books.{name}"
    ledger = Ledger(engine, name)
    ledger.restore(numbered(chain(1, "active")))
    ledger.record(1, "demoted", "why")
    assert ledger.checkpoint().entries == 2


def test_another_writers_table_verifies_and_can_be_copied_but_not_appended_to(engine):
    is_postgres = engine.dialect.name == "postgresql"
    types = {"id": "integer", "model_id": "integer"}
    types |= {"evidence": "jsonb", "at": "timestamptz"} if is_postgres else {}
    columns = ", ".join(f"{name} {types.get(name, 'text')}" for name in Entry._fields)
    rows = [{"id": n * 10} | row for n, row in enumerate(chain(7, "active", "demoted"), 1)]
    rows = [row | {"at": row["at"] + "Z" * is_postgres} for row in rows]
    with engine.begin() as connection:
        connection.exec_driver_sql(f"create table theirs ({columns})")
        connection.execute(sa.text(f"insert {INSERT}".replace("attrition_ledger", "theirs")), rows)
        if is_postgres:  # the pool keeps this connection, which prints times with an offset
            connection.exec_driver_sql("set timezone = 'Asia/Kolkata'")
    theirs, ours = Ledger(engine, "theirs"), Ledger(engine)
    checkpoint = theirs.checkpoint()
    with pytest.raises(InputError, match="nothing guards"):
        theirs.record(7, "active", "why")
    assert ours.restore(theirs.entries()) == 2
    assert ours.record(7, "active", "why").id == 21
    assert ours.verify(checkpoint)
    with pytest.raises(InputError, match="has entries already"):
        ours.restore(theirs.entries())


def test_a_newer_format_is_refused(ledger, engine):
    [entry] = numbered(chain(8, "active"))
    newer = INSERT.replace("(id", "(ledger_format, id").replace("(:id", "(2, :id")
    with engine.begin() as connection:
        connection.execute(sa.text(f"insert {newer}"), entry._replace(id=9)._asdict())
    calls = [ledger.verify, ledger.checkpoint, lambda: ledger.history(7)]
    for call in [*calls, lambda: ledger.record(7, "active", "why")]:
        with pytest.raises(InputError, match=r"in format 2.*Upgrade Attrition"):
            call()
