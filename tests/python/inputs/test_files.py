"""A file as people save it gives the clean file's rows, or a message that names the cause."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import read

from attrition.errors import InputError

HEADER = "customer_id,occurred_at,segment,revenue\n"
BODY = "#1001,2024-01-15,Zürich,9.99\n007,2024-02-01,€ zone,1200.5\nTotal,2024-03-09,Köln,\n"
CLEAN = HEADER + BODY
ROWS = [
    ("#1001", datetime(2024, 1, 15), "Zürich", Decimal("9.99")),
    ("007", datetime(2024, 2, 1), "€ zone", Decimal("1200.5")),
    ("Total", datetime(2024, 3, 9), "Köln", None),
]
FORMS = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old-mac": CLEAN.replace("\n", "\r").encode(),
    "semicolons": ("sep=;\n" + CLEAN.replace(",", ";").replace(".", ",")).encode(),
    "pipes": CLEAN.replace(",", "|").encode(),
    "padded": CLEAN.replace("Köln", '"Köln"').replace(",", ", ").encode(),
    "title": ('Revenue,,,\n"All orders, 2024; net",,,\n,,,\n' + CLEAN).encode(),
    "blank-rows": CLEAN.replace("\n", "\n\n,,,\n  \n").encode(),
    "total": (CLEAN + "Grand total,,,1210.49\n").encode(),
    "total-under-date": (CLEAN + ",TOTAL:,,1210.49\n").encode(),
    "german-total": (CLEAN + "Summe,,,9.99\nGesamtergebnis,,,1210.49\n").encode(),
    "french-total": (CLEAN + "Sous-total,,,9.99\nTotal général,,,1210.49\n").encode(),
    "short-total": (CLEAN + "Total\n").encode(),
    "repeated-header": (CLEAN + HEADER).encode(),
    "headers": (" Customer ID,OccurredAt ,SEGMENT,Revenue\n" + BODY).encode(),
    "trailing-separator": (HEADER + BODY.replace("\n", ",\n")).encode(),
    "joined-with-bom": (CLEAN + "\ufeff" + HEADER).encode("utf-8-sig"),
}


def rows(table):
    return list(zip(*table.select(HEADER.strip().split(",")).to_pydict().values(), strict=True))


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_text_file(tmp_path, form):
    (tmp_path / "orders.csv").write_bytes(FORMS[form])
    assert rows(read(tmp_path / "orders.csv")) == ROWS


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le", "utf-8-sig", "shift_jis"])
def test_the_encoding_key_overrides(tmp_path, encoding):
    (tmp_path / "a.csv").write_text(HEADER + "1,2024-01-01,Москва,1\n", encoding)
    assert read(tmp_path / "a.csv", encoding=encoding)["segment"].to_pylist() == ["Москва"]


def test_awkward_paths_and_headers_stay_text(tmp_path):
    path = tmp_path / """it's {{ "a" }} [1].csv"""
    path.write_text("""who's "id",{{ when }},revenue,Net\n1,2024-01-01,5,4\n""")
    columns = {"customer_id": '''who's "id"''', "occurred_at": "{{ when }}", "revenue": "net"}
    assert read(path, columns=columns)["revenue"].to_pylist() == [4]


def test_mapped_quantity_and_price_win_over_a_header_named_revenue(tmp_path):
    (tmp_path / "a.csv").write_text("customer_id,occurred_at,revenue,n,each\n1,2024-01-01,9,2,3\n")
    table = read(tmp_path / "a.csv", columns={"quantity": "n", "unit_price": "each"})
    assert table["has_revenue"].to_pylist() == [False]


def test_a_mapped_column_is_present_and_an_unmapped_one_is_not(tmp_path):
    (tmp_path / "a.csv").write_text("customer_id,occurred_at,Total,Event ID\n1,2024-01-01,9,e\n")
    (row,) = read(tmp_path / "a.csv", columns={"revenue": "Total", "event_id": None}).to_pylist()
    assert (row["revenue"], row["has_revenue"]) == (9, True)
    assert (row["event_id"], row["has_event_id"]) == (None, False)


def test_an_undated_customer_is_not_taken_for_a_total(tmp_path):
    (tmp_path / "a.csv").write_text("name,customer_id,churned_at\nTotal Fitness,2,\nTotal,1,\n")
    assert read(tmp_path / "a.csv", "customers")["customer_id"].to_pylist() == ["2"]


def test_a_metric_named_total_is_not_a_total_row(tmp_path):
    text = "metric,cohort,age,value\ntotal,2024-01,0,5\nsum,Q1 2024,0,6\n,Total,0,11\n"
    (tmp_path / "a.csv").write_text(text)
    assert read(tmp_path / "a.csv", "cohorts")["value"].to_pylist() == [5, 6]


