"""K-means, with k chosen by silhouette among the clusterings that survive resampling.

Silhouettes: Rousseeuw (1987). Stability under the bootstrap: Hennig (2007), "Cluster-wise
assessment of cluster stability", here by the adjusted Rand index of Hubert and Arabie (1985).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, pairwise_distances, silhouette_score
from threadpoolctl import ThreadpoolController

from attrition.arrays import Floats, Integers

# The usual bounds, under which clusters are taken to be unstable, or no structure at all.
STABILITY_FLOOR = 0.75
SILHOUETTE_FLOOR = 0.25
# Nobody can act on more routes, or on a smaller one.
_MOST_CLUSTERS = 8
_SMALLEST_CLUSTER = 10
# Past these, more customers, resamples or starts cost time and no longer move the answer.
_MOST_FITTED = 5_000
_MOST_IN_SILHOUETTE = 2_000
_BOOTSTRAPS = 12
_STARTS = 8
# Silhouettes this close are a tie, which the finer clustering wins.
_NEAR_BEST = 0.9
# From this silhouette up, clusters hardly overlap and the best size can be trusted.
_CLEARLY_APART = 0.6

_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True)
class Clustering:
    """`stability` is the mean adjusted Rand index against refits on bootstrap samples."""

    centres: Floats
    silhouette: float
    stability: float
    fitted: int


def nearest(points: Floats, centres: Floats) -> Integers:
    distances = [((points - centre) ** 2).sum(axis=1) for centre in centres]
    labels: Integers = np.argmin(distances, axis=0)
    return labels


def cluster(points: Floats, accept: Callable[[Floats], bool]) -> Clustering | None:
    """The best stable clustering whose centres `accept` allows, or None if there is none."""
    points = np.random.default_rng(0).permutation(points)[:_MOST_FITTED]
    most = min(_MOST_CLUSTERS, len(np.unique(points, axis=0)), len(points) // _SMALLEST_CLUSTER)
    distances = pairwise_distances(points[:_MOST_IN_SILHOUETTE])

    centres = {k: fit_centres(points, k) for k in range(2, most + 1)}
    labels = {k: nearest(points, found) for k, found in centres.items()}
    silhouettes = {
        k: float(silhouette_score(distances, labels[k][: len(distances)], metric="precomputed"))
        for k in centres
        if np.bincount(labels[k], minlength=k).min() >= _SMALLEST_CLUSTER and accept(centres[k])
    }
    stability = cache(lambda k: _stability(points, labels[k], k))
    k = choose_k(silhouettes, stability, traits=points.shape[1])
    return None if k is None else Clustering(centres[k], silhouettes[k], stability(k), len(points))


def choose_k(
    silhouettes: dict[int, float], stability: Callable[[int], float], traits: int
) -> int | None:
    """The stable clustering with the best silhouette or, if clusters overlap, a finer one near it.

    Silhouette flatters two clusters, one odd group against everyone else, and is nearly flat once
    each trait has a cluster and the rest are being sliced. Those sizes are a last resort unless
    their clusters are clearly apart. Stability is costly, so it is asked for only when needed.
    """

    def first_stable(candidates: Sequence[int]) -> int | None:
        return next((k for k in candidates if stability(k) >= STABILITY_FLOOR), None)

    ranked = sorted(silhouettes, key=lambda k: -silhouettes[k])
    ranked = [k for k in ranked if silhouettes[k] >= SILHOUETTE_FLOOR]
    preferred = [k for k in ranked if 3 <= k <= traits + 1 or silhouettes[k] >= _CLEARLY_APART]
    best = first_stable(preferred)
    if best is None:
        return first_stable(ranked)
    if silhouettes[best] >= _CLEARLY_APART:
        return best
    tied = [k for k in preferred if silhouettes[k] >= _NEAR_BEST * silhouettes[best]]
    return first_stable(sorted(tied, reverse=True))


def fit_centres(points: Floats, k: int) -> Floats:
    # Fitting distinct points with weights is the same fit, and quicker on a bootstrap sample.
    distinct, copies = np.unique(points, axis=0, return_counts=True)
    # With few starts, stability would measure the luck of the start as much as the data.
    model = KMeans(min(k, len(distinct)), n_init=_STARTS, random_state=0)
    # Threads would add their partial sums in a varying order.
    one_thread = _thread_pools().limit(limits=1, user_api="openmp")
    with one_thread, config_context(assume_finite=True, skip_parameter_validation=True):
        centres: Floats = model.fit(distinct, sample_weight=copies).cluster_centers_
    return centres


def _stability(points: Floats, labels: Integers, k: int) -> float:
    """Once the floor is out of reach, the most that it could still have come to."""
    random, agreements = np.random.default_rng(k), np.ones(_BOOTSTRAPS)
    for number in range(_BOOTSTRAPS):
        refit = nearest(points, fit_centres(random.choice(points, len(points)), k))
        agreements[number] = adjusted_rand_score(labels, refit)
        if agreements.mean() < STABILITY_FLOOR:
            break
    return float(agreements.mean())
