"""How often words occur near each other: counted once, for every model with that window."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notevec.corpus.tokens import TokenCorpus
from notevec.jit import kernel
from notevec.kernels.simd import prefetch
from notevec.train.job import load_corpus

CELL = np.dtype([("row", np.int32), ("column", np.int32), ("count", np.float32)])
Cells = NDArray[np.void]
_LOOK_AHEAD = 8


def count_cooccurrences(corpus: TokenCorpus, *, window: int, min_count: int, weighting: str = "distance") -> Cells:
    """The lower triangle of the symmetric matrix, by row. A pair d words apart counts 1/d, or 1 if `equal`.

    As in Stanford's GloVe, words below `min_count` are removed before distances are taken.
    """
    vocabulary = corpus.vocabulary_size(min_count)
    window = min(window, int(np.diff(corpus.offsets).max()))
    starts = np.concatenate([[0], np.cumsum(corpus.counts[:vocabulary])])
    text, places = _index(corpus.tokens, corpus.offsets, starts)
    weights = np.append(0, np.ones(window) if weighting == "equal" else 1 / np.arange(1, window + 1))
    blocks, row = [], 0
    while row < vocabulary:
        block = np.empty(max(2**22, vocabulary), CELL)
        row, filled = _count_rows(text, places, starts, weights, row, block)
        blocks.append(block[:filled])
    return np.concatenate(blocks)


@kernel
def _index(
    tokens: NDArray[np.int32], offsets: NDArray[np.int64], starts: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The known words with -1 around each context, and every word's places in that text."""
    text = np.full(starts[-1] + len(offsets), -1, np.int32)
    places, free, size = np.empty(starts[-1], np.int64), starts[:-1].copy(), 1
    for context in range(len(offsets) - 1):
        for word in tokens[offsets[context] : offsets[context + 1]]:
            if word < len(free):
                text[size] = word
                places[free[word]] = size
                free[word] += 1
                size += 1
        size += 1
    return text, places


@kernel
def _count_rows(
    text: NDArray[np.int32],
    places: NDArray[np.int64],
    starts: NDArray[np.int64],
    weights: NDArray[np.float64],
    row: int,
    cells: Cells,
) -> tuple[int, int]:
    """Fill `cells` from `row` on, a row at a time in one dense array. Return the next row and the cells used."""
    vocabulary, filled = len(starts) - 1, 0
    sums, touched = np.zeros(vocabulary), np.empty(vocabulary + 1, np.uint32)
    while row < vocabulary and filled + row < len(cells):
        found = 0
        for occurrence in range(starts[row], starts[row + 1]):
            ahead = np.int64(text.ctypes.data) + 4 * places[min(occurrence + _LOOK_AHEAD, len(places) - 1)]
            prefetch(ahead - 32)
            prefetch(ahead + 32)
            for direction in (-1, 1):
                place = places[occurrence]
                for distance in range(1, len(weights)):
                    place += direction
                    if text[np.uint64(place)] < 0:
                        break
                    column = np.uint32(text[np.uint64(place)])
                    touched[np.uint64(found)] = column
                    found += sums[column] == 0
                    sums[column] += weights[np.uint64(distance)]
        for column in touched[:found]:
            if column <= row:
                cell = cells[filled]
                cell["row"], cell["column"], cell["count"] = row, column, sums[column]
                filled += 1
            sums[column] = 0
        row += 1
    return row, filled


def write_cooccurrences(*, corpus_folder: Path, window: int, min_count: int, weighting: str, output: Path) -> None:
    corpus = load_corpus(corpus_folder, min_count)
    np.save(output, count_cooccurrences(corpus, window=window, min_count=min_count, weighting=weighting))
