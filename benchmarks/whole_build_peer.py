"""Runs the analysis in peer/ on a build's input, and compares the two sets of answers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from measure import peak_gigabytes
from peer import changes, hazards, risk, routes, weeks
from peer.clock import SWAPPED, USUAL, Clock
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

MARTS = ("hazard_ratios", "model_comparison", "change_points", "scores")
NOT_CLUSTERS = ["Early life", "Unclassified"]


@dataclass(frozen=True)
class PeerRun:
    steps: list[tuple[str, str, float, float, str]]  # Name, toolkit, wall, CPU, extrapolation.
    totals: dict[tuple[str, bool], np.ndarray]  # By toolkit, and whether the replay is in.
    gigabytes: float
    agreement: dict[str, str]


def run_peer(build, inputs) -> PeerRun:
    threadpool_limits(1, "blas")  # As in the build: on matrices this narrow more threads only spin.
    with build.connect() as db:
        marts = {name: db.sql(f"from churn__{name}").df() for name in MARTS}
        marts["watched"] = db.sql(
            "from main_internal.churn_signal_directions where direction != 0"
        ).df()
    clock, pairs = Clock(), []
    with clock.step("Reading and weekly totals"):
        people, weekly = weeks.read(inputs)
    with clock.step("Weekly covariates"):
        panel, values = weeks.covariates(people, weekly)
    for segment, members in people.groupby("segment"):
        ours = {name: mart[mart.segment == segment] for name, mart in marts.items()}
        is_own = panel.segment == segment
        rows = (table[is_own].reset_index(drop=True) for table in (panel, values))
        pairs.append(_models(*rows, members, ours, clock) | _paths(members, weekly, ours, clock))
    steps = [(*key, *seconds, clock.notes[key]) for key, seconds in clock.spent.items()]
    totals = {
        (toolkit, has_replay): clock.total(toolkit, () if has_replay else [changes.REPLAY[toolkit]])
        for toolkit in (USUAL, SWAPPED)
        for has_replay in (True, False)
    }
    found = {name: np.concatenate([pair[name] for pair in pairs]) for name in pairs[0]}
    return PeerRun(steps, totals, peak_gigabytes(), _agreement(found))


def _models(panel, values, members, ours, clock):
    ratios, comparison = ours["hazard_ratios"], ours["model_comparison"]
    covariates = list(ratios.covariate[ratios.model == "time_varying"])
    violator = next(iter(ratios.stratified_on.dropna()), None)
    with clock.step("Hazard ratios, lifelines"):
        coefficients = hazards.hazard_ratios(panel, values, covariates, violator)
    winner = comparison.model[comparison.is_winner].iloc[0]
    concordances, scores = risk.compare_and_score(panel, values, winner, clock)

    own = ratios.set_index(["model", "covariate"]).coefficient
    gains = comparison.set_index(["split", "model", "protocol"]).concordance - pd.Series(
        concordances
    ).rename_axis(["split", "model", "protocol"])
    own_scores = ours["scores"].set_index("customer_id").churn_probability
    scores.index = members.customer_id[scores.index]
    return {
        "coefficients": (own - pd.concat(coefficients, names=own.index.names)).abs(),
        "gains": gains.drop("recency", level="model"),
        "correlations": [own_scores.corr(scores, method="spearman")],
    }


def _paths(members, weekly, ours, clock):
    own = ours["change_points"].set_index("customer_id").loc[members.customer_id]
    own.index = members.index
    clustered = own.route[~own.route.isin(NOT_CLUSTERS)]
    with clock.step("Routes, scikit-learn"):
        rows = weekly[weekly.key.isin(members.index)]
        labels = routes.routes(members, rows, max(clustered.nunique(), 2))
    # Ours also searches spend and order size, and allows for the season. The peer does neither.
    names = [name.replace(" ", "_") for name in ours["watched"].measure_name]
    watched = [name for name in names if name not in ("spend", "order_size")]
    by_kernel, by_pelt = changes.change_points(members, weekly, watched, clock)
    lost = clustered[members.churn.notna()]
    return {
        "rand": [adjusted_rand_score(lost, labels[lost.index])],
        SWAPPED: own.change_points[list(by_kernel)] == [len(each) for each in by_kernel.values()],
        USUAL: own.change_points[list(by_pelt)] == [len(each) for each in by_pelt.values()],
    }


def _agreement(found):
    misses, gains = found["coefficients"], found["gains"]
    spread = f"{gains.min():+.3f} to {gains.max():+.3f}"
    return {
        "coefficients": f"{len(misses)} coefficients within {misses.max():.0e}",
        "concordance": f"our C {gains.mean():+.3f} on average ({spread})",
        "scores": f"rank correlation of scores at least {found['correlations'].min():.2f}",
        "routes": f"adjusted Rand index of routes at least {found['rand'].min():.2f}",
    } | {
        toolkit: f"as many change points for {found[toolkit].sum():,} of {len(found[toolkit]):,}"
        for toolkit in (USUAL, SWAPPED)
    }
