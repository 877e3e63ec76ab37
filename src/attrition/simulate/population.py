"""Who signs up: each customer's attributes, hidden mechanism and habits."""

from dataclasses import dataclass

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.simulate import market

MECHANISMS = ("healthy_active", "stable_low", "slow_fade", "abrupt_exit", "promo_dependent")
HEALTHY_ACTIVE, STABLE_LOW, SLOW_FADE, ABRUPT_EXIT, PROMO_DEPENDENT = range(len(MECHANISMS))
SEGMENTS = ("consumer", "business")
CHANNELS = ("organic", "referral", "paid_search", "affiliate")
REASONS = ("no_longer_needed", "service", "price", "payment_failed")

# One entry for each mechanism, in the order of MECHANISMS.
_ORDERS_A_WEEK = np.array([0.25, 0.075, 0.21, 0.21, 0.14])
_SESSIONS_A_WEEK = np.array([3.0, 1.0, 2.8, 2.7, 1.9])
_WEEKLY_HAZARD = np.array([0.0060, 0.0126, 0.0060, 0.0060, 0.0092])
_MEAN_WEEKS_TO_ONSET = np.array([0.0, 0.0, 30.0, 55.0, 30.0])
_REASON_SHARES = np.array(
    [
        [0.40, 0.10, 0.20, 0.30],
        [0.55, 0.05, 0.20, 0.20],
        [0.62, 0.10, 0.18, 0.10],
        [0.15, 0.65, 0.10, 0.10],
        [0.22, 0.06, 0.62, 0.10],
    ]
)
# One row for each channel, in the order of CHANNELS.
_MECHANISM_SHARES = np.array(
    [
        [0.33, 0.20, 0.24, 0.13, 0.10],
        [0.40, 0.17, 0.22, 0.13, 0.08],
        [0.25, 0.19, 0.28, 0.13, 0.15],
        [0.20, 0.16, 0.22, 0.12, 0.30],
    ]
)
_CHANNEL_HAZARD_RATIO = np.array([0.9, 0.7, 1.2, 1.35])
_EARLIEST_ONSET_WEEKS = 6


@dataclass(frozen=True)
class Population:
    """One entry for each customer, in order of sign-up. Codes index the tuples above."""

    sign_up_day: Integers
    segment: Integers
    channel: Integers
    seats: Integers
    mechanism: Integers
    reason: Integers
    onset_week: Floats  # Calendar week; infinite for the two mechanisms that never turn.
    fade_weeks: Floats
    order_rate: Floats
    session_rate: Floats
    ticket_rate: Floats
    order_value: Floats
    base_hazard: Floats


def draw_population(size: int, random: np.random.Generator) -> Population:
    """Draw customers whose habits vary enough that the mechanisms overlap."""
    sign_up_day = np.sort(random.choice(market.DAYS, size, p=market.sign_up_shares()))
    is_business = random.random(size) < 0.35
    channel = random.choice(len(CHANNELS), size, p=[0.38, 0.17, 0.30, 0.15])
    seats = 1 + np.where(
        is_business, random.negative_binomial(2, 0.3, size), random.poisson(0.4, size)
    )
    mechanism = _draw_codes(_MECHANISM_SHARES[channel], random)
    mean_wait = _MEAN_WEEKS_TO_ONSET[mechanism]
    wait = _EARLIEST_ONSET_WEEKS + np.floor(mean_wait * random.gamma(1.5, 1 / 1.5, size))
    appetite = random.lognormal(0, 0.35, size)
    friction = random.lognormal(0, 0.7, size)
    frailty = _CHANNEL_HAZARD_RATIO[channel] * seats**-0.35 * friction**0.35 * appetite**-0.5
    return Population(
        sign_up_day=sign_up_day,
        segment=is_business.astype(np.int64),
        channel=channel,
        seats=seats,
        mechanism=mechanism,
        reason=_draw_codes(_REASON_SHARES[mechanism], random),
        onset_week=np.where(mean_wait > 0, sign_up_day // 7 + wait, np.inf),
        fade_weeks=random.lognormal(np.log(14), 0.4, size),
        order_rate=_ORDERS_A_WEEK[mechanism] * appetite * random.lognormal(0, 0.3, size),
        session_rate=_SESSIONS_A_WEEK[mechanism] * appetite * random.lognormal(0, 0.25, size),
        ticket_rate=0.04 * friction,
        order_value=np.where(is_business, 90, 48) * seats**0.4 * random.lognormal(0, 0.5, size),
        base_hazard=_WEEKLY_HAZARD[mechanism] * frailty * random.lognormal(0, 0.2, size),
    )


def _draw_codes(shares: Floats, random: np.random.Generator) -> Integers:
    """One draw from each row of shares."""
    thresholds = shares.cumsum(axis=1)[:, :-1]
    codes: Integers = (random.random((len(shares), 1)) > thresholds).sum(axis=1)
    return codes
