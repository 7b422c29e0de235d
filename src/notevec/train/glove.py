"""GloVe (Pennington et al. 2014), with the AdaGrad of Stanford's code and not the textbook's.

The sums collect the square of rate times gradient, the biases take no rate, gradients are clipped, and a
word's vector is its word row plus its context row.
"""

import math

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import GloVe
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.vectors import Embedding
from notevec.jit import inner, kernel
from notevec.kernels import portable
from notevec.kernels.portable import below, clip, inverse_root, random_bits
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
from notevec.train.cooccurrence import Cells, count_cooccurrences
from notevec.train.result import Trained, check_loss

STEP = np.dtype([("word", np.int32), ("context", np.int32), ("target", np.float32), ("weight", np.float32)])
GRADIENT_LIMIT = 100.0
TILE_BYTES = 2**19
_LOOK_AHEAD = 4
_CHUNK = 2**14


@kernel
def _tile(
    cells: Cells, targets: NDArray[np.float32], weights: NDArray[np.float32], group: NDArray[np.int32],
    groups: int, state: np.uint64, steps: Cells,
) -> NDArray[np.int64]:  # fmt: skip
    """Fill `steps` with both triangles, shuffled within tiles, and return where each tile starts."""
    starts = np.zeros(groups * groups + 1, np.int64)
    for cell in cells:
        row, column = cell["row"], cell["column"]
        starts[group[row] * groups + group[column] + 1] += 1
        starts[group[column] * groups + group[row] + 1] += row != column
    for tile in range(groups * groups):
        starts[tile + 1] += starts[tile]
    free = starts.copy()
    for index in range(len(cells)):
        word, context = cells[index]["row"], cells[index]["column"]
        for _ in range(1 + (word != context)):
            tile = group[word] * groups + group[context]
            step = steps[free[tile]]
            step["word"], step["context"] = word, len(group) + context
            step["target"], step["weight"] = targets[index], weights[index]
            free[tile] += 1
            word, context = context, word
    fields = steps.view(np.int64).reshape(-1, 2)
    for tile in range(groups * groups):
        for last in range(starts[tile] + 1, starts[tile + 1]):
            other = starts[tile] + below(random_bits(state, last), last - starts[tile] + 1)
            for half in range(2):
                fields[last, half], fields[other, half] = fields[other, half], fields[last, half]
    return starts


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


def _targets_and_weights(cells: Cells, settings: GloVe) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    targets, weights = np.empty((2, len(cells)), np.float32)
    for start in range(0, len(cells), _CHUNK):
        counts = cells["count"][start : start + _CHUNK]
        targets[start : start + _CHUNK] = portable.log(counts)
        weights[start : start + _CHUNK] = portable.power(
            np.minimum(counts / settings.x_max, 1), settings.weight_exponent
        )
    return targets, weights


def train(corpus: TokenCorpus, settings: GloVe, seed: int, cells: Cells) -> Trained:
    rng, words = np.random.default_rng(seed), corpus.vocabulary(settings.min_count)
    size, width = len(words), settings.vector_size
    initial = aligned_rows(2 * size, width)
    initial[:, :width] = (rng.random((2 * size, width), np.float32) - np.float32(0.5)) / np.float32(width)
    table = aligned_rows(2 * size, 2 * initial.shape[1])
    table[:] = 1
    weights = table.reshape(2 * size, -1, 2, LANES)[:, :, 0]
    weights[:] = initial.reshape(weights.shape)
    biases = np.tile(np.array([0, 1], np.float32), (2 * size, 1))

    # Words are dealt at random into groups whose rows fit the level-2 cache; a tile pairs two groups.
    groups = min(-(-size * table.strides[0] // TILE_BYTES), 1024)
    group = (rng.permutation(size) % groups).astype(np.int32)
    steps = np.empty(2 * len(cells) - np.count_nonzero(cells["row"] == cells["column"]), STEP)
    state = rng.integers(2**64, dtype=np.uint64)
    starts = _tile(cells, *_targets_and_weights(cells, settings), group, groups, state, steps)

    losses: list[float] = []
    for _ in range(settings.epochs):
        loss = sweep(steps, starts, rng.permutation(groups * groups), table, biases, settings.alpha)
        losses.append(loss / max(len(steps), 1))
        check_loss(losses)
    vectors = (weights[:size] + weights[size:]).reshape(size, -1)[:, :width]
    return Trained(Embedding(words, vectors), losses)


def warm_up(corpus: TokenCorpus) -> None:
    train(corpus, GloVe(epochs=1), 0, count_cooccurrences(corpus, window=1, min_count=1))
