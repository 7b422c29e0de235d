"""Words of the raw notes that are probably names."""

from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from notevec.config.cleaning import Cleaning
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.masks import IDENTIFIERS, SIGNATURES
from notevec.corpus.text import Text
from notevec.progress import Progress

_AS_WRITTEN = Cleaner(Cleaning(mask=[], lowercase=False, numbers="keep"))
_OPEN, _CLOSE = "\x02", "\x03"


def _marked_names(texts: pa.Array) -> list[str]:
    """What stands after a title or in a signature. A pattern's groups hold the title, which is no name."""
    found = []
    for pattern, kept in ((IDENTIFIERS["names"][0], r"\1\2\3\4"), (SIGNATURES, r"\1\2")):
        pieces = pc.split_pattern(
            pc.replace_substring_regex(texts, pattern, rf"{_OPEN}{kept}{_CLOSE}\0{_CLOSE}"), _OPEN
        )
        matches = pc.extract_regex(pc.list_slice(pieces, 1).flatten(), f"^(?P<both>[^{_CLOSE}]*{_CLOSE}[^{_CLOSE}]*)")
        for both in matches.field("both").unique().to_pylist():
            title, _, whole = both.partition(_CLOSE)
            found.append(whole.replace(title, " ", 1))
    return found


def _count_cases(text: Text, capital: Counter[str], opening: Counter[str], small: Counter[str]) -> None:
    """Capitals say nothing in a sentence that has no small letters, and little at its start."""
    has_small = np.array([not word.isupper() and not word.isdigit() for word in text.words], np.bool_)
    lengths = np.diff(text.offsets)
    starts = text.offsets[:-1][lengths > 0]
    is_mixed = np.repeat(np.logical_or.reduceat(has_small[text.tokens], starts), lengths[lengths > 0])
    every, first = (
        np.bincount(own, minlength=len(text.words))
        for own in (text.tokens[is_mixed], text.tokens[starts[is_mixed[starts]]])
    )
    for word, count, at_start in zip(text.words, every.tolist(), first.tolist(), strict=True):
        if word == word.lower():
            small[word] += count
        else:
            capital[word.lower()] += count - at_start
            opening[word.lower()] += at_start


def probable_names(notes: Path) -> set[str]:
    """In lower case: seen after a title or in a signature, mostly capitalised inside sentences, or never without."""
    names: set[str] = set()
    cases: tuple[Counter[str], Counter[str], Counter[str]] = Counter(), Counter(), Counter()
    parquet = pq.ParquetFile(notes)
    progress = Progress("Looking for names", parquet.num_row_groups)
    for group in range(parquet.num_row_groups):
        texts = parquet.read_row_group(group, ["text"])["text"].to_pylist()
        names.update(word.lower() for word in _AS_WRITTEN.text_of(_marked_names(_AS_WRITTEN.normalise(texts))).words)
        if len((text := _AS_WRITTEN.text_of(texts)).tokens):
            _count_cases(text, *cases)
        progress.advance()
    capital, opening, small = cases
    return names | {word for word in capital if capital[word] > small[word] or (opening[word] and not small[word])}
