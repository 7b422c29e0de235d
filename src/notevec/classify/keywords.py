"""Labels from keywords, which are then taken out of the text with their variants."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from notevec.corpus.language import respell
from notevec.corpus.mentions import Sectioned
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.errors import UserError

_ENDING = re.compile(r"(?<=.{5})s[ie]s$|(?<=.{4})(?:ics?|ias?|ies|es|is|al|ous|ing|ed|ers?|[aeys])$")
_ENDINGS = "(?:ics?|ias?|ies|es|is|al|ous|ing|ed|ers?|s[ie]s|tics?|[aeys])?"
_SHORT = 5  # letters; a shorter stem lies inside too many other words


def _parts(token: str) -> list[str]:
    return re.split(f"[-{PHRASE_JOINER}]", respell(token.lower()))


def _names(stems: Sequence[str], last: str) -> Callable[[str], bool]:
    """Whether a token is, or has a run of parts that is, these words with any ending."""
    pattern = re.compile(
        rf"(?:^|(?<!\bnon)(?<!\bpre) ){' ?'.join(re.escape(stem) + _ENDINGS for stem in stems)}(?: ?{last})?(?: |$)"
    )
    return lambda token: pattern.search(" ".join(_parts(token))) is not None


def _among(words: list[str], test: Callable[[str], bool]) -> NDArray[np.bool_]:
    return np.array([test(word) for word in words], np.bool_)


def find_keyword(notes: Sectioned, keyword: str) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each token: whether the keyword starts there, and whether it is to be removed.

    More is removed than is matched: "prediabetes" is no case of diabetes, but it would give the label away.
    """
    text, parts = notes.text, [part for token in notes.cleaner.clean([keyword])[0] for part in _parts(token)]
    if not parts:
        raise UserError("classification.keywords: cleaning leaves nothing of a keyword; choose another")
    # The number of "covid-19" is often left out, and that of "type 2" is not.
    number = parts.pop() if len(parts) == 2 and re.search(r"-\d+$", keyword.strip()) and len(parts[0]) >= _SHORT else ""
    stems = [_ENDING.sub("", part) if len(part) >= _SHORT else part for part in parts]
    is_whole = _among(text.words, _names(stems, re.escape(number)))
    inside = "".join([*parts[:-1], stems[-1]])
    holds_it = _among(
        text.words, lambda word: inside in "".join(_parts(word)) and (len(inside) >= _SHORT or inside in _parts(word))
    )
    starts, removed = is_whole[text.tokens], (is_whole | holds_it)[text.tokens]
    if len(stems) > 1:
        places = np.flatnonzero(_among(text.words, _names(stems[:1], ""))[text.tokens[: 1 - len(stems)]])
        for step, stem in enumerate(stems[1:], 1):
            places = places[_among(text.words, _names([stem], ""))[text.tokens[places + step]]]
        is_one_sentence = np.searchsorted(text.offsets, places, "right") == np.searchsorted(
            text.offsets, places + len(stems) - 1, "right"
        )
        starts[places[is_one_sentence]] = True
        removed[places[is_one_sentence, None] + np.arange(len(stems))] = True
    return starts, removed
