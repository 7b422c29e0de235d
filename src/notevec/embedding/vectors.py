"""Word vectors, apart from whatever trained them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from notevec.corpus.tokens import PHRASE_JOINER
from notevec.embedding.subwords import Subwords

Term = Sequence[str]  # the words of a term after the corpus's cleaning; a known phrase is one word


def unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.asarray(vectors / np.where(lengths == 0, np.float32(1), lengths), np.float32)


def _room(points: NDArray[np.float32]) -> NDArray[np.float64]:
    room: NDArray[np.float64] = 1 - (points.astype(np.float64) ** 2).sum(axis=1)
    return room


def _hyperbolic(squared: NDArray[np.float64], room: NDArray[np.float64]) -> NDArray[np.float32]:
    return np.asarray(np.arccosh(1 + 2 * np.maximum(squared, 0) / room), np.float32)


@dataclass(frozen=True)
class Embedding:
    """Words, the most frequent first, with a row of `vectors` each."""

    words: list[str]
    vectors: NDArray[np.float32]
    subwords: Subwords | None = None
    geometry: Literal["cosine", "poincare"] = "cosine"

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def scales(self) -> NDArray[np.float32]:
        """One over each vector's length, so that a search needs no normalised copy of them all."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))
        return np.asarray(1 / np.where(lengths == 0, np.float32(1), lengths), np.float32)

    def nearest(self, target: NDArray[np.float32], count: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """The rows nearest to a point, and their similarities to it."""
        if self.geometry == "poincare":
            similarities = -self.distances(target[None], self.vectors)[0]
        else:
            similarities = self.vectors @ unit_rows(target[None])[0]
            similarities *= self.scales
        # The best of a sample set a bar that few words pass, which saves partitioning them all.
        sample = np.sort(similarities[:: max(len(similarities) // (100 * count), 1)])
        rows = np.flatnonzero(similarities >= sample[-min(count, len(sample))])
        rows = rows[np.argsort(-similarities[rows], kind="stable")[:count]]
        return rows, similarities[rows]

    def row_of(self, term: Term) -> int:
        """The row of a term that is a single token of the model, or else -1."""
        return self.index.get(PHRASE_JOINER.join(term), -1)

    def _known_parts(self, term: Term) -> list[str]:
        """A phrase's own token if the model has one, or else its words."""
        whole = PHRASE_JOINER.join(term)
        if whole in self.index:
            return [whole]
        return [part for word in term for part in ([word] if word in self.index else word.split(PHRASE_JOINER))]

    def term_vectors(self, terms: Sequence[Term], *, use_subwords: bool = False) -> NDArray[np.float32]:
        """Each term as the mean of its words. A term with an unknown word is not covered, and is NaN."""
        # Most terms are one word, which needs no averaging.
        known = self.index.get
        rows = np.array([known(term[0], -1) if len(term) == 1 else -1 for term in terms], np.int64)
        vectors = self.vectors[rows].astype(np.float32, copy=False)
        vectors[rows < 0] = np.nan
        others = [
            at
            for at in np.flatnonzero(rows < 0).tolist()
            if use_subwords or len(terms[at]) != 1 or PHRASE_JOINER in terms[at][0]
        ]
        vectors[others] = self._means([self._known_parts(terms[at]) for at in others], use_subwords)
        return vectors

    def _means(self, parts: list[list[str]], use_subwords: bool) -> NDArray[np.float32]:
        distinct = {word: row for row, word in enumerate(dict.fromkeys(word for term in parts for word in term))}
        rows = np.array([self.index.get(word, -1) for word in distinct], np.int64)
        table = self.vectors[rows].astype(np.float32)
        table[rows < 0] = np.nan
        if use_subwords and self.subwords and (rows < 0).any():
            table[rows < 0] = self.subwords.compose([word for word in distinct if word not in self.index])
        lengths = np.array([len(term) for term in parts], np.int64)
        flat = np.array([distinct[word] for term in parts for word in term], np.int64)
        starts = np.cumsum(lengths) - lengths
        sums = np.zeros((len(parts), table.shape[1]), np.float32)
        sums[lengths == 0] = np.nan
        for place in range(lengths.max(initial=0)):
            sums[lengths > place] += table[flat[starts[lengths > place] + place]]
        return sums / np.maximum(lengths, 1).astype(np.float32)[:, None]

    def similarities(self, a: NDArray[np.float32], b: NDArray[np.float32]) -> NDArray[np.float32]:
        """Of each row of `a` with the same row of `b`: their cosine, or in the Poincaré ball minus their distance."""
        if self.geometry == "poincare":
            return -_hyperbolic(((a.astype(np.float64) - b) ** 2).sum(axis=1), _room(a) * _room(b))
        cosines: NDArray[np.float32] = np.einsum("ij,ij->i", unit_rows(a), unit_rows(b))
        return cosines

    def distances(self, a: NDArray[np.float32], b: NDArray[np.float32]) -> NDArray[np.float32]:
        """From each row of `a` to every row of `b`: straight between their directions, or through the ball."""
        if self.geometry == "poincare":
            room_a, room_b = _room(a)[:, None], _room(b)
            return _hyperbolic(2 - room_a - room_b - 2 * (a.astype(np.float64) @ b.T), room_a * room_b)
        return np.asarray(np.sqrt(np.maximum(2 - 2 * (unit_rows(a) @ unit_rows(b).T), 0)), np.float32)
