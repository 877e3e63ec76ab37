"""BG/NBD: customers buy at a steady rate of their own, and may stop for good after any purchase.

Fader, Hardie and Lee (2005), "Counting your customers the easy way", Marketing Science 24(2).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaln, expit, gammaln, hyp2f1

from attrition.arrays import Floats

# A weak prior on the parameters' logarithms. Customers who all keep one rhythm, or of whom nobody
# has stopped, would otherwise send them to infinity.
_PRIOR_CENTRE = np.log([1, 10, 1, 3])
_PRIOR_SPREAD = 1.5
# The expectation is 0 over 0 where a is exactly 1, and smooth on both sides of it.
_NUDGE = 1e-4


@dataclass(frozen=True)
class Purchases:
    """An entry for each customer, in weeks from their first purchase."""

    repeats: Floats
    latest: Floats
    age: Floats


@dataclass(frozen=True)
class BgNbd:
    """Rates are gamma(r, alpha) across customers, and chances of stopping are beta(a, b)."""

    r: float
    alpha: float
    a: float
    b: float

    @classmethod
    def fit(cls, purchases: Purchases) -> Self:
        rows = np.column_stack([purchases.repeats, purchases.latest, purchases.age])
        distinct, copies = np.unique(rows, axis=0, return_counts=True)
        histories = Purchases(*distinct.T)

        def loss(logs: Floats) -> float:
            fit = copies @ cls(*np.exp(logs)).log_likelihood(histories)
            prior = np.square((logs - _PRIOR_CENTRE) / _PRIOR_SPREAD).sum() / 2
            return float(prior - fit) / max(len(rows), 1)

        bounds = [(centre - 6, centre + 6) for centre in _PRIOR_CENTRE]
        best = minimize(loss, _PRIOR_CENTRE, method="L-BFGS-B", bounds=bounds)
        return cls(*np.exp(best.x).tolist())

    def log_likelihood(self, purchases: Purchases) -> Floats:
        repeats = purchases.repeats
        still_buying = (
            gammaln(self.r + repeats)
            - gammaln(self.r)
            + betaln(self.a, self.b + repeats)
            - betaln(self.a, self.b)
            + self.r * np.log(self.alpha)
            - (self.r + repeats) * np.log(self.alpha + purchases.age)
        )
        total: Floats = still_buying + np.logaddexp(0, self._log_odds_stopped(purchases))
        return total

    def expected_purchases(self, purchases: Purchases, weeks: float) -> Floats:
        """In the coming weeks: the paper's equation 10.

        Euler's transformation of its hypergeometric function keeps frequent buyers from overflow.
        """
        a = self.a if abs(self.a - 1) > _NUDGE else 1 + _NUDGE
        c = a + self.b + purchases.repeats - 1
        z = weeks / (self.alpha + purchases.age + weeks)
        remaining = (1 - z) ** (a - 1) * hyp2f1(a + self.b - 1 - self.r, a - 1, c, z)
        if_buying = c / (a - 1) * (1 - remaining)
        # Nobody buys more than they would if they never stopped.
        most = weeks * self.weekly_rate(purchases)
        if_buying = np.where(np.isfinite(if_buying), if_buying.clip(0, most), most)
        expected: Floats = self.chance_still_buying(purchases) * if_buying
        return expected

    def chance_of_purchase(self, purchases: Purchases, weeks: float) -> Floats:
        """Of at least one in the coming weeks."""
        stretch = np.log1p(weeks / (self.alpha + purchases.age))
        if_buying = -np.expm1(-(self.r + purchases.repeats) * stretch)
        chance: Floats = self.chance_still_buying(purchases) * if_buying
        return chance

    def weekly_rate(self, purchases: Purchases) -> Floats:
        """If they are still buying."""
        return (self.r + purchases.repeats) / (self.alpha + purchases.age)

    def chance_still_buying(self, purchases: Purchases) -> Floats:
        chance: Floats = expit(-self._log_odds_stopped(purchases))
        return chance

    def _log_odds_stopped(self, purchases: Purchases) -> Floats:
        """Nobody stops before their first repeat purchase."""
        repeats = purchases.repeats
        silence = np.log((self.alpha + purchases.age) / (self.alpha + purchases.latest))
        odds = np.log(self.a / (self.b + repeats.clip(1) - 1)) + (self.r + repeats) * silence
        return np.where(repeats > 0, odds, -np.inf)
