"""A simulated business whose customers leave by five hidden mechanisms."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from attrition.arrays import Floats, Integers
from attrition.simulate import market, population
from attrition.simulate.lives import Lives, play_lives
from attrition.simulate.market import DAYS, WEEKS
from attrition.simulate.population import Population, draw_population

_SECONDS_A_DAY = 86_400
_SECONDS_AN_HOUR = 3_600
# Trading falls between the two, so no visit precedes a sign-up or follows a churn.
_SIGN_UP_HOUR, _CHURN_HOUR = 7, 22
_REFUNDED_ORDERS = 0.08


@dataclass(frozen=True)
class Business:
    """`activity` and `customers` are what a user would have; `truth` is for validation only.

    `activity` has a row for each order, each refund and each day with a visit or a ticket.
    `discount` is the money taken off an order, and `revenue` is what was paid after it.

    `truth` has, for each customer:
    - `mechanism`;
    - `onset_on`, the Monday on which it took hold, null if it never did while they were observed;
    - `base_hazard`, their weekly hazard when nothing is wrong;
    - `weekly_hazard`, the true hazard in each Monday-to-Sunday week from sign-up to the end of
      their follow-up. Its length gives the outcome away, so read one week of it at a time.
    """

    activity: pa.Table
    customers: pa.Table
    truth: pa.Table


def simulate_business(customers: int, seed: int, *, independent_churn: bool = False) -> Business:
    """Simulate sign-ups, activity and churn from 4 January 2021 to 15 December 2024.

    With `independent_churn`, customers behave as before but share one constant hazard, so nothing
    known about them predicts who leaves.
    """
    if customers < 1:
        raise ValueError(f"A simulated business needs at least one customer, not {customers}.")
    random = np.random.default_rng(seed)
    people = draw_population(customers, random)
    lives = play_lives(people, random, independent_churn)
    keys = {
        "customer_id": _identifiers("C", customers),
        "segment": _labels(population.SEGMENTS, people.segment),
    }
    activity = _activity(people, lives, random)
    owners = pa.table(keys).take(activity.pop("customer"))
    return Business(
        activity=pa.table({name: owners[name] for name in keys} | activity),
        customers=pa.table(keys | _customers(people, lives)),
        truth=pa.table(keys | _truth(people, lives, independent_churn)),
    )


def _customers(people: Population, lives: Lives) -> dict[str, pa.Array]:
    stayed = lives.churn_day == DAYS
    return {
        "signed_up_at": _timestamps(people.sign_up_day, _SIGN_UP_HOUR * _SECONDS_AN_HOUR),
        "churned_at": _timestamps(lives.churn_day, _CHURN_HOUR * _SECONDS_AN_HOUR, stayed),
        "churn_reason": _labels(population.REASONS, people.reason, stayed),
        "channel": _labels(population.CHANNELS, people.channel),
        "seats": pa.array(people.seats, pa.int64()),
    }


def _truth(people: Population, lives: Lives, independent_churn: bool) -> dict[str, pa.Array]:
    last_week = np.minimum(lives.churn_day // 7, WEEKS - 1)
    onset_day = 7 * np.minimum(people.onset_week, WEEKS).astype(np.int64)
    at_risk = lives.hazard.T > 0
    offsets = np.concatenate([[0], at_risk.sum(axis=1).cumsum()])
    base_hazard = lives.hazard.max(axis=0) if independent_churn else people.base_hazard
    return {
        "mechanism": _labels(population.MECHANISMS, people.mechanism),
        "onset_on": _timestamps(onset_day, 0, people.onset_week > last_week).cast(pa.date32()),
        "base_hazard": pa.array(base_hazard),
        "weekly_hazard": pa.ListArray.from_arrays(offsets, lives.hazard.T[at_risk]),
    }


def _activity(people: Population, lives: Lives, random: np.random.Generator) -> dict[str, pa.Array]:
    """Order rows, refund rows and visit rows, sorted by customer and time."""
    paid, discount = _price_orders(people, lives.orders, random)
    refunded, refund_keys, refunds = _refund_orders(lives.orders, paid, random)
    visits, sessions, tickets = _count_visits(lives)

    def column(of_orders: object, of_refunds: object, of_visits: object) -> NDArray[np.generic]:
        sizes = (len(lives.orders), len(refunded), len(visits))
        parts = zip((of_orders, of_refunds, of_visits), sizes, strict=True)
        return np.concatenate([np.broadcast_to(np.asarray(part), size) for part, size in parts])

    key = np.concatenate([lives.orders, refund_keys, visits])
    second = random.integers(
        (_SIGN_UP_HOUR + 1) * _SECONDS_AN_HOUR, _CHURN_HOUR * _SECONDS_AN_HOUR, len(key)
    )
    order = np.argsort(key * _SECONDS_A_DAY + second, kind="stable")
    customer, day = np.divmod(key[order], DAYS)
    order_number = column(np.arange(len(paid)), refunded, -1)[order]
    return {
        "customer": pa.array(customer),
        "occurred_at": _timestamps(day, second[order]),
        "revenue": pa.array(column(paid, -refunds, 0.0)[order]),
        "order_id": _identifiers("O", len(paid)).take(
            pa.array(order_number, mask=order_number == -1)
        ),
        "sessions": pa.array(column(1, 0, sessions)[order], pa.int64()),
        "support_tickets": pa.array(column(0, 0, tickets)[order], pa.int64()),
        "discount": pa.array(column(discount, 0.0, 0.0)[order]),
    }


def _price_orders(
    people: Population, orders: Integers, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """What each order paid, and what was taken off it."""
    customer, day = np.divmod(orders, DAYS)
    promoted = market.weeks_since_promotion()[day // 7] == 0
    seeks_deals = people.mechanism[customer] == population.PROMO_DEPENDENT
    discounted = random.random(len(orders)) < 0.06 + 0.4 * promoted + 0.45 * seeks_deals
    price = people.order_value[customer] * random.lognormal(0, 0.55, len(orders))
    discount = price * discounted * random.uniform(0.1, 0.35, len(orders))
    return np.round(price - discount, 2), np.round(discount, 2)


def _refund_orders(
    orders: Integers, paid: Floats, random: np.random.Generator
) -> tuple[Integers, Integers, Floats]:
    """Which orders come back in whole or in part, the key of each refund, and its amount."""
    delay = random.integers(2, 22, len(orders))
    in_time = orders % DAYS + delay < DAYS
    refunded = np.flatnonzero((random.random(len(orders)) < _REFUNDED_ORDERS) & in_time)
    share = np.minimum(random.uniform(0.2, 1.5, len(refunded)), 1)
    return refunded, (orders + delay)[refunded], np.round(paid[refunded] * share, 2)


def _count_visits(lives: Lives) -> tuple[Integers, Integers, Integers]:
    """The key of each day with a session or a ticket, and how many of each it had."""
    visits, contacts = np.unique_counts(np.concatenate([lives.sessions, lives.tickets]))
    tickets = np.bincount(np.searchsorted(visits, lives.tickets), minlength=len(visits))
    return visits, contacts - tickets, tickets


def _timestamps(
    day: Integers, second: Integers | int, missing: NDArray[np.bool_] | None = None
) -> pa.Array:
    elapsed = (day * _SECONDS_A_DAY + second).astype("timedelta64[s]")
    return pa.array(np.datetime64(market.FIRST_DAY, "us") + elapsed, mask=missing)


def _labels(
    names: tuple[str, ...], codes: Integers, missing: NDArray[np.bool_] | None = None
) -> pa.Array:
    return pa.array(names).take(pa.array(codes, mask=missing))


def _identifiers(prefix: str, count: int) -> pa.Array:
    digits = pc.utf8_lpad(pa.array(np.arange(1, count + 1)).cast(pa.string()), 7, "0")
    return pc.binary_join_element_wise(prefix, digits, "")
