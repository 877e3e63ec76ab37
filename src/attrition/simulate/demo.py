"""The demo's data. Several models read each simulation, so it runs once in a build."""

from functools import cache

import pyarrow as pa

from attrition.simulate.business import Business, simulate_business
from attrition.simulate.pool import Pool, simulate_pool
from attrition.simulate.subscribers import simulate_subscribers

DEMO_SEED = 1


@cache
def demo_business(customers: int) -> Business:
    return simulate_business(customers, DEMO_SEED)


def demo_subscribers(customers: int) -> pa.Table:
    """A further segment, a third the size of the shop's two."""
    return simulate_subscribers(customers // 3, DEMO_SEED)


@cache
def demo_pool() -> Pool:
    return simulate_pool(DEMO_SEED)
