"""Training by negative sampling: the epochs that word2vec and fastText have in common."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import Word2Vec
from notevec.corpus.tokens import TokenCorpus
from notevec.kernels.simd import aligned_rows
from notevec.progress import Progress
from notevec.train.result import check_loss
from notevec.train.sweep import NO_PARTS, Parts, scratch_for, sweep
from notevec.train.threads import share_out
from notevec.train.windows import draw_outputs, draw_windows, keep_thresholds, noise_table, output_columns

BATCH_TOKENS = 16_384  # a batch's windows and negatives stay in the level-2 cache


class _Worker:
    """One thread's buffers. The tables are shared, and written without locks (Recht et al. 2011)."""

    def __init__(
        self, corpus: TokenCorpus, settings: Word2Vec, tables: tuple[NDArray[np.float32], NDArray[np.float32]],
        draws: tuple[NDArray[np.uint64], NDArray[np.uint32]], parts: Parts,
    ) -> None:  # fmt: skip
        self._corpus, self._settings, self._tables, self._draws = corpus, settings, tables, draws
        longest = int(np.diff(corpus.offsets).max())
        self._reach, capacity = min(settings.window, longest), BATCH_TOKENS + longest
        self._words, self._spans = np.empty(capacity, np.int32), np.empty((capacity, 2), np.int32)
        self._outputs = np.full((capacity, output_columns(settings.negative)), len(draws[1]), np.int32)
        self._scratch, self._parts = scratch_for(self._reach, settings.vector_size), parts

    def train(
        self, contexts: NDArray[np.int64], states: NDArray[np.uint64], rates: NDArray[np.float64]
    ) -> tuple[float, int]:
        corpus, settings, (thresholds, noise) = self._corpus, self._settings, self._draws
        kept = draw_windows(
            corpus.tokens, corpus.offsets, contexts, thresholds, settings.window, states[0], self._words, self._spans
        )
        draw_outputs(self._words[:kept], noise, settings.negative, states[1], self._outputs)
        return sweep(
            self._words[:kept], self._spans, self._outputs, *self._tables, self._parts, self._scratch, self._reach,
            settings.architecture == "cbow", *rates,
        )  # fmt: skip


def fit(
    corpus: TokenCorpus, settings: Word2Vec, input_table: NDArray[np.float32], rng: np.random.Generator,
    parts: Parts = NO_PARTS,
) -> list[float]:  # fmt: skip
    """Train `input_table` in place, and return each epoch's loss. With `parts`, a word is the mean of its rows."""
    vocabulary = corpus.vocabulary_size(settings.min_count)
    tables = input_table, aligned_rows(vocabulary + 1, settings.vector_size)
    draws = (
        keep_thresholds(corpus.counts, vocabulary, settings.sample),
        noise_table(corpus.counts[:vocabulary], settings.ns_exponent),
    )
    workers = [_Worker(corpus, settings, tables, draws, parts).train for _ in range(settings.threads)]
    lengths, last_rate = np.diff(corpus.offsets), min(settings.min_alpha, settings.alpha)
    decay = (settings.alpha - last_rate) / (settings.epochs * len(corpus.tokens))
    progress = Progress(f"Training {settings.method}", settings.epochs)

    losses: list[float] = []
    for epoch in range(settings.epochs):
        order = rng.permutation(len(lengths))  # exports come sorted by patient
        seen = np.concatenate([[0], np.cumsum(lengths[order])])
        cuts = np.unique([*np.searchsorted(seen, np.arange(0, seen[-1], BATCH_TOKENS)), len(order)])
        rates = settings.alpha - decay * (epoch * seen[-1] + seen[cuts])
        states = rng.integers(2**64, size=(len(cuts), 2), dtype=np.uint64)
        batches = [
            (order[start:stop], states[at], rates[at : at + 2]) for at, (start, stop) in enumerate(pairwise(cuts))
        ]
        loss, predictions = np.sum(share_out(workers, batches, progress), axis=0)
        losses.append(float(loss / max(predictions, 1)))
        check_loss(losses)
    return losses
