"""What a reader should know about the data, said once however many segments it holds for."""

import re
from dataclasses import dataclass

from attrition.report import words
from attrition.report.marts import Marts, Row, Source, grouped, pluck
from attrition.report.parts import part

_MOST_NAMED_SEGMENTS = 3
# Notes on these parts are about models that change no answer, or repeat a section's verdict.
_TECHNICAL_PARTS = ("churn", "churn routes", "cohorts")
_SECTIONS = {
    "disclosure": "top",
    "forecast": "ahead",
    "plans": "plans",
    "subscriptions": "subscriptions",
}
# Rows with no customer are stated with each revenue figure.
_LEFT_OUT = {
    "not_kept": "whose status or kind does not count",
    "further_order_line": "from orders whose total counts once",
    "duplicate": "repeating an event",
    "refund_never_active": "refunding someone who never bought",
    "before_cohort": "dated before the customer signed up",
}
_MATERIAL_SHARE = 0.01


@dataclass(frozen=True)
class Note:
    text: str
    is_technical: bool
    # The section whose figures it bears on, if there is one.
    section: str | None


@part("What was left out", {"inputs__reconciliation": "input reason row_count revenue"})
def left_out(source: Source) -> str:
    rows = source.rows(
        "select reason, row_count, abs(revenue) as amount from inputs__reconciliation "
        "where input = 'activity' and reason != 'after_as_of' order by row_count desc, reason"
    )
    aside = [row for row in rows if row.reason in _LEFT_OUT and row.row_count]
    row_share, amount_share = (
        sum(pluck(aside, column)) / (sum(pluck(rows, column)) or 1)
        for column in ("row_count", "amount")
    )
    if max(row_share, amount_share) < _MATERIAL_SHARE:
        return ""
    reasons = [f"{words.count(row.row_count, 'row')} {_LEFT_OUT[row.reason]}" for row in aside]
    amounts = f", with {words.percent(amount_share)} of its amounts" if amount_share else ""
    return (
        f"These figures leave out {words.percent(row_share)} of the activity's rows{amounts}: "
        f"{words.listed(reasons)}."
    )


@part("Notes", {"run__notes": "part reason"}, {"run__notes": "segment needed"})
def notes(source: Source) -> list[Note]:
    rows = source.rows("from run__notes order by part <> 'inputs', part, reason, needed")
    places = {name: place for place, name in enumerate(source.marts.segments)}
    for row in rows:
        # Notes are alike if they differ only in their figures, or in a list after a colon.
        opening = re.split(r"[:.] ", row.reason)[0]
        row.kind = (row.part, re.sub(r"\d[\d,.\-]*( \w+)?", "", f"{opening} {row.needed}"))
    return [
        _merged(sorted(alike, key=lambda row: places.get(row.segment, -1)))
        for alike in grouped(rows, "kind").values()
    ]


def _merged(alike: list[Row]) -> Note:
    """Alike notes come largest segment first, and that one's figures are the ones quoted."""
    first = alike[0]
    segments = [name for name in grouped(alike, "segment") if name not in (None, "all")]
    reasons = list(grouped(alike, "reason"))
    likewise = ""
    if len(segments) > 1 and len(reasons) > 1:
        likewise = f"Likewise in {words.count(len(segments) - 1, 'other segment')}."
        segments = segments[:1]
        reasons = [row.reason for row in alike if row.segment == first.segment]
    if len(segments) > _MOST_NAMED_SEGMENTS:
        segments = [words.count(len(segments), "segment")]
    where = f" ({', '.join(segments)})" if segments else ""
    said = " ".join(f"{reason.rstrip('.')}." for reason in reasons)
    remedy = f"What would help: {first.needed.rstrip('.')}." if first.needed else ""
    text = words.sentences(f"{words.label(first.part)}{where}: {said}", likewise, remedy)
    return Note(text, first.part in _TECHNICAL_PARTS, _SECTIONS.get(first.part))


def read_notes(marts: Marts) -> list[Note]:
    return notes.attempt(marts) or []
