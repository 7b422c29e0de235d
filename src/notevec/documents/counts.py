"""Sentences gathered into documents, as a sparse table of word counts."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from notevec.corpus.text import Text
from notevec.jit import kernel


def count_words(text: Text, document: NDArray[np.integer], documents: int) -> sparse.csr_array:
    """`document` gives each sentence's row, or -1 to leave it out."""
    order = np.flatnonzero(document >= 0)
    order = order[np.argsort(document[order], kind="stable")]
    starts = np.searchsorted(document[order], np.arange(documents + 1))
    room = int((text.offsets[order + 1] - text.offsets[order]).sum())  # the part that stays unused is never touched
    columns, counts = np.empty(room, np.int32), np.empty(room, np.float32)
    ends = _count(text.tokens, text.offsets, order, starts, len(text.words), columns, counts)
    pointers = ends.astype(np.int32 if ends[-1] < 2**31 else np.int64)
    table = sparse.csr_array((counts[: ends[-1]], columns[: ends[-1]], pointers), shape=(documents, len(text.words)))
    table.sort_indices()
    return table


@kernel
def _count(
    tokens: NDArray[np.int32], offsets: NDArray[np.int64], order: NDArray[np.int64], starts: NDArray[np.int64],
    words: int, columns: NDArray[np.int32], counts: NDArray[np.float32],
) -> NDArray[np.int64]:  # fmt: skip
    ends, place_of, size = np.zeros(len(starts), np.int64), np.full(words, -1, np.int64), 0
    for row in range(len(starts) - 1):
        for sentence in order[starts[row] : starts[row + 1]]:
            for token in tokens[offsets[sentence] : offsets[sentence + 1]]:
                if place_of[token] < ends[row]:
                    place_of[token], columns[size], counts[size] = size, token, 0
                    size += 1
                counts[place_of[token]] += 1
        ends[row + 1] = size
    return ends


def presence(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), shape=counts.shape)


def membership(groups: NDArray[np.integer], count: int | None = None) -> sparse.csr_array:
    """Groups by items: its product with a table of items sums the rows of each group."""
    shape = (int(groups.max(initial=-1)) + 1 if count is None else count, len(groups))
    return sparse.csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))), shape=shape)
