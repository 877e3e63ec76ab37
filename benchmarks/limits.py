"""`attrition run` at the stated limits: a million customers, and 500 segments.

python benchmarks/limits.py [CUSTOMERS]
"""

from commands import measure_run, orders
from verdicts import Result, run_alone

ORDERS_EACH = 10
MOST_SEGMENTS = 500


def main(customers: int = 1_000_000) -> list[Result]:
    rows = ORDERS_EACH * customers
    tenth = measure_run(orders(rows // 10, customers // 10), is_first=True)
    whole = measure_run(orders(rows, customers), is_first=True)
    divided = measure_run(orders(rows // 20, customers // 20, MOST_SEGMENTS), is_first=True)
    return [
        Result(
            f"{rows:,} CSV rows, {customers:,} customers",
            whole,
            "a tenth of both",
            tenth,
            target="6 times its time, under 6 GB",
            is_met=whole.seconds <= 6 * tenth.seconds and whole.gigabytes < 6,
        ),
        Result(f"{MOST_SEGMENTS} segments, {rows // 20:,} rows", divided),
    ]


if __name__ == "__main__":
    run_alone(main)
