"""Numbers, dates and names as a reader would say them."""

from collections.abc import Iterable, Sequence
from datetime import date

_METRIC_ORDER = (
    "total_revenue",
    "revenue",
    "mrr",
    "active_customers",
    "paying_customers",
    "orders",
    "conversion_rate",
    "revenue_per_payer",
)


def amount(value: float) -> str:
    """Three significant figures, since these are estimates. The currency is unknown."""
    rounded = float(f"{value:.3g}")
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if abs(rounded) >= size:
            return f"{rounded / size:#.3g}".rstrip(".") + f" {name}"
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"


def percent(share: float, digits: int = 1) -> str:
    """Never rounds a share to 0% or 100%, nor pads with zeros one that came already rounded."""
    step = 10 ** -(digits + 2)
    if 0 < share < step / 2:
        return f"under {step:.{digits}%}"
    if 1 - step / 2 <= share < 1:
        return f"over {1 - step:.{digits}%}"
    while digits and round(share, digits + 1) == share:
        digits -= 1
    return f"{share:z,.{digits}%}"


def points(difference: float) -> str:
    return f"{difference * 100:+z.2f}".replace("-", "\N{MINUS SIGN}")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def label(name: str) -> str:
    spaced = "MRR" if name == "mrr" else name.replace("_", " ")
    return spaced[:1].upper() + spaced[1:]


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def period(first_day: date, grain: str) -> str:
    if grain == "month":
        return f"{first_day:%b %Y}"
    if grain == "quarter":
        return f"Q{(first_day.month + 2) // 3} {first_day.year}"
    return str(first_day.year) if grain == "year" else day(first_day)


def in_metric_order(metrics: Iterable[str]) -> list[str]:
    given = set(metrics)
    return [name for name in _METRIC_ORDER if name in given] + sorted(given - set(_METRIC_ORDER))


def without_customer(share: float | None) -> str:
    """The sentence that goes with every revenue headline. A ready-made triangle has no share."""
    if share is None:
        return ""
    if share == 0:
        return "All past revenue has a customer."
    return f"This leaves out revenue with no customer, {percent(share)} of all past revenue."


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
