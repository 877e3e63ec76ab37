"""What the page holds when marts are withheld, empty or huge, and the command that writes it."""

import re
import shutil

import pytest
from click.testing import CliRunner

from attrition.cli.main import main
from attrition.cli.summary import summary_lines
from attrition.report import answers
from attrition.report.charts.routes import warning
from attrition.report.contents import SECTIONS
from attrition.report.marts import Marts
from attrition.report.page import render_report

ANSWERS = (answers.outlook, answers.at_risk, answers.retirement_gap, answers.invariants)
PARTS = [(part, False) for part in (*ANSWERS, answers.notes)] + [
    (chart, section.is_by_segment)
    for section in SECTIONS
    for chart in section.charts
    if chart.name != "ready_made_triangle"
]


def tables_of(db):
    return Marts(db).columns


def test_each_part_goes_without_a_column_it_needs_and_stays_without_any_other(published):
    marts = Marts(published)
    complete, segment = dict(marts.columns), marts.segments[0]
    for part, is_by_segment in PARTS:
        for columns, stays in ((part.needs.required, False), (part.needs.optional, True)):
            for table, names in columns.items():
                # Withholding all of a table's optional columns is one more case.
                for withheld in [*([name] for name in names.split()), names.split()]:
                    if table in complete:
                        assert set(withheld) <= set(complete[table]), part.name
                    kept = [name for name in complete.get(table, []) if name not in withheld]
                    marts.columns = complete | {table: kept}
                    result = part.read(marts, segment if is_by_segment else None)
                    assert bool(result) == stays, (part.name, table, withheld)


def test_a_domain_with_no_tables_is_absent(published):
    for table in tables_of(published):
        if not table.startswith(("audit", "ledger")):
            published.execute(f"drop table {table}")
    page = render_report(Marts(published))
    assert re.findall('<section id="(.*?)"', page) == ["audit"]
    assert re.findall('<article id="(.*?)"', page) == ["retirement_gap", "invariants"]


def test_empty_marts_give_a_page_with_no_charts(published):
    for table in tables_of(published):
        published.execute(f"delete from {table}")
    marts = Marts(published)
    assert "<figure" not in render_report(marts)
    assert not marts.faults


def test_a_route_on_which_nobody_was_lost_has_no_share_warned(published):
    published.execute("update churn__warning_horizons set warned_share = null")
    marts = Marts(published)
    names = warning.read(marts, marts.segments[0])[""].figure["layout"]["yaxis"]["ticktext"]
    assert names[0] == "All routes<br>not measured"


def test_a_chart_names_every_table_that_it_reads(demo):
    page = (demo.folder / "results/report.html").read_text(encoding="utf-8")
    assert "<figcaption>cohorts__panel, forecast__cohorts</figcaption>" in page


def test_a_million_customers_in_many_segments_stay_under_ten_megabytes(published, report_of):
    (first, *_) = Marts(published).segments
    for table, columns in tables_of(published).items():
        if "segment" in columns and table != "forecast__summary":
            published.execute(
                f"create or replace table {table} as select * exclude (range) "
                f"replace ('segment ' || range as segment) from {table}, range(40) "
                f"where segment = '{first}'"
            )
    published.execute(
        """
        create or replace table churn__scores as
        select * exclude (range) replace (
            md5(customer_id || range) as customer_id, priority_rank * 250 + range as priority_rank
        )
        from churn__scores, range(250) where priority_rank <= 100;

        create or replace table cohorts__panel as
        select segment, (date '2000-01-01' + to_months(born))::date as cohort, age,
            (cohort + to_months(age))::date as period, true as is_complete, 4000 as cohort_size,
            (hash(born, age) % 4000)::int as active_customers, active_customers // 2 as
            paying_customers, active_customers * 37.31 as revenue
        from (select distinct segment from cohorts__panel), range(250) b(born), range(250) a(age)
        where born + age < 250
        """
    )
    assert published.sql("select count(*) from churn__scores").fetchall() == [(1_000_000,)]
    report = report_of()
    assert report.stat().st_size < 10_000_000
    assert 'id="left-out"' in report.read_text(encoding="utf-8")


def test_the_command_writes_the_same_report_as_the_build(demo, tmp_path):
    shutil.copy(demo.folder / "results/attrition.duckdb", tmp_path)
    result = CliRunner().invoke(main, ["report"], env={"ATTRITION_RESULTS": str(tmp_path)})
    assert result.output == f"{tmp_path / 'report.html'}\n"
    built = (demo.folder / "results/report.html").read_bytes()
    assert (tmp_path / "report.html").read_bytes() == built


@pytest.mark.parametrize(
    ("content", "message"), [(None, "There is no"), (b"not a database", "could not be read")]
)
def test_the_command_says_plainly_what_is_wrong(tmp_path, content, message):
    if content:
        (tmp_path / "attrition.duckdb").write_bytes(content)
    result = CliRunner().invoke(main, ["report", str(tmp_path)])
    assert result.exit_code == 1
    assert message in result.output
    assert not (tmp_path / "report.html").exists()


def test_a_run_ends_with_the_reports_sentences(demo, published):
    said = " ".join("\n".join(summary_lines(demo.folder / "results", demo.folder, [])).split())
    opening = answers.opening_answers(Marts(published))
    assert len(opening) == 6
    assert all(answer.text in said for _, answer in opening)
    assert "Answers, from simulated demo data" in said
    assert "report.html" in said
