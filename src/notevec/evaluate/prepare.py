"""Passing benchmark terms through a corpus's own cleaning, once for all its models."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from notevec.corpus.cleaner import Cleaner
from notevec.corpus.icd import as_code
from notevec.corpus.text import Text
from notevec.evaluate.benchmarks import read_benchmark
from notevec.evaluate.derived import derive
from notevec.evaluate.items import Items, save_items
from notevec.files import read_json, read_lines

BenchmarkFiles = Mapping[str, tuple[str, Path, Sequence[str], bool]]  # by name: the arguments of `load_benchmark`


def load_benchmark(name: str, kind: str, path: Path, columns: Sequence[str], derived: bool) -> Items:
    return derive(name, kind, path) if derived else read_benchmark(kind, path, columns)


@dataclass(frozen=True)
class TermCleaner:
    """What people type, in a corpus's words."""

    cleaner: Cleaner
    words: Callable[[], list[str]]  # the corpus's, the most frequent first; most cleanings never ask for them

    @classmethod
    def of(cls, stored: dict[str, Any], words: Callable[[], list[str]]) -> "TermCleaner":
        return cls(Cleaner.of(stored), words)

    @cached_property
    def _known(self) -> set[str]:
        return set(self.words())

    @cached_property
    def _commonest(self) -> dict[str, str]:
        return {word.lower(): word for word in reversed(self.words())}

    def text_of(self, texts: Sequence[str]) -> Text:
        """For running text, whose capitals mean what the notes' do."""
        return self.cleaner.text_of(texts)

    def clean(self, terms: Sequence[str]) -> list[list[str]]:
        cleaned, system = self.cleaner.clean(terms), self.cleaner.code_system
        if not self.cleaner.settings.lowercase:
            # Benchmarks capitalise at will, so take the corpus's commonest way of writing each word.
            cleaned = [[self._commonest.get(word.lower(), word) for word in term] for term in cleaned]
        if system is not None:
            codes = (
                [as_code(piece, system or None, self._known) for piece in re.findall(r"[^\s,;]+", term)]
                for term in terms
            )
            cleaned = [
                list(filter(None, own)) if all(own) else words for own, words in zip(codes, cleaned, strict=True)
            ]
        return cleaned


def clean_terms(terms: Sequence[str], corpus_folder: Path) -> list[list[str]]:
    stored = read_json(corpus_folder / "cleaning.json")
    return TermCleaner.of(stored, lambda: read_lines(corpus_folder / "words.txt")).clean(terms)


def prepare_benchmarks(*, benchmarks: BenchmarkFiles, corpus_folder: Path, output: Path) -> None:
    read = {name: load_benchmark(name, *file) for name, file in benchmarks.items()}
    cleaned = iter(clean_terms([term for items in read.values() for term in items.terms], corpus_folder))
    save_items(
        output,
        {name: replace(items, cleaned=[next(cleaned) for _ in items.terms]) for name, items in read.items()},
    )
