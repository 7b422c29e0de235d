"""GloVe (Pennington et al. 2014), with the AdaGrad of Stanford's code and not the textbook's.

The sums collect the square of rate times gradient, the biases take no rate, gradients are clipped, and a
word's vector is its word row plus its context row.
"""

import math
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import GloVe
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.vectors import Embedding
from notevec.jit import inner, kernel
from notevec.kernels.portable import clip, inverse_root
from notevec.kernels.simd import (
    LANES,
    VECTOR_BYTES,
    aligned_rows,
    fma,
    load,
    multiply,
    prefetch,
    splat,
    store,
    total,
)
from notevec.progress import Progress
from notevec.train.cooccurrence import Cells, count_cooccurrences
from notevec.train.glove_steps import Steps
from notevec.train.initial import initial_rows
from notevec.train.result import Trained, check_loss
from notevec.train.threads import share_out

GRADIENT_LIMIT = 100.0
TILE_BYTES = 2**19
_LOOK_AHEAD, _RUNS, _INITIAL_ROWS = 4, 64, 512


@inner
def _adapt(address: int, weights: object, change: object) -> None:
    sums = load(address + VECTOR_BYTES)
    store(address, fma(change, inverse_root(sums), weights))
    store(address + VECTOR_BYTES, fma(change, change, sums))


@kernel
def sweep(
    steps: Cells, starts: NDArray[np.int64], tiles: NDArray[np.int64], table: NDArray[np.float32],
    biases: NDArray[np.float32], rate: float,
) -> float:  # fmt: skip
    """One epoch. In `table`, each vector of weights is followed by its AdaGrad sums; so is each bias."""
    base, row_bytes = np.int64(table.ctypes.data), table.strides[0]
    loss = 0.0
    for tile in tiles:
        for index in range(starts[tile], starts[tile + 1]):
            step, ahead = steps[index], steps[min(index + _LOOK_AHEAD, len(steps) - 1)]
            word, context = np.uint32(step["word"]), np.uint32(step["context"])
            left, right = base + np.int64(word) * row_bytes, base + np.int64(context) * row_bytes
            dots = splat(0.0)
            for at in range(0, row_bytes, 2 * VECTOR_BYTES):
                dots = fma(load(left + at), load(right + at), dots)
            error = total(dots) + (biases[word, 0] + biases[context, 0] - step["target"])
            weighted = step["weight"] * error
            loss += weighted * error
            next_left, next_right = base + ahead["word"] * row_bytes, base + ahead["context"] * row_bytes
            prefetch(np.int64(biases.ctypes.data) + 8 * ahead["context"])
            for at in range(0, row_bytes, 2 * VECTOR_BYTES):
                prefetch(next_left + at)
                prefetch(next_left + at + VECTOR_BYTES)
                prefetch(next_right + at)
                prefetch(next_right + at + VECTOR_BYTES)
                a, b = load(left + at), load(right + at)
                _adapt(left + at, a, multiply(clip(multiply(splat(weighted), b), GRADIENT_LIMIT), splat(-rate)))
                _adapt(right + at, b, multiply(clip(multiply(splat(weighted), a), GRADIENT_LIMIT), splat(-rate)))
            for row in (word, context):
                biases[row, 0] -= weighted / np.float32(math.sqrt(biases[row, 1]))
                biases[row, 1] += weighted * weighted
    return loss / 2


def _descend(
    steps: Steps, tables: tuple[NDArray[np.float32], NDArray[np.float32]], settings: GloVe, rng: np.random.Generator
) -> list[float]:
    losses: list[float] = []
    progress = Progress("Training glove", settings.epochs)
    for _ in range(settings.epochs):
        loss, size = 0.0, 0
        for part in rng.permutation(steps.parts):
            own, starts = steps.load(part)
            runs = np.array_split(rng.permutation(len(starts) - 1), min(_RUNS, len(starts) - 1))
            batches = [(own, starts, tiles, *tables, settings.alpha) for tiles in runs]
            loss, size = (
                loss + sum(share_out([sweep] * settings.threads, batches, progress, 1 / steps.parts)),
                size + len(own),
            )
        losses.append(loss / max(size, 1))
        check_loss(losses)
    return losses


def train(corpus: TokenCorpus, settings: GloVe, seed: int, cells: Cells) -> Trained:
    rng, words = np.random.default_rng(seed), corpus.vocabulary(settings.min_count)
    size, width = len(words), settings.vector_size
    table = aligned_rows(2 * size, 2 * aligned_rows(0, width).shape[1])
    weights, sums = table.reshape(2 * size, -1, 2, LANES).transpose(2, 0, 1, 3)
    for start in range(0, 2 * size, _INITIAL_ROWS):
        own = slice(start, start + _INITIAL_ROWS)
        weights[own], sums[own] = initial_rows(len(sums[own]), width, rng).reshape(sums[own].shape) / 2, 1
    biases = np.tile(np.array([0, 1], np.float32), (2 * size, 1))

    # Words are dealt at random into groups whose rows fit the level-2 cache; a tile pairs two groups.
    groups = min(-(-size * table.strides[0] // TILE_BYTES), 1024)
    group = (rng.permutation(size) % groups).astype(np.int32)
    with TemporaryFile(dir=corpus.folder) as spool:
        losses = _descend(Steps(cells, settings, group, groups, rng, spool), (table, biases), settings, rng)
    vectors = (weights[:size] + weights[size:]).reshape(size, -1)[:, :width]
    return Trained(Embedding(words, vectors), losses)


def warm_up(corpus: TokenCorpus) -> None:
    train(corpus, GloVe(epochs=1), 0, count_cooccurrences(corpus, window=1, min_count=1))
