"""The nearest words to many vectors at once, exactly."""

import numpy as np
from numpy.typing import NDArray

from notevec.jit import kernel

_QUERIES, _WORDS, _RUN = 1024, 2048, 64  # a block of products stays in the cache


@kernel
def _keep_best(
    products: NDArray[np.float32],
    scales: NDArray[np.float32],
    first: int,
    best: NDArray[np.float32],
    rows: NDArray[np.int64],
) -> None:
    """Merge a block of words into each query's best, which are sorted. Of equals, the earlier word stays ahead."""
    for query in range(len(products)):
        own, last = best[query], best.shape[1] - 1
        for start in range(0, products.shape[1], _RUN):
            run, run_scales, bar, above = (
                products[query, start : start + _RUN],
                scales[start : start + _RUN],
                own[last],
                0,
            )
            for at in range(len(run)):  # nearly every run has nothing, which one vector loop shows
                above += run[at] * run_scales[at] > bar
            for at in range(len(run) if above else 0):
                cosine, place = run[at] * run_scales[at], last
                if cosine > own[last]:
                    while place and own[place - 1] < cosine:
                        own[place], rows[query, place] = own[place - 1], rows[query, place - 1]
                        place -= 1
                    own[place], rows[query, place] = cosine, first + start + at


def search(
    queries: NDArray[np.float32], vectors: NDArray[np.float32], scales: NDArray[np.float32], count: int
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Rows and cosines, for queries of length 1. `scales` is one over each vector's length."""
    best = np.full((len(queries), min(count, len(vectors))), -np.inf, np.float32)
    rows, room = np.zeros(best.shape, np.int64), np.empty(_QUERIES * _WORDS, np.float32)
    for start in range(0, len(queries), _QUERIES):
        part = slice(start, start + _QUERIES)
        for first in range(0, len(vectors), _WORDS):
            block = vectors[first : first + _WORDS]
            products = room[: len(best[part]) * len(block)].reshape(-1, len(block))
            _keep_best(
                np.matmul(queries[part], block.T, out=products),
                scales[first : first + _WORDS],
                first,
                best[part],
                rows[part],
            )
    return rows, best
