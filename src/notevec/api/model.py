"""A trained model, asked in ordinary words."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from notevec.corpus.tokens import PHRASE_JOINER
from notevec.embedding.storage import save_model
from notevec.embedding.vectors import Embedding, unit_rows
from notevec.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

    from notevec.evaluate.prepare import TermCleaner

Terms = str | Iterable[str]
_SPELLING_CANDIDATES, _FEW = 100_000, 4


class UnknownTerm(UserError, KeyError):
    """A term that the model has no vector for."""

    def __init__(self, term: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(term, suggestions)
        self.term, self.suggestions = term, list(suggestions)

    def __str__(self) -> str:
        near = f"; did you mean {' or '.join(map(repr, self.suggestions))}?" * bool(self.suggestions)
        return f"the model does not know {self.term[:80]!r}{near}"


class Neighbour(NamedTuple):
    word: str
    similarity: float


class Comparison(NamedTuple):
    similarity: float
    known: tuple[list[str], list[str]]  # the words of each side
    unknown: tuple[list[str], list[str]]


def _listed(terms: Terms) -> list[str]:
    return [terms] if isinstance(terms, str) else list(terms)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Terms and texts go through the cleaning that the model's corpus had. A phrase is its own token or else the mean
    of its words. Similarity is the cosine or, in the Poincaré ball, minus the distance."""

    name: str
    embedding: Embedding
    description: dict[str, Any] = field(default_factory=dict)  # as in model.json

    def __repr__(self) -> str:
        return f"<notevec.Model {self.name}: {len(self):,} words, {self.vectors.shape[1]} dimensions>"

    def __deepcopy__(self, _: object) -> "Model":
        """scikit-learn copies its parameters, and a model never changes."""
        return self

    @property
    def words(self) -> list[str]:
        """The most frequent first."""
        return self.embedding.words

    @property
    def vectors(self) -> NDArray[np.float32]:
        return self.embedding.vectors

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, term: str) -> bool:
        """Whether it was trained on the term's words. fastText gives a vector for most others too."""
        return not np.isnan(self.embedding.term_vectors(self._tokens([term]))[0, 0])

    def __getitem__(self, term: str) -> NDArray[np.float32]:
        return np.asarray(self._vectors([term])[1][0])

    @cached_property
    def _cleaner(self) -> "TermCleaner":
        from notevec.evaluate.prepare import TermCleaner  # it brings numba, which a known word does not need

        return TermCleaner.of(self.description["cleaning"], lambda: self.words)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("name", "embedding", "description")}

    def clean(self, texts: Terms) -> list[list[str]]:
        """Each text as the tokens that it would have been in the corpus."""
        return self._cleaner.clean(_listed(texts))

    @cached_property
    def _remembered(self) -> Callable[[tuple[str, ...]], list[list[str]]]:
        return lru_cache(64)(self.clean)

    def _tokens(self, terms: list[str]) -> list[list[str]]:
        others = tuple(term for term in terms if term not in self.embedding.index)
        cleaned = dict(zip(others, self._remembered(others), strict=True)) if others else {}
        return [cleaned.get(term, [term]) for term in terms]

    def _vectors(self, terms: list[str]) -> tuple[list[list[str]], NDArray[np.float32]]:
        tokens = self._tokens(terms)
        vectors = self.embedding.term_vectors(tokens, use_subwords=True)
        for at in np.flatnonzero(np.isnan(vectors[:, 0])):
            missing = next((word for word in tokens[at] if word not in self.embedding.index), terms[at])
            raise UnknownTerm(missing, self.spellings(missing))
        return tokens, vectors

    def spellings(self, word: str, count: int = 3) -> list[str]:
        """Known words that are written almost the same."""
        word, start, end = word[:60], word[:1], word[-2:]
        alike = (own for own in self.words[:_SPELLING_CANDIDATES] if own.startswith(start) or own.endswith(end))
        return get_close_matches(word, [own for own in alike if abs(len(own) - len(word)) <= 2], count, 0.75)

    def _named(
        self, rows: NDArray[Any], similarities: NDArray[Any], asked: Iterable[list[str]], count: int
    ) -> list[Neighbour]:
        own = {word for term in asked for word in [*term, PHRASE_JOINER.join(term)]}
        found = (
            Neighbour(self.words[row], value) for row, value in zip(rows.tolist(), similarities.tolist(), strict=True)
        )
        return [neighbour for neighbour in found if neighbour.word not in own][:count]

    def neighbours(self, positive: Terms = (), negative: Terms = (), *, count: int = 10) -> list[Neighbour]:
        """The words nearest to the positive terms less the negative ones, without those terms' own words."""
        plus, minus = _listed(positive), _listed(negative)
        if not plus + minus or count < 1:
            raise UserError("give at least one term, and a count of 1 or more")
        tokens, vectors = self._vectors(plus + minus)
        if self.embedding.geometry == "cosine":
            vectors = unit_rows(vectors)
        elif minus:
            raise UserError("points of the Poincaré ball cannot be subtracted; ask with positive terms alone")
        target = (vectors[: len(plus)].sum(axis=0) - vectors[len(plus) :].sum(axis=0)) / np.float32(len(vectors))
        rows, similarities = self.embedding.nearest(target, count + sum(len(term) + 1 for term in tokens))
        return self._named(rows, similarities, tokens, count)

    def neighbours_of_each(self, terms: Iterable[str], *, count: int = 10) -> list[list[Neighbour]]:
        """Much quicker than asking one by one."""
        terms = _listed(terms)
        if len(terms) < _FEW or self.embedding.geometry != "cosine":
            return [self.neighbours(term, count=count) for term in terms]
        from notevec.embedding.search import search

        tokens, vectors = self._vectors(terms)
        found = search(unit_rows(vectors), self.vectors, self.embedding.scales, count + 1 + max(map(len, tokens)))
        return [self._named(rows, cosines, [term], count) for rows, cosines, term in zip(*found, tokens, strict=True)]

    def analogy(self, a: str, b: str, c: str, *, count: int = 5) -> list[Neighbour]:
        """`a` is to `b` as `c` is to these, by 3CosAdd."""
        return self.neighbours([b, c], [a], count=count)

    def compare(self, one: Terms, other: Terms) -> Comparison:
        """Two words, lists or texts, each as the mean of its known words."""
        sides = [[word for term in self._tokens(_listed(side)) for word in term] for side in (one, other)]
        means, known, unknown = [], [], []
        for words in sides:
            vectors = self.embedding.term_vectors([[word] for word in words], use_subwords=True)
            is_known = ~np.isnan(vectors[:, 0])
            if not is_known.any():
                raise UnknownTerm(words[0], self.spellings(words[0])) if words else UserError("one side has no words")
            means.append(vectors[is_known].mean(axis=0, keepdims=True))
            known.append([word for word, has in zip(words, is_known, strict=True) if has])
            unknown.append([word for word, has in zip(words, is_known, strict=True) if not has])
        return Comparison(float(self.embedding.similarities(*means)[0]), (known[0], known[1]), (unknown[0], unknown[1]))

    def similarity(self, one: Terms, other: Terms) -> float:
        return self.compare(one, other).similarity

    def embed(self, texts: Terms) -> NDArray[np.float32]:
        """A row for each raw text: the mean of its known words, or zeros if it has none."""
        from notevec.documents.counts import count_words

        listed = [text if isinstance(text, str) else "" for text in _listed(texts)]  # pandas gives NaN for none
        text = self._cleaner.text_of(listed)
        counts, vectors = (
            count_words(text, text.note, len(listed)),
            self.embedding.term_vectors([[word] for word in text.words]),
        )
        sizes = counts @ (~np.isnan(vectors[:, 0])).astype(np.float32)
        return np.asarray(counts @ np.nan_to_num(vectors) / np.maximum(sizes, 1)[:, None], np.float32)

    def score(self, benchmarks: Sequence[Any] | None = None) -> "pd.DataFrame":
        """The rows of scores.csv for this model. Benchmarks are given as in a study file, with the same defaults."""
        from notevec.api.fitting import score

        return score(self, benchmarks)

    def to_gensim(self) -> Any:
        """As gensim's KeyedVectors, without subwords."""
        from gensim.models import KeyedVectors
        from gensim.models.poincare import PoincareKeyedVectors

        size = self.vectors.shape[1]
        keyed = PoincareKeyedVectors(size, 0) if self.embedding.geometry == "poincare" else KeyedVectors(size)
        keyed.vectors, keyed.index_to_key, keyed.key_to_index = (
            np.array(self.vectors),
            list(self.words),
            dict(self.embedding.index),
        )
        keyed.allocate_vecattrs(["count"], [np.int64])
        keyed.expandos["count"][:] = np.arange(len(self), 0, -1)  # gensim saves by count, so this keeps the order
        return keyed

    def save(self, folder: str | Path) -> None:
        """For `notevec.load`. It holds every word, and is as sensitive as the notes."""
        if Path(folder).exists() and any(Path(folder).iterdir()):
            raise UserError(f"{folder} is not empty; name a new folder")
        Path(folder).mkdir(0o700, parents=True, exist_ok=True)
        save_model(Path(folder), self.embedding, self.description)
