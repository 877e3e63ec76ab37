"""The time-varying Cox fit against lifelines, on the same seeded weekly panel.

python benchmarks/cox.py [CUSTOMERS]
"""

import numpy as np
import pandas as pd
from lifelines import CoxTimeVaryingFitter
from measure import apart, median_fit
from verdicts import Result, faster, run_alone

from attrition.churn.cox.fit import fit_cox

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


def main(customers: int = 50_000) -> list[Result]:
    panel = apart(lambda: weekly_panel(customers))
    parts = ("start", "stop", "event", NAMES)
    found, ours = median_fit(
        lambda: fit_cox(*(panel[part].to_numpy() for part in parts), NAMES).coefficients
    )
    expected, peer = median_fit(
        lambda: CoxTimeVaryingFitter().fit(panel, event_col="event", id_col="id").params_
    )
    difference = np.abs(found - expected.to_numpy()).max()
    work = f"Time-varying Cox, {len(panel):,} weeks, {len(NAMES)} covariates"
    accuracy = f"coefficients within {difference:.0e}"
    return [faster(10, work, ours, "lifelines", peer, accuracy, ("within 1e-6", difference < 1e-6))]


if __name__ == "__main__":
    run_alone(main)
