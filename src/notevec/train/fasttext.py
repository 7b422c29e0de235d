"""fastText (Bojanowski et al. 2017): word2vec in which a word is the mean of itself and its n-grams."""

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import FastText
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.subwords import Subwords, ngram_buckets
from notevec.embedding.vectors import Embedding
from notevec.jit import kernel
from notevec.kernels.simd import aligned_rows
from notevec.train.initial import initial_rows
from notevec.train.result import Trained
from notevec.train.sampling import fit
from notevec.train.sweep import Parts, compose


@kernel
def _compose_all(parts: Parts, vectors: NDArray[np.float32]) -> None:
    row_bytes = vectors.strides[0]
    for word in range(len(vectors)):
        row = np.int64(vectors.ctypes.data) + word * row_bytes
        compose(parts, word, row, row, row_bytes)


def shared_rows(owners: NDArray[np.int64], pieces: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each piece's row, and the piece that stands for each row, from the pairs of a word and one of its pieces.

    Pieces that stand in exactly the same words get the same updates, so one row serves them all.
    """
    marks = np.random.default_rng(0).integers(2**64, size=owners[-1] + 1, dtype=np.uint64)
    signatures = np.zeros(pieces.max() + 1, np.uint64)
    np.add.at(signatures, pieces, marks[owners])
    _, first, group = np.unique(signatures, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[group], np.sort(first)


def train(corpus: TokenCorpus, settings: FastText, seed: int) -> Trained:
    rng = np.random.default_rng(seed)
    words, width = corpus.vocabulary(settings.min_count), settings.vector_size
    buckets, offsets = ngram_buckets(words, settings.min_n, settings.max_n, settings.bucket)

    # A piece is a word itself or a bucket in use, those of frequent words first so that they lie together.
    used, first_use, bucket_of = np.unique(buckets, return_index=True, return_inverse=True)
    piece_of = len(words) + np.argsort(np.argsort(first_use))
    sizes = 1 + np.diff(offsets)
    owners = np.repeat(np.arange(len(words)), sizes)
    pieces = np.insert(piece_of[bucket_of], offsets[:-1], np.arange(len(words)))
    row_of, standing = shared_rows(owners, pieces)
    is_kept, copies = standing[row_of[pieces]] == pieces, np.bincount(row_of).astype(np.float32)
    rows = row_of[pieces[is_kept]]

    table = initial_rows(len(standing), width, rng)
    table /= np.sqrt(copies)[:, None]  # as the mean of so many rows would be
    parts = Parts(
        table.ctypes.data + rows * table.strides[0],
        copies[rows],
        np.searchsorted(owners[is_kept], np.arange(len(words) + 1)),
        sizes.astype(np.float32),
    )
    losses = fit(corpus, settings, table, rng, parts)
    vectors = aligned_rows(len(words), width)
    _compose_all(parts, vectors)
    subwords = Subwords(settings.min_n, settings.max_n, settings.bucket, used, table[row_of[piece_of], :width])
    return Trained(Embedding(words, vectors[:, :width], subwords), losses)


def warm_up(corpus: TokenCorpus) -> None:
    train(corpus, FastText(epochs=1), 0)
