"""Gamma-Gamma: a customer's next order is a mix of their own mean and everyone's.

Fader, Hardie and Lee (2005), "RFM and CLV: using iso-value curves for customer base analysis",
Journal of Marketing Research 42(4).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaln

from attrition.arrays import Floats

# A weak prior on the parameters' logarithms, for orders that are all of one size.
_PRIOR_SPREAD = 3.0


@dataclass(frozen=True)
class GammaGamma:
    """Orders are gamma(p, v), and v is gamma(q, gamma) across customers."""

    p: float
    q: float
    gamma: float

    @classmethod
    def fit(cls, orders: Floats, mean_order: Floats) -> Self:
        """Customers with no order are passed over."""
        count, mean = orders[orders > 0], mean_order[orders > 0]
        unit = float(np.median(mean)) if len(mean) else 1.0

        def parameters(logs: Floats) -> tuple[float, float, float]:
            # With q at 1 or under, the mean of all orders would be infinite.
            p, excess, gamma = np.exp(logs).tolist()
            return p, 1 + excess, gamma

        def loss(logs: Floats) -> float:
            p, q, gamma = parameters(logs)
            total = count * mean / unit
            fit = (
                p * count * np.log(total / (gamma + total))
                + q * np.log(gamma / (gamma + total))
                - betaln(p * count, q)
            )
            prior = np.square(logs / _PRIOR_SPREAD).sum() / 2
            return float(prior - fit.sum()) / max(len(count), 1)

        best = minimize(loss, np.zeros(3), method="L-BFGS-B", bounds=[(-8, 8)] * 3)
        p, q, gamma = parameters(best.x)
        return cls(p, q, gamma * unit)

    def expected_order(self, orders: Floats, mean_order: Floats) -> Floats:
        expected: Floats = (
            self.p * (self.gamma + orders * mean_order) / (self.p * orders + self.q - 1)
        )
        return expected
