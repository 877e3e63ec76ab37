"""Numbers, dates and names as a reader would say them."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from babel.numbers import get_currency_symbol

LEVEL = "unchanged"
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
    """Three significant figures, since these are estimates."""
    rounded = float(f"{value:.3g}")
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if abs(rounded) >= size:
            return f"{rounded / size:#.3g}".rstrip(".") + f" {name}"
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"


def currency_sign(currency: str | None) -> str:
    """What stands before an amount: $, CA$, or the code and a space."""
    sign = get_currency_symbol(currency, "en_US") if currency else ""
    return f"{sign}\N{NO-BREAK SPACE}" if sign[-1:].isalnum() else sign


def money(value: float, currency: str | None) -> str:
    size = amount(abs(value))
    if 0 < abs(value) < 99.5:
        size = f"{abs(value):.{0 if abs(value) >= 10 else 2}f}"
    return ("\N{MINUS SIGN}" if value < 0 else "") + currency_sign(currency) + size


def change(now: float, before: float | None) -> str:
    """Empty where a percentage would mean nothing."""
    if before is None or before <= 0 or now < 0:
        return ""
    moved = now / before - 1
    if abs(moved) < 0.005:
        return LEVEL
    return f"up {moved:,.0%}" if moved > 0 else f"down {percent(-moved, 0)}"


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


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def label(name: str) -> str:
    spaced = noun(name)
    return spaced[:1].upper() + spaced[1:]


def noun(metric: str) -> str:
    return "MRR" if metric == "mrr" else metric.replace("_", " ")


def length(periods: int, grain: str) -> str:
    return grain if periods == 1 else count(periods, grain)


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def period(first_day: date, grain: str) -> str:
    if grain == "month":
        return f"{first_day:%b %Y}"
    if grain == "quarter":
        return f"Q{(first_day.month + 2) // 3} {first_day.year}"
    return str(first_day.year) if grain == "year" else day(first_day)


def period_name(first_day: date, grain: str) -> str:
    """As `period`, for use in a sentence."""
    return "the week of " * (grain == "week") + period(first_day, grain)


def span(first: date, last: date, grain: str) -> str:
    if first == last:
        return period_name(first, grain)
    end = last + timedelta(days=6) if grain == "week" else last
    return f"{period(first, grain)} to {period(end, grain)}"


def in_metric_order(metrics: Iterable[str]) -> list[str]:
    given = set(metrics)
    return [name for name in _METRIC_ORDER if name in given] + sorted(given - set(_METRIC_ORDER))


def without_customer(share: float | None) -> str:
    """The caveat on any revenue that is added up from customers."""
    if not share:
        return ""
    return f"This leaves out sales with no customer's name, {percent(share)} of past revenue."


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
