"""The demo's data. Several models read each simulation, so it runs once in a build."""

from functools import cache

from attrition.simulate.business import Business, simulate_business
from attrition.simulate.pool import Pool, simulate_pool

DEMO_SEED = 1


@cache
def demo_business(customers: int) -> Business:
    return simulate_business(customers, DEMO_SEED)


@cache
def demo_pool() -> Pool:
    return simulate_pool(DEMO_SEED)
