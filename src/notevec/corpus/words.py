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
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff™®©]")
_DASHES, _QUOTES = re.compile("[\u2010\u2011\u2212]"), re.compile("[\u2018\u2019\u02bc]")
_NUMERIC = re.compile(r"\d+(?:[.,]\d+)*")
_EDGES = ".,;:()[]\"'!?*-"


def normalise(text: str) -> str:
    """One spelling for characters that look the same. Accents stay."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return _QUOTES.sub("'", _DASHES.sub("-", text))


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
    return re.compile(rf"({'|'.join(choices)})(?:'s\b)?", re.IGNORECASE)


def split_words(chunk: str, settings: Cleaning) -> list[str]:
    if not settings.tokenise:
        return [chunk]
    bare = chunk.strip(_EDGES)
    if bare.isalpha() or bare.isdecimal():
        return [bare]
    words = _word_pattern(settings.keep_hyphens).findall(chunk)
    return [word.replace(".", "") if word[1:2] == "." and word[0].isalpha() else word for word in words]


def is_mask(word: str) -> bool:
    return word[0] == "<" and re.fullmatch(_MASK, word) is not None


def mask_number(word: str) -> str:
    """A single digit stays, since type 1 is not type 2."""
    return NUMBER_MASK if len(word) > 1 and _NUMERIC.fullmatch(word) else word


def drop_number(word: str) -> str | None:
    return None if _NUMERIC.fullmatch(word) else word
