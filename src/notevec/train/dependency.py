"""Dependency-based skip-gram (Levy and Goldberg 2014): a word's contexts are its typed arcs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import Dependency
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.kernels.simd import aligned_rows
from notevec.train import word2vec
from notevec.train.initial import initial_rows
from notevec.train.result import Trained, check_loss
from notevec.train.sampling import BATCH_TOKENS
from notevec.train.sweep import NO_PARTS, scratch_for, sweep
from notevec.train.windows import draw_outputs, keep_thresholds, noise_table, output_columns

Parse = Mapping[str, NDArray[Any]]
warm_up = word2vec.warm_up


def arcs_of(tokens: NDArray[np.int32], parse: Parse) -> NDArray[np.int64]:
    """Rows of word, other word and kind of arc, for both directions.

    A preposition becomes part of the label that joins its head to its object: "treated with aspirin" is one arc.
    """
    heads, labels, names = parse["heads"], parse["labels"].astype(np.int64), parse["names"]
    is_preposition = (names == "prep")[labels]
    collapsed = (names == "pobj")[labels] & is_preposition[heads]
    kinds = np.where(collapsed, len(names) + tokens[heads], labels)
    governors = tokens[np.where(collapsed, heads[heads], heads)]
    kept = (heads != np.arange(len(heads))) & ~is_preposition
    down, up = np.column_stack([governors, tokens, 2 * kinds]), np.column_stack([tokens, governors, 2 * kinds + 1])
    return np.concatenate([down[kept], up[kept]])


def train(corpus: TokenCorpus, settings: Dependency, seed: int, parse: Parse) -> Trained:
    rng, words = np.random.default_rng(seed), corpus.vocabulary(settings.min_count)
    arcs = arcs_of(corpus.tokens, parse)
    arcs = arcs[(arcs[:, :2] < len(words)).all(axis=1)]
    _, contexts, counts = np.unique(arcs[:, 2] * len(words) + arcs[:, 1], return_inverse=True, return_counts=True)
    frequent = counts >= settings.min_count
    if frequent.sum() < 2:
        raise UserError(
            f"the parse has fewer than 2 arcs that occur {settings.min_count} times; lower min_count, or add notes"
        )
    subjects = arcs[frequent[contexts], 0].astype(np.int32)
    targets = (np.cumsum(frequent) - 1)[contexts[frequent[contexts]]].astype(np.int32)
    thresholds = keep_thresholds(corpus.counts, len(words), settings.sample)[subjects]
    noise = noise_table(counts[frequent], settings.ns_exponent)
    table, output_table = (
        initial_rows(len(words), settings.vector_size, rng),
        aligned_rows(len(noise) + 1, settings.vector_size),
    )

    # Each arc is a window of two places for the shared kernel: the context as its centre, and then the word.
    spans = (np.arange(2 * BATCH_TOKENS)[:, None] | [0, 1]).astype(np.int32)
    outputs = np.full((2 * BATCH_TOKENS, output_columns(settings.negative)), len(noise), np.int32)
    scratch, drawn = scratch_for(1, settings.vector_size), outputs[:BATCH_TOKENS].copy()
    decay = settings.alpha - min(settings.min_alpha, settings.alpha)
    losses: list[float] = []
    for epoch in range(settings.epochs):
        order = rng.permutation(np.flatnonzero(rng.integers(2**32, size=len(subjects), dtype=np.uint64) < thresholds))
        sums = np.zeros(2)
        for start in range(0, len(order), BATCH_TOKENS):
            batch = order[start : start + BATCH_TOKENS]
            draw_outputs(targets[batch], noise, settings.negative, rng.integers(2**64, dtype=np.uint64), drawn)
            outputs[::2] = drawn
            rates = [
                settings.alpha - decay * (epoch + at / len(order)) / settings.epochs
                for at in (start, start + len(batch))
            ]
            places = np.repeat(subjects[batch], 2)
            sums += sweep(places, spans, outputs, table, output_table, NO_PARTS, scratch, 1, False, rates[0], rates[1])
        losses.append(sums[0] / max(sums[1], 1))
        check_loss(losses)
    return Trained(Embedding(words, table[:, : settings.vector_size]), losses)
