"""Analogies. An item is four terms: a is to b as c is to d. The three given words are no candidates.

Accuracy depends on how many words are candidates. So an item's result is not right or wrong but the
first few words, in order of frequency, that beat d: d is in the top k of the N most frequent words
exactly when its k-th rival is not among them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.embedding.vectors import Embedding, unit_rows
from notevec.evaluate.items import Items
from notevec.jit import kernel

TOP = 5
CANDIDATES = 300_000  # the most frequent words, as in gensim
NO_RIVAL, NOT_COVERED = np.iinfo(np.int32).max, -1
_BLOCK, _RUN = 2048, 64
_EPSILON = np.float32(1e-6)  # as in gensim's 3CosMul


@kernel
def _find_rivals(
    cosines: NDArray[np.float32], first: int, asked: NDArray[np.int64], words: NDArray[np.int64],
    bars: NDArray[np.float32], rivals: NDArray[np.int32],
) -> None:  # fmt: skip
    """Note the candidates from `first` on that score above the answer's bar, by 3CosAdd and by 3CosMul."""
    one, half = np.float32(1), np.float32(0.5)
    for item in range(len(asked)):
        for rule in range(2):
            found, bar = rivals[rule, item], bars[rule, item]
            for start in range(0, cosines.shape[1], _RUN):
                if found[TOP - 1] != NO_RIVAL:
                    break
                a, b = (
                    cosines[asked[item, 0], start : start + _RUN],
                    cosines[asked[item, 1], start : start + _RUN],
                )
                c = cosines[asked[item, 2], start : start + _RUN]
                # A run without a rival, which is nearly every run, costs one branch-free vector loop.
                beaten = np.uint64(0)
                if rule == 0:
                    for at in range(len(a)):
                        beaten |= np.uint64(b[at] - a[at] + c[at] > bar) << np.uint64(at)
                else:
                    for at in range(len(a)):
                        product = (one + b[at]) * (one + c[at]) * half * half
                        beaten |= np.uint64(product > bar * ((one + a[at]) * half + _EPSILON)) << np.uint64(at)
                word = first + start
                while beaten and found[TOP - 1] == NO_RIVAL:
                    given = words[item]
                    if beaten & np.uint64(1) and word not in (given[0], given[1], given[2], given[3]):
                        found[np.argmax(found)] = word
                    beaten >>= np.uint64(1)
                    word += 1


def measure(embedding: Embedding, items: Items) -> dict[str, NDArray[Any]]:
    """`rivals[rule, item, k]`; an item is covered if its terms are four different candidates."""
    rows = np.array([embedding.row_of(term) for term in items.cleaned])[items.table]
    covered = ((rows >= 0) & (rows < CANDIDATES)).all(axis=1) & (np.diff(np.sort(rows), axis=1) > 0).all(axis=1)
    words = rows[covered]
    distinct, asked = np.unique(words, return_inverse=True)
    asked, queries = asked.reshape(-1, 4), unit_rows(embedding.vectors[distinct])
    a, b, c = (queries @ queries.T)[asked[:, :3], asked[:, 3:]].T
    bars = np.array([b - a + c, (1 + b) * (1 + c) / 4 / ((1 + a) / 2 + _EPSILON)], np.float32)
    found = np.full((2, len(words), TOP), NO_RIVAL, np.int32)
    candidates = embedding.vectors[:CANDIDATES]
    for first in range(0, len(candidates), _BLOCK):
        _find_rivals(queries @ unit_rows(candidates[first : first + _BLOCK]).T, first, asked, words, bars, found)
    rivals = np.full((2, len(rows), TOP), NOT_COVERED, np.int32)
    rivals[:, covered] = found
    return {"rivals": rivals}


def outcomes(rivals: NDArray[np.int32], candidates: int) -> dict[str, NDArray[np.float32]]:
    """By metric: 1 for right, 0 for wrong, NaN for not covered."""
    unknown = np.where(rivals[..., 0, :, 0] == NOT_COVERED, np.float32("nan"), np.float32(0))
    return {
        f"accuracy{rule_name}{f'_top{k + 1}' * (k > 0)}": unknown + (rivals[..., rule, :, k] >= candidates)
        for rule, rule_name in enumerate(("", "_3cosmul")[: rivals.shape[-3]])
        for k in range(rivals.shape[-1])
    }
