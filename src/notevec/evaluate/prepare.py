"""Passing benchmark terms through a corpus's own cleaning, once for all its models."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from notevec.corpus.cleaner import Cleaner
from notevec.corpus.icd import as_code
from notevec.evaluate.benchmarks import read_benchmark
from notevec.evaluate.derived import derive
from notevec.evaluate.items import Items, save_items
from notevec.files import read_json, read_lines

BenchmarkFiles = Mapping[str, tuple[str, Path, Sequence[str], bool]]  # by name: the arguments of `load_benchmark`


def load_benchmark(name: str, kind: str, path: Path, columns: Sequence[str], derived: bool) -> Items:
    return derive(name, kind, path) if derived else read_benchmark(kind, path, columns)


def clean_terms(terms: Sequence[str], corpus_folder: Path) -> list[list[str]]:
    cleaner = Cleaner.load(corpus_folder / "cleaning.json")
    cleaned = cleaner.clean(terms)
    if (corpus_folder / "codes.json").exists():
        known, system = set(read_lines(corpus_folder / "words.txt")), read_json(corpus_folder / "codes.json")["system"]
        cleaned = [as_code(term, system, known) or words for term, words in zip(terms, cleaned, strict=True)]
    if cleaner.settings.lowercase:
        return cleaned
    # Benchmarks capitalise at will, so take the corpus's commonest way of writing each word.
    commonest = {word.lower(): word for word in reversed(read_lines(corpus_folder / "words.txt"))}
    return [[commonest.get(word.lower(), word) for word in term] for term in cleaned]


def prepare_benchmarks(*, benchmarks: BenchmarkFiles, corpus_folder: Path, output: Path) -> None:
    read = {name: load_benchmark(name, *file) for name, file in benchmarks.items()}
    cleaned = iter(clean_terms([term for items in read.values() for term in items.terms], corpus_folder))
    save_items(
        output,
        {name: replace(items, cleaned=[next(cleaned) for _ in items.terms]) for name, items in read.items()},
    )
