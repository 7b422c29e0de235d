"""A cleaned corpus read back as what each note mentions."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from notevec.corpus.cleaner import Cleaner
from notevec.corpus.language import stop_words
from notevec.corpus.negation import find_negated
from notevec.corpus.scan import Scan
from notevec.corpus.sections import heading_sections
from notevec.corpus.text import Text
from notevec.corpus.tokens import TokenCorpus
from notevec.corpus.words import drop_number, is_mask


@dataclass(frozen=True)
class Sectioned:
    """Text whose `passage` is a place in `sections`."""

    text: Text
    sections: list[str]
    cleaner: Cleaner

    @classmethod
    def load(cls, folder: Path) -> "Sectioned":
        """The holdout's sentences follow the rest, and its new words follow the vocabulary."""
        numbers: dict[str, int] = {}
        names: dict[str, int] = {}
        parts = [part for part in (folder, folder / "holdout") if (part / "sentences.parquet").exists()]
        corpora = [TokenCorpus.load(part) for part in parts]
        tokens, size = np.empty(sum(len(corpus.tokens) for corpus in corpora), np.int32), 0
        starts, notes, sections = [], [], []
        for part, corpus in zip(parts, corpora, strict=True):
            renumber = np.array([numbers.setdefault(word, len(numbers)) for word in corpus.words], np.int32)
            for at in range(0, len(corpus.tokens), 2**22):
                piece = corpus.tokens[at : at + 2**22]
                tokens[size + at : size + at + len(piece)] = renumber[piece]
            table = pq.read_table(part / "sentences.parquet", columns=["start", "note", "section"])
            starts.append(table["start"].to_numpy() + size)
            notes.append(table["note"].to_numpy())
            for chunk in table["section"].chunks:
                places = [names.setdefault(name, len(names)) for name in chunk.dictionary.to_pylist()]
                sections.append(np.array(places, np.int32)[chunk.indices.to_numpy()])
            size += len(corpus.tokens)
        text = Text(
            list(numbers), tokens, np.concatenate([*starts, [size]]), np.concatenate(notes), np.concatenate(sections)
        )
        return cls(text, list(names), Cleaner.load(folder / "cleaning.json"))

    @classmethod
    def of_scan(cls, scan: Scan, cleaner: Cleaner) -> "Sectioned":
        """New notes, cleaned as a corpus was."""
        names, section = np.unique(scan.section.astype(str), return_inverse=True)
        text = cleaner.finish(scan.text)
        return cls(replace(text, passage=section.astype(np.int32)[text.passage]), names.tolist(), cleaner)

    def within(self, sections: list[str]) -> NDArray[np.bool_]:
        """For each sentence."""
        return np.array([name in sections for name in self.sections], np.bool_)[self.text.passage]

    def unasserted(self) -> NDArray[np.bool_]:
        """For each token: whether it is denied, or part of a heading, which tells of the writer alone."""
        text, cleaner = self.text, self.cleaner
        marks = (
            find_negated(text, cleaner) if cleaner.settings.keeps_negations else np.zeros(len(text.tokens), np.bool_)
        )
        numbers: dict[str, int] = {}
        folded = np.array([numbers.setdefault(word.lower(), len(numbers)) for word in text.words], np.int32)
        filled = np.flatnonzero(np.diff(text.offsets))
        firsts, headings = folded[text.tokens[text.offsets[filled]]], heading_sections(cleaner.settings.headings)
        for words, section in zip(cleaner.clean(list(headings)), headings.values(), strict=True):
            if words and section in self.sections and all(word in numbers for word in words):
                own = filled[firsts == numbers[words[0]]]
                is_long = text.offsets[own + 1] - text.offsets[own] >= len(words)
                places = text.offsets[own[is_long & (text.passage[own] == self.sections.index(section))]]
                places = places[:, None] + np.arange(len(words))
                marks[places[(folded[text.tokens[places]] == [numbers[word] for word in words]).all(axis=1)]] = True
        return marks

    def mentions(self) -> "Sectioned":
        """Without what is denied, headings, function words, numbers and masks. It reuses this text's tokens."""
        text, settings = self.text.without(self.unasserted()), self.cleaner.settings
        if settings.mentions == "terms":
            listed = set(self.cleaner.joins[0].values())
            return replace(self, text=text.rewrite(lambda word: word if word in listed else None))
        dull = stop_words(settings.language, required=False)

        def content(word: str) -> str | None:
            return None if word.lower() in dull or is_mask(word) else drop_number(word)

        return replace(self, text=text.rewrite(content))
