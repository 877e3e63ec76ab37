"""Runs the speed benchmarks, or those named, and prints one table. Use an idle Linux machine.

python benchmarks/run.py [NAME ...]

Seconds are wall time. A build's memory is the peak of its process. A fit runs on one core, and
its memory is what it adds to its input.
"""

import importlib
import sys
import time

from measure import apart
from verdicts import print_table

NAMES = (
    "small_shops",
    "limits",
    "whole_build",
    "cox",
    "survival_trees",
    "change_points",
    "forecast_grid",
    "cohort_panel",
    "ledger_verify",
)


def main(names: list[str]) -> None:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {min(unknown)}. Choose from {', '.join(NAMES)}.")
    results, failed = [], []
    for name in names or NAMES:
        print(f"\n== {name}", flush=True)
        began = time.perf_counter()
        try:
            results += apart(lambda name=name: importlib.import_module(name).main())
        except SystemExit:
            failed.append(name)
        print(f"{name} took {time.perf_counter() - began:.0f} s", flush=True)
    print_table(results)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")
    if any(result.is_met is not None and not result.is_met for result in results):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main(sys.argv[1:])
