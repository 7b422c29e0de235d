"""Training by negative sampling: the epochs that word2vec and fastText have in common."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import Word2Vec
from notevec.corpus.tokens import TokenCorpus
from notevec.kernels.simd import aligned_rows
from notevec.train.result import check_loss
from notevec.train.sweep import sweep
from notevec.train.windows import draw_outputs, draw_windows, keep_thresholds, noise_table, output_columns

BATCH_TOKENS = 16_384  # a batch's windows and negatives stay in the level-2 cache
NO_PARTS = np.empty(0, np.int64)


def initial_rows(rows: int, width: int, rng: np.random.Generator) -> NDArray[np.float32]:
    table = aligned_rows(rows, width)
    rng.random(dtype=np.float32, out=table)
    table -= np.float32(0.5)
    table *= np.float32(2 / width)
    table[:, width:] = 0
    return table


def fit(
    corpus: TokenCorpus,
    settings: Word2Vec,
    input_table: NDArray[np.float32],
    rng: np.random.Generator,
    part_rows: NDArray[np.int64] = NO_PARTS,
    part_offsets: NDArray[np.int64] = NO_PARTS,
) -> list[float]:
    """Train `input_table` in place, and return each epoch's loss.

    With subwords, `part_rows[part_offsets[w]:part_offsets[w + 1]]` are the rows whose mean is word w.
    """
    vocabulary = corpus.vocabulary_size(settings.min_count)
    thresholds = keep_thresholds(corpus.counts, vocabulary, settings.sample)
    noise = noise_table(corpus.counts[:vocabulary], settings.ns_exponent)
    output_table = aligned_rows(vocabulary + 1, settings.vector_size)
    parts = input_table.ctypes.data + part_rows * input_table.strides[0]

    lengths = np.diff(corpus.offsets)
    reach = min(settings.window, int(lengths.max()))
    capacity = BATCH_TOKENS + int(lengths.max())
    words, spans = np.empty(capacity, np.int32), np.empty((capacity, 2), np.int32)
    outputs = np.full((capacity, output_columns(settings.negative)), vocabulary, np.int32)
    scratch = aligned_rows(2 + 2 * (2 * reach + 1), settings.vector_size)
    last_rate = min(settings.min_alpha, settings.alpha)
    decay = (settings.alpha - last_rate) / (settings.epochs * len(corpus.tokens))

    losses: list[float] = []
    for epoch in range(settings.epochs):
        order = rng.permutation(len(lengths))  # exports come sorted by patient
        seen = np.concatenate([[0], np.cumsum(lengths[order])])
        cuts = np.unique([*np.searchsorted(seen, np.arange(0, seen[-1], BATCH_TOKENS)), len(order)])
        rates = settings.alpha - decay * (epoch * seen[-1] + seen[cuts])
        states = rng.integers(2**64, size=(len(cuts), 2), dtype=np.uint64)
        loss, predictions = 0.0, 0
        for batch, (start, stop) in enumerate(pairwise(cuts)):
            kept = draw_windows(
                corpus.tokens, corpus.offsets, order[start:stop], thresholds, settings.window,
                states[batch, 0], words, spans,
            )  # fmt: skip
            draw_outputs(words[:kept], noise, settings.negative, states[batch, 1], outputs)
            batch_loss, batch_predictions = sweep(
                words[:kept], spans, outputs, input_table, output_table, parts, part_offsets, scratch,
                reach, settings.architecture == "cbow", rates[batch], rates[batch + 1],
            )  # fmt: skip
            loss += batch_loss
            predictions += batch_predictions
        losses.append(loss / max(predictions, 1))
        check_loss(losses)
    return losses
