"""Builds in scratch folders, for benchmarks that time them or read their tables."""

import json
import pickle
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
from measure import SCRATCH, Cost, apart, measure_dbt

SIGNALS, ATTRIBUTES = ["sessions", "support_tickets", "discount"], ["channel", "seats"]
SLOWEST = 6


@dataclass(frozen=True)
class Build:
    folder: Path
    cost: Cost

    def connect(self) -> duckdb.DuckDBPyConnection:
        return duckdb.connect(self.folder / "attrition.duckdb", read_only=True)


@contextmanager
def built(variables: Mapping[str, object], select: str) -> Iterator[duckdb.DuckDBPyConnection]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # `build` and not `run`, since the forecast needs its seed.
        untested = ("--exclude-resource-types", "test unit_test")
        cost = measure_dbt(folder, variables, "build", "--select", select, *untested)
        with Build(folder, cost).connect() as db:
            yield db


def default_build(customers: int | None, runs: int = 1) -> Build:
    """A cold `dbt build` on Parquet files of a simulated business, or else on the demo.

    The cost is that of the middle run. Later calls for the same size get the same build.
    """
    folder = SCRATCH / str(customers)
    record = folder / "cost.pickle"
    if not record.exists():
        costs = [_cold_build(folder, customers) for _ in range(runs)]
        record.write_bytes(pickle.dumps(sorted(costs, key=lambda cost: cost.seconds)[runs // 2]))
        nodes = json.loads((folder / "target/run_results.json").read_bytes())["results"]
        for node in sorted(nodes, key=lambda node: -node["execution_time"])[:SLOWEST]:
            print(f"    {node['execution_time']:5.1f} s  {node['unique_id']}", flush=True)
    return Build(folder, pickle.loads(record.read_bytes()))


def _cold_build(folder: Path, customers: int | None) -> Cost:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    cost = measure_dbt(folder, business_inputs(customers) if customers else {}, "build")
    print(f"{f'{customers:,} customers' if customers else 'Demo':<20}{cost}", flush=True)
    return cost


def business_inputs(customers: int) -> dict[str, object]:
    """The variables for Parquet files of a simulated business."""
    activity = SCRATCH / f"activity_{customers}.parquet"
    people = SCRATCH / f"customers_{customers}.parquet"

    def write() -> None:
        import pyarrow.parquet as pq

        from attrition.simulate.business import simulate_business

        business = simulate_business(customers, seed=11)
        pq.write_table(business.activity, activity)
        pq.write_table(business.customers, people)

    if not people.exists():
        apart(write)
    return {
        "attrition_activity": {"path": str(activity), "signals": SIGNALS},
        "attrition_customers": {"path": str(people), "attributes": ATTRIBUTES},
    }
