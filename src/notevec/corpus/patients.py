"""The steps that need to know whose note a sentence is in."""

import hashlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from notevec.corpus.text import Text
from notevec.jit import kernel

COPIED_LENGTH = 8  # tokens; shorter sentences repeat by themselves


def numbered(keys: pa.ChunkedArray) -> NDArray[np.int64]:
    """From 0 in the order of the keys. Each row without a key has a number of its own."""
    numbers, blank = pc.rank(keys, tiebreaker="dense").to_numpy().astype(np.int64), pc.equal(keys, "").to_numpy()
    numbers[blank] = len(numbers) + 1 + np.flatnonzero(blank)
    return np.unique(numbers, return_inverse=True)[1]


def is_held_out(keys: list[str], share: float) -> NDArray[np.bool_]:
    """By a hash of each patient's id, so that a patient stays on one side as the export grows."""
    hashes = [int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) for key in keys] if share else [0] * len(keys)
    return np.array(hashes, np.int64) < share * 2**32


def drop_copied_forward(text: Text, patient: NDArray[np.int64], rank: NDArray[np.int64]) -> Text:
    """Drop each long sentence that an earlier note of the same patient holds. `rank` orders notes in time."""
    candidates = np.flatnonzero((np.diff(text.offsets) >= COPIED_LENGTH) & (patient[text.note] >= 0))
    notes = text.note[candidates]
    hashes = _hash_sentences(text.tokens, text.offsets, candidates, patient[notes])
    distinct, group = np.unique(hashes, return_inverse=True)
    earliest = np.full(len(distinct), len(rank))
    np.minimum.at(earliest, group, rank[notes])
    keep = np.ones(len(text.note), np.bool_)
    keep[candidates] = rank[notes] == earliest[group]
    return text.select(keep)


@kernel
def _hash_sentences(
    tokens: NDArray[np.int32],
    offsets: NDArray[np.int64],
    sentences: NDArray[np.int64],
    salts: NDArray[np.int64],
) -> NDArray[np.uint64]:
    hashes = np.empty(len(sentences), np.uint64)
    for index, sentence in enumerate(sentences):
        mixed = np.uint64(salts[index] + 1) * np.uint64(0xD6E8FEB86659FD93)
        for token in tokens[offsets[sentence] : offsets[sentence + 1]]:
            mixed = (mixed ^ (mixed >> np.uint64(29)) ^ np.uint64(token)) * np.uint64(0x9E3779B97F4A7C15)
        hashes[index] = mixed
    return hashes


def count_patients(text: Text, patient: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each word, the patients whose notes hold it: notes without a patient count as one between them.

    Where no note has a patient, each note counts.
    """
    owner = patient[text.note] if (patient >= 0).any() else text.note.astype(np.int64)
    return _count_owners(text.tokens, text.offsets, np.argsort(owner, kind="stable"), owner, len(text.words))


@kernel
def _count_owners(
    tokens: NDArray[np.int32],
    offsets: NDArray[np.int64],
    order: NDArray[np.int64],
    owner: NDArray[np.int64],
    words: int,
) -> NDArray[np.int64]:
    counts, last = np.zeros(words, np.int64), np.full(words, -2, np.int64)
    for sentence in order:
        for token in tokens[offsets[sentence] : offsets[sentence + 1]]:
            counts[token] += last[token] != owner[sentence]
            last[token] = owner[sentence]
    return counts
