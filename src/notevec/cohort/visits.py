"""Visits as counts of what each section mentions, and as vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from notevec.cohort.records import Records
from notevec.corpus.mentions import Sectioned
from notevec.documents.counts import count_words
from notevec.documents.vectoriser import Matrix, Vectoriser, side_by_side

WHOLE = "whole note"
_CHUNK = 20_000  # visits


@dataclass(frozen=True)
class Visits:
    words: list[str]
    parts: list[sparse.csr_array]  # for each section that makes the vector, visits by words
    advice: sparse.csr_array  # the section of recommendations

    @classmethod
    def count(cls, notes: Sectioned, records: Records, sections: Sequence[str], advice: str | None) -> "Visits":
        """The `WHOLE` note is all of it but the recommendations."""
        visit, is_advice = records.units_of_sentences(notes.text), notes.within([advice] if advice else [])
        chosen = [~is_advice if name == WHOLE else notes.within([name]) for name in sections]
        *parts, last = (count_words(notes.text, np.where(own, visit, -1), len(records)) for own in [*chosen, is_advice])
        return cls(notes.text.words, parts, last)

    @property
    def has_text(self) -> NDArray[np.bool_]:
        return np.asarray(sum(np.diff(part.indptr) for part in self.parts)) > 0

    def vectors(self, vectorisers: Sequence[Vectoriser], rows: NDArray[np.int64]) -> Matrix:
        """The sections' vectors joined, with zeros for a missing one."""
        return side_by_side([own.transform(part[rows]) for own, part in zip(vectorisers, self.parts, strict=True)])

    def vectors_in_turn(self, vectorisers: Sequence[Vectoriser], rows: NDArray[np.int64]) -> Iterator[Matrix]:
        return (self.vectors(vectorisers, rows[at : at + _CHUNK]) for at in range(0, len(rows), _CHUNK))
