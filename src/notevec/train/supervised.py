"""An embedding table learned with its classifier, as in fastText (Joulin et al. 2017): a note is the mean of its
words' vectors, and a linear layer with a bias turns that into its labels."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from notevec.config.methods import Supervised
from notevec.corpus.tokens import TokenCorpus
from notevec.documents.labelled import Labelled
from notevec.documents.vectoriser import Vectoriser
from notevec.embedding.vectors import Embedding, unit_rows
from notevec.jit import inner, kernel
from notevec.kernels import portable
from notevec.kernels.rows import add_scaled, dot, prefetch_row
from notevec.kernels.simd import LANES, VECTOR_BYTES, aligned_rows, load, store
from notevec.train.initial import initial_rows
from notevec.train.result import Diverged, Trained, check_loss

KEPT_INITIAL = 5_000  # words, for drawing the table before training
_LOOK_AHEAD = 4


@inner
def _chances(scores: NDArray[np.float32], labels: int, is_exclusive: bool) -> None:
    address, top = np.int64(scores.ctypes.data), scores[:labels].max()
    for label in range(labels * is_exclusive):
        scores[label] -= top
    for at in range(address, address + 4 * labels, VECTOR_BYTES):
        store(at, portable.exponential(load(at)) if is_exclusive else portable.sigmoid(load(at)))
    whole = np.float32(0)
    for label in range(labels * is_exclusive):
        whole += scores[label]
    for label in range(labels * is_exclusive):
        scores[label] /= whole


@kernel
def sweep(
    starts: NDArray[np.int64], words: NDArray[np.int32], weights: NDArray[np.float32], truth: NDArray[np.bool_],
    order: NDArray[np.int64], table: NDArray[np.float32], layer: NDArray[np.float32], biases: NDArray[np.float32],
    scratch: NDArray[np.float32], scores: NDArray[np.float32], is_exclusive: bool, first_rate: float, last_rate: float,
) -> float:  # fmt: skip
    """One epoch of gradient descent on the cross-entropy: of a softmax, or of each label by itself."""
    row_bytes, base, outputs = table.strides[0], np.int64(table.ctypes.data), np.int64(layer.ctypes.data)
    mean, change, loss = np.int64(scratch.ctypes.data), np.int64(scratch.ctypes.data) + row_bytes, 0.0
    for step, note in enumerate(order):
        rate = first_rate + (last_rate - first_rate) * step / len(order)
        scratch[:] = 0
        for entry in range(starts[note], starts[note + 1]):
            prefetch_row(base + words[min(entry + _LOOK_AHEAD, len(words) - 1)] * row_bytes, row_bytes)
            add_scaled(mean, base + words[entry] * row_bytes, weights[entry], row_bytes)
        for label in range(len(layer)):
            scores[label] = dot(mean, outputs + label * row_bytes, row_bytes) + biases[label]
        _chances(scores, len(layer), is_exclusive)
        # No step may move a score, or the mean, by much more than 1: with many labels, training would blow up.
        layer_rate = min(rate, 1 / (dot(mean, mean, row_bytes) + 1))
        for label in range(len(layer)):
            error = truth[note, label] - scores[label]
            if truth[note, label] or not is_exclusive:
                loss -= math.log(1 - abs(error) + 1e-7)
            add_scaled(change, outputs + label * row_bytes, error, row_bytes)
            add_scaled(outputs + label * row_bytes, mean, layer_rate * error, row_bytes)
            biases[label] += layer_rate * error
        rate /= max(1, math.sqrt(dot(change, change, row_bytes)))
        for entry in range(starts[note], starts[note + 1]):
            add_scaled(base + words[entry] * row_bytes, change, rate * weights[entry], row_bytes)
    return loss / len(order)


def _weights(counts: sparse.csr_array, size: int) -> sparse.csr_array:
    """Each distinct word by the root of its count, scaled to length 1, so that long notes learn as fast as short."""
    known = counts[:, :size]
    known.data = np.sqrt(known.data)
    weights: sparse.csr_array = Vectoriser("bow", np.ones(size, np.float32)).transform(known)
    return weights


def fit(
    counts: sparse.csr_array, truth: NDArray[np.bool_], is_exclusive: bool, words: list[str], settings: Supervised,
    seed: int, start: Embedding | None = None,
) -> Trained:  # fmt: skip
    rng, width, weights = np.random.default_rng(seed), settings.vector_size, _weights(counts, len(words))
    table, layer, biases = (
        initial_rows(len(words), width, rng),
        aligned_rows(truth.shape[1], width),
        np.zeros(truth.shape[1], np.float32),
    )
    if start:
        if not start.words:
            raise Diverged("the model that it starts from failed")
        given = start.term_vectors([[word] for word in words])
        known = ~np.isnan(given[:, 0])
        table[known, :width] = unit_rows(given[known] - given[known].mean(axis=0))
    initial, rates = table[:KEPT_INITIAL, :width].copy(), np.linspace(settings.alpha, 0, settings.epochs + 1)
    scratch, scores = aligned_rows(2, width), np.zeros(truth.shape[1] + LANES, np.float32)
    rows = weights.indptr.astype(np.int64), weights.indices.astype(np.int32), weights.data, np.ascontiguousarray(truth)
    losses: list[float] = []
    for epoch in range(settings.epochs):
        order = rng.permutation(len(truth))
        losses.append(
            sweep(*rows, order, table, layer, biases, scratch, scores, is_exclusive, *rates[epoch : epoch + 2])
        )
        check_loss(losses)
    extras = {"classifier": np.column_stack([layer[:, :width], biases]), "initial": initial}
    return Trained(Embedding(words, table[:, :width]), losses, extras)


def margins(
    counts: sparse.csr_array, model: Embedding, classifier: NDArray[np.float32], is_exclusive: bool
) -> NDArray[np.float32]:
    """Notes by labels: the log odds, or of exclusive labels the log chance."""
    scores = _weights(counts, len(model.words)) @ (model.vectors @ classifier[:, :-1].T) + classifier[:, -1]
    return np.asarray(
        scores - np.logaddexp.reduce(scores, axis=1, keepdims=True) if is_exclusive else scores, np.float32
    )


def train(
    corpus: TokenCorpus, settings: Supervised, seed: int, labelled: Any, start: Embedding | None = None
) -> Trained:
    notes = Labelled.of(labelled)
    seen = notes.folds < 0
    words = corpus.vocabulary(settings.min_count)
    return fit(notes.collection.counts[seen], notes.truth[seen], notes.is_exclusive, words, settings, seed, start)


def warm_up(corpus: TokenCorpus) -> None:
    fit(sparse.csr_array(np.eye(2, dtype=np.float32)), np.eye(2, dtype=np.bool_), True, corpus.words, Supervised(), 0)
