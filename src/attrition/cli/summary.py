"""What `attrition run` says at the end: the report's first screen, and where things are."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import duckdb

from attrition.publish.tables import DATABASE
from attrition.report import words
from attrition.report.answers import AUDIT, BUSINESS, read_answers
from attrition.report.briefing import read_briefing
from attrition.report.marts import Marts
from attrition.report.notes import left_out, read_notes
from attrition.report.page import REPORT
from attrition.report.workbook import WORKBOOK

_MOST_NOTES = 6


def summary_lines(staging: Path, out: Path, findings: Sequence[str]) -> list[str]:
    """Read before the results move to `out`, where another run may replace them at once."""
    with duckdb.connect(staging / DATABASE, read_only=True) as db:
        marts = Marts(db)
        demo = ", from simulated demo data" if marts.settings.is_demo else ""
        parts = {
            "Notes": _notes(marts),
            "Failed checks": findings,
            f"Model audit{demo}": [answer.said for answer in read_answers(AUDIT, marts).values()],
            f"Answers{demo}": [answer.said for answer in read_answers(BUSINESS, marts).values()],
            "What to do": [point.text for point in read_briefing(marts).get("What to do", [])],
        }
    lines = []
    for heading, bullets in parts.items():
        if bullets:
            lines += ["", heading, *map(_bullet, bullets)]
    workbook = [WORKBOOK] if (staging / WORKBOOK).exists() else []
    files = (REPORT, *workbook, DATABASE, "csv", "parquet")
    return [*lines, "", "Results", *(f"  {out / name}" for name in files)]


def _notes(marts: Marts) -> list[str]:
    notes = read_notes(marts)
    said = [note.text for note in notes if not note.is_technical][:_MOST_NOTES]
    if unsaid := len(notes) - len(said):
        said.append(f"The report has {words.count(unsaid, 'further note')}.")
    return list(filter(None, [left_out.attempt(marts), *said]))


def _bullet(text: str) -> str:
    return textwrap.fill(
        text, 100, initial_indent="  - ", subsequent_indent="    ", break_on_hyphens=False
    )
