"""The demo's data. Several models read each simulation, so it runs once in a build."""

from functools import cache

from attrition.simulate.business import Business, simulate_business
from attrition.simulate.pool import Pool, simulate_pool

DEMO_SEED = 1
DEMO_CUSTOMERS = 3_000


@cache
def demo_business() -> Business:
    return simulate_business(DEMO_CUSTOMERS, DEMO_SEED)


@cache
def demo_pool() -> Pool:
    return simulate_pool(DEMO_SEED)
