"""Writes the main tables as one Excel workbook, for finance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import duckdb
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from attrition.report import words
from attrition.report.answers import AUDIT, BUSINESS, read_answers
from attrition.report.briefing import read_briefing
from attrition.report.marts import Marts, total
from attrition.report.notes import left_out, read_notes

WORKBOOK = "report.xlsx"
# More would take seconds to write, and is better read from the CSV file.
_MOST_ROWS = 10_000
_NUMBER_FORMATS = {
    "amount": "#,##0.00",
    "count": "#,##0",
    "percent": "0.0%",
    "day": "yyyy-mm-dd",
    "text": "General",
    "prose": "General",
}
_WIDTHS = {"text": 20, "prose": 90}


@dataclass(frozen=True)
class Sheet:
    title: str
    mart: str
    # Each is an expression, its heading and its kind.
    columns: Sequence[tuple[str, str, str]]
    ending: str


_SEGMENT, _PERIOD = ("segment", "Segment", "text"), ("period", "Period starting", "day")
_MEASURE = (
    "case metric when 'total_revenue' then 'Revenue' when 'revenue' then 'Revenue from known "
    "customers' when 'mrr' then 'MRR' else upper(metric[1]) || replace(metric[2:], '_', ' ') end",
    "Measure",
    "text",
)
_BY_MEASURE = "metric != 'total_revenue', metric != 'revenue', metric"
_RANGE = (("lower", "80% range, low", "amount"), ("upper", "80% range, high", "amount"))
_FORECAST = (
    _MEASURE,
    _PERIOD,
    ("forecast", "Forecast", "amount"),
    *_RANGE,
    ("existing_cohorts", "Today's customers", "amount"),
    ("new_cohorts", "Customers not yet won", "amount"),
    ("without_customer", "No customer's name", "amount"),
)
_SHEETS = (
    Sheet("Forecast", "forecast__overall", _FORECAST, f"order by {_BY_MEASURE}, period"),
    Sheet(
        "Forecast by segment",
        "forecast__totals",
        (_SEGMENT, *_FORECAST),
        f"order by {_BY_MEASURE}, segment, period",
    ),
    Sheet(
        "History",
        "cohorts__panel",
        (
            _SEGMENT,
            _PERIOD,
            ("bool_and(is_complete)", "Complete", "text"),
            (total("revenue"), "Revenue from known customers", "amount"),
            ("sum(orders)", "Orders", "count"),
            ("sum(active_customers)", "Active customers", "count"),
            (
                "sum(if(age = 0 and not is_opening_cohort, cohort_size, 0))",
                "New customers",
                "count",
            ),
        ),
        "where period is not null group by segment, period order by segment, period",
    ),
    Sheet(
        "MRR",
        "subscriptions__mrr",
        (
            _SEGMENT,
            _PERIOD,
            ("is_complete", "Complete", "text"),
            ("previous_mrr", "MRR at the start", "amount"),
            ("new_mrr", "New", "amount"),
            ("reactivation_mrr", "Came back", "amount"),
            ("expansion_mrr", "Upgrades", "amount"),
            ("-contraction_mrr", "Downgrades", "amount"),
            ("-churned_mrr", "Left", "amount"),
            ("mrr", "MRR at the end", "amount"),
            ("customers", "Subscribers", "count"),
            ("net_retention_year", "Net retention", "percent"),
            ("gross_retention_year", "Gross retention", "percent"),
        ),
        "order by segment, period",
    ),
    Sheet(
        "Scenarios",
        "plan__scenarios",
        (
            ("scenario", "Scenario", "text"),
            _SEGMENT,
            *_FORECAST[:3],
            ("lift", "Difference", "amount"),
        ),
        f"order by {_BY_MEASURE}, scenario != 'baseline', scenario, segment, period",
    ),
    Sheet(
        "Payback",
        "plan__payback",
        (
            _SEGMENT,
            ("cohort", "Joined", "day"),
            ("customers", "Customers", "count"),
            ("cost", "Cost", "amount"),
            ("observed_value", "Margin so far", "amount"),
            ("forecast_value", "Margin forecast", "amount"),
            ("months_to_pay_back", "Months to pay back", "amount"),
        ),
        "where is_all_channels order by segment, cohort",
    ),
    Sheet(
        "Customers to contact",
        "customers__actions",
        (
            ("if(list = 'keep', 'Keep', 'Win back')", "List", "text"),
            ("rank", "Rank", "count"),
            ("customer_id", "Customer", "text"),
            _SEGMENT,
            ("revenue_at_stake", "At stake a year", "amount"),
            ("reason", "Why", "prose"),
        ),
        "order by rank, list",
    ),
)


def write_workbook(database: Path, path: Path) -> None:
    with duckdb.connect(database, read_only=True) as db:
        book = _workbook(Marts(db))
    _save(book, path)


def _workbook(marts: Marts) -> Workbook:
    book = Workbook()
    summary, sources = book.worksheets[0], []
    for sheet in _SHEETS:
        is_repeat = sheet.mart == "forecast__totals" and not marts.is_divided
        if sheet.mart in marts.columns and not is_repeat and (source := _add(book, sheet, marts)):
            sources.append(source)
    summary.title = "Summary"
    summary.column_dimensions["A"].width = 120
    for heading, lines in _summary(marts, sources):
        for row, text in enumerate([heading, *lines, ""] if lines else []):
            summary.append([_writable(text)])
            cell = summary.cell(summary.max_row, 1)
            cell.data_type, cell.font = "s", Font(bold=row == 0)
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    return book


def _summary(marts: Marts, sources: list[str]) -> Iterator[tuple[str, list[str]]]:
    settings = marts.settings
    about = words.sentences(
        "This is simulated demo data." * bool(settings.is_demo),
        f"Data to {words.day(settings.as_of)}." if settings.as_of else "",
        f"Amounts are in {settings.currency}." if settings.currency else "",
        "An 80% range should hold 8 outcomes in 10. Ranges do not add up, and nor do customers or "
        "MRR over periods.",
    )
    yield "Attrition report", [about]
    yield "Answers", [answer.said for answer in read_answers(BUSINESS, marts).values()]
    for heading, points in read_briefing(marts).items():
        yield heading, [point.text for point in points]
    yield "Model audit", [answer.said for answer in read_answers(AUDIT, marts).values()]
    noted = [left_out.attempt(marts), *(n.text for n in read_notes(marts) if not n.is_technical)]
    yield "Notes", list(filter(None, noted))
    yield "Sheets", sources


def _add(book: Workbook, sheet: Sheet, marts: Marts) -> str:
    """Returns where the sheet's rows are from, or nothing if there are none."""
    cells = ", ".join(expression for expression, _, _ in sheet.columns)
    query = f"select {cells} from {sheet.mart} {sheet.ending} limit {_MOST_ROWS + 1}"
    rows = marts.db.execute(query).fetchall()
    if not rows:
        return ""
    grid = book.create_sheet(sheet.title)
    grid.append([heading for _, heading, _ in sheet.columns])
    for row in rows[:_MOST_ROWS]:
        grid.append([_writable(value) for value in row])
    for (heading, *column), (_, _, kind) in zip(grid.columns, sheet.columns, strict=True):
        heading.font, heading.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        grid.column_dimensions[get_column_letter(heading.column or 1)].width = _WIDTHS.get(kind, 15)
        for cell in column:
            cell.number_format = _NUMBER_FORMATS[kind]
            if isinstance(cell.value, str):
                cell.data_type = "s"  # or users' text could run as a formula
    grid.freeze_panes, grid.auto_filter.ref = "A2", grid.dimensions
    cut = f" It holds only the first {_MOST_ROWS:,} rows." * (len(rows) > _MOST_ROWS)
    return f"{sheet.title} is from csv/{sheet.mart}.csv.{cut}"


def _writable(value: Any) -> Any:
    if isinstance(value, str):
        return ILLEGAL_CHARACTERS_RE.sub("\N{REPLACEMENT CHARACTER}", value)
    return value


def _save(book: Workbook, path: Path) -> None:
    """With no time of writing in it, so that the same results give the same file."""
    book.properties.creator = "Attrition"
    book.properties.created = book.properties.modified = datetime(1980, 1, 1)
    written = BytesIO()
    ExcelWriter(book, ZipFile(written, "w")).save()
    with ZipFile(written) as dated, ZipFile(path, "w") as undated:
        for name in dated.namelist():
            undated.writestr(ZipInfo(name), dated.read(name), ZIP_DEFLATED)
