"""Clean Parquet files are read where they are, and only while they are what was checked."""

import os
from datetime import date

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import read

from attrition.inputs.reader import stream_input
from attrition.settings import Settings

CLEAN = {
    "customer_id": [7, 8, None],
    "occurred_at": [date(2024, 1, 5)] * 3,
    "revenue": [1.5, float("nan"), None],
    "segment": ["north", "O'Neil", None],
}


def write(path, **changes):
    pq.write_table(pa.table(CLEAN | changes), path)
    return path


def stream(path, **keys):
    settings = Settings.from_variables({"attrition_activity": {"path": str(path), **keys}})
    with duckdb.connect() as db:
        return pa.table(stream_input(db, "activity", settings, db.sql("select 1")))


def view(path, **keys):
    return stream(path, **keys)["view_query"][0].as_py()


def rows_of(query):
    with duckdb.connect() as db:
        rows = db.sql(query).order("source_name, source_row")
        as_text = "* exclude (problem) replace (cast(customer_id as varchar) as customer_id)"
        return rows.select(as_text).to_arrow_table().to_pylist()


@pytest.mark.parametrize("other_ids", [[1, 2, 3], ["007", "bob", None]])
def test_the_view_gives_the_same_rows_from_any_folder(tmp_path, monkeypatch, other_ids):
    write(tmp_path / "it's [1].parquet")
    write(tmp_path / "other.parquet", customer_id=other_ids)
    monkeypatch.chdir(tmp_path)
    query, expected = view("*.parquet"), read("*.parquet").to_pylist()
    monkeypatch.chdir(tmp_path.parent)
    assert len(expected) == 6
    assert rows_of(query) == expected


@pytest.mark.parametrize(
    "change", [{"segment": [" north", "a", "b"]}, {"revenue": ["1.5", "2", ""]}], ids=str
)
def test_a_file_with_text_to_respell_is_copied(tmp_path, change):
    rows = stream(write(tmp_path / "a.parquet", **change))
    assert rows.select(["segment", "revenue"]).to_pylist()[0] == {
        "segment": "north",
        "revenue": 1.5,
    }


def test_a_text_file_is_copied(tmp_path):
    (tmp_path / "a.csv").write_text("customer_id,occurred_at\na,2024-01-05\n")
    assert stream(tmp_path / "a.csv")["customer_id"].to_pylist() == ["a"]


def test_a_file_that_changed_after_its_check_is_not_read(tmp_path):
    path = write(tmp_path / "a.parquet")
    query, checked_at = view(path), path.stat().st_mtime
    write(path, revenue=[float("inf"), 0.0, None])
    os.utime(path, (checked_at + 1, checked_at + 1))
    with pytest.raises(duckdb.Error, match=r"a\.parquet has changed since it was checked"):
        duckdb.connect().sql(f"select count(*) from ({query})").fetchall()


def test_guests_among_numbered_ids_are_matched_as_text(tmp_path):
    query = view(write(tmp_path / "a.parquet"), guest_ids=[7, "08", "guest"])
    assert [row["customer_id"] for row in rows_of(query)] == [None, "8", None]
