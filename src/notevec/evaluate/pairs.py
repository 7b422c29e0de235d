"""Rated pairs of terms. An item is two terms, and its result is their similarity."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.embedding.vectors import Embedding
from notevec.evaluate.items import Items


def measure(embedding: Embedding, items: Items) -> dict[str, NDArray[Any]]:
    """NaN where a term is not covered. Pairs that only subwords can cover are kept apart."""
    left, right = np.array(items.rows).T
    results = {}
    for name in ("own", "subword") if embedding.subwords else ("own",):
        vectors = embedding.term_vectors(items.cleaned, use_subwords=name == "subword")
        results[name] = embedding.similarities(vectors[left], vectors[right])
    return results
