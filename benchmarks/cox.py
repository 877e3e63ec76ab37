"""The time-varying Cox fit against lifelines, on the same seeded weekly panel.

python benchmarks/cox.py [CUSTOMERS]
"""

import sys
import time

import numpy as np
import pandas as pd
from lifelines import CoxTimeVaryingFitter

from attrition.churn.cox import fit_cox

NAMES = [f"x{number}" for number in range(18)]


def weekly_panel(customers: int) -> pd.DataFrame:
    random = np.random.default_rng(3)
    weeks = random.integers(1, 160, customers)
    customer = np.repeat(np.arange(customers), weeks)
    covariates = random.normal(size=(len(customer), len(NAMES)))
    hazard = 0.012 * np.exp(covariates @ np.linspace(-0.2, 0.2, len(NAMES)))
    panel = pd.DataFrame(covariates, columns=NAMES)
    panel["id"], panel["event"] = customer, random.random(len(customer)) < hazard
    panel["start"] = panel.groupby("id").cumcount()
    panel["stop"] = panel.start + 1
    return panel[panel.groupby("id").event.cumsum() == panel.event]


def main(customers: int = 50_000) -> None:
    panel = weekly_panel(customers)
    began = time.process_time()
    ours = fit_cox(*(panel[part].to_numpy() for part in ("start", "stop", "event", NAMES)), NAMES)
    between = time.process_time()
    peer = CoxTimeVaryingFitter().fit(panel, event_col="event", id_col="id")
    seconds, peer_seconds = between - began, time.process_time() - between

    difference = np.abs(ours.coefficients - peer.params_.to_numpy()).max()
    print(f"{len(panel):,} weeks, {len(NAMES)} covariates; coefficients within {difference:.0e}")
    print(f"{'lifelines':<12}{peer_seconds:7.1f} CPU s")
    print(f"{'Attrition':<12}{seconds:7.1f} CPU s  {peer_seconds / seconds:.1f} times as fast")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
