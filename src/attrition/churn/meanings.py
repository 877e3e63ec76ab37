"""What each covariate means: its theme, and the words for a high and a low value."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Meaning:
    theme: str  # Covariates that move together, and are explained as one.
    high: str
    low: str
    # These restate other covariates. They help a score, but would distort the others' ratios.
    for_scores_only: bool = False


_BY_NAME = {
    "order_silence_in_usual_gaps": Meaning("silence", "Overdue for an order", "Ordered recently"),
    "silence_in_usual_gaps": Meaning("silence", "Silent for longer than usual", "Active recently"),
    "silent_weeks": Meaning("silence", "Silent for a long time", "Active recently", True),
    "order_silent_weeks": Meaning("silence", "No order for a long time", "Ordered recently", True),
    "has_no_usual_order_gap": Meaning("silence", "No repeat order yet", "Has ordered again"),
    "has_no_usual_gap": Meaning("silence", "Active in one week at most", "Has come back before"),
    "active_share_13w": Meaning("activity", "Often active lately", "Rarely active lately", True),
    "active_share_4w": Meaning("activity", "Often active lately", "Rarely active lately", True),
    "active_share_lifetime": Meaning("activity", "Usually active", "Seldom active overall"),
    "activity_against_baseline": Meaning(
        "activity", "More active than they used to be", "Less active than they used to be"
    ),
    "refund_share_lifetime": Meaning("refunds", "Many refunds", "Few refunds"),
}
_BY_ENDING = {
    "_mean_4w": ("High {} lately", "Low {} lately"),
    "_mean_8w": ("High {} lately", "Low {} lately"),
    "_trend_8w": ("Rising {}", "Falling {}"),
    "_mean_lifetime": ("High {} overall", "Low {} overall"),
}


def meaning_of(name: str) -> Meaning:
    """Of a column of the weekly panel, under its public name."""
    if name in _BY_NAME:
        return _BY_NAME[name]
    bare = name.removesuffix(" (signal)")
    for ending, (high, low) in _BY_ENDING.items():
        if bare.endswith(ending):
            subject = bare.removesuffix(ending)
            is_lifetime = ending == "_mean_lifetime"
            return Meaning(
                f"{subject} level", high.format(subject), low.format(subject), is_lifetime
            )
    return amount(name)


def amount(name: str) -> Meaning:
    return Meaning(name, f"High {name}", f"Low {name}")


def level(attribute: str, value: str) -> Meaning:
    return Meaning(attribute, f"Has {attribute} = {value}", f"Lacks {attribute} = {value}")
