"""The report in headless Chromium, against the marts that it was drawn from.

Drawing the charts is what takes time, so the demo's tests share a page, and each names the address
that it needs. Those at one address are next to each other.
"""

import csv
import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from attrition.report.contents import SECTIONS

MARKUP = "</script><script>alert(1)</script><b>x</b>"
FORMULA = "=1+1"
SHOWN = "[data-reading]:not([hidden])"


@pytest.fixture(autouse=True)
def no_complaints(complaints):
    yield
    found, complaints[:] = complaints[:], []
    assert found == []


@pytest.fixture(scope="module")
def page(demo, open_report):
    return open_report(demo.folder / "results/report.html")


def settle(page):
    page.wait_for_selector("main[aria-busy=false]")


def visit(page, address):
    page.evaluate(
        """address => location.hash === address || new Promise(followed => {
            addEventListener("hashchange", followed, {once: true});
            location.hash = address;
        })""",
        address,
    )
    settle(page)


def trace(page, chart, name):
    return page.evaluate(
        "([plot, name]) => document.querySelector(plot).data.find(trace => trace.name === name)",
        [f"#{chart} .plot", name],
    )


def column(page, chart, heading):
    return page.locator(f'#{chart} tbody [data-heading="{heading}"]').all_inner_texts()


def amounts(text):
    found = re.findall(r"(\d[\d,]*(?:\.\d+)?)( million)?", text)
    return [float(number.replace(",", "")) * (1e6 if million else 1) for number, million in found]


def to_three_figures(values):
    return pytest.approx([float(f"{value:.3g}") for value in values])


