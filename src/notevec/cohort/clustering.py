"""k-means and Ward's hierarchical clustering, the choice of how many clusters, and how stable they are."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances, silhouette_score

from notevec.documents.counts import membership
from notevec.documents.vectoriser import Matrix

TREE_VISITS = 4_000  # a tree takes their number squared, so it is grown on so many and the rest join the nearest
TRIAL_VISITS = 1_500  # for choosing the number of clusters, and for stability
RESAMPLES = 20
Numbers = NDArray[np.int64]


def _cutter(method: str, vectors: Matrix, starts: int) -> Callable[[int], Numbers]:
    if method == "hierarchical":
        tree = linkage(squareform(euclidean_distances(vectors), checks=False), "ward")
        return lambda count: np.asarray(fcluster(tree, count, "maxclust") - 1, np.int64)

    def kmeans(count: int) -> Numbers:
        with warnings.catch_warnings(action="ignore"):  # fewer distinct visits than clusters
            means = KMeans(min(count, vectors.shape[0]), n_init=starts, random_state=0).fit(vectors)
        return np.unique(means.labels_, return_inverse=True)[1]

    return kmeans


def centres_of(vectors: Matrix, clusters: Numbers) -> NDArray[np.float32]:
    sums = membership(clusters) @ vectors
    return np.asarray((sums.toarray() if sparse.issparse(sums) else sums) / np.bincount(clusters)[:, None], np.float32)


def nearest(vectors: Matrix, centres: NDArray[np.float32]) -> Numbers:
    return np.asarray(np.argmin((centres**2).sum(axis=1) - 2 * (vectors @ centres.T), axis=1))


def _silhouette(distances: NDArray[np.float32], clusters: Numbers) -> float:
    is_defined = 1 < len(set(clusters.tolist())) < len(clusters)
    return float(silhouette_score(distances, clusters, metric="precomputed")) if is_defined else np.nan


def silhouette(vectors: Matrix, clusters: Numbers) -> float:
    return _silhouette(euclidean_distances(vectors[:TRIAL_VISITS]), clusters[:TRIAL_VISITS])


def choose_count(method: str, vectors: Matrix, most: int) -> int:
    """By the mean silhouette."""
    trial = vectors[:TRIAL_VISITS]
    cut, distances = _cutter(method, trial, 3), euclidean_distances(trial)
    counts = range(2, max(2, min(most, trial.shape[0] // 5)) + 1)
    return counts[int(np.argmax(np.nan_to_num([_silhouette(distances, cut(count)) for count in counts], nan=-1)))]


def cluster(method: str, vectors: Matrix, count: int, starts: int = 10) -> tuple[Numbers, NDArray[np.float32]]:
    """For rows in a random order: each one's cluster, the largest first, and the centres."""
    fitted = vectors[:TREE_VISITS] if method == "hierarchical" else vectors
    own = _cutter(method, fitted, starts)(count)
    centres = centres_of(fitted, own)
    clusters = np.append(own, nearest(vectors[len(own) :], centres))
    order = np.argsort(-np.bincount(clusters), kind="stable")
    return np.argsort(order)[clusters], centres[order]


def stability(method: str, vectors: Matrix, clusters: Numbers, patients: Numbers) -> NDArray[np.float64]:
    """For each cluster: its mean Jaccard index with the most similar cluster of a resample (Hennig 2007).

    A resample is a random 63% of the patients, as many as a bootstrap holds.
    """
    count, rng = int(clusters.max()) + 1, np.random.default_rng(0)
    patients = np.unique(patients[:TRIAL_VISITS], return_inverse=True)[1]
    sums, times = np.zeros(count), np.zeros(count)
    for _ in range(RESAMPLES):
        rows = np.flatnonzero(rng.random(patients.max() + 1)[patients] < 1 - np.exp(-1))
        if len(rows) > count:
            again = _cutter(method, vectors[rows], 3)(count)
            shared = (membership(clusters[rows], count) @ membership(again).T).toarray()
            sizes = shared.sum(axis=1)
            sums += (shared / (sizes[:, None] + shared.sum(axis=0) - shared)).max(axis=1)
            times += sizes > 0
    return np.asarray(sums / np.where(times > 0, times, np.nan))
