"""What is known of a subscription before it renews, and the words for each fact."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from attrition.arrays import Floats, Integers
from attrition.churn.design import MOST_LEVELS, Covariate, attribute_columns
from attrition.subscriptions.cycles import NEVER, Cycles, day_numbers

RECENT_DAYS = 28
USUAL_DAYS = 84  # before the recent ones
FAILURE_MEMORY_DAYS = 183  # about as long as a card that failed once stays in use


@dataclass(frozen=True)
class Trait:
    values: Floats
    high: str  # The reason to give where a high value raises the risk, and a low one.
    low: str = ""
    is_amount: bool = False  # Amounts are standardised; the rest are 0 or 1.


@dataclass(frozen=True)
class Usage:
    """Running totals of active days and of each signal, over customers and then days."""

    names: Sequence[str]
    position: Integers
    totals: Floats

    @classmethod
    def from_table(cls, table: pa.Table, ids: Sequence[str], signals: Sequence[str]) -> Self:
        customer = pd.Index(ids).get_indexer(table["customer_id"].to_pandas())
        position = customer * NEVER + day_numbers(table["occurred_on"])
        order = np.argsort(position)
        amounts = [table[f"signal_{number + 1}"].to_numpy() for number in range(len(signals))]
        daily = np.column_stack([np.ones(len(table)), *amounts])[order]
        totals = np.vstack([np.zeros(daily.shape[1]), daily.cumsum(axis=0)])
        return cls(["use", *signals] if len(table) else [], position[order], totals)

    def daily_mean(self, customer: Integers, after: Integers, until: Integers) -> Floats:
        first, last = (
            np.searchsorted(self.position, customer * NEVER + day, "right")
            for day in (after, until)
        )
        days = np.maximum(until - after, 1)
        means: Floats = (self.totals[last] - self.totals[first]) / days[:, None]
        return means


@dataclass(frozen=True)
class Customers:
    ids: Sequence[str]
    attributes: Sequence[tuple[Covariate, Floats]]  # By customer number.
    usage: Usage

    @classmethod
    def from_tables(
        cls, ids: Sequence[str], attributes: pa.Table, usage: pa.Table, signals: Sequence[str]
    ) -> Self:
        long = attributes.to_pandas()
        long["customer"] = pd.Index(ids).get_indexer(long["customer_id"])
        everyone = np.arange(len(ids))
        columns = attribute_columns(everyone, long[long["customer"] >= 0], everyone >= 0)
        varying = [(covariate, values) for covariate, values in columns if values is not None]
        return cls(ids, varying, Usage.from_table(usage, ids, signals))


def common_plans(cycles: Cycles) -> list[str]:
    """None where plans are only the names of billing intervals, which the model has already."""
    named = pd.Series(cycles.plan[cycles.plan != cycles.billing_interval]).value_counts()
    return list(named.sort_index().sort_values(ascending=False, kind="stable").index[:MOST_LEVELS])


def traits_of(
    cycles: Cycles, seen_on: Integers, plans: Sequence[str], customers: Customers
) -> Iterator[Trait]:
    """Usage is read up to `seen_on`, a day for each cycle."""
    for plan in plans:
        yield Trait(
            (cycles.plan == plan).astype(float),
            f"On the {plan} plan, which loses more people than most",
        )
    yield Trait(
        np.log1p(cycles.mrr),
        "Pays more than most, and dearer plans lose more people",
        "Pays less than most, and cheaper plans lose more people",
        is_amount=True,
    )
    yield Trait(cycles.is_return.astype(float), "Has left before")
    since_failure = cycles.starts_on - cycles.last_failed_on
    has_failed = (cycles.last_failed_on < NEVER) & (since_failure <= FAILURE_MEMORY_DAYS)
    yield Trait(has_failed.astype(float), "A payment failed in the last six months")
    for covariate, values in customers.attributes:
        is_amount = covariate.standard_deviation is not None
        low = covariate.meaning.low if is_amount else ""
        yield Trait(values[cycles.customer], covariate.meaning.high, low, is_amount)
    if customers.usage.names:
        yield from _usage(cycles, seen_on, customers.usage)


def _usage(cycles: Cycles, seen_on: Integers, usage: Usage) -> Iterator[Trait]:
    joined = cycles.spell_starts_on - 1
    lately = np.maximum(seen_on - RECENT_DAYS, joined)
    recent = usage.daily_mean(cycles.customer, lately, seen_on)
    usual = usage.daily_mean(cycles.customer, np.maximum(lately - USUAL_DAYS, joined), lately)
    # From -1, for use that has stopped, to 1. A newcomer has nothing to be compared with.
    change = (recent - usual) / np.maximum(np.abs(recent) + np.abs(usual), 1e-12)
    change *= (lately - joined >= RECENT_DAYS)[:, None]
    for column, name in enumerate(usage.names):
        level = np.arcsinh(RECENT_DAYS * recent[:, column])
        yield Trait(level, f"High {name} lately", f"Little {name} lately", is_amount=True)
        yield Trait(change[:, column], f"Rising {name}", f"Falling {name}", is_amount=True)
