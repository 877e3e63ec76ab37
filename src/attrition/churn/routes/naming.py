"""Name each route after what sets its centre apart."""

from collections import Counter
from collections.abc import Sequence

from attrition.arrays import Floats
from attrition.churn.routes.features import Trait

# In standard deviations. A centre any nearer the usual value would not deserve the name.
_NOTABLE = 0.5


def name_routes(centres: Floats, traits: Sequence[Trait]) -> list[str]:
    """`centres` are in standard deviations from each trait's usual value.

    A route takes its strongest trait, a turn for the worse before any other, and its second too
    where another route has the same first. Routes that two do not tell apart get the same name.
    """
    notable = [_notable(centre, traits) for centre in centres]
    leading = Counter(labels[0] for labels in notable)
    names = [", ".join(labels[: 1 if leading[labels[0]] == 1 else 2]) for labels in notable]
    return [name[0].upper() + name[1:] for name in names]


def _notable(centre: Floats, traits: Sequence[Trait]) -> list[str]:
    strengths = [
        (label == trait.turn, abs(distance), label)
        for distance, trait in zip(centre.tolist(), traits, strict=True)
        if abs(distance) >= _NOTABLE and (label := trait.high if distance > 0 else trait.low)
    ]
    return [label for *_, label in sorted(strengths, reverse=True)] or ["middling"]
