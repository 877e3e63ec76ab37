"""Hazard ratios with lifelines."""

import numpy as np
from lifelines import CoxTimeVaryingFitter

from peer.weeks import design

SNAPSHOT_TENURE = 13


def fit_cox(rows, matrix, strata=None):
    """`rows` has tenure, event and any duration. With strata, CoxPHFitter is much slower."""
    stop = rows.tenure + rows.get("duration", 1)
    table = matrix.loc[rows.index].assign(start=rows.tenure, stop=stop, event=rows.event)
    if strata is not None:
        table["stratum"] = strata
    fitter = CoxTimeVaryingFitter(strata=None if strata is None else ["stratum"])
    return fitter.fit(table, event_col="event").params_


def snapshots(panel):
    return panel[(panel.tenure >= SNAPSHOT_TENURE) & (panel.week < 0)].drop_duplicates("key")


def follow(rows, longest=np.inf):
    """The rows, with the weeks from each to its churn or censoring."""
    seen, until = np.minimum(-rows.week, longest), rows.churn - rows.week + 1
    return rows.assign(duration=np.fmin(until, seen).astype(int), event=until <= seen, seen=seen)


def hazard_ratios(panel, values, covariates, violator):
    """Coefficients by model. `violator` is the covariate to stratify on, if any."""
    past = panel[panel.week < 0]
    matrix = design(values, panel.week < 0).loc[past.index, covariates]
    found = {
        "time_varying": fit_cox(past, matrix),
        "snapshot": fit_cox(follow(snapshots(past)), matrix),
    }
    if violator:
        column = matrix[violator]
        edges = np.quantile(column[past.event], [0.25, 0.5, 0.75], method="lower")
        strata = np.searchsorted(edges.clip(max=column[column < column.max()].max()), column)
        found["stratified"] = fit_cox(past, matrix.drop(columns=violator), strata)

    split = [name for name in covariates if values[name].dtype != bool and name != "seats"]
    by_customer = matrix[split].groupby(past.key)
    means = by_customer.cumsum().div(by_customer.cumcount() + 1, axis=0)
    matrix[split] -= means
    both = fit_cox(past, matrix.join(means.add_prefix("mean ")))
    found["within_customer"] = both[split]
    found["between_customers"] = both.filter(regex="^mean ").rename(lambda name: name[5:])
    return found
