"""Tokenised notes as arrays, and the ways in which cleaning changes them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from notevec.jit import kernel


@dataclass(frozen=True)
class Text:
    """Sentences in the order of their notes. A step may reuse `tokens`, so only its result stays valid."""

    words: list[str]
    tokens: NDArray[np.int32]
    offsets: NDArray[np.int64]  # sentence s is tokens[offsets[s]:offsets[s + 1]], and may be empty
    note: NDArray[np.int32]  # of each sentence
    passage: NDArray[np.int32]  # of each sentence: a running number for each section of each note

    def counts(self) -> NDArray[np.int64]:
        return _count(self.tokens, len(self.words))

    def note_count(self) -> int:
        notes = self.note[np.diff(self.offsets) > 0]
        return int(np.count_nonzero(np.diff(notes, prepend=-1)))

    def rewrite(self, change: Callable[[str], str | None]) -> "Text":
        """Change each distinct word once. None drops it."""
        numbers: dict[str, int] = {}
        changed = (change(word) for word in self.words)
        mapping = [numbers.setdefault(word, len(numbers)) if word else -1 for word in changed]
        return self.renumber(list(numbers), np.array(mapping, np.int32))

    def renumber(self, words: list[str], mapping: NDArray[np.int32]) -> "Text":
        offsets = _move(self.tokens, self.offsets, np.ones(len(self.note), np.bool_), mapping, self.tokens)
        return replace(self, words=words, tokens=self.tokens[: offsets[-1]], offsets=offsets)

    def by_falling_count(self) -> "Text":
        """With its words numbered so, ties in the alphabet's order, and without those that do not occur."""
        counts = self.counts()
        ranked = pa.table({"count": counts, "word": pa.array(self.words, pa.string())})
        order = pc.sort_indices(ranked, [("count", "descending"), ("word", "ascending")]).to_numpy()
        used = order[: np.count_nonzero(counts)]
        return self.renumber([self.words[word] for word in used.tolist()], np.argsort(order).astype(np.int32))

    def in_alphabetical_order(self) -> "Text":
        """So that nothing depends on which word came first."""
        ranks = np.argsort(np.argsort(np.array(self.words, object)))
        return self.renumber(sorted(self.words), ranks.astype(np.int32))

    def select(self, keep: NDArray[np.bool_], *, copy: bool = False) -> "Text":
        """Only the sentences in `keep`."""
        tokens = np.empty(np.diff(self.offsets)[keep].sum(), np.int32) if copy else self.tokens
        offsets = _move(self.tokens, self.offsets, keep, np.arange(len(self.words), dtype=np.int32), tokens)
        return Text(
            self.words,
            tokens[: offsets[-1]],
            offsets[np.append(True, keep)],
            self.note[keep],
            self.passage[keep],
        )

    def without(self, unwanted: NDArray[np.bool_]) -> "Text":
        """`unwanted` has a value for each token."""
        np.putmask(self.tokens, unwanted, len(self.words))
        return self.renumber(self.words, np.append(np.arange(len(self.words)), -1).astype(np.int32))

    def with_copies(self, original: NDArray[np.int64], notes: NDArray[np.int64]) -> "Text":
        """Give each of `notes` the sentences of its original, after all the others."""
        order = np.argsort(self.note, kind="stable")
        first, stop = (np.searchsorted(self.note[order], original[notes], side) for side in ("left", "right"))
        copied = order[_runs(first, stop)]
        tokens = self.tokens[_runs(self.offsets[copied], self.offsets[copied + 1])]
        return Text(
            self.words,
            np.append(self.tokens, tokens) if len(tokens) else self.tokens,
            np.append(self.offsets, len(self.tokens) + np.cumsum(np.diff(self.offsets)[copied])),
            np.append(self.note, np.repeat(notes, stop - first).astype(np.int32)),
            np.append(self.passage, self.passage[copied]),
        )

    def group_offsets(self, group: NDArray[np.int32]) -> NDArray[np.int64]:
        """Offsets of the runs of sentences that share a value of `group`, without the empty ones."""
        starts = self.offsets[:-1][np.diff(group, prepend=-1) != 0]
        return np.unique(np.append(starts, len(self.tokens)))

    def words_by_note(self, notes: int) -> list[list[str]]:
        words: list[list[str]] = [[] for _ in range(notes)]
        for note, sentence in zip(self.note.tolist(), self.sentences(), strict=True):
            words[note] += sentence
        return words

    def sentences(self) -> Iterator[list[str]]:
        for start, stop in pairwise(self.offsets):
            yield [self.words[token] for token in self.tokens[start:stop].tolist()]


def _runs(starts: NDArray[np.int64], stops: NDArray[np.int64]) -> NDArray[np.int64]:
    """Every number from each start up to its stop."""
    lengths = stops - starts
    return np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())


@kernel
def _count(tokens: NDArray[np.int32], words: int) -> NDArray[np.int64]:
    """np.bincount would first copy the tokens to 64 bits."""
    counts = np.zeros(words, np.int64)
    for token in tokens:
        counts[token] += 1
    return counts


@kernel
def _move(
    tokens: NDArray[np.int32], offsets: NDArray[np.int64], keep: NDArray[np.bool_], mapping: NDArray[np.int32],
    output: NDArray[np.int32],
) -> NDArray[np.int64]:  # fmt: skip
    moved, size = np.zeros(len(offsets), np.int64), 0
    for sentence in range(len(keep)):
        if keep[sentence]:
            for position in range(offsets[sentence], offsets[sentence + 1]):
                word = mapping[tokens[position]]
                if word >= 0:
                    output[size] = word
                    size += 1
        moved[sentence + 1] = size
    return moved
