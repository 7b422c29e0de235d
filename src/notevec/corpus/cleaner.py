"""The cleaning steps in their order: one path for notes, benchmark terms and queries."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from notevec.config.cleaning import Cleaning
from notevec.corpus import language, words
from notevec.corpus.masks import IDENTIFIERS, PLACEHOLDER, PLACEHOLDERS
from notevec.corpus.phrases import join_phrases
from notevec.corpus.text import Text
from notevec.corpus.tokenise import Tokeniser
from notevec.files import read_json, write_json

_BATCH = 10_000  # texts


@dataclass
class Cleaner:
    """The settings, and what was learned from the corpus or read from the term list."""

    settings: Cleaning
    acronyms: list[str] = field(default_factory=list)
    joins: list[dict[str, str]] = field(default_factory=list)  # phrase to token, applied one after another
    categories: dict[str, str] = field(default_factory=dict)
    code_system: str | None = None  # of a corpus with codes; empty if it has no single one

    def save(self, path: Path) -> None:
        write_json(path, vars(self) | {"settings": self.settings.model_dump()})

    @classmethod
    def load(cls, path: Path) -> "Cleaner":
        return cls.of(read_json(path))

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Cleaner":
        fields: dict[str, Any] = stored | {"settings": Cleaning.model_validate(stored["settings"])}
        return cls(**fields)

    def normalise(self, texts: Sequence[str]) -> pa.Array:
        return pa.array([words.normalise(text) for text in texts] if self.settings.tokenise else texts, pa.string())

    def mask_steps(self, texts: pa.Array) -> Iterator[tuple[str, pa.Array]]:
        if self.settings.placeholders:
            texts = pc.replace_substring_regex(texts, PLACEHOLDERS, PLACEHOLDER)
            yield "placeholders", texts
        for kind, (pattern, replacement) in IDENTIFIERS.items():
            if kind in self.settings.mask:
                texts = pc.replace_substring_regex(texts, pattern, replacement)
                yield kind, texts

    def word_steps(self) -> Iterator[tuple[str, Callable[[str], str | None]]]:
        """The steps that follow `lowercase`, each a change to single words."""
        settings = self.settings
        if settings.numbers != "keep":
            yield "numbers", words.mask_number if settings.numbers == "mask" else words.drop_number
        if settings.stop_words:
            listed = language.stop_words(settings.language) if settings.stop_words is True else settings.stop_words
            unwanted = {word.lower() for word in listed}
            yield "stop_words", lambda word: None if word.lower() in unwanted else word
        if settings.min_length > 1:
            yield "min_length", lambda word: word if len(word) >= settings.min_length else None
        if settings.lemmas:
            yield "lemmas", language.lemmatiser(settings.language, self.acronyms)
        if settings.british_spelling:
            yield "british_spelling", language.respell

    def finish(self, text: Text) -> Text:
        """The steps after tokenising, for text that nothing is learned from."""
        if self.settings.lowercase:
            text = text.rewrite(str.lower)
        for _, change in self.word_steps():
            text = text.rewrite(change)
        for phrases in self.joins:
            text = join_phrases(text, phrases)
        return text

    def text_of(self, texts: Sequence[str]) -> Text:
        """Terms or texts as the tokens that they would have been in the corpus. A sentence's `note` is its text."""
        tokeniser, batches = Tokeniser(self.settings), []
        for start in range(0, max(len(texts), 1), _BATCH):
            passages = self.normalise(texts[start : start + _BATCH])
            for _, masked in self.mask_steps(passages):
                passages = masked
            tokens, lengths, owners = tokeniser.tokenise(passages)
            batches.append((tokens, lengths, owners + np.int32(start)))
        tokens, lengths, owners = map(np.concatenate, zip(*batches, strict=True))
        return self.finish(Text(list(tokeniser.words), tokens, np.append(0, np.cumsum(lengths)), owners, owners))

    def clean(self, texts: Sequence[str]) -> list[list[str]]:
        return self.text_of(texts).words_by_note(len(texts))
