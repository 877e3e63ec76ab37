"""Small billing files, and a simulated business as each of its three exports."""

from functools import cache

import numpy as np
import pandas as pd

from attrition.simulate.subscribers import simulate_subscribers

AS_OF = "2024-12-31"


def later(day, months=0, days=0):
    return pd.Timestamp(day) + pd.DateOffset(months=months, days=days)


def pays(customer, first, times, amount, months=1, days=0, **more):
    """Rows of a customer who pays on a rhythm."""
    dates = [later(first, months * turn, days * turn) for turn in range(times)]
    return [
        {"customer_id": customer, "occurred_at": day, "revenue": amount} | more for day in dates
    ]


def regulars(count=4, amount=10):
    """Enough of a rhythm to be recognised, worth `count * amount` all through 2024."""
    return [row for n in range(count) for row in pays(f"r{n}", "2024-01-10", 12, amount)]


def invoice(customer, start, end, amount, billed=None, **more):
    dates = {"occurred_at": billed or start, "period_start": start, "period_end": end}
    return {"customer_id": customer, "revenue": amount} | dates | more


def saved(folder, name, rows, **keys):
    path = folder / f"{name}.csv"
    frame = pd.DataFrame(rows)
    for column in frame.columns[frame.columns.str.contains("_at$|^period_")]:
        frame[column] = pd.to_datetime(frame[column], format="mixed")
    frame.to_csv(path, index=False)
    return {f"attrition_{name}": {"path": str(path)} | keys, "attrition_as_of": AS_OF}


def mrr_by_month(replayed):
    rows = replayed.query("select period, mrr from subscriptions__mrr order by period")
    return dict(zip(rows.period.dt.strftime("%Y-%m"), rows.mrr.round(2), strict=True))


@cache
def simulated(customers=900, seed=3):
    rows = simulate_subscribers(customers, seed).to_pandas().drop(columns="segment")
    for column in rows.columns[rows.columns.str.endswith("_at")]:
        rows[column] = pd.to_datetime(rows[column])
    rows["months"] = np.where(rows.interval == "year", 12, 1)
    rows["paid_from"] = rows.trial_ends_at.fillna(rows.started_at)
    return rows


def true_mrr(subscriptions, day):
    """By customer, straight from the definition."""
    held = subscriptions[(subscriptions.paid_from <= day) & ~(subscriptions.ended_at <= day)]
    return (held.amount / held.months).groupby(held.customer_id).sum()


@cache
def simulated_invoices(until="2024-12-15"):
    rows = []
    for each in simulated().itertuples():
        for turn in range(60):
            start, end = (later(each.paid_from, each.months * n) for n in (turn, turn + 1))
            if start > pd.Timestamp(until) or start >= each.ended_at:
                break
            rows.append(invoice(each.customer_id, start, end, each.amount))
    return pd.DataFrame(rows)


def simulated_payments():
    """One in twelve goes through only on a retry, up to a week late."""
    rows, random = simulated_invoices(), np.random.default_rng(0)
    delays = random.integers(1, 8, len(rows)) * (random.random(len(rows)) < 1 / 12)
    paid_at = rows.occurred_at + pd.to_timedelta(delays, unit="D")
    return rows[["customer_id", "revenue"]].assign(occurred_at=paid_at)
