"""The few traits that routes are clustered on, chosen from whichever signals there are."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from attrition.arrays import Flags, Floats

# Added to both sides of a ratio, so that a rare buyer's chance silence is not a fade.
_PRIOR_DAYS_A_WEEK = 0.5
# Any fall past this counts alike. Otherwise only the deepest fades would cluster together.
_DEEPEST_FALL = 0.55
# A customer's habits start from this many typical weeks, so that a short history is not extreme.
_PRIOR_WEEKS = 4
# Added to a level, as a share of the typical one, so that levels near zero all count alike.
_LEVEL_CUSHION = 0.3


@dataclass(frozen=True)
class Levels:
    """One measure's weekly means, an entry for each customer. See the model churn_route_levels."""

    name: str
    direction: int  # +1 if it rises before a loss, -1 if it falls, otherwise 0.
    mirrors_activity: bool
    weeks: Floats
    overall: Floats
    baseline: Floats
    recent: Floats
    latest: Floats


@dataclass(frozen=True)
class Trait:
    """A route whose centre is well above or below `usual` is named `high` or `low`."""

    values: Floats
    usual: float
    high: str
    low: str | None
    # A narrower spread is rounding or the calendar, which scaling would blow up into clusters.
    least_spread: float
    weight: float = 1.0
    turn: str | None = None  # Whichever of the two names is a change for the worse.


def find_traits(
    measures: Mapping[str, Levels], lost: Flags, is_inferred: bool = False
) -> list[Trait]:
    """Traits of every customer, keeping those in which the `lost` differ."""
    days = measures["active_days"]
    signals = [
        levels
        for measure, levels in measures.items()
        if measure not in ("active_days", "spend") and np.ptp(levels.overall[lost]) > 0
    ]
    # Sessions and active days say the same thing, and must not vote twice.
    engagement, turns, habits = [days], [], []
    for signal in signals:
        if signal.direction > 0:
            turns.append(_surge(signal, lost))
        elif signal.mirrors_activity:
            engagement.append(signal)
        elif signal.direction < 0:
            turns.append(_decline(signal, lost))
        else:
            habits.append(_habit(signal, days, measures.get("spend", days), lost))
    # Habits have no known link to loss, so together they count as one trait.
    habits = [replace(habit, weight=len(habits) ** -0.5) for habit in habits]
    if is_inferred and "spend" in measures:
        turns.append(_smaller_orders(measures["spend"], days))
    traits = [*_engagement(engagement, lost, is_inferred), *turns, *habits]
    return [trait for trait in traits if trait.values[lost].std() > trait.least_spread]


def _engagement(measures: list[Levels], lost: Flags, is_inferred: bool) -> list[Trait]:
    """The customer's own earlier level, and the last 12 weeks against it, in active days."""
    typical = float(measures[0].overall[lost].mean())
    if typical == 0:
        return []
    in_days = [typical / measure.overall[lost].mean() for measure in measures]
    baseline = np.mean([m.baseline * x for m, x in zip(measures, in_days, strict=True)], axis=0)
    recent = np.mean([m.recent * x for m, x in zip(measures, in_days, strict=True)], axis=0)
    if is_inferred:
        # A rare buyer's best stretch is luck, and would make everyone seem to fade.
        baseline = np.where(measures[0].overall < _PRIOR_DAYS_A_WEEK, measures[0].overall, baseline)
    level = np.log(baseline + _LEVEL_CUSHION * typical)
    # With no churn date a route ends at the last activity, and those who did not fade just stopped.
    steady = "sudden stop" if is_inferred else "steady"
    kept = _kept(recent, baseline, _PRIOR_DAYS_A_WEEK, steady, "fading")
    if _share_one_rhythm(measures[0], lost):
        return [kept]
    names = ("frequent", "occasional") if is_inferred else ("strong start", "low intensity")
    return [Trait(level, float(level[lost].mean()), *names, 0.15), kept]


def _share_one_rhythm(days: Levels, lost: Flags) -> bool:
    """Whether one rate gives everyone's active days to within a day, as regular invoices do.

    Earlier levels then differ only by where a customer's weeks fall between two invoices.
    """
    rate = np.average(days.overall[lost], weights=days.weeks[lost])
    return bool(((days.overall - rate) * days.weeks)[lost].std() < 1)


def _kept(recent: Floats, baseline: Floats, prior: float, high: str, low: str) -> Trait:
    share = np.clip((recent + prior) / (baseline + prior), _DEEPEST_FALL, 1)
    return Trait(share, (1 + _DEEPEST_FALL) / 2, high, low, 0.08, turn=low)


def _smaller_orders(spend: Levels, days: Levels) -> Trait:
    """Spend for each active day in the last weeks, over the same in all the customer's weeks."""
    usual = spend.overall / np.maximum(days.overall, 1e-12)
    late = (spend.latest + spend.recent) / np.maximum(days.latest + days.recent, 1e-12)
    share = np.divide(late, usual, out=np.ones_like(late), where=usual > 0)
    name = "smaller orders"
    return Trait(share.clip(_DEEPEST_FALL, 1), 1.0, name, name, 0.08, turn=name)


def _decline(signal: Levels, lost: Flags) -> Trait:
    size = _size(signal, lost)
    # A signal that can be negative is measured up from its lowest level.
    floor = min(signal.recent.min(), signal.baseline.min(), 0)
    names = f"steady {signal.name}", f"falling {signal.name}"
    return _kept(signal.recent - floor, signal.baseline - floor, _LEVEL_CUSHION * size, *names)


def _surge(signal: Levels, lost: Flags) -> Trait:
    """How far the last two weeks stand above the customer's mean, up to the size of most surges."""
    excess = np.maximum(signal.latest - signal.overall, 0)
    surges = excess[lost & (excess > 0)]
    large = np.quantile(surges, 0.75) if len(surges) else 1.0
    name = f"{signal.name} surge"
    return Trait(np.minimum(excess / large, 1), 0.0, name, None, 0.05, turn=name)


def _habit(signal: Levels, days: Levels, spend: Levels, lost: Flags) -> Trait:
    """The signal for each active day or, like a discount, for each unit of spend."""
    base = max(days, spend, key=lambda measure: _correlation(signal, measure, lost))
    own, of_base = (
        (m.overall * m.weeks + _PRIOR_WEEKS * m.overall[lost].mean()) / _size(m, lost)
        for m in (signal, base)
    )
    share = own / np.maximum(of_base, _PRIOR_WEEKS)
    share = np.clip(share, *np.quantile(share[lost], [0.01, 0.99]))
    names = f"high {signal.name}", f"low {signal.name}"
    return Trait(share, float(share[lost].mean()), *names, 0.1)


def _size(measure: Levels, lost: Flags) -> float:
    return float(np.abs(measure.overall[lost]).mean()) or 1.0


def _correlation(first: Levels, second: Levels, lost: Flags) -> float:
    """Between customers. Square roots keep a few very large ones from deciding it."""
    x, y = (np.sign(m.overall[lost]) * np.sqrt(np.abs(m.overall[lost])) for m in (first, second))
    return float(np.corrcoef(x, y)[0, 1]) if np.ptp(x) > 0 and np.ptp(y) > 0 else 0.0
