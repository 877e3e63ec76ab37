"""Change points with the weekly replay, against ruptures' Pelt on full histories alone.

python benchmarks/change_points.py [CUSTOMERS]
"""

import numpy as np
import pyarrow as pa
from measure import apart, measure_fit
from peer.changes import can_be_examined, cost, pelt
from verdicts import faster, run_alone

from attrition.churn.changes.hindsight import detect_deteriorations
from attrition.churn.changes.histories import Histories
from attrition.churn.changes.replay import replay
from attrition.simulate.business import simulate_business
from attrition.simulate.market import FIRST_DAY, WEEKS

SIGNALS, DIRECTIONS = ["sessions", "support_tickets"], np.array([-1, 1])
PEER_CUSTOMERS = 300


def simulated_histories(customers):
    def week(moments):
        return (moments - np.datetime64(FIRST_DAY)).dt.days // 7

    business = simulate_business(customers, seed=11)
    people = business.customers.to_pandas()
    last_week = week(people.churned_at).fillna(WEEKS).astype(int) - 1
    windows = {
        "customer_key": people.customer_id.str[1:].astype(int),
        "first_week": np.maximum(week(people.signed_up_at) + 1, last_week - 103),
        "last_week": last_week,
    }
    rows = business.activity.to_pandas()
    rows = rows.assign(customer_key=rows.customer_id.str[1:].astype(int))
    weekly = rows.groupby(["customer_key", week(rows.occurred_at).rename("week")])[SIGNALS].sum()
    return Histories.from_tables(pa.table(windows), pa.table(weekly.reset_index()), SIGNALS)


def detect_and_replay(histories):
    found = detect_deteriorations(histories, DIRECTIONS)
    replay(histories, DIRECTIONS)
    return found


def main(customers=50_000):
    histories = apart(lambda: simulated_histories(customers))
    found, ours = measure_fit(lambda: detect_and_replay(histories))
    examined = [pair for pair in zip(histories, found, strict=True) if can_be_examined(pair[0])]
    sample = examined[:: max(len(examined) // PEER_CUSTOMERS, 1)]
    expected, part = measure_fit(lambda: [pelt(series) for series, _ in sample])
    same = sum(
        np.isclose(cost(series, detection.breakpoints), cost(series, theirs))
        for (series, detection), theirs in zip(sample, expected, strict=True)
    )
    return [
        faster(
            100,
            f"Change points with weekly replay, {len(histories.values):,} weeks",
            ours,
            f"Pelt with no replay, extrapolated from {len(sample)} customers",
            part.times(len(examined) / len(sample)),
            f"same optimum for {same} of {len(sample)}",
            ("same optimum", same == len(sample)),
        )
    ]


if __name__ == "__main__":
    run_alone(main)
