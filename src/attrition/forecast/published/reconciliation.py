"""Moving forecasts of parts so that they add up to the forecast of their whole."""

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.triangle import ratio_or


def share_out(total: Floats, parts: Floats, deviations: Floats) -> Floats:
    """[part, horizon]: the least certain parts move most, as in weighted reconciliation.

    See Wickramasuriya, Athanasopoulos and Hyndman (2019). Here the whole is held fixed, no part is
    doubted by more than its size, and none changes its sign unless the whole is a loss.
    """
    sizes = np.maximum(parts, 0)
    # Parts that are all certain still have to move, and then do so in proportion.
    doubts = np.minimum(deviations, sizes) + 1e-6 * sizes
    shares = ratio_or(doubts, doubts.sum(axis=0))
    moved = parts + shares * (total - parts.sum(axis=0))
    return scale_to(total, np.where(parts > 0, np.maximum(moved, 0), parts))


def scale_to(total: Floats, parts: Floats) -> Floats:
    """[part, horizon]: the positive parts in their own proportions.

    Refunds stay as they are, unless no sales can make up the total. Then they are scaled too.
    """
    gains, losses = np.maximum(parts, 0), np.minimum(parts, 0)
    factors = ratio_or(np.maximum(total - losses.sum(axis=0), 0), gains.sum(axis=0))
    scaled: Floats = gains * factors + losses
    is_reached = factors > 0
    if is_reached.all():
        return scaled
    # A loss that no part foresaw falls on those that sell, or else on all alike.
    weights = np.where(losses.any(axis=0), -losses, np.where(gains.any(axis=0), gains, 1))
    shared: Floats = np.where(is_reached, scaled, np.minimum(total, 0) * weights / weights.sum(0))
    return shared


def company_total(own: Floats, own_deviation: float, parts: Floats, deviations: Floats) -> Floats:
    """The company's own forecast, unless its segments are surer even if they all err together.

    Then it moves towards their sum, as when each follows a simple rule and their mix follows none.
    """
    worst = float(deviations.sum()) ** 2
    pull = 1 - worst / own_deviation**2 if own_deviation**2 > worst else 0.0
    total: Floats = own + pull * (parts.sum(axis=0) - own)
    return total
