"""Vectors to two or three dimensions, and how much that distorts them."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import TSNE, Isomap, LocallyLinearEmbedding, trustworthiness

NEIGHBOURS = 10
MEASURES = ("trustworthiness", "distance_correlation", "explained_variance", "kl_divergence")


def _projector(method: str, size: int, dimensions: int) -> Any:
    neighbours = min(15, size - 2)
    if method == "umap":
        from umap import UMAP

        # Distances are given, since UMAP would compile its own and call them pair by pair.
        return UMAP(neighbours, dimensions, min_dist=0.5, metric="precomputed", random_state=0, n_jobs=1)
    return {
        "pca": PCA(dimensions, svd_solver="full"),
        "tsne": TSNE(dimensions, perplexity=min(30, (size - 1) / 3), random_state=0),
        "isomap": Isomap(n_components=dimensions, n_neighbors=neighbours, eigen_solver="dense"),
        "lle": LocallyLinearEmbedding(n_components=dimensions, n_neighbors=neighbours, eigen_solver="dense", reg=0.1),
        "lda": LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.5, n_components=dimensions),
    }[method]


def from_products(products: NDArray[Any]) -> NDArray[np.float64]:
    """Dense vectors with these inner products, and so the same distances, in no more dimensions than rows."""
    strengths, directions = np.linalg.eigh(products.astype(np.float64))
    return np.asarray((directions * np.sqrt(strengths.clip(0)))[:, ::-1])


def distortion(vectors: NDArray[Any], points: NDArray[Any]) -> dict[str, float]:
    with warnings.catch_warnings(action="ignore"):
        trust = trustworthiness(vectors, points, n_neighbors=min(NEIGHBOURS, (len(vectors) - 1) // 2))
        return {
            "trustworthiness": float(trust),
            "distance_correlation": float(spearmanr(pdist(vectors), pdist(points)).statistic),
        }


def project(
    method: str, vectors: NDArray[Any], groups: NDArray[Any], dimensions: int = 2
) -> tuple[NDArray[np.float64], dict[str, float]]:
    """For vectors of unit length, whose distances are in the order of their cosines. Only LDA uses `groups`."""
    vectors = vectors.astype(np.float64)
    projector = _projector(method, len(vectors), dimensions)
    with warnings.catch_warnings(action="ignore"):
        given = squareform(pdist(vectors) ** 2 / 2) if method == "umap" else vectors
        points = np.asarray(projector.fit_transform(given, groups if method == "lda" else None), np.float64)
    measures = distortion(vectors, points) | {
        "explained_variance": float(projector.explained_variance_ratio_.sum()) if method == "pca" else np.nan,
        "kl_divergence": float(getattr(projector, "kl_divergence_", np.nan)),
    }
    return (points - points.mean(axis=0)) / (np.abs(points).max() or 1), measures
