"""Word counts to document vectors: bag of words, TF-IDF, and means of any model's word vectors."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from notevec.documents.counts import presence
from notevec.embedding.vectors import Embedding, unit_rows

Matrix = Any  # a dense array, or a sparse one
SMOOTHING = 1e-3  # of the weights against frequent words
_FITTED_ON = 50_000  # documents, for the common direction


def _nothing() -> NDArray[np.float32]:
    return np.empty(0, np.float32)


@dataclass(frozen=True)
class Vectoriser:
    """`mean` is memr's: of a document's distinct known words. `weighted` is that of Arora, Liang and Ma (2017):
    weighted against frequent words, less the direction that all documents share. `centred` is weighted by TF-IDF,
    less the documents' mean. All but `mean` have length 1, and a document without a known word is zero."""

    kind: str
    weights: NDArray[np.float32]  # of each word; 0 leaves it out
    vectors: NDArray[np.float32] = field(default_factory=_nothing)  # of each word; none for the sparse kinds
    centre: NDArray[np.float32] = field(default_factory=_nothing)

    @classmethod
    def fit(cls, kind: str, counts: sparse.csr_array, words: list[str], model: Embedding | None = None) -> "Vectoriser":
        holders = np.bincount(counts.indices, minlength=counts.shape[1])
        rarity = np.log((1 + counts.shape[0]) / (1 + holders)) + 1
        if kind in ("bow", "tfidf"):
            return cls(kind, np.asarray((holders > 0) * (rarity if kind == "tfidf" else 1), np.float32))
        assert model is not None
        vectors = model.term_vectors([[word] for word in words])
        weights, vectors = (~np.isnan(vectors[:, 0])).astype(np.float32), np.nan_to_num(vectors)
        if kind == "mean":
            return cls(kind, weights, vectors)
        sample = counts[:: counts.shape[0] // _FITTED_ON + 1]
        if kind == "centred":
            weights *= rarity
            means = cls("tfidf", weights).transform(sample) @ vectors
            return cls(kind, weights, vectors, means.sum(axis=0) / np.float32(max(means.any(axis=1).sum(), 1)))
        totals = counts.sum(axis=0, dtype=np.float64)
        weights *= SMOOTHING / (SMOOTHING + totals / max(totals.sum(), 1))
        plain = cls(kind, weights, vectors)
        means = plain.transform(sample).astype(np.float64)
        common = np.linalg.eigh(means.T @ means)[1][:, -1].astype(np.float32)
        return replace(plain, vectors=vectors - np.outer(vectors @ common, common))

    def transform(self, counts: sparse.csr_array) -> Matrix:
        table = presence(counts) if self.kind == "mean" else counts.copy()
        if self.kind in ("tfidf", "centred"):
            table.data = 1 + np.log(table.data)
        table.data *= self.weights[table.indices]
        if self.kind == "weighted":
            return unit_rows(table @ self.vectors)
        if self.kind == "mean":
            return (table @ self.vectors) / np.maximum(table.sum(axis=1), 1)[:, None]
        lengths = np.sqrt(sparse.csr_array((table.data**2, table.indices, table.indptr), shape=table.shape).sum(axis=1))
        table.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(table.indptr))
        return unit_rows(table @ self.vectors - np.outer(lengths > 0, self.centre)) if self.kind == "centred" else table


def side_by_side(parts: list[Matrix]) -> Matrix:
    return sparse.hstack(parts, format="csr") if any(map(sparse.issparse, parts)) else np.hstack(parts)
