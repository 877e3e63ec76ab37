"""Writes the report as one HTML file that needs no network."""

import base64
import gzip
from importlib.metadata import distribution
from pathlib import Path

import duckdb
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from attrition.report import words
from attrition.report.answers import AUDIT, read_answers
from attrition.report.contents import read_contents, to_json
from attrition.report.marts import Marts
from attrition.report.notes import left_out, read_notes

REPORT = "report.html"
_ASSETS = Path(__file__).with_name("assets")


def write_report(database: Path, path: Path) -> list[str]:
    """Returns a sentence for each part that failed. The page holds the same ones."""
    with duckdb.connect(database, read_only=True) as db:
        db.execute("set threads = 1")  # its queries are many and small, so more would only spin
        marts = Marts(db)
        page = render_report(marts)
    path.write_text(page, encoding="utf-8")
    return list(marts.faults.values())


def render_report(marts: Marts) -> str:
    templates = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"day": words.day, "count": words.count, "json": to_json}
    return templates.get_template("page.html").render(
        settings=marts.settings,
        currency_sign=words.currency_sign(marts.settings.currency),
        audit_answers=read_answers(AUDIT, marts),
        left_out=left_out.attempt(marts),
        notes=read_notes(marts),
        contents=read_contents(marts),
        faults=marts.faults,
        tables=marts.columns,
        plotly=_packed_plotly(),
    )


def _packed_plotly() -> str:
    """Packed, it is 2 MB instead of 5. The data stays plain, so that anyone can search it."""
    script = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
    return base64.b64encode(gzip.compress(script.read_bytes(), 3, mtime=0)).decode()
