"""Odd one out. An item's last term is the odd one; the model picks the term furthest from their mean."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.embedding.vectors import Embedding, unit_rows
from notevec.evaluate.items import Items


def measure(embedding: Embedding, items: Items) -> dict[str, NDArray[Any]]:
    """1 for right, 0 for wrong, NaN where a term is not covered."""
    vectors, sizes = unit_rows(embedding.term_vectors(items.cleaned)), np.array([len(row) for row in items.rows])
    outcomes = np.empty(len(sizes), np.float32)
    for size in np.unique(sizes):
        sets = vectors[np.array([row for row in items.rows if len(row) == size])]
        closeness = np.einsum("itd,id->it", sets, sets.sum(axis=1))
        margin = closeness[:, :-1].min(axis=1) - closeness[:, -1]
        outcomes[sizes == size] = np.where(np.isnan(margin), np.nan, margin > 0)
    return {"own": outcomes}
