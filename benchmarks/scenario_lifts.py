"""Each scenario's lift against that of the same simulated business rerun with the lever changed.

Run from the project's folder: PYTHONPATH=tests/python python benchmarks/scenario_lifts.py
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from lever_cases import SCENARIOS, Shop, Subscribers, lifts_over_truth
from replayed_sql import ReplayedSql

SEEDS = (1, 2, 3)
RERUN_CUSTOMERS = 60_000
BUSINESSES = {
    "shop, one rate of leaving": Shop(),
    "shop, seasonal and growing": Shop(season=0.4, growth=0.3),
    "shop, customers differ": Shop(leaving=0.1, frailty=1),
    "shop, customers settle in": Shop(leaving=0.03, early_leaving=0.12),
    "shop, small": Shop(customers=3_000),
    "subscriptions, monthly": Subscribers(yearly_share=0),
    "subscriptions, yearly too, with returns": Subscribers(returning=0.15),
    "subscriptions, customers differ": Subscribers(frailty=0.5),
}


def errors(name, business):
    for seed in SEEDS:
        seeded = replace(business, seed=seed)
        with TemporaryDirectory() as folder:
            replay = ReplayedSql(
                seeded.variables(Path(folder)) | {"attrition_scenarios": SCENARIOS}
            )
            for (scenario, metric), ratio in lifts_over_truth(
                seeded, replay, RERUN_CUSTOMERS
            ).items():
                yield name, scenario, metric, ratio - 1


if __name__ == "__main__":
    wanted = "".join(sys.argv[1:2])
    rows = [
        row for name, each in BUSINESSES.items() if wanted in name for row in errors(name, each)
    ]
    table = pd.DataFrame(rows, columns=["business", "scenario", "metric", "error"])
    by_case = table.groupby(["business", "scenario"], sort=False).error
    for title, summary in (("Mean error", "mean"), ("Largest error", lambda e: max(e, key=abs))):
        print(title, by_case.agg(summary).unstack().map("{:+.0%}".format).to_string(), sep="\n")
