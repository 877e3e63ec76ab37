"""What it says of a renewal that nothing has been heard yet, or that a payment has failed.

Leavers tend to give notice before a renewal, and stayers to pay on the day. So silence is good news
before the day and bad news after it. Bayes' rule weighs it by how past renewals became known.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from attrition.arrays import Flags, Floats, Integers
from attrition.subscriptions.cycles import NEVER, Cycles


@dataclass(frozen=True)
class News:
    """For past renewals of one interval, how many days before the due date the news came."""

    of_leaving: Integers
    of_leaving_early: Integers  # Those among them who did not wait for the due date.
    of_staying: Integers
    # For those whose payment failed, the days before the due date, mostly negative, of the outcome.
    given_up: Integers
    recovered: Integers

    @classmethod
    def from_renewals(cls, settled: Cycles) -> Self:
        has_left, has_failed = settled.has_left, settled.failed_on < NEVER
        notice_on = np.where(has_left, settled.notice_on, NEVER)
        first = settled.due_on - np.minimum.reduce(
            [notice_on, settled.failed_on, settled.known_until]
        )
        last = settled.due_on - settled.known_until
        is_early = has_left & (settled.ends_on < settled.due_on - 1)
        return cls(
            *(np.sort(first[rows]) for rows in (has_left, is_early, ~has_left)),
            *(np.sort(last[has_failed & rows]) for rows in (has_left, ~has_left)),
        )

    def update(self, chance: Floats, days_to_go: Integers, has_failed: Flags) -> Floats:
        """The chance of leaving at a renewal that is this many days off, or overdue if negative."""
        # One made-up leaver who is never heard of, and one stayer who may be late, avoid 0 and 1.
        if_leaving = (_still_open(self.of_leaving, days_to_go) + 1) / (len(self.of_leaving) + 1)
        if_late = (_still_open(self.of_staying, days_to_go) + 0.5) / (len(self.of_staying) + 1)
        if_staying = np.where(days_to_go > 0, 1, if_late)
        unheard = chance * if_leaving / (chance * if_leaving + (1 - chance) * if_staying)
        lost, kept = (_still_open(each, days_to_go) + 1 for each in (self.given_up, self.recovered))
        return np.where(has_failed, lost / (lost + kept), unheard)

    def early_share(self, days_to_go: Integers) -> Floats:
        """Of leavers not heard of so far, the share who go before the due date."""
        early = _still_open(self.of_leaving_early, days_to_go)
        return early / (_still_open(self.of_leaving, days_to_go) + 1)


def _still_open(leads: Integers, days_to_go: Integers) -> Floats:
    """How many of the sorted `leads` came later than this many days before the due date."""
    return np.searchsorted(leads, days_to_go).astype(float)
