"""Which system a code is of, one spelling for it, and its place in ICD-9 or ICD-10."""

import re
from bisect import bisect_right
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import cache

from notevec.errors import UserError
from notevec.notes.names import folded

ICD9, ICD10 = "icd9", "icd10"
_SHAPES = {
    ICD9: re.compile(r"(\d{3}|V(?:[0-8]\d|9[01])|E(?:0[0-3]\d|[89]\d\d)(?!\.?\d\d))\.?(\d{0,2})"),
    ICD10: re.compile(r"([A-Z][\dA][\dA-Z])\.?([\dA-Z]{0,4})"),
}
_SYSTEM_NAME = re.compile(r"(?:icd)?0?(9|10)(?:cm)?")
_CLIPPED = re.compile(r"\d\d?(\.\d+)?")
_ICD9_CHAPTERS = {
    "001-139": "Infectious and parasitic diseases",
    "140-239": "Neoplasms",
    "240-279": "Endocrine, nutritional, metabolic and immune disorders",
    "280-289": "Diseases of the blood",
    "290-319": "Mental disorders",
    "320-389": "Diseases of the nervous system and sense organs",
    "390-459": "Diseases of the circulatory system",
    "460-519": "Diseases of the respiratory system",
    "520-579": "Diseases of the digestive system",
    "580-629": "Diseases of the genitourinary system",
    "630-679": "Pregnancy, childbirth and the puerperium",
    "680-709": "Diseases of the skin",
    "710-739": "Diseases of the musculoskeletal system",
    "740-759": "Congenital anomalies",
    "760-779": "Perinatal conditions",
    "780-799": "Symptoms and signs",
    "800-999": "Injury and poisoning",
    "E000-E999": "External causes",
    "V01-V91": "Factors influencing health",
}


def _system_of(name: str) -> str:
    key = re.sub(r"[\W_]+", "", name).lower()
    return f"icd{found[1]}" if (found := _SYSTEM_NAME.fullmatch(key)) else key


def _dotted(code: str, system: str) -> str | None:
    found = _SHAPES[system].fullmatch(code)
    return f"{found[1]}.{found[2]}".rstrip(".") if found and found[1] != "000" else None


def _in_icd10(code: str) -> bool:
    import simple_icd_10_cm as icd  # it takes two seconds to load, and most codes are told by their shape

    return bool(icd.is_valid_item(code))


def identify(written: str, system: str | None = None) -> str | None:
    """A code as `system:code`, with ICD's dot and in capitals. None if it is not of its system, or of any.

    A system written before the code wins over `system`.
    """
    name, _, code = folded(written).rpartition(":")
    system, code = _system_of(name or system or ""), code.strip().upper().replace(" ", "_")
    if system in ("", ICD9) and _CLIPPED.fullmatch(code):
        raise UserError(
            "some codes are too short for ICD-9 diagnoses, so a spreadsheet may have stripped leading zeros; export "
            "them as text or, if they are of another system, name it with `code_system`"
        )
    if system and system not in _SHAPES:
        return f"{system}:{code}"
    readings = {name: dotted for name in ([system] if system else _SHAPES) if (dotted := _dotted(code, name))}
    # ICD-10-CM has retired some codes under V47, which older records still hold.
    if len(readings) == 2 and (code.startswith("V47") or _in_icd10(readings[ICD10])):
        raise UserError(
            "some codes that start with E or V could be ICD-9 or ICD-10; name the column that says which "
            "(`columns.code_system`), or set `code_system` to icd9 or icd10"
        )
    return next((f"{name}:{dotted}" for name, dotted in readings.items()), None)


def as_code(term: str, system: str | None, known: Container[str]) -> str | None:
    """A query as the code that it names, if a model has just one that it could be."""
    found = set()
    for guess in {system, ICD9, ICD10} - {None}:
        with suppress(UserError):
            found.add(identify(term, guess))
    codes = [code for code in found if code and code in known]
    return codes[0] if len(codes) == 1 else None


def is_icd(token: str) -> bool:
    return token.partition(":")[0] in _SHAPES


def category(token: str) -> str:
    return token.partition(".")[0]


def categoriser(system: str | None) -> Callable[[str], str | None]:
    """From a code as it is written to its category."""
    return cache(lambda written: (token := identify(written, system)) and category(token))


def is_known(token: str) -> bool:
    """ICD-10 changes yearly and by country, so a code counts if its first three characters are a category."""
    return not token.startswith(f"{ICD10}:") or _in_icd10(category(token).partition(":")[2])


def _icd10_groups(stem: str) -> Iterator[tuple[str, str]]:
    import simple_icd_10_cm as icd

    *blocks, chapter = icd.get_ancestors(stem, prioritize_blocks=False)
    title, _, span = icd.get_description(chapter).rpartition(" (")
    yield f"chapter-{span.rstrip(')')}", title
    block = blocks[-1] if blocks else stem
    yield f"block-{block}", icd.get_description(block, prioritize_blocks=True).partition(" (")[0]


def lineage(token: str) -> list[tuple[str, str]]:
    """From its chapter down to the code itself, each with its title where we have one."""
    system, _, code = token.partition(":")
    stem = category(code)
    prefixes = [code[:length] for length in range(len(stem), len(code) + 1) if code[length - 1] != "."]
    if system == ICD9:
        chapters = list(_ICD9_CHAPTERS)
        span = chapters[bisect_right([span.partition("-")[0] for span in chapters], stem) - 1]
        path = [(f"chapter-{span}", _ICD9_CHAPTERS[span]), *((prefix, "") for prefix in prefixes)]
    else:
        import simple_icd_10_cm as icd

        known = [prefix for prefix in prefixes if prefix == code or _in_icd10(prefix)]
        titles = [icd.get_description(prefix) if _in_icd10(prefix) else "" for prefix in known]
        path = [*_icd10_groups(stem), *zip(known, titles, strict=True)]
    return [(f"{system}:{name}", title) for name, title in path]
