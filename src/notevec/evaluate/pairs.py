"""Rated pairs of terms. An item is two terms, and its result is their similarity."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.embedding.vectors import Embedding
from notevec.evaluate.items import Items


def measure(embedding: Embedding, items: Items) -> dict[str, NDArray[Any]]:
    """NaN where a term is not covered. Pairs that only subwords can cover are kept apart."""
    left, right = items.table.T
    results = {}
    for name in ("own", "subword") if embedding.subwords else ("own",):
        vectors = embedding.term_vectors(items.cleaned, use_subwords=name == "subword")
        covered = ~np.isnan(vectors[left, 0] + vectors[right, 0])
        results[name] = np.full(len(left), np.nan, np.float32)
        results[name][covered] = embedding.similarities(vectors[left[covered]], vectors[right[covered]])
    return results
