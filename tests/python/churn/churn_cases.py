"""Weekly panels with a known hazard, for testing the churn fits without dbt."""

import numpy as np
import pandas as pd

from attrition.churn.panel import NEVER, Panel
from attrition.churn.segments import Segment

NO_ATTRIBUTES = pd.DataFrame(
    columns=["customer", "attribute", "attribute_value", "attribute_number"]
)


def simulate(customers, hazard, seed=0, weeks=80, **behaviour):
    """`hazard` maps a flag that is redrawn every week, and tenure, to a weekly chance of churn.

    Each of `behaviour` has a row for each customer and a column for each week up to week 0.
    """
    random = np.random.default_rng(seed + 1000)
    week = np.broadcast_to(np.arange(-weeks, 1), (customers, weeks + 1))
    tenure = week - random.integers(-weeks, 0, (customers, 1))
    bad_week = random.random(week.shape) < 0.2
    leaves = (random.random(week.shape) < hazard(bad_week, tenure)) & (tenure >= 0) & (week < 0)
    churn_week = np.where(leaves, week, NEVER).min(axis=1)
    rows = (tenure >= 0) & (week <= churn_week[:, None])
    customer = np.nonzero(rows)[0]
    panel = Panel(
        customer=customer,
        week=week[rows],
        start=tenure[rows],
        stop=tenure[rows] + 1,
        event_week=churn_week[customer],
        behaviour={"bad_week": bad_week[rows], "spend": random.lognormal(0, 2, rows.sum())}
        | {name: values[rows] for name, values in behaviour.items()},
    )
    return Segment("all", False, panel, panel, NO_ATTRIBUTES, np.arange(customers))


def table(rows, kind):
    return pd.DataFrame(row for row in rows if row["kind"] == kind)
