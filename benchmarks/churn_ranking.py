"""Ranks customers by the chance of 13 silent weeks, against BG/NBD and recency alone.

python benchmarks/churn_ranking.py

Each row is a build as of a past date. The customers it scores are compared with what the file
shows for the 13 weeks that followed. The peers see the same rows.
"""

import numpy as np
import pandas as pd
from measure import DATA
from scipy.optimize import minimize
from scipy.special import betaln, gammaln
from warehouse import built

from attrition.arrays import Floats
from attrition.churn.panel import HORIZON_WEEKS
from attrition.churn.risk.concordance import concordance

CASES = {
    "online_retail_ii/activity.csv": ["2010-12-08", "2011-03-10", "2011-06-09", "2011-09-09"],
    "contributors/rails.csv": ["2018-12-31"],
    "contributors/curl.csv": ["2022-12-31"],
}


def bg_nbd_silence(repeats: Floats, last: Floats, age: Floats) -> Floats:
    """Fit BG/NBD by maximum likelihood, and return the chance of no purchase in the horizon.

    `last` and `age` are the weeks from the first purchase to the latest, and to today.
    """

    def log_likelihoods(logs: Floats, until: Floats) -> Floats:
        r, alpha, a, b = np.exp(logs)
        common = gammaln(r + repeats) - gammaln(r) + r * np.log(alpha) - betaln(a, b)
        alive = betaln(a, b + repeats) - (r + repeats) * np.log(alpha + until)
        gone = betaln(a + 1, b + repeats.clip(1) - 1) - (r + repeats) * np.log(alpha + last)
        total: Floats = common + np.logaddexp(alive, np.where(repeats > 0, gone, -np.inf))
        return total

    best = minimize(lambda logs: -log_likelihoods(logs, age).mean(), np.zeros(4), tol=1e-9).x
    # The same history with a longer silence at its end, given the history so far.
    chance: Floats = np.exp(log_likelihoods(best, age + HORIZON_WEEKS) - log_likelihoods(best, age))
    return chance


def compare(name: str, as_of: str) -> dict[str, object]:
    rows = pd.read_csv(DATA / name, dtype={"customer_id": str}, parse_dates=["occurred_at"])
    rows["week"] = (rows["occurred_at"].dt.normalize() - pd.Timestamp(as_of)).dt.days / 7
    past = rows[rows["week"] <= 0].groupby("customer_id")["week"].agg(["min", "max", "nunique"])
    history = (past["nunique"] - 1, past["max"] - past["min"], -past["min"])
    past["bg_nbd"] = bg_nbd_silence(*(each.to_numpy(float) for each in history))
    past["recency"] = -past["max"]

    variables = {"attrition_activity": str(DATA / name), "attrition_as_of": as_of}
    with built(variables, "+churn__scores") as db:
        scored = db.sql("from churn__scores").df().set_index("customer_id").join(past)
    returned = rows.loc[rows["week"].between(0, HORIZON_WEEKS, "right"), "customer_id"]
    lost = ~scored.index.isin(returned)
    ours, *peers = (
        concordance(np.ones(len(lost), np.int64), lost, scored[column].to_numpy())
        for column in ("churn_probability", "bg_nbd", "recency")
    )
    assert ours
    result = {
        "data": name,
        "as of": as_of,
        "customers": len(lost),
        "model": scored["model"].iloc[0],
    }
    result |= {"AUC": ours.value}
    for label, peer in zip(("BG/NBD", "recency"), peers, strict=True):
        assert peer
        gain = ours - peer
        result[f"over {label}"] = f"{gain.value:+.3f} ± {1.96 * gain.standard_error:.3f}"
    means = {"predicted": scored["churn_probability"], "BG/NBD predicted": scored["bg_nbd"]}
    return result | {label: each.mean() for label, each in means.items()} | {"lost": lost.mean()}


def main() -> None:
    results = [compare(name, day) for name in CASES for day in CASES[name]]
    print(pd.DataFrame(results).round(3).to_string(index=False))


if __name__ == "__main__":
    main()
