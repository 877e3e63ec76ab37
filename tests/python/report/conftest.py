import shutil

import duckdb
import pytest
from playwright.sync_api import sync_playwright

from attrition.report.page import write_report

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture
def published(demo, tmp_path):
    """A copy of the demo's published marts, open for changes."""
    path = shutil.copy(demo.folder / "results/attrition.duckdb", tmp_path)
    with duckdb.connect(path) as db:
        yield db


@pytest.fixture
def report_of(published, tmp_path):
    """Writes the report from the changed copy."""

    def write():
        published.close()
        assert write_report(tmp_path / "attrition.duckdb", tmp_path / "report.html") == []
        return tmp_path / "report.html"

    return write


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="module")
def complaints():
    return []


@pytest.fixture(scope="module")
def open_report(browser, complaints):
    """Opens a report offline. Any console message, error, dialog or request is a complaint."""
    context = browser.new_context(offline=True)
    context.set_default_timeout(120_000)

    def on_request(request):
        if not request.url.startswith(("data:", "blob:")) and not request.is_navigation_request():
            complaints.append(request.url)

    def open_page(path, width=1200, address=""):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", on_request)
        page.goto(path.as_uri() + address)
        page.wait_for_selector("main[aria-busy=false]", state="attached")
        complaints.extend(page.locator(".fault").all_inner_texts())
        return page

    yield open_page
    context.close()