def test_a_glob_reads_each_file_by_its_own_header_and_types(tmp_path):
    first = {"customer_id": [12345.0], "occurred_at": [date(2024, 1, 1)]}
    first["revenue"] = pa.array([Decimal(5)], pa.decimal256(76, 38))
    second = {
        "Revenue": pa.array([9.99], pa.float32()),
        "Customer ID": pa.array(["007"]).dictionary_encode(),
        "Occurred At": [datetime(2024, 1, 31, 23, 30, tzinfo=UTC)],
    }
    pq.write_table(pa.table(first), tmp_path / "1.parquet")
    pq.write_table(pa.table(second), tmp_path / "2.parquet")
    (tmp_path / "3.csv").write_text("customer_id,occurred_at,revenue\n8,2024-03-01,0.5\n")
    table = read(tmp_path / "*", timezone_of_project="Europe/Paris").to_pydict()
    assert table["customer_id"] == ["12345", "007", "8"]
    assert table["revenue"] == [5, Decimal("9.99"), Decimal("0.5")]
    assert table["occurred_at"][:2] == [datetime(2024, 1, 1), datetime(2024, 2, 1, 0, 30)]


def test_typed_nan_is_empty_and_infinity_is_refused(tmp_path):
    def with_revenue(value):
        cells = {"customer_id": [1], "occurred_at": [date(2024, 1, 1)], "revenue": [value]}
        pq.write_table(pa.table(cells), tmp_path / "a.parquet")
        return read(tmp_path / "a.parquet")

    assert with_revenue(float("nan"))["revenue"].to_pylist() == [None]
    with pytest.raises(InputError, match="'inf' in row 1"):
        with_revenue(float("inf"))


def test_a_header_alone_is_an_empty_input(tmp_path):
    (tmp_path / "a.csv").write_text(HEADER)
    assert rows(read(tmp_path / "a.csv")) == []


def test_hashed_ledger_text_is_kept_as_stored(tmp_path):
    header = "id,model_id,from_state,to_state,reason,evidence,at,prev_hash,entry_hash\n"
    entry = '1,007,born,Active, NULL ,"{""n"": 1e-05}",2024-01-01T10:00:00,0000,1e10\n'
    (tmp_path / "a.csv").write_text(header + entry)
    (row,) = read(tmp_path / "a.csv", "ledger", "Asia/Tokyo").to_pylist()
    assert row["recorded_at"] == datetime(2024, 1, 1, 19)
    assert (row["to_state"], row["reason"], row["prev_hash"]) == ("Active", " NULL ", "0000")
    assert (row["evidence"], row["at"]) == ('{"n": 1e-05}', "2024-01-01T10:00:00")


@pytest.mark.parametrize(
    ("files", "keys", "message"),
    [
        ({"order.csv": CLEAN}, {"path": "orders.csv"}, r"no file matches .* mean order\.csv"),
        ({}, {"path": "."}, "is a folder"),
        ({"a.csv": ""}, {}, "is empty"),
        ({"a.parquet": CLEAN}, {}, "cannot be read"),
        ({"a.csv": "\0\1\2"}, {}, "`encoding` key"),
        ({"a.csv": "Who,When\n1,2\n"}, {}, "no column customer_id.*'Who', 'When'.*`columns:"),
        ({"a.csv": CLEAN}, {"columns": {"revenue": "revenu"}}, "'revenu' for revenue"),
        ({"a.csv": CLEAN}, {"columns": {"Total": "revenue"}}, "name goes on the left"),
        ({"a.csv": CLEAN}, {"signals": ["visits"]}, "no column 'visits'"),
        ({"a.csv": "customer_id,Customer ID,occurred_at\n"}, {}, "2 columns that could be"),
        ({"a.csv": CLEAN + "9,2024-01-01,x,1,200.50\n"}, {}, "row 5 of a.csv has 5 fields"),
        ({"a.csv": CLEAN + '"9,2024-01-01,x,1\n' + BODY}, {}, "row 5 .* not closed"),
        ({"a.csv": CLEAN + "9,2024-01-01\n"}, {}, "row 5 of a.csv has 2 fields"),
        ({"a.csv": HEADER + "9,2024-01-01,a,1,\n" + BODY}, {}, "row 2 of a.csv has 5 fields"),
        ({"a.csv": CLEAN + "event_id," + HEADER}, {}, "row 5 of a.csv has 5 fields"),
        ({"a.csv": CLEAN}, {"encoding": "ascii"}, "not text in ascii"),
        ({"a.csv": CLEAN + ",,,1210.49\n"}, {}, "occurred_at is empty in row 5"),
        (
            {"a.csv": CLEAN, "b.csv": "customer_id,occurred_at\n"},
            {},
            "'revenue' and b.csv does not",
        ),
    ],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, monkeypatch, files, keys, message):
    monkeypatch.chdir(tmp_path)
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"^attrition_activity: .*{message}"):
        read(**{"path": "*"} | keys)
