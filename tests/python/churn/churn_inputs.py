"""Input files for the churn builds, with a segment for each case."""

import numpy as np
import pandas as pd

AS_OF = pd.Timestamp("2024-06-30")
CHURN = "+churn_notes +churn__scores +churn__hazard_ratios +churn__change_points "
CHURN += "+churn__lapsed_customers +churn__model_comparison +churn__model_calibration "
CHURN += "+churn__proportional_hazards +churn__cumulative_incidence +churn__revenue_at_risk"
CHURN += " +churn_route_notes +churn__routes +churn__route_profiles"


def day(week):
    """A day in the middle of a week; week -1 ends on the as-of date."""
    return AS_OF + pd.Timedelta(days=7 * int(week) + 4)


def write_once(path, rows):
    """Workers share a folder, so that they share a build."""
    draft = path.with_name(f"{path.name}.{np.random.default_rng().integers(1 << 60)}")
    pd.DataFrame(rows).to_csv(draft, index=False)
    draft.replace(path)
    return str(path)


def churners():
    """Customers and activity with churn dates, signals and no revenue."""
    customers, activity = [], []
    for number, (segment, start, end, visits) in enumerate([*_random(), *_regular(), *_invoiced()]):
        who = {"segment": segment, "customer_id": f"{segment} {number}"}
        churned_at = day(end) if end < 0 else None
        customers.append(who | {"signed_up_at": day(start), "churned_at": churned_at})
        activity += [who | {"occurred_at": day(week)} | signals for week, signals in visits.items()]
    return customers, pd.DataFrame(activity).fillna(0).assign(zero=0)


def _random():
    """Complaints rise in the four weeks before a loss."""
    random = np.random.default_rng(1)
    sizes = {"ordinary": 400, "no events": 40, "thirty": 30, "same week": 40, "no activity": 300}
    for segment, size in sizes.items():
        for _ in range(size):
            start = random.integers(-120, 0)
            end = start + {"no events": 999, "same week": 0}.get(segment, random.geometric(0.02))
            visits = {
                week: {"Owner's complaints": random.poisson(4 if end - week < 4 else 0.1)}
                for week in range(max(start, -100), min(end + 1, 0))
                if segment != "no activity" and random.random() < 0.5
            }
            yield segment, start, end, visits


def _regular():
    """A visit every week. In `planted`, even customers fall silent 20 weeks before the end."""
    random = np.random.default_rng(1)
    for segment, size in {"planted": 200, "alike": 150, "all stay": 60, "few": 30}.items():
        for number in range(size):
            start = random.integers(-100, -70)
            end = 0 if segment == "all stay" or number % 5 == 0 else start + 60
            silent = 20 if segment == "planted" and number % 2 == 0 else 0
            yield segment, start, end, {week: {"spend": 1} for week in range(start, end - silent)}


def _invoiced():
    """An invoice a month. At each renewal 4% leave, whatever came before."""
    random = np.random.default_rng(1)
    for _ in range(800):
        start = random.integers(-100, 0)
        months = np.arange(random.geometric(0.04) + 1)
        *paid, end = start + (random.random() + months * 52 / 12).astype(int)
        yield "invoiced", start, end, {week: {} for week in paid if week < 0}
