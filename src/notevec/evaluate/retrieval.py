"""Retrieval. An item is a term and one related to it, which should be among the term's nearest words.

As for analogies, the result is the last of the rivals that it takes to push the related term out.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.embedding.vectors import Embedding, unit_rows
from notevec.evaluate.analogies import CANDIDATES, NO_RIVAL, NOT_COVERED
from notevec.evaluate.items import Items

NEAREST = 10
_QUERIES_AT_ONCE = 128


def measure(embedding: Embedding, items: Items) -> dict[str, NDArray[Any]]:
    """An item is covered if its two terms are different candidates."""
    rows = np.array([embedding.row_of(term) for term in items.cleaned])[items.table]
    covered = ((rows >= 0) & (rows < CANDIDATES)).all(axis=1) & (rows[:, 0] != rows[:, 1])
    candidates, queries = unit_rows(embedding.vectors[:CANDIDATES]), np.unique(rows[covered, 0])
    rivals = np.full(len(rows), NOT_COVERED, np.int32)
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        some = queries[start : start + _QUERIES_AT_ONCE]
        for query, cosines in zip(some, candidates[some] @ candidates.T, strict=True):
            cosines[query] = -np.inf
            for item in np.flatnonzero(covered & (rows[:, 0] == query)):
                nearer = np.flatnonzero(cosines >= cosines[rows[item, 1]])
                nearer = nearer[: NEAREST + 1][nearer[: NEAREST + 1] != rows[item, 1]]
                rivals[item] = nearer[NEAREST - 1] if len(nearer) >= NEAREST else NO_RIVAL
    return {"rivals": rivals}


def outcomes(rivals: NDArray[np.int32], candidates: int) -> NDArray[np.float32]:
    return np.where(rivals == NOT_COVERED, np.nan, rivals >= candidates).astype(np.float32)
