"""Play every customer's life forward, a calendar week at a time."""

from dataclasses import dataclass

import numpy as np

from attrition.arrays import Floats, Integers
from attrition.simulate import market
from attrition.simulate.market import DAYS, WEEKS
from attrition.simulate.population import ABRUPT_EXIT, PROMO_DEPENDENT, SLOW_FADE, Population

_INDEPENDENT_HAZARD = 0.015
_ORDERS_AT_SIGN_UP = 0.6
_LAPSES_A_WEEK = 0.012
_RETURNS_A_WEEK = 0.12
_LAPSED_ENGAGEMENT = 0.03
# Anyone can have a bad week with support, so a burst of tickets does not give an exit away.
_HARMLESS_INCIDENTS_A_WEEK = 0.004
_INCIDENT_TICKETS = 2.5


@dataclass(frozen=True)
class Lives:
    """What happened. Each session, ticket and order is the key `customer * DAYS + day`."""

    sessions: Integers
    tickets: Integers
    orders: Integers
    churn_day: Integers  # DAYS for those who never left.
    hazard: Floats  # Weeks by customers; zero outside a customer's life.


def play_lives(people: Population, random: np.random.Generator, independent_churn: bool) -> Lives:
    """A week's hazard depends only on what was true when the week began."""
    size = len(people.sign_up_day)
    sign_ups = np.arange(size) * DAYS + people.sign_up_day
    sessions, orders = [sign_ups], [sign_ups[random.random(size) < _ORDERS_AT_SIGN_UP]]
    tickets = []
    churn_day = np.full(size, DAYS)
    last_order_week = people.sign_up_day // 7
    lapsed = np.zeros(size, dtype=bool)
    hazard = np.zeros((WEEKS, size))

    for week, drought in enumerate(market.weeks_since_promotion().tolist()):
        monday, next_monday = 7 * week, 7 * week + 7
        who = np.flatnonzero((people.sign_up_day < next_monday) & (churn_day == DAYS))
        first_day = np.maximum(people.sign_up_day[who], monday)

        hazard[week, who] = (
            _INDEPENDENT_HAZARD
            if independent_churn
            else _hazard(people, who, week, drought, week - last_order_week[who])
        )
        exit_day = first_day + np.floor(7 * random.exponential(1 / hazard[week, who]))
        churn_day[who] = np.where(exit_day < next_monday, exit_day, DAYS)
        open_days = np.minimum(churn_day[who] + 1, next_monday) - first_day

        lapsed[who] ^= random.random(len(who)) < np.where(
            lapsed[who], _RETURNS_A_WEEK, _LAPSES_A_WEEK
        )
        engagement = (
            _engagement(people, who, week, drought)
            * np.where(lapsed[who], _LAPSED_ENGAGEMENT, 1.0)
            * random.gamma(8, 1 / 8, len(who))
        )
        demand = market.season(first_day)
        if drought == 0:
            demand = demand * np.where(people.mechanism[who] == PROMO_DEPENDENT, 2.4, 1.15)
        incident = (random.random(len(who)) < _HARMLESS_INCIDENTS_A_WEEK) * 1.0
        incident += _incident_strength(people, who, week)

        span = (who * DAYS + first_day, open_days, random)
        sessions.append(_scatter(people.session_rate[who] * engagement * demand**0.5, *span))
        tickets.append(_scatter(people.ticket_rate[who] + _INCIDENT_TICKETS * incident, *span))
        orders.append(_scatter(people.order_rate[who] * engagement * demand, *span))
        last_order_week[orders[-1] // DAYS] = week

    return Lives(
        sessions=np.concatenate(sessions),
        tickets=np.concatenate(tickets),
        orders=np.sort(np.concatenate(orders)),
        churn_day=churn_day,
        hazard=hazard,
    )


def _fade(people: Population, who: Integers, week: int) -> Floats:
    """How far a slow fade has gone, from 0 before its onset towards 1."""
    weeks = np.maximum(week - people.onset_week[who] + 1, 0)
    return np.where(
        people.mechanism[who] == SLOW_FADE, -np.expm1(-weeks / people.fade_weeks[who]), 0.0
    )


def _incident_strength(people: Population, who: Integers, week: int) -> Floats:
    """1 in the week of an abrupt exit's incident, then dying away."""
    weeks = week - people.onset_week[who]
    struck = (people.mechanism[who] == ABRUPT_EXIT) & (weeks >= 0)
    return np.where(struck, 0.7 ** np.maximum(weeks, 0), 0.0)


def _engagement(people: Population, who: Integers, week: int, drought: int) -> Floats:
    """The share of a customer's habitual activity that their mechanism leaves this week."""
    turned = np.where(week >= people.onset_week[who], people.mechanism[who], -1)
    return np.select(
        [turned == SLOW_FADE, turned == ABRUPT_EXIT, (turned == PROMO_DEPENDENT) & (drought > 0)],
        [1 - 0.88 * _fade(people, who, week), 0.5, 0.35],
        1.0,
    )


def _hazard(
    people: Population, who: Integers, week: int, drought: int, weeks_since_order: Integers
) -> Floats:
    # Silence counts in the customer's own gaps, or rare buyers would always look overdue.
    overdue = np.clip(weeks_since_order * people.order_rate[who] - 1, 0, 4)
    tenure = week - people.sign_up_day[who] // 7
    turned = np.where(week > people.onset_week[who], people.mechanism[who], -1)
    log_ratio = (
        0.36 * overdue
        + 0.7 * np.exp(-tenure / 8)
        + 2.0 * _fade(people, who, week - 1)
        + (turned == PROMO_DEPENDENT) * 0.22 * min(drought, 8)
    )
    hazard: Floats = people.base_hazard[who] * np.exp(log_ratio) + 0.8 * (turned == ABRUPT_EXIT)
    return hazard


def _scatter(
    weekly_rate: Floats, first_key: Integers, open_days: Integers, random: np.random.Generator
) -> Integers:
    """Poisson events, spread over the days of the week on which each customer is present."""
    counts = random.poisson(weekly_rate * open_days / 7)
    return np.repeat(first_key, counts) + random.integers(np.repeat(open_days, counts))