def download(page, chart):
    with page.expect_download() as started:
        page.locator(f"#{chart} button", has_text="Download CSV").press("Enter")
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def accessibility_faults(page, context=None):
    found = Axe().run(page, context).response["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found]


def assert_forecast_matches(page, build, segment=None):
    own = f"segment = '{segment}'" if segment else "is_all_segments"
    summary = build.query(f"from forecast__summary where {own} and metric = 'total_revenue'")
    card = f"{SHOWN} [data-answer=forecast]"
    stated = (
        amounts(page.inner_text(f"{card} .figure")) + amounts(page.inner_text(f"{card} .text"))[2:]
    )
    assert stated == to_three_figures(summary[["forecast", "lower", "upper"]].iloc[0])
    # One forecast has one error, wherever it is named.
    error = f"{summary.backtest_wape[0]:.0%}"
    assert f"by {error}." in page.inner_text(f"{card} .caveat")
    assert f"by {error} on average" in page.inner_text(f"#ahead {SHOWN} .verdict")
    assert column(page, "track_record", "Average miss")[0] == error
    opening = page.inner_text(f"#ahead {SHOWN}")
    assert (
        f"{summary.new_cohorts[0] / summary.forecast[0]:.0%}, depends on customers not" in opening
    )
    assert "blends several methods" in opening

    mart = f"forecast__totals where {own} and" if segment else "forecast__overall where"
    periods = build.query(f"from {mart} metric = 'total_revenue' order by period")
    assert trace(page, "totals", "Forecast")["y"] == pytest.approx(list(periods.forecast))
    assert trace(page, "totals", "80% range")["y"] == pytest.approx(list(periods.upper))


def test_it_opens_on_the_whole_company(page, demo):
    visit(page, "#overview")
    assert "Simulated demo data" in page.inner_text(".demo")
    assert page.input_value("#segment") == "Whole company"
    assert_forecast_matches(page, demo)
    for card in page.locator(f"#overview {SHOWN} .answer").all():
        assert "$" in card.inner_text()
        assert card.locator(".period").inner_text()
    assert page.locator("#totals .plot").bounding_box()["y"] < 600
    assert page.text_content("#totals .ytick:last-child").startswith("$")
    for section in ("ahead", "plans", "retention", "subscriptions", "contact", "leaving"):
        assert page.inner_text(f"#{section} {SHOWN} .finding")
        assert page.inner_text(f"#{section} {SHOWN} .verdict strong")


def test_a_tooltip_holds_only_its_own_month(page, demo):
    visit(page, "#overview")
    ahead = demo.query("from forecast__overall where metric = 'total_revenue' and horizon = 1")
    last = demo.query(
        "select period, sum(revenue) as revenue from cohorts__panel where is_complete "
        "group by period order by period desc limit 1"
    )

    def tooltip(period):
        x, y = page.evaluate(
            """day => {
                const plot = document.querySelector("#totals .plot"), axis = plot._fullLayout.xaxis;
                const {left, top} = plot.getBoundingClientRect();
                return [left + axis._offset + axis.d2p(day), top + 150];
            }""",
            f"{period:%Y-%m-%d}",
        )
        page.mouse.move(x, y)
        lines = page.locator("#totals .hovertext", has_text=f"{period:%b %Y}")
        return lines.text_content()

    assert tooltip(last.period[0]) == f"{last.period[0]:%b %Y}Actual: ${last.revenue[0]:,.0f}"
    assert f"Forecast: ${ahead.forecast[0]:,.0f}" in tooltip(ahead.period[0])


def test_navigation_stays_in_reach_and_moves_the_focus(page):
    visit(page, "#overview")
    page.get_by_role("link", name="Customers to contact").click()
    page.wait_for_selector("nav a[href='#contact'][aria-current=true]")
    assert page.evaluate("document.activeElement.id") == "contact"
    assert 0 <= page.locator("#segment").bounding_box()["y"] < 900
    targets = page.eval_on_selector_all("a", "links => links.map(link => link.hash)")
    assert [target for target in targets if not page.locator(target).count()] == []


def test_the_levers_give_the_scenarios_that_the_marts_hold(page, demo):
    visit(page, "#plans")
    scenarios = demo.query(
        "select scenario, churn, acquisition, price, period, sum(forecast) as forecast "
        "from plan__scenarios where metric = 'total_revenue' and scenario != 'baseline' "
        "group by all order by period"
    )
    assert scenarios.scenario.nunique() == 3
    for _, rows in scenarios.groupby("scenario"):
        for lever in ("churn", "acquisition", "price"):
            page.fill(f"#levers [name={lever}]", str(round(100 * (rows[lever].iloc[0] - 1))))
        settle(page)
        assert trace(page, "levers", "Your plan")["y"] == pytest.approx(list(rows.forecast))
        result = page.inner_text("#levers .result").partition(": ")[2]
        assert amounts(result)[:1] == to_three_figures([rows.forecast.sum()])
    page.get_by_role("button", name="Reset").click()
    assert "as things stand" in page.inner_text("#levers .result")


def test_a_list_crosses_segments_and_downloads_and_prints_at_its_length(page, demo):
    visit(page, "#keep")
    top = demo.query(
        "from customers__actions left join churn__scores using (segment, customer_id) "
        "where list = 'keep' order by rank limit 50"
    )
    assert top.segment.nunique() > 1
    assert column(page, "keep", "Customer") == list(top.customer_id[:10])
    page.select_option("#keep [name=length]", label="Top 50")
    rows = download(page, "keep")
    headings = page.locator("#keep thead button").all_inner_texts()
    assert list(rows[0]) == [*headings, "As of", "Currency"]
    assert [row["Customer"] for row in rows] == list(top.customer_id)
    as_of = demo.query("from run__settings").as_of[0]
    assert rows[0]["As of"] == f"{as_of:%Y-%m-%d}"
    for row, reasons in zip(
        rows, top[["reason", "reason_1", "reason_2", "reason_3"]].values, strict=True
    ):
        assert all(reason in row["Why"] for reason in reasons if isinstance(reason, str))

    page.evaluate("window.print = () => dispatchEvent(new Event('beforeprint')); null")
    page.get_by_role("button", name="Print: Keep").click()
    page.emulate_media(media="print")
    printed = page.inner_text("main")
    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert all(text in printed for text in (*top.customer_id, *headings, f"{as_of:%b %Y}"))
    assert "Win back" not in printed
    assert len(column(page, "keep", "Customer")) == 10


def test_a_pager_keeps_the_focus_at_its_end_and_a_heading_sorts(page, demo):
    visit(page, "#win_back")
    page.focus("#win_back button:text('Next')")
    for _ in range(4):
        page.keyboard.press("Enter")
    assert page.inner_text("#win_back [role=status]") == "21 to 25 of 25"
    assert page.evaluate("document.activeElement.textContent") == "Next"
    page.locator("#win_back").get_by_role("button", name="Rank").click()
    (count,) = demo.query("select count(*) as n from customers__actions where list = 'win_back'").n
    assert column(page, "win_back", "Rank")[0] == f"{count:,}"


def test_a_lapsed_customer_can_be_found(page, demo):
    visit(page, "#search")
    gone = demo.query("from customers__outlook where state = 'lapsed' order by customer_id limit 1")
    page.fill("#search input", f" {gone.customer_id[0].lower()}")
    assert column(page, "search", "Customer") == [gone.customer_id[0]]
    assert column(page, "search", "State") == ["lapsed"]
    page.fill("#search input", "nobody")
    assert "No customer" in page.inner_text("#search [role=status]")
    page.fill("#search input", "")


def test_routes_give_their_share_of_losses(page, demo):
    visit(page, "#leaving")
    rows = download(page, "route_shares")
    for segment, lost in demo.query(
        "select segment, lost from churn__warning_horizons where route = 'All routes' and lost > 0"
    ).values:
        own = [row for row in rows if row["Segment"] == segment]
        assert sum(int(row["Customers lost"]) for row in own) == lost
        assert sum(float(row["Share of the segment's losses"]) for row in own) == pytest.approx(1)


def test_the_audit_stands_apart_and_explains_itself(page, demo):
    visit(page, "#audit")
    assert page.locator("#overview [data-answer=retirement_gap]").count() == 0
    text = page.inner_text("#audit")
    assert "survivorship" in text
    assert f"{demo.query('from run__settings').audit_as_of[0]:%-d %b %Y}" in text
    assert f"{100 * demo.query('from audit__summary').gap[0]:+.2f} points" in text
    for rate in demo.query("from audit__cohort_rates").hit_rate:
        assert f"{rate:.2%}" in page.text_content("#both_rates .plot")
    reasons = demo.query("from audit__state_intervals where is_retirement")
    commonest = reasons.groupby("reason").model_id.nunique().idxmax()
    assert f"“{commonest}”" in page.inner_text("#retirement_reasons .caption")
    assert "Models that have 20 or more graded predictions and hit under 50%" in text


def test_every_chart_is_drawn_and_has_its_table(page):
    visit(page, "#analysts")
    page.wait_for_selector("#false_alarms .main-svg")
    settle(page)
    page.eval_on_selector_all(".numbers", "all => all.forEach(numbers => numbers.open = true)")
    page.wait_for_selector("#false_alarms tbody tr")
    figures = page.eval_on_selector_all(
        "figure",
        """all => all.filter(figure => figure.querySelector("tbody td")
            && figure.querySelector(".scroller").tabIndex === 0
            && figure.querySelector(".plot[hidden], .main-svg .trace")).map(figure => figure.id)""",
    )
    every = {chart.name for section in SECTIONS for chart in section.charts}
    assert every - set(figures) == {"ready_made_triangle", "fixes"}
    assert not re.search(r"NaN|undefined|\bnull\b|None", page.inner_text("main"))
    assert not any("." in cell for cell in column(page, "curves", "Customers followed"))
    page.eval_on_selector_all("details", "all => all.forEach(details => details.open = false)")


def test_it_passes_an_accessibility_check(page):
    visit(page, "#overview")
    page.click("#totals summary")
    # The marks inside plots and the cells of long tables would take most of the time.
    context = {"exclude": [[".plot > *"], ["tbody tr:nth-child(n + 3)"]]}
    assert accessibility_faults(page, context) == []


def test_the_choices_drive_every_chart_and_live_in_the_address(page, demo):
    visit(page, "#analysts")
    page.select_option("#segment", label="business")
    settle(page)
    assert_forecast_matches(page, demo, "business")
    assert set(column(page, "keep", "Segment")) == {"business"}
    page.select_option("#measure", label="Active customers")
    settle(page)
    assert page.url.endswith("#analysts?segment=business&measure=active_customers")
    tags = page.locator("figure:not([hidden]) .showing .tag").all_text_contents()
    assert tags.count("Active customers") > 10
    assert "Revenue" not in tags
    # The handover sweep is not run for this measure, and must not go on showing the last one.
    assert "not drawn for Active customers" in page.inner_text("#handover")
    assert not page.is_visible("#handover .plot")
    assert all(cell.replace(",", "").isdigit() for cell in column(page, "totals", "Actual"))

    panel = demo.query("from cohorts__panel where segment = 'business' order by cohort, age")
    cells = [cell for cell in download(page, "triangle") if cell["Kind"] != "Forecast"]
    assert [int(cell["Customers"]) for cell in cells] == list(panel.cohort_size)
    assert [cell["Kind"] == "Actual" for cell in cells] == list(panel.is_complete)
    shares = list(panel.active_customers / panel.cohort_size)
    assert [float(cell["Value"]) for cell in cells] == pytest.approx(shares, abs=1e-5)
    assert column(page, "triangle", "Customers")[-1] == f"{panel.cohort_size.iloc[-1]:,}"

    page.go_back()
    page.wait_for_function("() => document.getElementById('measure').value === 'revenue'")
    assert page.input_value("#segment") == "business"
    page.close()


def test_a_shop_on_a_phone_and_on_paper(online_retail, open_report):
    report = online_retail.folder / "results/report.html"
    page = open_report(report, width=320, address="#keep?segment=absent&measure=absent")
    assert_forecast_matches(page, online_retail)
    assert page.locator("#audit, #subscriptions, .demo").count() == 0
    assert not page.is_visible("#segment")
    measures = page.locator("#measure option").all_text_contents()
    assert measures == ["Revenue", "Active customers", "Orders", "Revenue per payer"]
    assert "no leaving dates" in page.inner_text("#keep .caption")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for heading in ("Customer", "Why"):
        box = page.locator(f"#keep tbody [data-heading={heading}]").first.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 320
        assert 0 < box["y"] < 900

    widths = "[...new Set([...document.querySelectorAll('.main-svg')].map(s => s.clientWidth))]"
    assert max(page.evaluate(widths)) < 320
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(widths) == [670]
    page.close()


def test_users_text_stays_text(published, report_of, open_report):
    tables = published.sql("select table_name from duckdb_tables()").fetchall()
    for (table,) in tables:  # the rest would only take time to draw
        if not table.startswith(("customers__", "churn__route_profiles", "run__")):
            published.execute(f"drop table {table}")
    for table in ("customers__actions", "customers__outlook", "churn__route_profiles"):
        for old, new in (("consumer", MARKUP), ("business", FORMULA)):
            published.execute(f"update {table} set segment = ? where segment = ?", [new, old])
    published.execute(
        "update customers__actions set customer_id = ?, reason = ?", [MARKUP, '@A1,"b"']
    )
    published.execute("update churn__route_profiles set route = '<b>%{x}</b>' || route")
    published.execute("update run__settings set currency = '<b>'")
    published.execute("insert into run__notes values ('inputs', ?, ?, null)", [MARKUP, MARKUP])

    page = open_report(report_of(), address="#contact?segment=%3D1%2B1")
    assert f"Inputs ({MARKUP}): {MARKUP}" in page.text_content("#notes")
    assert page.input_value("#segment") == FORMULA
    for segment, in_csv in ((FORMULA, f"'{FORMULA}"), (MARKUP, MARKUP)):
        page.select_option("#segment", label=segment)
        settle(page)
        assert page.inner_text("#contact .segment-name") == segment
        assert column(page, "keep", "Customer")[0] == MARKUP
        assert page.text_content("#route_profiles .legendtext").startswith("<b>%{x}</b>")
        row = download(page, "keep")[0]
        assert (row["Segment"], row["Customer"], row["Why"]) == (in_csv, MARKUP, '\'@A1,"b".')
    assert page.locator("b").count() == 0
