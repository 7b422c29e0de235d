"""Which words of a private corpus may appear in results/.

A word must be in a public lexicon or approved by the user, and in the notes of enough patients. The
threshold alone would pass every clinician's name.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from notevec.corpus.icd import is_icd
from notevec.corpus.terms import read_terms
from notevec.corpus.tokens import PHRASE_JOINER, TokenCorpus
from notevec.corpus.words import drop_number, is_mask
from notevec.evaluate.benchmarks import read_benchmark
from notevec.evaluate.prepare import BenchmarkFiles, clean_terms
from notevec.files import write_lines
from notevec.tables import write_table

SUGGESTIONS = 5_000
_WORD = re.compile(r"[^\W\d_][\w-]*")


def _without_names(titles: Iterable[str]) -> tuple[set[str], set[str]]:
    """Common words, and those only ever capitalised: a Dr Smith must not pass because of Smith's fracture."""
    common: set[str] = set()
    capitalised: set[str] = set()
    for title in titles:
        for word in _WORD.findall(title):
            is_common = word.islower() or word.isupper() or title.partition(",")[0] == word
            (common if is_common else capitalised).update([word.lower(), *word.lower().split("-")])
    return common - {""}, capitalised - common


def public_lexicon(benchmarks: BenchmarkFiles) -> set[str]:
    import simple_icd_10_cm as icd

    words, eponyms = _without_names({icd.get_description(code) for code in icd.get_all_codes()})
    terms = (
        term
        for kind, path, columns, derived in benchmarks.values()
        if not derived
        for term in read_benchmark(kind, path, columns).terms
    )
    # Sets of general words capitalise their people and places.
    return words | ({word for term in terms for word in _WORD.findall(term) if word.islower()} - eponyms)


def find_shareable(
    *,
    corpus_folder: Path,
    benchmarks: BenchmarkFiles,
    approved: Path | Sequence[str],
    min_patients: int,
    output: Path,
) -> None:
    """Write the shareable words, and beside them the others that enough patients have, for the user to approve."""
    corpus, patients = TokenCorpus.load(corpus_folder), np.load(corpus_folder / "patients.npy")
    listed = [entry.term for entry in read_terms(approved)] if isinstance(approved, Path) else list(approved)
    cleaned = clean_terms([*sorted(public_lexicon(benchmarks)), *listed], corpus_folder)
    allowed = {word for term in cleaned for word in [*term, PHRASE_JOINER.join(term)]} | set(listed)

    def is_allowed(word: str) -> bool:
        return word in allowed or is_icd(word) or all(part in allowed for part in word.split(PHRASE_JOINER))

    widespread = [row for row in np.flatnonzero(patients >= min_patients).tolist() if not is_mask(corpus.words[row])]
    write_lines(output, (corpus.words[row] for row in widespread if is_allowed(corpus.words[row])))
    others = [row for row in widespread if not is_allowed(corpus.words[row]) and drop_number(corpus.words[row])]
    rows = [(corpus.words[row], patients[row], corpus.counts[row]) for row in others[:SUGGESTIONS]]
    write_table(output.with_name("words-to-approve.csv"), pd.DataFrame(rows, columns=["word", "patients", "count"]))
