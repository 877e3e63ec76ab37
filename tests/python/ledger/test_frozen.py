"""Files as the first release wrote them. Never regenerate these: add a folder for a new format."""

import shutil
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa

from attrition.ledger import Checkpoint, Ledger

FROZEN = Path(__file__).with_name("format_1")


@pytest.fixture
def thawed(url):
    if url.startswith("sqlite"):
        shutil.copyfile(FROZEN / "ledger.sqlite", sa.make_url(url).database)
    else:
        with psycopg.connect(url) as connection:
            connection.execute((FROZEN / "postgresql.dump").read_bytes())
    return Ledger(url)


def test_a_first_format_ledger_opens_whole_and_takes_new_entries(thawed):
    checkpoint = Checkpoint.read(FROZEN / "checkpoint.json")
    assert (checkpoint.entries, thawed.verify().entries) == (5, 6)
    assert [entry.to_state for entry in thawed.history(7)] == ["active", "demoted", "active"]
    assert thawed.history("007")[0].reason == "=naïve, 日本"
    assert thawed.record(7, "archived", "later", from_state="active").id == 7
    assert thawed.checkpoint(checkpoint).entries == 7


@pytest.mark.parametrize("name", ["export.csv", "export.parquet"])
def test_a_first_format_export_holds_the_same_entries(cli, name):
    shutil.copyfile(FROZEN / "ledger.sqlite", "ledger.sqlite")
    cli("verify", "--ledger", FROZEN / name, "--checkpoint", FROZEN / "checkpoint.json")
    assert cli("history", "--json", "--ledger", FROZEN / name) == cli("history", "--json")
