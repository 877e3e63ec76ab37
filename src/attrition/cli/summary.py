"""What `attrition run` says at the end."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import duckdb

from attrition.publish.tables import DATABASE

_MOST_NOTES = 12


def summary_lines(out: Path, findings: Sequence[str]) -> list[str]:
    with duckdb.connect(out / DATABASE, read_only=True) as db:
        notes = db.sql("select part, segment, reason from run__notes").fetchall()
    lines = []
    if notes:
        lines += ["", "Notes"]
    for part, segment, reason in notes[:_MOST_NOTES]:
        lines.append(_bullet(f"{part}{f' ({segment})' if segment else ''}: {reason}"))
    if len(notes) > _MOST_NOTES:
        lines.append(_bullet(f"{len(notes) - _MOST_NOTES} more are in run__notes."))
    if findings:
        lines += ["", "Failed checks", *map(_bullet, findings)]
    lines += ["", "Results", *(f"  {out / name}" for name in (DATABASE, "csv", "parquet"))]
    return lines


def _bullet(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="  - ", subsequent_indent="    ")
