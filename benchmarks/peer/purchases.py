"""BG/NBD with Gamma-Gamma by plain maximum likelihood, written apart from the product's own."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import betaln, gammaln, hyp2f1


def standard_models(past):
    """`past` has customer_id, day (0 is the as-of date) and revenue, a row for each such day."""
    customers = past.sort_values("day").groupby("customer_id")
    repeats = customers.size().to_numpy() - 1.0
    age = -customers["day"].min().to_numpy() / 7
    latest = age + customers["day"].max().to_numpy() / 7

    def log_likelihoods(logs, until):
        r, alpha, a, b = np.exp(logs)
        common = gammaln(r + repeats) - gammaln(r) + r * np.log(alpha) - betaln(a, b)
        alive = betaln(a, b + repeats) - (r + repeats) * np.log(alpha + until)
        gone = betaln(a + 1, b + repeats.clip(1) - 1) - (r + repeats) * np.log(alpha + latest)
        return common + np.logaddexp(alive, np.where(repeats > 0, gone, -np.inf)), common + alive

    best = _fit(lambda logs: log_likelihoods(logs, age)[0], 4)
    r, alpha, a, b = np.exp(best)
    whole, alive = log_likelihoods(best, age)
    found = pd.DataFrame(index=customers.size().index)
    # The same history with a longer silence at its end, given the history so far.
    found["silence"] = np.exp(log_likelihoods(best, age + 13)[0] - whole)

    spend, first = customers["revenue"].sum().to_numpy(), customers["revenue"].first().to_numpy()
    sizes = {"all": _order_size(repeats + 1, spend), "repeat": _order_size(repeats, spend - first)}
    for weeks in (13, 52):
        z, c = weeks / (alpha + age + weeks), a + b + repeats - 1
        remaining = hyp2f1(a + b - 1 - r, a - 1, c, z) * (1 - z) ** (a - 1)
        orders = np.exp(alive - whole) * c / (a - 1) * (1 - remaining)
        for name, size in sizes.items():
            found[f"{name} {weeks}"] = orders * size
    return found


def _order_size(orders, spend):
    seen = (orders > 0) & (spend > 0)
    unit = np.median(spend[seen] / orders[seen])
    count, total = orders[seen], spend[seen] / unit

    def log_likelihoods(logs):
        p, q, gamma = np.exp(logs) + np.array([0, 1, 0])
        share = total / (gamma + total)
        return p * count * np.log(share) + q * np.log1p(-share) - betaln(p * count, q)

    p, excess, gamma = np.exp(_fit(log_likelihoods, 3))
    return p * (gamma * unit + spend.clip(0)) / (p * orders + excess)


def _fit(log_likelihoods, size):
    def loss(logs):
        return -log_likelihoods(logs).mean()

    return minimize(loss, np.full(size, 0.1), bounds=[(-9, 9)] * size, tol=1e-11).x
