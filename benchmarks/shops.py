"""Made-up orders of any size, for the benchmarks of speed.

python benchmarks/shops.py PATH ROWS CUSTOMERS SEGMENTS YEARS
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

END = np.datetime64("2025-01-01", "s")
SECONDS_A_YEAR = 31_557_600
MEAN_YEARS_OF_LIFE = 1.5


def write_orders(
    path: Path, rows: int, customers: int, segments: int = 1, years: float = 3, seed: int = 0
) -> Path:
    """A CSV of exactly so many orders, customers and segments, in time order to the end of 2024.

    Customers arrive at a growing pace, buy at rates of their own, and leave. The segments are drawn
    last, so the same rows and customers give the same orders however many segments there are.
    """
    if not segments <= customers <= rows:
        raise ValueError("Each segment needs a customer, and each customer an order")
    random = np.random.default_rng(seed)
    arrives = years * np.sort(random.random(customers)) ** 0.8
    stays = np.minimum(random.exponential(MEAN_YEARS_OF_LIFE, customers), years - arrives)
    appetite = random.gamma(1.2, size=customers) * stays
    repeats = random.multinomial(rows - customers, appetite / appetite.sum())
    buyer = np.concatenate([np.arange(customers), np.repeat(np.arange(customers), repeats)])
    years_in = arrives[buyer]
    years_in[customers:] += stays[buyer[customers:]] * random.random(rows - customers)
    seconds_ago = 1 + ((years - years_in) * SECONDS_A_YEAR).astype(np.int64)
    revenue = random.lognormal(3.6, 0.6, customers)[buyer] * random.gamma(6, 1 / 6, rows)

    # The second segment is half the size of the first, the third a third, and so on.
    size = 1 / np.arange(1, segments + 1)
    segment = random.choice(segments, customers, p=size / size.sum())
    segment[random.choice(customers, segments, replace=False)] = np.arange(segments)
    names = pa.array([f"Store {number + 1:03}" for number in range(segments)])

    orders = pa.table(
        {
            "customer_id": buyer + 100_001,
            "occurred_at": END - seconds_ago,
            "revenue": np.round(revenue + 1, 2),
            "segment": pa.DictionaryArray.from_arrays(segment[buyer].astype(np.int32), names),
        }
    )
    plain = csv.WriteOptions(quoting_style="none", quoting_header="none")
    csv.write_csv(orders.take(np.argsort(-seconds_ago, kind="stable")), path, plain)
    return path


if __name__ == "__main__":
    write_orders(Path(sys.argv[1]), *map(int, sys.argv[2:]))
