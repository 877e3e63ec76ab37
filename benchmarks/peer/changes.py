"""Change points with ruptures. A weekly replay is the detector run again on each week's history."""

from itertools import pairwise

import numpy as np
from ruptures import KernelCPD, Pelt

from peer.clock import SWAPPED, USUAL

MINIMUM_WEEKS, LONGEST = 8, 104
REPLAY = {USUAL: "Weekly replay, Pelt", SWAPPED: "Weekly replay, KernelCPD"}
PELT_CUSTOMERS, PELT_REPLAYS, KERNEL_REPLAYS = 200, 300, 30_000


def can_be_examined(series):
    return len(series) >= MINIMUM_WEEKS and np.ptp(series, axis=0).any()


def scaled(series):
    """The signals that vary, and Schwarz's penalty."""
    spread = series.std(axis=0)
    varying = series[:, spread > 0] / spread[spread > 0]
    return varying, (varying.shape[1] + 1) * np.log(len(series))


def pelt(series):
    """With the defaults, jump=5 and min_size=2, it misses the optimum."""
    signal, penalty = scaled(series)
    return Pelt(model="l2", min_size=1, jump=1).fit(signal).predict(pen=penalty)[:-1]


def kernel(series):
    signal, penalty = scaled(series)
    return KernelCPD(kernel="linear", min_size=1).fit(signal).predict(pen=penalty)[:-1]


def cost(series, breakpoints):
    signal, penalty = scaled(series)
    spans = pairwise([0, *breakpoints, len(signal)])
    errors = sum((end - start) * signal[start:end].var(axis=0).sum() for start, end in spans)
    return errors + penalty * len(breakpoints)


def histories(people, weekly, watched):
    """Each customer's last 104 whole weeks."""
    values = weekly[watched].to_numpy()
    end = people.first_row + people.weeks - people.churn.notna()
    start = np.maximum(people.first_row + 1, end - LONGEST)
    return {key: values[a:b] for key, a, b in zip(people.index, start, end, strict=True)}


def change_points(people, weekly, watched, clock):
    """Each customer's breakpoints by KernelCPD, and a sample's by Pelt."""
    with clock.step("Weekly series"):
        everyone = histories(people, weekly, watched)
        series = {key: each for key, each in everyone.items() if can_be_examined(each)}
    with clock.step("Change points, KernelCPD", SWAPPED):
        by_kernel = {key: kernel(each) for key, each in series.items()}
    sample = evenly(sorted(series, key=lambda key: len(series[key])), PELT_CUSTOMERS)
    note = f"from {PELT_CUSTOMERS} customers a segment"
    with clock.step("Change points, Pelt", USUAL, len(series) / len(sample), note):
        by_pelt = {key: pelt(series[key]) for key in sample}

    # The last week's answer is the one above.
    runs = [(end, key) for key, each in series.items() for end in range(MINIMUM_WEEKS, len(each))]
    runs.sort()
    for toolkit, detect, size in ((USUAL, pelt, PELT_REPLAYS), (SWAPPED, kernel, KERNEL_REPLAYS)):
        part = evenly(runs, size)
        note = f"from {size:,} customer weeks a segment"
        with clock.step(REPLAY[toolkit], toolkit, len(runs) / len(part), note):
            for end, key in part:
                if can_be_examined(so_far := series[key][:end]):
                    detect(so_far)
    return by_kernel, by_pelt


def evenly(items, size):
    """Of items in order of length, a sample whose lengths are in the same proportions."""
    size = min(size, len(items))
    return [items[int((index + 0.5) * len(items) / size)] for index in range(size)]
