"""A topic model under a person's concepts (after El-Assady et al. 2020), and how coherent its topics are."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import non_negative_factorization

from notevec.corpus.mentions import Sectioned
from notevec.corpus.terms import read_terms
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.documents.counts import count_words, presence
from notevec.documents.vectoriser import Vectoriser
from notevec.errors import UserError
from notevec.evaluate.choice import Audience
from notevec.evaluate.prepare import clean_terms
from notevec.layout import Layout
from notevec.tables import write_table

NOTES, WORDS, TOP, MOST_CONCEPTS = 3_000, 2_000, 10, 50
Concepts = Mapping[str, Sequence[str]]


class Topic(NamedTuple):
    name: str
    words: list[str]
    coherence: float
    share: float  # of the notes, in which it is the strongest


@dataclass(frozen=True)
class Sample:
    """What a random part of a corpus's notes mentions. The words come by how many notes hold them."""

    words: list[str]
    counts: sparse.csr_array

    @classmethod
    def load(cls, folder: Path) -> "Sample":
        notes = Sectioned.load(folder)
        chosen = np.sort(np.random.default_rng(0).permutation(np.unique(notes.text.note))[:NOTES])
        text = (
            Sectioned(notes.text.select(np.isin(notes.text.note, chosen)), notes.sections, notes.cleaner)
            .mentions()
            .text
        )
        counts = count_words(text, np.searchsorted(chosen, text.note), len(chosen))
        holders = np.bincount(counts.indices, minlength=len(text.words))
        order = np.argsort(-holders, kind="stable")[: np.count_nonzero(holders)]
        return cls([text.words[word] for word in order], counts[:, order])

    def _coherence(self, columns: np.ndarray) -> float:
        """The mean normalised PMI of the words' pairs, by notes."""
        held = presence(self.counts[:, columns])
        joint = (held.T @ held).toarray().astype(np.float64) / held.shape[0]
        one, other = np.triu_indices(len(columns), 1)
        both = joint[one, other]
        with np.errstate(all="ignore"):
            pairs = np.log(both / (joint[one, one] * joint[other, other])) / -np.log(both)
        return float(np.where(both == 0, -1, np.nan_to_num(pairs)).mean()) if len(one) else 0.0

    def topics(self, concepts: Concepts) -> list[Topic]:
        """A non-negative factorisation with a topic for each concept. A concept's words may be in no other topic:
        they start at zero there, and multiplicative updates leave a zero alone."""
        index = {word: column for column, word in enumerate(self.words)}
        seeds = {
            name: known
            for name, words in sorted(concepts.items())
            if (known := [index[word] for word in words if word in index])
        }
        if not 2 <= len(seeds) <= MOST_CONCEPTS:
            raise UserError(f"a topic model takes 2 to {MOST_CONCEPTS} concepts with a word that the notes mention")
        columns = np.union1d(np.arange(min(WORDS, len(self.words))), np.concatenate(list(seeds.values())))
        table = (
            Vectoriser.fit("tfidf", self.counts[:, columns], []).transform(self.counts[:, columns]).astype(np.float64)
        )
        is_seed = np.array([np.isin(columns, own) for own in seeds.values()])
        start = np.where(is_seed, 1, 0.01 * ~is_seed.any(axis=0)) / np.sqrt(is_seed.sum(axis=1, keepdims=True))
        with warnings.catch_warnings(action="ignore"):
            notes, words, _ = non_negative_factorization(
                table, table @ start.T + 1e-6, start, len(seeds), init="custom", solver="mu", max_iter=100
            )
        strongest = np.bincount((notes * np.linalg.norm(words, axis=1)).argmax(axis=1), minlength=len(seeds)) / len(
            notes
        )
        best = [
            columns[np.argsort(-weights, kind="stable")[: min(TOP, np.count_nonzero(weights))]] for weights in words
        ]
        return [
            Topic(name, [self.words[column] for column in own], self._coherence(own), float(share))
            for name, own, share in zip(seeds, best, strongest, strict=True)
        ]


def read_concepts(path: Path, corpus_folder: Path) -> dict[str, list[str]]:
    entries = [entry for entry in read_terms(path) if entry.category]
    concepts: dict[str, list[str]] = {}
    for entry, words in zip(entries, clean_terms([entry.term for entry in entries], corpus_folder), strict=True):
        concepts.setdefault(entry.category, []).append(PHRASE_JOINER.join(words))
    return concepts


def write_topics(*, layout: Layout, audience: Audience, concepts: str) -> None:
    folder, allowed = layout.corpus(audience.corpus), audience.allowed()
    topics = Sample.load(folder).topics(read_concepts(Path(concepts).expanduser(), folder))
    for shared in (True, False):
        rows = [("all", "coherence", np.mean([topic.coherence for topic in topics]), "")]
        for number, topic in enumerate(topics, 1):
            name, words = topic.name, topic.words
            if shared and allowed is not None:  # a concept is named for its words until somebody renames it
                name = name if allowed.issuperset(name.replace(",", " ").lower().split()) else f"concept {number}"
                words = [word for word in words if word in allowed]
            rows += [(name, metric, getattr(topic, metric), ", ".join(words)) for metric in ("coherence", "share")]
        table = pd.DataFrame(rows, columns=["group", "metric", "value", "terms"])
        write_table(layout.table("topics", shared=shared), table.assign(corpus=audience.title))
