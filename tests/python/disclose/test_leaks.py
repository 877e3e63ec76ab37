"""Plants totals, names and dates, and searches every disclosed file for them."""

import json
import re
import shutil
from datetime import date, timedelta

import duckdb
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from attrition.cli.main import main

MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
FINER_THAN_A_YEAR = re.compile(rf"\b(19|20)\d\d[-/]\d\d\b|\b({MONTH}|Q[1-4]) (19|20)\d\d\b")
NUMBER = re.compile(r"(?<![\w.#])\d+(?:,\d{3}\b)*(?:\.\d+)?")
# The demo's own words: segments, signals, attributes, their levels and reasons for leaving.
DEMO_NAMES = "consumer|business|sessions|support.tickets|discount|channel|seats|organic"
DEMO_NAMES += "|payment_failed|no_longer_needed|^price$|^service$|^cancelled$"
DEMO_NAMES += "|members|Basic|Plus|Team"
KINDS = ("name", "date", "total")


def disclose(results, out):
    result = CliRunner().invoke(
        main, ["disclose", str(results), "--out", str(out), "--show-names"], catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    assert "does not name" not in result.output
    return result.output


def texts(folder):
    """What a reader can get from each file, with binary formats decoded."""
    for path in sorted(p for p in folder.rglob("*") if p.is_file()):
        if path.suffix == ".duckdb":
            with duckdb.connect(path, read_only=True) as db:
                queries = [f"from {name}" for (name,) in db.sql("show tables").fetchall()]
                queries.append("select table_name, comment from duckdb_tables()")
                queries.append("select column_name, comment from duckdb_columns()")
                yield path, json.dumps([db.sql(query).fetchall() for query in queries], default=str)
        elif path.suffix == ".parquet":
            file = pq.ParquetFile(path)
            yield path, json.dumps([file.read().to_pydict(), file.metadata.metadata], default=str)
        else:
            # The charting library is packed, and holds every short run of letters and digits.
            library = r'<script type="application/gzip" id="plotly">[^<]*'
            yield path, re.sub(library, "", path.read_text())


def leaks(folder, totals):
    """The kinds of file that hold the planted name, a date, or one of the totals."""
    found = {kind: set() for kind in KINDS}
    for path, text in texts(folder):
        # A comma may part two numbers, or the thousands of one.
        numbers = NUMBER.findall(f"{text} {text.replace(',', ' ')}")
        in_bytes = path.suffix != ".html" and b"zanzibar" in path.read_bytes().lower()
        for kind, is_there in (
            ("name", "zanzibar" in text.lower() or in_bytes),
            ("date", FINER_THAN_A_YEAR.search(text)),
            ("total", {round(float(n.replace(",", ""))) for n in numbers} & totals),
        ):
            if is_there:
                found[kind].add(path.suffix)
    return {kind: suffixes for kind, suffixes in found.items() if suffixes}


def test_planted_in_the_inputs_of_an_audit(build, tmp_path):
    """7,919 predictions with 5,279 hits, a broken invariant, and Zanzibar in every name."""
    first = date(2013, 3, 17)
    (tmp_path / "zanzibar.csv").write_text(
        "prediction_id,model_id,created_at,hit\n"
        + "".join(
            f"zanzibar{n},zanzibar-{n % 7},{first + timedelta(n // 20)},{int(n % 3 > 0)}\n"
            for n in range(7919)
        )
    )
    statuses = ["active"] * 3 + ["zanzibar_bench", "archived", "eliminated"]
    (tmp_path / "models.csv").write_text(
        "model_id,lifecycle_status\n"
        + "".join(f"zanzibar-{n},{status}\n" for n, status in enumerate(statuses))
    )
    totals = {7919, 5279, 1131, 1132, 3394}
    built = build(
        {
            "attrition_predictions": str(tmp_path / "zanzibar.csv"),
            "attrition_models": str(tmp_path / "models.csv"),
            "attrition_states": {"retired": ["zanzibar_bench"]},
            "attrition_retirement_rules": {"zanzibar_rule": {"below_rate": 0.9}},
        }
    )
    assert built.status("no_orphan_predictions") == "fail", built.output
    results, out = built.folder / "results", tmp_path / "shared"

    disclose(results, out)

    assert leaks(results, totals) == {k: {".duckdb", ".parquet", ".csv", ".html"} for k in KINDS}
    assert leaks(out, totals) == {}
    assert "\n2014,0.667," in (out / "csv/audit__summary.csv").read_text()
    assert "orphan_predictions" in (out / "csv/ledger__violations.csv").read_text()
    page = (out / "report.html").read_text()
    assert "66.7%" in page
    assert "There are archived models with no date, faults" in page
    assert "follows a disclosure policy" in page


@pytest.fixture(scope="module")
def planted(demo, tmp_path_factory):
    """The demo's results, with Zanzibar in each comment, and each name or id from its data."""
    results = tmp_path_factory.mktemp("planted")
    database = shutil.copy(demo.folder / "results/attrition.duckdb", results)
    with duckdb.connect(database) as db:
        for table, column, kind in db.sql(
            "select table_name, column_name, data_type from duckdb_columns() where not internal"
        ).fetchall():
            db.execute(f"comment on column {table}.\"{column}\" is 'Zanzibar, 2013-03-17'")
            if kind == "VARCHAR":
                words = "(.+)" if column.endswith("_id") else f"({DEMO_NAMES})"
                renamed = rf"""regexp_replace("{column}", '{words}', 'Zanzibar \1', 'gi')"""
                db.execute(f'update {table} set "{column}" = {renamed}')
    return results


def test_planted_in_the_results_of_every_domain(demo, planted, tmp_path):
    sums = [
        "sum(revenue) from cohorts__panel group by rollup (segment)",
        "sum(cohort_size) from cohorts__panel where age = 0 group by rollup (segment)",
        "forecast from forecast__summary",
        "revenue_at_risk from churn__revenue_at_risk",
        "row_count from inputs__reconciliation",
    ]
    totals = {round(n) for query in sums for n in demo.query(f"select {query}").iloc[:, 0].dropna()}
    # Smaller or round numbers could be a year, a count of cells or a length in the page's layout.
    totals = {n for n in totals if n > 2500 and n % 500}
    out = tmp_path / "shared"

    shown = disclose(planted, out)

    assert len(totals) > 10
    assert leaks(planted, totals) == {kind: {".duckdb"} for kind in KINDS}
    assert leaks(out, totals) == {}
    # Only the user's words needed a pseudonym: the policy knows all of Attrition's own.
    hidden = [line for line in shown.splitlines() if line.startswith("  ")]
    assert hidden
    assert [line for line in hidden if "Zanzibar" not in line] == []
    page = (out / "report.html").read_text()
    charts = "curves track_record strategies calibration hazard_ratios warning both_rates rules"
    for chart in charts.split():
        assert f'<figure id="{chart}"' in page
    assert "All 3 hold" in page
    assert 'class="fault"' not in page


def test_prices_under_neutral_names_change_nothing_disclosed(planted, tmp_path, monkeypatch):
    monkeypatch.setenv("ATTRITION_DISCLOSURE_KEY", "a key that is long enough")
    dearer = shutil.copy(planted / "attrition.duckdb", tmp_path)
    with duckdb.connect(dearer) as db:
        db.execute(
            "update churn__route_profiles set weekly_mean = 7 where measure != 'active days'"
        )
        db.execute("update churn__hazard_ratios set standard_deviation = 7")

    disclose(planted, tmp_path / "a")
    disclose(dearer, tmp_path / "b")

    first, second = ([text for _, text in texts(tmp_path / name)] for name in "ab")
    assert first == second
