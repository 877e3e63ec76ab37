"""A cold `dbt build` on the demo and on two sizes of a simulated business, beside its peers.

python benchmarks/whole_build.py [CUSTOMERS]

The peers are the analysis in peer/, with the usual libraries and with faster ones swapped in. They
run in one process, share the steps that are alike, and let the tree libraries use every core.
Simulating the larger business takes 9 GB.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import RELEASE, released_project
from measure import Cost, apart, measure_dbt
from peer.clock import SWAPPED, USUAL
from verdicts import Result, faster, run_alone
from warehouse import Build, business_inputs, default_build
from whole_build_peer import run_peer

PEERS = {
    USUAL: ("lifelines, scikit-survival, Pelt", 30),
    SWAPPED: ("lifelines, xgboost, KernelCPD", 3),
}
FEWEST_WEEKS, MOST_GROWTH = 2_400_000, 12


def customer_weeks(build: Build) -> int:
    with build.connect() as db:
        query = (
            "select sum(coalesce(churn_week, -1) + 1 - start_week) from main_internal.churn_spells"
        )
        return db.sql(query).fetchall()[0][0]


def beside_peers(customers: int) -> list[Result]:
    build, inputs = default_build(customers), business_inputs(customers)
    ours, run = build.cost, apart(lambda: run_peer(build, inputs))
    print(f"{'Step of the peers':<44}{'Peer':<9}{'Seconds':>9}{'CPU s':>9}  Extrapolated")
    for name, toolkit, seconds, cpu_seconds, note in run.steps:
        print(f"{name:<44}{toolkit:<9}{seconds:>9,.1f}{cpu_seconds:>9,.1f}  {note}")
    agreement = run.agreement
    print(f"Beside the swapped peer: {agreement['scores']}; {agreement['routes']}")
    accuracy = {
        USUAL: f"{agreement['coefficients']}; {agreement[USUAL]}",
        SWAPPED: f"{agreement['concordance']}; {agreement[SWAPPED]}",
    }
    results, cores = [], len(os.sched_getaffinity(0))
    for toolkit, (name, times) in PEERS.items():
        whole, part = (Cost(*run.totals[toolkit, each], run.gigabytes) for each in (True, False))
        print(
            f"Spread perfectly over {cores} cores, the {toolkit} peer would take "
            f"{whole.cpu_seconds / cores / ours.seconds:,.1f} times as long as the build"
        )
        name += "; partly extrapolated"
        # The swapped peer extrapolates only its replay.
        rest = "the same, without its weekly replay" + "; partly extrapolated" * (toolkit == USUAL)
        results += [
            faster(times, "The same build", ours, name, whole, accuracy[toolkit]),
            Result("The same build", ours, rest, part),
        ]
    return results


def beside_release(customers: int) -> Result:
    ours = default_build(customers).cost
    with TemporaryDirectory() as folder:
        inputs = business_inputs(customers)
        released = measure_dbt(Path(folder), inputs, "build", project=released_project())
    is_met = ours.seconds <= released.seconds and ours.gigabytes <= released.gigabytes
    return Result("The same build", ours, RELEASE, released, "", "no slower or larger", is_met)


def main(customers: int = 50_000) -> list[Result]:
    demo, usual = (default_build(size, runs=3) for size in (None, customers))
    large = default_build(10 * customers)
    weeks, large_weeks = apart(lambda: (customer_weeks(usual), customer_weeks(large)))
    cost = usual.cost
    time_growth, memory_growth = (
        large.cost.seconds / cost.seconds,
        large.cost.gigabytes / cost.gigabytes,
    )
    return [
        Result("Demo build", demo.cost, target="40 s", is_met=demo.cost.seconds <= 40),
        Result(
            f"Build, {customers:,} customers, {weeks:,} weeks",
            cost,
            target=f"60 s, 4 GB, {FEWEST_WEEKS:,} weeks",
            is_met=cost.seconds <= 60 and cost.gigabytes <= 4 and weeks >= FEWEST_WEEKS,
        ),
        beside_release(customers),
        *beside_peers(customers),
        Result(
            f"Build, {10 * customers:,} customers, {large_weeks:,} weeks",
            large.cost,
            accuracy=f"tenfold: time {time_growth:.1f} times, memory {memory_growth:.1f} times",
            target=f"at most {MOST_GROWTH} times",
            is_met=max(time_growth, memory_growth) <= MOST_GROWTH,
        ),
    ]


if __name__ == "__main__":
    run_alone(main)
