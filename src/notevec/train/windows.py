"""The random part of word2vec: which tokens are kept, how far each window reaches, and its negatives."""

import numpy as np
from numpy.typing import NDArray

from notevec.jit import kernel
from notevec.kernels import portable
from notevec.kernels.portable import below, random_bits
from notevec.kernels.simd import prefetch
from notevec.train.block import OUTPUTS

_CERTAIN = 2**32
_CACHED_ENTRIES, _RUN = 2**16, 256


def keep_thresholds(counts: NDArray[np.int64], words: int, sample: float) -> NDArray[np.uint64]:
    """The chance that each word is kept, out of 2**32, by gensim's rule. Words past `words` never are."""
    kept = counts[:words]
    rarity = (sample * kept.sum() if sample < 1 else np.floor(sample * (3 + np.sqrt(5)) / 2)) / kept
    thresholds = np.zeros(len(counts), np.uint64)
    thresholds[:words] = np.minimum(np.sqrt(rarity) + rarity, 1) * _CERTAIN if sample else _CERTAIN
    return thresholds


def noise_table(counts: NDArray[np.number], exponent: float) -> NDArray[np.uint32]:
    """Walker's alias table for drawing words in proportion to count**exponent."""
    return _alias_table(portable.power(counts, exponent))


@kernel
def _alias_table(weights: NDArray[np.float64]) -> NDArray[np.uint32]:
    size, whole = len(weights), 0.0
    for weight in weights:
        whole += weight
    table = np.empty((size, 2), np.uint32)
    waiting = np.empty(size, np.int64)  # light words from the left, heavy ones from the right
    light, heavy = 0, size
    for word in range(size):
        weights[word] *= size / whole
        table[word, 0], table[word, 1] = _CERTAIN - 1, word
        if weights[word] < 1:
            waiting[light] = word
            light += 1
        else:
            heavy -= 1
            waiting[heavy] = word
    while light > 0 and heavy < size:
        light -= 1
        word, donor = waiting[light], waiting[heavy]
        table[word, 0], table[word, 1] = weights[word] * _CERTAIN, donor
        weights[donor] -= 1 - weights[word]
        if weights[donor] < 1:
            heavy += 1
            waiting[light] = donor
            light += 1
    return table


@kernel
def draw_windows(
    tokens: NDArray[np.int32],
    offsets: NDArray[np.int64],
    contexts: NDArray[np.int64],
    thresholds: NDArray[np.uint64],
    window: int,
    state: np.uint64,
    words: NDArray[np.int32],
    spans: NDArray[np.int32],
) -> int:
    """Fill `words` with the kept tokens and `spans` with each one's first and last neighbour. Count them."""
    kept = draw = 0
    for context in contexts:
        start = kept
        for position in range(offsets[context], offsets[context + 1]):
            word = np.uint32(tokens[np.uint64(position)])  # unsigned indices skip numba's wrap-around test
            words[np.uint64(kept)] = word
            kept += random_bits(state, draw) >> np.uint64(32) < thresholds[word]
            draw += 1
        if kept - start == 1:
            kept = start
        for centre in range(start, kept):
            reach = 1 + below(random_bits(state, draw), window)
            spans[np.uint64(centre), 0] = max(start, centre - reach)
            spans[np.uint64(centre), 1] = min(kept - 1, centre + reach)
            draw += 1
    return kept


@kernel
def draw_many(table: NDArray[np.uint32], count: int, state: np.uint64) -> NDArray[np.int32]:
    """From an alias table, in flat loops that compile to vectors. A large table's entries are fetched ahead."""
    drawn, entries = np.empty(count, np.int32), table.reshape(-1).view(np.uint64)
    is_large, base = len(entries) > _CACHED_ENTRIES, np.int64(entries.ctypes.data)
    for start in range(0, count, _RUN):
        for draw in range(start + _RUN, start + _RUN + _RUN * is_large):
            prefetch(base + 8 * below(random_bits(state, draw), len(entries)))
        run = drawn[start : start + _RUN]
        for at in range(len(run)):
            bits = random_bits(state, start + at)
            slot = np.uint64(below(bits, len(entries)))
            entry = entries[slot]
            run[at] = slot if np.uint32(bits) < np.uint32(entry) else entry >> np.uint64(32)
    return drawn


@kernel
def draw_outputs(
    words: NDArray[np.int32],
    noise: NDArray[np.uint32],
    negative: int,
    state: np.uint64,
    outputs: NDArray[np.int32],
) -> None:
    """Fill each row of `outputs` with a word and its negatives; the spare row stands in for the word itself."""
    spare, drawn = len(noise), draw_many(noise, len(words) * negative, state)
    for centre in range(len(words)):
        target, row = words[centre], outputs[centre]
        row[0] = target
        for column in range(negative):
            word = drawn[np.uint64(centre * negative + column)]
            row[np.uint64(column + 1)] = spare if word == target else word


def output_columns(negative: int) -> int:
    """The target and its negatives, padded to whole blocks."""
    return -(-(1 + negative) // OUTPUTS) * OUTPUTS
