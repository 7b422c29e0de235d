"""Character n-grams, hashed as fastText hashes them, and vectors for unseen words made from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_FNV_START, _FNV_PRIME = np.uint32(2166136261), np.uint32(16777619)


def ngram_buckets(
    words: Sequence[str], min_n: int, max_n: int, buckets: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The bucket of every n-gram of each `<word>`, and the offsets at which each word's begin."""
    data = np.frombuffer("".join(f"<{word}>" for word in words).encode(), np.int8)
    first_byte = np.append(np.flatnonzero(data >= -64), len(data))  # the rest continue a UTF-8 character
    signed = data.astype(np.uint32)  # fastText widens a signed char
    lengths = np.fromiter((len(word) + 2 for word in words), np.int64, len(words))
    word_at = np.repeat(np.arange(len(words)), lengths)
    remaining = np.cumsum(lengths)[word_at] - np.arange(len(word_at))

    sizes = np.arange(min_n, max_n + 1)
    table = np.empty((len(word_at), len(sizes)), np.uint32)
    hashes = np.full(len(word_at), _FNV_START)
    for size in range(1, max_n + 1):
        character = np.minimum(np.arange(len(word_at)) + size - 1, len(word_at) - 1)
        at, stop = first_byte[character], first_byte[character + 1]
        hashes = (hashes ^ signed[at]) * _FNV_PRIME
        for extra in range(1, 4):
            longer = np.flatnonzero(at + extra < stop)
            hashes[longer] = (hashes[longer] ^ signed[at[longer] + extra]) * _FNV_PRIME
        if size >= min_n:
            table[:, size - min_n] = hashes
    fits = sizes <= remaining[:, None]
    if min_n == 1:  # a bracket alone is no n-gram
        fits[(remaining == 1) | (remaining == lengths[word_at]), 0] = False
    counts = np.bincount(word_at, fits.sum(axis=1), len(words)).astype(np.int64)
    return table[fits].astype(np.int64) % buckets, np.concatenate([[0], np.cumsum(counts)])


@dataclass(frozen=True)
class Subwords:
    """The trained n-gram rows. Buckets that no word of the vocabulary uses have none."""

    min_n: int
    max_n: int
    bucket: int
    used: NDArray[np.int64]  # sorted
    vectors: NDArray[np.float32]

    def compose(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Each word as the mean of its trained n-grams; NaN if it has none."""
        buckets, offsets = ngram_buckets(words, self.min_n, self.max_n, self.bucket)
        rows = np.searchsorted(self.used, buckets)
        trained = np.append(self.used, -1)[rows] == buckets
        composed = np.full((len(words), self.vectors.shape[1]), np.nan, np.float32)
        for index in range(len(words)):
            own = slice(offsets[index], offsets[index + 1])
            if trained[own].any():
                composed[index] = self.vectors[rows[own][trained[own]]].mean(axis=0)
        return composed
