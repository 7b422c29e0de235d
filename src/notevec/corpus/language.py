"""Stop words, lemmas and spelling: the steps that depend on the language."""

from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notevec.errors import UserError
from notevec.files import read_lines

# Words that only look inflected, and that a general lemmatiser would make into other words.
_NOT_INFLECTED = frozenset(
    [
        "aids",
        "ards",
        "sars",
        "mers",
        "sids",
        "als",
        "cns",
        "diabetes",
        "herpes",
        "rabies",
        "scabies",
        "measles",
        "mumps",
        "rickets",
        "shingles",
        "hives",
        "ascites",
        "menses",
        "feces",
        "faeces",
        "caries",
        "left",
        "wound",
        "lens",
        "pons",
        "biceps",
        "triceps",
        "quadriceps",
        "forceps",
        "stapes",
        "species",
        "series",
    ]
)


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    rows = (line.split() for line in read_lines(Path(__file__).with_name("stop_words.txt")))
    return {language: frozenset(words) for language, *words in rows}


def stop_words(language: str, *, required: bool = True) -> frozenset[str]:
    if required and language not in _stop_words():
        raise UserError(
            f"there are no built-in stop words for '{language}' (only {', '.join(_stop_words())}); "
            "list your own under clean.stop_words"
        )
    return _stop_words().get(language, frozenset())


def find_acronyms(words: list[str], counts: NDArray[np.int64]) -> list[str]:
    """Short words that are mostly written in capitals, unless the whole corpus is."""
    capitals = np.array([word.isupper() for word in words], np.bool_)
    if 2 * counts[capitals].sum() > counts.sum():
        return []
    margin: dict[str, int] = {}
    for word, count, upper in zip(words, counts.tolist(), capitals.tolist(), strict=True):
        if len(word) <= 5 and word.isalpha():
            margin[word.lower()] = margin.get(word.lower(), 0) + (count if upper else -count)
    return sorted(word for word, lead in margin.items() if lead > 0)


def lemmatiser(language: str, acronyms: Collection[str]) -> Callable[[str], str]:
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        lemmas = DefaultDictionaryFactory().get_dictionary(language)
    except ValueError:
        raise UserError(
            f"there are no lemmas for the language '{language}'; use a code such as en, es, fr or pl"
        ) from None
    kept = {*acronyms, *(_NOT_INFLECTED if language == "en" else ())}

    # The dictionary alone: rules for unknown words would clip drug names and Latin.
    def lemma(word: str) -> str:
        if len(word) < 3 or word.lower() in kept or not word.isalpha():
            return word
        found = lemmas.get(word) or lemmas.get(word.capitalize()) or word
        return word if not found.isalpha() else found.lower() if word.islower() else found

    return lemma


@cache
def british_spellings() -> dict[str, str]:
    rows = (line.split("\t") for line in read_lines(Path(__file__).with_name("british_spelling.tsv"))[1:])
    return {american: british.replace("-", "") for american, british in rows}


def respell(word: str) -> str:
    spellings = british_spellings()
    return "-".join(spellings.get(part, part) for part in word.split("-")) if "-" in word else spellings.get(word, word)
