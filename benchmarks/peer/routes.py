"""Routes by k-means on four traits of the lost customers."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

RECENT, LONGEST = 12, 104


def traits(people, weekly):
    """Earlier level, level kept, a surge in tickets and the share of discount."""
    last = (people.start + people.weeks - 1 - people.churn.notna()).reindex(weekly.key).to_numpy()
    weeks = weekly.assign(back=last - weekly.week)
    weeks = weeks[(weeks.tenure > 0) & weeks.back.between(0, LONGEST - 1)]
    weeks = weeks[weeks.groupby("key").back.transform("size") >= RECENT]
    in_days = weeks.active_days.mean() / weeks.sessions.mean()
    level = ((weeks.active_days + weeks.sessions * in_days) / 2).groupby(weeks.key)
    position = level.cumcount() + 1
    so_far = level.cumsum() / position.clip(lower=8)
    earlier = so_far[(weeks.back >= RECENT) | (position <= 8)].groupby(weeks.key).max()
    weight = (RECENT - weeks.back).clip(lower=0) / sum(range(RECENT + 1))
    recent = (level.obj * weight).groupby(weeks.key).sum()
    means = weeks.groupby("key")[["support_tickets", "discount", "spend"]].mean()
    lately = weeks[weeks.back < 2].groupby("key").support_tickets.mean()
    surge = (lately - means.support_tickets).clip(lower=0)
    return pd.DataFrame(
        {
            "level": np.log(earlier + 0.3 * weeks.active_days.mean()),
            "kept": ((recent + 0.5) / (earlier + 0.5)).clip(0.5, 1),
            "surge": (surge / surge[surge > 0].quantile(0.75)).clip(upper=1),
            "discount": (means.discount / means.spend).fillna(0),
        }
    )


def routes(people, weekly, k):
    """Each customer's cluster. Every size is tried, and stability is measured for `k` alone."""
    points = traits(people, weekly)
    lost = points[people.churn.notna()[points.index]]
    sample = (lost / lost.std()).sample(min(len(lost), 5_000), random_state=0).to_numpy()

    def fit(rows, clusters):
        return KMeans(clusters, n_init=8, random_state=0).fit(rows)

    models = {clusters: fit(sample, clusters) for clusters in range(2, 9)}
    for model in models.values():
        silhouette_score(sample[:2_000], model.labels_[:2_000])
    random = np.random.default_rng(0)
    for _ in range(12):
        refit = fit(random.choice(sample, len(sample)), k)
        adjusted_rand_score(models[k].labels_, refit.predict(sample))
    return pd.Series(models[k].predict((points / lost.std()).to_numpy()), points.index)
