"""fastText (Bojanowski et al. 2017): word2vec in which a word is the mean of itself and its n-grams."""

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import FastText
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.subwords import Subwords, ngram_buckets
from notevec.embedding.vectors import Embedding
from notevec.jit import kernel
from notevec.kernels.simd import aligned_rows
from notevec.train.block import average_rows
from notevec.train.result import Trained
from notevec.train.sampling import fit, initial_rows


@kernel
def _compose(parts: NDArray[np.int64], offsets: NDArray[np.int64], vectors: NDArray[np.float32]) -> None:
    row_bytes = vectors.strides[0]
    for word in range(len(vectors)):
        row = np.int64(vectors.ctypes.data) + word * row_bytes
        start = np.int64(parts.ctypes.data) + 8 * offsets[word]
        average_rows(start, offsets[word + 1] - offsets[word], row, row, row_bytes)


def train(corpus: TokenCorpus, settings: FastText, seed: int) -> Trained:
    rng = np.random.default_rng(seed)
    words, width = corpus.vocabulary(settings.min_count), settings.vector_size
    buckets, offsets = ngram_buckets(words, settings.min_n, settings.max_n, settings.bucket)

    # Only the buckets in use get a row, those of frequent words first so that they lie together.
    used, first_use, bucket_of = np.unique(buckets, return_index=True, return_inverse=True)
    by_use = np.argsort(first_use)
    row_of = len(words) + np.argsort(by_use)
    part_rows = np.insert(row_of[bucket_of], offsets[:-1], np.arange(len(words)))
    part_offsets = offsets + np.arange(len(offsets))

    table = initial_rows(len(words) + len(used), width, rng)
    parts = table.ctypes.data + part_rows * table.strides[0], part_offsets
    losses = fit(corpus, settings, table, rng, parts)
    vectors = aligned_rows(len(words), width)
    _compose(*parts, vectors)
    subwords = Subwords(settings.min_n, settings.max_n, settings.bucket, used, table[row_of, :width])
    return Trained(Embedding(words, vectors[:, :width], subwords), losses)


def warm_up(corpus: TokenCorpus) -> None:
    train(corpus, FastText(epochs=1), 0)
