"""Adds up the time of each step, for each toolkit that takes it."""

import time
from collections import defaultdict
from contextlib import contextmanager

import numpy as np

BOTH, USUAL, SWAPPED = "both", "usual", "swapped"


class Clock:
    def __init__(self):
        self.spent = defaultdict(lambda: np.zeros(2))  # Wall and CPU seconds, by step and toolkit.
        self.notes = {}

    @contextmanager
    def step(self, name, toolkit=BOTH, times=1.0, note=""):
        """`times` is how much more work the step is than the part that is run."""
        began = now()
        yield
        self.add(name, toolkit, (now() - began) * times, note)

    def add(self, name, toolkit, seconds, note=""):
        self.spent[name, toolkit] += seconds
        self.notes[name, toolkit] = note

    def total(self, toolkit, without=()):
        return sum(
            seconds
            for (name, own), seconds in self.spent.items()
            if own in (BOTH, toolkit) and name not in without
        )


def now():
    return np.array([time.perf_counter(), time.process_time()])
