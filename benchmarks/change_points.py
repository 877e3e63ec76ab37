"""Change points with the weekly replay, against ruptures' Pelt on full histories alone.

Usage: python benchmarks/change_points.py [customers]
"""

import sys
import time
from itertools import pairwise

import numpy as np
import pyarrow as pa
from ruptures import Pelt

from attrition.churn.changes.hindsight import detect_deteriorations
from attrition.churn.changes.histories import MINIMUM_WEEKS, Histories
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


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def scaled(series):
    varying = series[:, series.std(axis=0) > 0]
    return varying / varying.std(axis=0)


def penalty(series):
    return (series.shape[1] + 1) * np.log(len(series))


def pelt(series):
    return Pelt(model="l2", min_size=1, jump=1).fit(series).predict(pen=penalty(series))[:-1]


def cost(series, breakpoints):
    spans = pairwise([0, *breakpoints, len(series)])
    errors = sum((end - start) * series[start:end].var(axis=0).sum() for start, end in spans)
    return errors + penalty(series) * len(breakpoints)


def main(customers=50_000):
    histories = simulated_histories(int(customers))
    found, hindsight = timed(lambda: detect_deteriorations(histories, DIRECTIONS))
    _, weekly = timed(lambda: replay(histories, DIRECTIONS))

    examined = [
        (scaled(series), detection.breakpoints)
        for series, detection in zip(histories, found, strict=True)
        if len(series) >= MINIMUM_WEEKS and detection.status != "flat"
    ]
    sample = examined[:: max(len(examined) // PEER_CUSTOMERS, 1)]
    theirs, seconds = timed(lambda: [pelt(series) for series, _ in sample])
    peer = seconds * len(examined) / len(sample)
    same = sum(
        np.isclose(cost(series, ours), cost(series, other))
        for (series, ours), other in zip(sample, theirs, strict=True)
    )

    print(f"{len(histories.length):,} customers, {len(histories.values):,} weeks; CPU seconds")
    print(f"{'Pelt, full histories':<24}{peer:>9.1f}  extrapolated from {len(sample)} customers")
    print(f"{'Hindsight':<24}{hindsight:>9.1f}  same optimum for {same} of {len(sample)}")
    print(f"{'Weekly replay':<24}{weekly:>9.1f}")
    print(f"{'Pelt over both':<24}{peer / (hindsight + weekly):>9.0f}  times")


if __name__ == "__main__":
    main(*sys.argv[1:])
