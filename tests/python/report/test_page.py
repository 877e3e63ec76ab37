"""What the page holds when marts are withheld, empty or huge, and the command that writes it."""

import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from attrition.cli.main import main
from attrition.cli.summary import summary_lines
from attrition.report import answers, contents
from attrition.report.briefing import HEADINGS
from attrition.report.charts.routes import warning
from attrition.report.contents import SECTIONS
from attrition.report.marts import Marts
from attrition.report.notes import notes
from attrition.report.page import render_report
from attrition.report.workbook import write_workbook

PARTS = [
    *(answer for answer in answers.BUSINESS + answers.AUDIT if answer is not answers.active),
    notes,
    *(topic for topics in HEADINGS.values() for topic in topics if topic.name != "failed_payments"),
    *(section.finding for section in SECTIONS if section.finding),
    *(
        chart
        for section in SECTIONS
        for chart in section.charts
        if chart.name not in ("ready_made_triangle", "fixes")
    ),
]
IN_SEGMENTS = [
    chart for section in SECTIONS for chart in section.charts if chart.scope == "segment"
]


def tables_of(db):
    return Marts(db).columns


def test_each_part_goes_without_a_column_it_needs_and_bears_a_withheld_table(published):
    marts = Marts(published)
    complete = dict(marts.columns)
    for part in PARTS:
        segment = marts.segments[0] if part in IN_SEGMENTS else None
        marts.columns = complete
        assert part.read(marts, segment), part.name
        for table, names in part.needs.columns().items():
            assert set(names) <= set(complete.get(table, names)), part.name
            required = part.needs.required.get(table, "").split()
            for name in required:
                marts.columns = complete | {table: set(complete[table]) - {name}}
                assert part.read(marts, segment) is None
            if set(names) - set(required):
                marts.columns = complete | {table: required}
                stays = part.read(marts, segment) or part.read(marts, marts.segments[0])
                assert stays or not part.needs.required, (part.name, table)


def test_a_domain_with_no_tables_is_absent(published):
    for table in tables_of(published):
        if not table.startswith(("audit", "ledger")):
            published.execute(f"drop table {table}")
    page = render_report(Marts(published))
    assert re.findall('<section id="(.*?)"', page) == ["audit"]
    assert re.findall('<article data-answer="(.*?)"', page) == ["retirement_gap", "invariants"]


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
    assert "<figcaption>From cohorts__panel, forecast__cohorts</figcaption>" in page


def test_a_million_customers_in_many_segments_stay_under_ten_megabytes(
    published, report_of, monkeypatch
):
    # Filling the real room takes many segments, each of which takes time. All the rest is real.
    spared = 3_000_000
    monkeypatch.setattr(contents, "_MOST_BYTES", contents._MOST_BYTES - spared)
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
        create or replace table customers__outlook as
        select * exclude (range) replace (md5(segment || range) as customer_id)
        from (select distinct on (segment) * from customers__outlook), range(25000);

        create or replace table customers__actions as
        select * exclude (range) replace (md5(segment || range) as customer_id, range as rank)
        from (select distinct on (segment, list) * from customers__actions), range(2000);

        create or replace table cohorts__panel as
        select segment, (date '2000-01-01' + to_months(born))::date as cohort, age,
            (cohort + to_months(age))::date as period, true as is_complete, 4000 as cohort_size,
            (hash(born, age) % 4000)::int as active_customers, active_customers // 2 as
            paying_customers, active_customers * 37.31 as revenue
        from (select distinct segment from cohorts__panel), range(250) b(born), range(250) a(age)
        where born + age < 250
        """
    )
    assert published.sql("select count(*) from customers__outlook").fetchall() == [(1_000_000,)]
    report = report_of()
    assert report.stat().st_size + spared < 10_000_000
    page = report.read_text(encoding="utf-8")
    assert 'id="left-out"' in page
    assert "of 1,000,000 rows. All are in csv/customers__outlook.csv" in page
    assert "of 80,000 rows. All are in csv/customers__actions.csv" in page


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
    opening = answers.read_answers(answers.BUSINESS + answers.AUDIT, Marts(published))
    assert len(opening) == 6
    assert all(answer.said in said for answer in opening.values())
    assert "What to do - Contact" in said
    assert "Answers, from simulated demo data" in said
    assert "report.html" in said


def test_the_workbook_holds_the_marts_figures_and_keeps_text_as_text(demo, published, tmp_path):
    published.execute("update customers__actions set customer_id = '=1+1', reason = chr(7)")
    published.close()
    for name in ("a.xlsx", "b.xlsx"):
        write_workbook(tmp_path / "attrition.duckdb", tmp_path / name)
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()

    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert "Amounts are in USD." in book["Summary"]["A2"].value
    ahead = demo.query("from forecast__overall where metric = 'total_revenue' order by period")
    rows = [row for row in book["Forecast"].values if row[0] == "Revenue"]
    assert [row[1] for row in rows] == list(ahead.period)
    assert [row[2] for row in rows] == pytest.approx(list(ahead.forecast))
    for row in list(book["MRR"].values)[1:]:
        assert sum(row[3:9]) == pytest.approx(row[9])
    customer = book["Customers to contact"]["C2"]
    assert (customer.value, customer.data_type) == ("=1+1", "s")


def test_the_marts_of_a_spark_build_give_the_same_report(demo, published, tmp_path, monkeypatch):
    schema = tmp_path / "spark [1]/attrition.db"
    for mart in demo.marts():
        (schema / mart).mkdir(parents=True)
        for half in (0, 1):
            rows = published.sql(f"from {mart} where rowid % 2 = {half} order by hash(rowid)")
            rows.write_parquet(str(schema / mart / f"part-{half}.snappy.parquet"))
    monkeypatch.chdir(tmp_path)

    result = CliRunner().invoke(main, ["report", "spark [1]", "--workbook", "report.xlsx"])

    assert result.output == "report.html\nreport.xlsx\n"
    assert Path("report.html").read_bytes() == (demo.folder / "results/report.html").read_bytes()
    for file in (schema / "run__notes").iterdir():
        file.unlink()
    assert "holds no Parquet file" in CliRunner().invoke(main, ["report", str(schema)]).output
    (schema / "run__notes/_delta_log").mkdir()
    assert "not a plain Parquet table" in CliRunner().invoke(main, ["report", str(schema)]).output
