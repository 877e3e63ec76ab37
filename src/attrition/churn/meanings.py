"""What each covariate means: its theme, and how to say a customer's value of it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

REASONS = 3  # given for each score

# From the customer's value and the segment's median.
Words = Callable[[Any, Any], str]


@dataclass(frozen=True)
class Meaning:
    theme: str  # Covariates that move together, and are explained as one.
    words: Words
    # These restate other covariates. They help a score, but would distort the others' ratios.
    for_scores_only: bool = False
    # For an attribute, what a high and a low value are called where no figure is given.
    high: str = ""
    low: str = ""
    # +1 where only a high value is bad news, and -1 where only a low one is. Good news may go with
    # leaving, as a bill does with a renewal, but is no reason that anyone could act on.
    bad_side: int = 0


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.{3 if abs(value) >= 10 else 2}g}"


def _weeks(count: float) -> str:
    return "1 week" if count == 1 else f"{count:,.0f} weeks"


def _age(weeks: float) -> str:
    """In the units of the macro days_in_words."""
    if weeks < 26:
        return _weeks(weeks)
    return f"{weeks / 52.18 * 12:.0f} months" if weeks < 157 else f"{weeks / 52.18:.0f} years"


def _label(name: str) -> str:
    """A header as words: `support_tickets` and `SupportTickets` are both `Support tickets`."""
    parted = re.sub(r"(?<=[a-z])([A-Z])(?=[a-z])", lambda m: f" {m[1].lower()}", name)
    words = parted.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def _flag(yes: str, no: str) -> Words:
    return lambda value, _: yes if value else no


def _silence(nothing: str, lately: str) -> Words:
    return lambda weeks, _: f"{nothing} for {_weeks(weeks)}" if weeks else f"{lately} this week"


def _overdue(nothing: str, lately: str) -> Words:
    return lambda gaps, _: (
        f"{nothing} for {_number(gaps)} times their usual gap" if gaps else f"{lately} this week"
    )


def _share(sentence: str) -> Words:
    return lambda share, typical: f"{sentence.format(share)}, against a typical {typical:.0%}"


def _against_own_past(change: float, _: float) -> str:
    """`change` is the last 8 weeks' rate less the earlier one, over their sum."""
    if change >= 1:
        return "Active in the last 8 weeks, and not before"
    if change <= -1:
        return "No activity in the last 8 weeks"
    return f"Active {(1 + change) / (1 - change):.0%} as often in the last 8 weeks as before"


def _weekly(subject: str, when: str) -> Words:
    def words(value: float, typical: float) -> str:
        is_rare = when == "overall" and max(abs(value), abs(typical)) < 1
        weeks, unit = (52, "year") if is_rare else (1, "week")
        own, usual = _number(weeks * value), _number(weeks * typical)
        return f"{subject}: {own} a {unit} {when}, against a typical {usual}"

    return words


def _trend(subject: str) -> Words:
    def words(change: float, _: float) -> str:
        if not change:
            return f"{subject}: the same in the last 4 weeks as in the 4 before"
        moved = f"{_number(4 * abs(change))} {'higher' if change > 0 else 'lower'}"
        return f"{subject}: {moved} in the last 4 weeks than in the 4 before"

    return words


TENURE = Meaning(
    "tenure",
    lambda weeks, typical: f"A customer for {_age(weeks)}, against a typical {_age(typical)}",
)
_BY_NAME = {
    "order_silence_in_usual_gaps": Meaning("silence", _overdue("No order", "Ordered")),
    "silence_in_usual_gaps": Meaning("silence", _overdue("No activity", "Active")),
    "silent_weeks": Meaning("silence", _silence("No activity", "Active"), True),
    "order_silent_weeks": Meaning("silence", _silence("No order", "Ordered"), True),
    "has_no_usual_order_gap": Meaning("silence", _flag("No repeat order yet", "Has ordered again")),
    "has_no_usual_gap": Meaning(
        "silence", _flag("Active in one week at most", "Has come back before")
    ),
    "active_share_13w": Meaning("activity", _share("Active in {:.0%} of the last 13 weeks"), True),
    "active_share_4w": Meaning("activity", _share("Active in {:.0%} of the last 4 weeks"), True),
    "active_share_lifetime": Meaning("activity", _share("Active in {:.0%} of their weeks")),
    "activity_against_baseline": Meaning("activity", _against_own_past),
    "refund_share_lifetime": Meaning("refunds", _share("Refunded {:.0%} of their spend")),
}
_WHEN_BY_ENDING = {
    "_mean_4w": "in the last 4 weeks",
    "_mean_8w": "in the last 8 weeks",
    "_mean_lifetime": "overall",
}
_BAD_SIDE_BY_THEME = {"silence": 1, "refunds": 1, "activity": -1, "spend level": -1}


def meaning_of(name: str) -> Meaning:
    """Of a column of the weekly panel, under its public name."""
    meaning = _by_name(name)
    return replace(meaning, bad_side=_BAD_SIDE_BY_THEME.get(meaning.theme, 0))


def _by_name(name: str) -> Meaning:
    if name in _BY_NAME:
        return _BY_NAME[name]
    bare = name.removesuffix(" (signal)")
    if (subject := bare.removesuffix("_trend_8w")) != bare:
        return Meaning(f"{subject} level", _trend(_label(subject)))
    for ending, when in _WHEN_BY_ENDING.items():
        if (subject := bare.removesuffix(ending)) != bare:
            is_lifetime = ending == "_mean_lifetime"
            return Meaning(f"{subject} level", _weekly(_label(subject), when), is_lifetime)
    return amount(name)


def amount(name: str) -> Meaning:
    def words(value: float, typical: float) -> str:
        if math.isnan(value):
            return f"{_label(name)}: not given"
        return f"{_label(name)}: {_number(value)}, against a typical {_number(typical)}"

    return Meaning(name, words, high=f"High {name}", low=f"Low {name}")


def level(attribute: str, value: str) -> Meaning:
    """The customer's own level is named, whichever one the covariate marks."""
    label = _label(attribute)
    return Meaning(attribute, lambda own, _: f"{label}: {own}", high=f"{label}: {value}")
