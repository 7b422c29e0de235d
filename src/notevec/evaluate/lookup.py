"""Looking words up in a model, for figures and tables that may show only some words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from notevec.corpus.tokens import PHRASE_JOINER
from notevec.corpus.words import drop_number, is_mask
from notevec.embedding.vectors import Embedding, Term, unit_rows


@dataclass(frozen=True)
class Lookup:
    embedding: Embedding
    allowed: frozenset[str] | None  # the words that may be shown; None lets any

    def may_show(self, term: Term) -> bool:
        allowed = self.allowed
        return allowed is None or PHRASE_JOINER.join(term) in allowed or all(word in allowed for word in term)

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        """Of the real words that may be shown, the most frequent first."""
        words = self.embedding.words
        return np.flatnonzero(
            [not is_mask(word) and bool(drop_number(word)) and self.may_show([word]) for word in words]
        )

    @cached_property
    def _candidates(self) -> NDArray[np.float32]:
        return unit_rows(self.embedding.vectors[self.rows])

    def vectors(self, terms: Sequence[Term]) -> NDArray[np.float32]:
        """Of unit length; NaN for a term that is not covered or may not be shown."""
        vectors = unit_rows(self.embedding.term_vectors(terms))
        vectors[[not self.may_show(term) for term in terms]] = np.nan
        return vectors

    def neighbours(self, term: Term, count: int) -> list[tuple[str, float]]:
        (vector,) = self.vectors([term])
        if np.isnan(vector).any():
            return []
        cosines, own = self._candidates @ vector, {*term, PHRASE_JOINER.join(term)}
        nearest = np.argsort(-cosines, kind="stable")[: count + len(own)]
        found = [(self.embedding.words[self.rows[place]], float(cosines[place])) for place in nearest]
        return [(word, cosine) for word, cosine in found if word not in own][:count]
