"""Some documents as tokens, and as vectors of any kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from notevec.corpus.text import Text
from notevec.documents.counts import count_words
from notevec.documents.vectoriser import Matrix, Vectoriser
from notevec.embedding.vectors import Embedding, unit_rows


def centred(vectors: NDArray[np.float32], is_seen: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Of length 1 around their mean; a document without text stays zero."""
    filled = np.asarray(vectors.any(axis=1))
    return unit_rows((vectors - vectors[is_seen & filled].mean(axis=0)) * filled[:, None])


@dataclass(frozen=True)
class Collection:
    """A sentence's `note` is its document. Nothing is learned from a document that is not `is_seen`."""

    text: Text
    is_seen: NDArray[np.bool_]

    @cached_property
    def counts(self) -> sparse.csr_array:
        return count_words(self.text, self.text.note, len(self.is_seen))

    def _pair_counts(self) -> sparse.csr_array:
        """Of each two words that follow each other in a sentence."""
        text = self.text
        is_inside = np.ones(len(text.tokens), np.bool_)
        is_inside[text.offsets[1:][text.offsets[1:] > 0] - 1] = False
        places = np.flatnonzero(is_inside)
        keys = text.tokens[places].astype(np.int64) * len(text.words) + text.tokens[places + 1]
        distinct = np.unique(keys)
        offsets, pairs = np.searchsorted(places, text.offsets), np.searchsorted(distinct, keys).astype(np.int32)
        return count_words(
            Text([""] * len(distinct), pairs, offsets, text.note, text.note), text.note, len(self.is_seen)
        )

    def words(self) -> list[list[str]]:
        return self.text.words_by_note(len(self.is_seen))

    def vectors(self, kind: str, model: Embedding | None = None) -> Matrix:
        """Here TF-IDF takes in pairs of words too."""
        if kind == "doc2vec":
            from notevec.documents.doc2vec import doc2vec

            return centred(doc2vec(self.words(), self.is_seen), self.is_seen)
        counts = sparse.hstack([self.counts, self._pair_counts()], format="csr") if kind == "tfidf" else self.counts
        seen = counts if self.is_seen.all() else counts[self.is_seen]
        vectors = Vectoriser.fit(kind, seen, self.text.words, model).transform(counts)
        return unit_rows(vectors) if kind == "mean" else vectors


def encoder_vectors(texts: Sequence[str], is_seen: NDArray[np.bool_], files: Sequence[Path], cache: Path) -> Matrix:
    from notevec.documents.encoded import encode_documents

    return centred(encode_documents(texts, files, cache), is_seen)
