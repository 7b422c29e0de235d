"""What is a word. Applied to one run of characters without spaces, so each distinct run is split once."""

import re
import unicodedata
from functools import cache

from notevec.config.cleaning import Cleaning

NUMBER_MASK = "<num>"
_MASK = r"<(?:deid|num|person|date|phone|email|id)>"
_UNITS = (
    "mg|mcg|μg|ug|g|gm|kg|lbs?|oz|ml|cc|l|dl|meq|mmol|units?|iu|mm|cm|m|mmhg|bpm|gy|fr|french|gauge|x|am|pm|yo|"
    "h|hrs?|hours?|mins?|minutes?|days?|wks?|weeks?|months?|yrs?|years?|pounds?|degrees?|fold"
)
_SYMBOLS = re.compile("[\xa0-\xbe\u02b0-\u02ff\u2000-\u2012\u2018-\u2212\ufb00-\ufb06\ufeff]")
_PLAIN = dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff™®©", "") | dict.fromkeys("\u2010\u2011\u2212", "-")
_PLAIN |= dict.fromkeys("\u2018\u2019\u02bc", "'")
_NUMERIC = re.compile(r"\d+(?:[.,]\d+)*")
_EDGES = ".,;:()[]\"'!?*-"


def normalise(text: str) -> str:
    """One spelling for characters that look the same. Accents stay."""
    if text.isascii():
        return text
    # NFKC is quick only on text that it leaves alone, so the usual symbols are changed one by one first.
    text = _SYMBOLS.sub(lambda found: _PLAIN.get(found[0], unicodedata.normalize("NFKC", found[0])), text)
    return unicodedata.normalize("NFKC", text)


@cache
def _word_pattern(keep_hyphens: bool) -> re.Pattern[str]:
    # Python's \w leaves out combining marks, which would cut Hindi, Thai or pointed Arabic words apart.
    marks = "".join(mark for mark in map(chr, range(0x300, 0xFE30)) if unicodedata.category(mark)[0] == "M")
    part = rf"[^\W_](?:[^\W_]+|[{marks}\u200c\u200d]+)*+"
    choices = [
        _MASK,
        r"(?:[a-z]\.){2,}+(?:[a-z]\b)?|[a-z]\.[a-z]\b",  # b.i.d.
        r"[a-z]/[a-z]\b(?!/)",  # s/p
        r"[a-z]\d\d\.\d\w*",  # E11.9
        rf"\d++(?:[.,]\d+)++|\d++(?=-?(?:{_UNITS})(?![^\W\d])|-\d)",  # the number of 81mg, 2.5 or 10-20
        r"[a-z]+n't\b",
        rf"{part}(?:-{part})*" if keep_hyphens else part,
    ]
    return re.compile(rf"(?=[\w<])({'|'.join(choices)})(?:'s\b)?", re.IGNORECASE)


def split_words(chunks: list[str], settings: Cleaning) -> list[list[str]]:
    if not settings.tokenise:
        return [[chunk] for chunk in chunks]
    find = _word_pattern(settings.keep_hyphens).findall
    bare = [chunk.strip(_EDGES) for chunk in chunks]
    return [
        [word] if word.isalpha() or word.isdecimal() else find(chunk) for chunk, word in zip(chunks, bare, strict=True)
    ]


def without_dots(word: str) -> str:
    """b.i.d. is bid."""
    return word.replace(".", "") if word[1:2] == "." and word[0].isalpha() else word


def is_mask(word: str) -> bool:
    return word[0] == "<" and re.fullmatch(_MASK, word) is not None


def mask_number(word: str) -> str:
    """A single digit stays, since type 1 is not type 2."""
    return NUMBER_MASK if len(word) > 1 and _NUMERIC.fullmatch(word) else word


def drop_number(word: str) -> str | None:
    return None if _NUMERIC.fullmatch(word) else word
