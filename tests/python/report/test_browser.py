"""The report in headless Chromium, against the marts that it was drawn from."""

import csv
import re

import pytest

from attrition.report.contents import SECTIONS

MARKUP = "</script><script>alert(1)</script><b>x</b>"
FORMULA = "=1+1"


def choose(page, selector, label):
    page.select_option(selector, label=label)
    page.wait_for_selector("main[aria-busy=false]")


def trace(page, chart, name):
    return page.evaluate(
        "([body, name]) => document.querySelector(body).data.find(trace => trace.name === name)",
        [f"#{chart} .body", name],
    )


def column(page, chart, position):
    return page.locator(f"#{chart} tbody td:nth-child({position})").all_inner_texts()


def amounts(text):
    found = re.findall(r"(\d[\d,]*(?:\.\d+)?)( million)?", text)
    return [float(number.replace(",", "")) * (1e6 if million else 1) for number, million in found]


def to_three_figures(values):
    return pytest.approx([float(f"{value:.3g}") for value in values])


def download(page):
    with page.expect_download() as started:
        page.get_by_text("Download CSV").click()
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def assert_revenue_headlines_match(page, build):
    summary = build.query("from forecast__summary where is_all_segments and metric = 'revenue'")
    text = page.inner_text("#outlook .text")
    stated = re.search(r" is (.*), with an 80% range of (.* to .*?)\. In", text)
    expected = summary[["forecast", "lower", "upper"]].iloc[0]
    assert amounts(" ".join(stated.groups())) == to_three_figures(expected)
    assert f"by {summary.backtest_wape[0]:.1%}" in text
    at_risk = build.query("select sum(priority) as total from churn__scores").total
    assert amounts(page.inner_text("#at_risk .figure"))[:1] == to_three_figures(at_risk)


def assert_segment_matches(page, build, segment):
    own = f"segment = '{segment}'"
    totals = build.query(
        f"from forecast__totals where {own} and metric = 'revenue' order by period"
    )
    drawn = trace(page, "totals", "Forecast")
    assert drawn["y"] == pytest.approx(list(totals.forecast))
    assert [low for low, _ in drawn["customdata"]] == pytest.approx(list(totals.lower))
    assert trace(page, "totals", "80% range")["y"] == pytest.approx(list(totals.upper))

    panel = build.query(f"from cohorts__panel where {own} order by cohort, age")
    for name, cells in (("Observed", panel.is_complete), ("Incomplete", ~panel.is_complete)):
        shares = (panel.active_customers / panel.cohort_size)[cells]
        rows = trace(page, "triangle", name)["z"]
        shown = [(age, z) for row in rows for age, z in enumerate(row) if z is not None]
        assert [age for age, _ in shown] == list(panel.age[cells])
        assert [z for _, z in shown] == pytest.approx(list(shares), abs=1e-5)

    top = build.query(f"from churn__scores where {own} order by priority_rank limit 15")
    assert column(page, "priority_list", 2) == list(top.customer_id)
    assert column(page, "priority_list", 3) == [f"{p:.1%}" for p in top.churn_probability]


def test_the_demo_matches_its_marts_in_each_segment(demo, open_report):
    page = open_report(demo.folder / "results/report.html")
    charts = {chart.name for section in SECTIONS for chart in section.charts}
    assert "simulated demo data" in page.inner_text(".demo")
    assert_revenue_headlines_match(page, demo)
    for rate in demo.query("from audit__cohort_rates").hit_rate:
        assert f"{rate:.2%}" in page.text_content("#both_rates .body")
    gap = demo.query("from audit__summary").gap[0]
    assert page.inner_text("#retirement_gap .figure").startswith(f"{100 * gap:+.2f}")

    segments = demo.query("select distinct segment from cohorts__panel order by 1").segment
    assert len(segments) > 1
    for segment in segments:
        choose(page, "#segment", segment)
        assert_segment_matches(page, demo, segment)
        marks = ":is(.main-svg .trace, .hm, tbody tr)"
        charts -= {chart for chart in charts if page.locator(f"#{chart} {marks}").count()}
    assert charts == {"ready_made_triangle"}

    choose(page, "#totals select", "Conversion rate")
    assert page.input_value("#strategies select") == "Conversion rate"
    pooled = demo.query(
        "select sum(paying_customers) / sum(active_customers) as rate from cohorts__panel "
        f"where segment = '{segment}' and is_complete group by period order by period"
    )
    assert trace(page, "totals", "Observed")["y"] == pytest.approx(list(pooled.rate), rel=1e-5)

    page.locator("#both_rates .point").first.hover(force=True)
    assert "predictions" in page.text_content("#both_rates .hovertext")

    page.get_by_role("button", name="Chance of loss").click()
    scores = demo.query(
        f"from churn__scores where segment = '{segment}' order by churn_probability desc"
    )
    assert column(page, "priority_list", 3) == [f"{p:.1%}" for p in scores.churn_probability[:15]]
    rows = download(page)
    assert {row["customer_id"] for row in rows} == set(scores.customer_id)
    downloaded = [float(row["churn_probability"]) for row in rows]
    assert downloaded == pytest.approx(list(scores.churn_probability))


def test_real_data_on_a_phone_and_on_paper(online_retail, open_report):
    page = open_report(online_retail.folder / "results/report.html", width=360)
    assert_revenue_headlines_match(page, online_retail)
    assert_segment_matches(page, online_retail, "all")
    assert page.locator("#audit, #retirement_gap, #invariants, header > .demo").count() == 0
    assert not page.is_visible("#segment")
    for part in ("at_risk", "priority_list", "calibration", "hazard_ratios"):
        assert "inferred churn" in page.inner_text(f"#{part}")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    widths = "[...new Set([...document.querySelectorAll('.main-svg')].map(s => s.clientWidth))]"
    assert max(page.evaluate(widths)) < 360
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(widths) == [670]


def test_users_text_stays_text(published, report_of, open_report):
    first, second = published.sql("select distinct segment from churn__scores").df().segment[:2]
    for (table,) in published.sql(
        "select table_name from duckdb_columns() where column_name = 'segment'"
    ).fetchall():
        for old, new in ((first, MARKUP), (second, FORMULA)):
            published.execute(f"update {table} set segment = ? where segment = ?", [new, old])
    published.execute(
        "update churn__scores set customer_id = ?, reason_1 = ? where priority_rank = 1",
        [MARKUP, '@A1,"b"'],
    )
    published.execute("update churn__route_profiles set route = '<b>%{x}</b>' || route")
    published.execute("insert into run__notes values ('inputs', ?, ?, null)", [MARKUP, MARKUP])

    page = open_report(report_of())
    assert f"Inputs ({MARKUP}): {MARKUP}" in page.text_content("#notes")
    for segment, in_csv in ((MARKUP, MARKUP), (FORMULA, f"'{FORMULA}")):
        choose(page, "#segment", segment)
        assert page.inner_text("#churn .segment-name") == segment
        assert column(page, "priority_list", 2)[0] == MARKUP
        assert page.text_content("#route_profiles .legendtext").startswith("<b>%{x}</b>")
        row = download(page)[0]
        assert (row["segment"], row["customer_id"]) == (in_csv, MARKUP)
        assert row["reason_1"] == '\'@A1,"b"'
    assert page.locator("b").count() == 0
