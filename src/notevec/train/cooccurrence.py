"""How often words occur near each other: counted once, for every model with that window."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notevec.corpus.tokens import TokenCorpus
from notevec.jit import kernel
from notevec.kernels.simd import prefetch
from notevec.progress import Progress
from notevec.train.job import load_corpus

CELL = np.dtype([("row", np.int32), ("column", np.int32), ("count", np.float32)])
Cells = NDArray[np.void]
BAND_TOKENS = 2**25
_LOOK_AHEAD = 8


def _blocks(corpus: TokenCorpus, window: int, min_count: int, weighting: str) -> Iterator[Cells]:
    """Rows are counted in bands, since the places of all words at once would take twice the corpus."""
    vocabulary, window = corpus.vocabulary_size(min_count), min(window, int(np.diff(corpus.offsets).max()))
    starts = np.concatenate([[0], np.cumsum(corpus.counts[:vocabulary])])
    text = _known_text(corpus.tokens, corpus.offsets, vocabulary, starts[-1])
    weights = np.append(0, np.ones(window) if weighting == "equal" else 1 / np.arange(1, window + 1))
    row, progress = 0, Progress("Counting co-occurrences", starts[-1])
    while row < vocabulary:
        stop = max(int(np.searchsorted(starts, starts[row] + BAND_TOKENS, "right")) - 1, row + 1)
        band = starts[: stop + 1] - starts[row]
        places = _places(text, band, row)
        while row < stop:
            block, first = np.empty(max(2**22, vocabulary), CELL), row
            row, filled = _count_rows(text, places, band, vocabulary, weights, row, block)
            progress.advance(band[row] - band[first])
            yield block[:filled]


def count_cooccurrences(corpus: TokenCorpus, *, window: int, min_count: int, weighting: str = "distance") -> Cells:
    """The lower triangle of the symmetric matrix, by row. A pair d words apart counts 1/d, or 1 if `equal`.

    As in Stanford's GloVe, words below `min_count` are removed before distances are taken.
    """
    return np.concatenate(list(_blocks(corpus, window, min_count, weighting)))


@kernel
def _known_text(
    tokens: NDArray[np.int32], offsets: NDArray[np.int64], vocabulary: int, known: int
) -> NDArray[np.int32]:
    """The known words, with -1 around each context."""
    text, size = np.full(known + len(offsets), -1, np.int32), 1
    for context in range(len(offsets) - 1):
        for word in tokens[offsets[context] : offsets[context + 1]]:
            if word < vocabulary:
                text[size] = word
                size += 1
        size += 1
    return text


@kernel
def _places(text: NDArray[np.int32], starts: NDArray[np.int64], first: int) -> NDArray[np.int64]:
    """Where each word from `first` on stands in the text."""
    places, free = np.empty(starts[-1], np.int64), starts[:-1].copy()
    for place, word in enumerate(text):
        if first <= word < len(free):
            places[free[word]] = place
            free[word] += 1
    return places


@kernel
def _count_rows(
    text: NDArray[np.int32],
    places: NDArray[np.int64],
    starts: NDArray[np.int64],
    vocabulary: int,
    weights: NDArray[np.float64],
    row: int,
    cells: Cells,
) -> tuple[int, int]:
    """Fill `cells` from `row` on, a row at a time in one dense array. Return the next row and the cells used."""
    filled = 0
    sums, touched = np.zeros(vocabulary), np.empty(vocabulary + 1, np.uint32)
    while row < len(starts) - 1 and filled + row < len(cells):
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
    header = {"descr": CELL.descr, "fortran_order": False}
    with output.open("wb") as file:
        # NumPy leaves room in the header for the length to grow.
        np.lib.format.write_array_header_1_0(file, header | {"shape": (0,)})
        size = sum(file.write(block.view(np.uint8).data) for block in _blocks(corpus, window, min_count, weighting))
        file.seek(0)
        np.lib.format.write_array_header_1_0(file, header | {"shape": (size // CELL.itemsize,)})
