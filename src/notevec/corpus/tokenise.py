"""Passages to sentences of tokens.

Text is cut at white space into chunks. Each distinct chunk is split into words once, in Python; a kernel
then walks the chunks, writes out their words and finds where sentences end.
"""

import re
from array import array
from itertools import accumulate, chain, count, repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from notevec.config.cleaning import Cleaning
from notevec.corpus.words import split_words, without_dots
from notevec.jit import kernel

_LINE_BREAK = "\x01"
_CACHE_LIMIT = 2_000_000  # distinct chunks
_SHORT_LINE = 30  # characters; wrapped lines are longer
NEWLINE, STOP, ABBREVIATION, CAPITALISED, UPPER, BULLET, LABEL = (1 << bit for bit in range(7))

_ENDINGS = ".!?。।:\"')]”»"
_NEVER_END = frozenset(
    ["dr", "drs", "dra", "mr", "mrs", "prof", "sr", "sra", "st", "vs", "e.g", "i.e", "cf", "approx", "fig"]
)
_MAY_END = frozenset(
    [
        "ms",
        "no",
        "pt",
        "etc",
        "al",
        "tab",
        "tabs",
        "cap",
        "inj",
        "sig",
        "mg",
        "ml",
        "cc",
        "hr",
        "hrs",
        "min",
        "sec",
        "wk",
        "yr",
        "yrs",
        "oz",
        "lb",
        "lbs",
        "prn",
        "jr",
    ]
)
_DOTTED = re.compile(r"(?:[a-z]|\d+h?)(?:\.(?:[a-z]{1,2}|\d+h))+|[a-z]|q\.\d+")
_BULLET = re.compile(r"\(?(?:\d\d?|[a-z])[.)]|[-*•·–#>]+|[-*•#]\w.*")


def _traits(chunk: str) -> int:
    traits = UPPER | CAPITALISED * (not chunk.isupper()) if chunk[0].isupper() else 0
    if chunk[-1] not in _ENDINGS and chunk[0] not in "-*•·–#>":
        return traits
    if _BULLET.fullmatch(chunk):
        traits |= BULLET
    end = chunk.rstrip("\"')]”»")[-1:]
    if end == ".":
        stem = chunk.strip("\"'()[]”».").lower()
        if stem not in _NEVER_END:
            traits |= ABBREVIATION if stem in _MAY_END or (_DOTTED.fullmatch(stem) and not stem[0].isdigit()) else STOP
    elif end and end in "!?。।":
        traits |= STOP
    elif end == ":" and traits & UPPER:
        traits |= LABEL
    return traits


class Tokeniser:
    """Keeps one numbering of words over all the batches of a corpus."""

    def __init__(self, settings: Cleaning) -> None:
        self.words: dict[str, int] = {}
        self._settings = settings
        self._forget_chunks()

    def _forget_chunks(self) -> None:
        self._chunks = {"": 0, _LINE_BREAK: 1}
        self._traits, self._widths = array("i", [0, NEWLINE]), array("i", [0, 0])
        self._starts, self._tokens = array("i", [0, 0, 0]), array("i")

    def _learn(self, chunks: list[str]) -> None:
        split, words = split_words(chunks, self._settings), self.words
        spellings = pa.array(chain.from_iterable(split), pa.string()).dictionary_encode()
        distinct = spellings.dictionary.to_pylist()
        numbers = [
            words.setdefault(word, len(words))
            for word in (map(without_dots, distinct) if self._settings.tokenise else distinct)
        ]
        self._tokens.frombytes(np.array(numbers, np.int32)[spellings.indices.to_numpy()].tobytes())
        self._starts.extend(accumulate(map(len, split), initial=self._starts.pop()))
        self._traits.extend(map(_traits, chunks))
        self._widths.extend(map(len, chunks))
        self._chunks.update(zip(chunks, count(len(self._chunks)), strict=False))

    def tokenise(self, passages: pa.Array) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int32]]:
        """The tokens, each sentence's length, and each sentence's passage."""
        if len(self._chunks) > _CACHE_LIMIT:
            self._forget_chunks()
        split = pc.ascii_split_whitespace(pc.replace_substring(passages, "\n", f" {_LINE_BREAK} "))
        encoded = split.flatten().dictionary_encode()
        distinct = encoded.dictionary.to_pylist()
        numbers = np.fromiter(map(self._chunks.get, distinct, repeat(-1)), np.int32, len(distinct))
        new = np.flatnonzero(numbers < 0)
        numbers[new] = len(self._chunks) + np.arange(len(new))
        self._learn([distinct[place] for place in new.tolist()])
        chunks = numbers[encoded.indices.to_numpy()]
        traits, widths, starts, tokens = (
            np.array(table, np.int32) for table in (self._traits, self._widths, self._starts, self._tokens)
        )
        return _walk(
            chunks,
            split.offsets.to_numpy().astype(np.int64),
            traits,
            widths,
            starts,
            tokens,
            not self._settings.tokenise,
        )


@kernel
def _walk(
    chunks: NDArray[np.int32], offsets: NDArray[np.int64], traits: NDArray[np.int32], widths: NDArray[np.int32],
    starts: NDArray[np.int32], words: NDArray[np.int32], by_line: bool,
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int32]]:  # fmt: skip
    size = 0
    for chunk in chunks:
        size += starts[chunk + 1] - starts[chunk]
    tokens = np.empty(size, np.int32)
    lengths, passages = np.zeros(len(chunks) + 1, np.int64), np.empty(len(chunks) + 1, np.int32)
    size = sentence = 0
    for passage in range(len(offsets) - 1):
        previous, breaks, line = 0, 2, 0
        for chunk in chunks[offsets[passage] : offsets[passage + 1]]:
            now = traits[chunk]
            if widths[chunk] == 0:
                breaks += now & NEWLINE
                continue
            if breaks > 1 or by_line:
                ends = breaks > 0
            else:
                ends = previous & STOP != 0 or (previous & ABBREVIATION != 0 and now & CAPITALISED != 0)
                if breaks:
                    ends |= now & (BULLET | LABEL) != 0 or (now & UPPER != 0 and line < _SHORT_LINE)
            if ends and lengths[sentence]:
                sentence += 1
            # The full stop of "1." at the start of a line ends nothing.
            previous = 0 if breaks and now & BULLET else now
            line = 1 + widths[chunk] + (0 if breaks else line)
            breaks = 0
            for at in range(starts[chunk], starts[chunk + 1]):
                tokens[size] = words[at]
                size += 1
                lengths[sentence] += 1
                passages[sentence] = passage
    sentence += lengths[sentence] > 0
    return tokens, lengths[:sentence].copy(), passages[:sentence].copy()
