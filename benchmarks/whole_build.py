"""A cold `dbt build` on the demo, and on Parquet files of a simulated business.

python benchmarks/whole_build.py [CUSTOMERS ...]
"""

import json
import sys
import tempfile
from pathlib import Path

from measure import measure, measure_dbt

SLOWEST = 8
# In a process of its own, so that the simulator's memory is not counted as the build's.
SIMULATE = """
import sys
import pyarrow.parquet as pq
from attrition.simulate.business import simulate_business
business = simulate_business(int(sys.argv[1]), seed=11)
pq.write_table(business.activity, sys.argv[2])
pq.write_table(business.customers, sys.argv[3])
"""


def simulated_inputs(customers: int, folder: Path) -> dict[str, object]:
    activity, people = folder / "activity.parquet", folder / "customers.parquet"
    measure([sys.executable, "-c", SIMULATE, customers, activity, people])
    signals = ["sessions", "support_tickets", "discount"]
    return {
        "attrition_activity": {"path": str(activity), "signals": signals},
        "attrition_customers": {"path": str(people), "attributes": ["channel", "seats"]},
    }


def main(sizes: list[int]) -> None:
    for customers in sizes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            variables = simulated_inputs(customers, folder) if customers else {}
            cost = measure_dbt(folder, variables, "build")
            nodes = json.loads((folder / "target/run_results.json").read_bytes())["results"]
        print(
            f"{f'{customers:,} customers' if customers else 'Demo':<20}{cost}  {len(nodes)} nodes"
        )
        for node in sorted(nodes, key=lambda node: -node["execution_time"])[:SLOWEST]:
            print(f"    {node['execution_time']:5.1f} s  {node['unique_id']}", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [0, 5_000, 50_000])
