"""Move the chances of a return towards the forecast of active customers.

The forecast counts a customer once in each period in which they are active. So each chance is
turned into an expected number of active periods, in a way that is corrected on recent landmarks.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from attrition.arrays import Floats
from attrition.churn.panel import HORIZON_WEEKS
from attrition.churn.risk.level import YEAR

# By periods in a year: the column that counts a quarter's active periods, and how many there are.
# A forecast of whole years says nothing of the season.
_PERIODS = {52: ("active_weeks_ahead", 13), 12: ("active_months_ahead", 3), 4: ("returned", 1)}
# A segment expected to have fewer returns than this has no season of its own that can be told from
# chance, and moves with the whole company.
_FEWEST_RETURNS = 100
# In log odds. No season moves them further, so a forecast that asks for more is not followed.
_LARGEST_SHIFT = 2.0
# In log odds, how far the level of earlier landmarks misses a seasonal business's next quarter.
_OWN_ERROR = 0.5


@dataclass(frozen=True)
class Shifts:
    """What to add to the log odds of a return."""

    company: float = 0.0
    segments: Mapping[str, float] = field(default_factory=dict)

    def of(self, segments: pd.Series) -> Floats:
        shifts: Floats = segments.map(self.segments).fillna(self.company).to_numpy(float)
        return shifts


def match_forecast(
    today: pd.DataFrame, past: pd.DataFrame, targets: pd.DataFrame, periods_per_year: int
) -> Shifts:
    """Both are rows of customer_histories. `today` also has `log_odds`, and `past` `chance`."""
    is_wanted = (targets["metric"] == "active_customers") & (targets["quarter_ahead"] == 1)
    targets = targets[is_wanted].set_index("segment").sort_index()
    today = today[today["is_in_forecast"] & today["segment"].isin(targets.index)]
    trust = _trust_in_forecast(targets, past)
    past = past[past["week"] >= -2 * HORIZON_WEEKS].assign(returned=past["active_weeks_ahead"] > 0)
    if periods_per_year not in _PERIODS or not len(today) or not past["returned"].any():
        return Shifts()
    counted, periods = _PERIODS[periods_per_year]

    def active_periods(chance: Floats) -> float:
        """If each customer were equally likely to be active in each period."""
        return float(periods * (1 - (1 - chance) ** (1 / periods)).sum())

    def shift(customers: pd.DataFrame, seen: pd.DataFrame, own: pd.DataFrame) -> float:
        correction = seen[counted].sum() / active_periods(seen["chance"].to_numpy())
        sampled_share = len(customers) / own["customers"].sum()
        wanted = sampled_share * (own["forecast"] / own["covered_share"]).sum()
        odds = customers["log_odds"].to_numpy()

        def excess(by: float) -> float:
            return float(correction * active_periods(expit(odds + by)) - wanted)

        if excess(-_LARGEST_SHIFT) >= 0:
            return -_LARGEST_SHIFT
        if excess(_LARGEST_SHIFT) <= 0:
            return _LARGEST_SHIFT
        return float(brentq(excess, -_LARGEST_SHIFT, _LARGEST_SHIFT))

    segments = {}
    for name, customers in today.groupby("segment"):
        seen = past[past["segment"] == name]
        if min(expit(customers["log_odds"]).sum(), seen["returned"].sum()) >= _FEWEST_RETURNS:
            segments[str(name)] = trust * shift(customers, seen, targets.loc[[name]])
    return Shifts(trust * shift(today, past, targets), segments)


def _trust_in_forecast(targets: pd.DataFrame, past: pd.DataFrame) -> float:
    """Its weight against the landmarks' own level, each by its precision.

    Until the landmarks span a year they know nothing of the season, and the forecast stands alone.
    """
    errors = targets["relative_error"].dropna()
    if not len(errors) or past["week"].max() - past["week"].min() < int(YEAR):
        return 1.0
    return float(_OWN_ERROR**2 / (_OWN_ERROR**2 + errors.median() ** 2))
