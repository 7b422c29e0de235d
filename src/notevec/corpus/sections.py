"""Splitting notes at their headings."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from notevec.notes.rows import SECTION_NAME_END, SECTION_START

UNNAMED = "other"
_HEADINGS = {
    "history": "history, hpi, history of present illness, history of the present illness, history of presenting "
    "illness, history of presenting complaint, present illness, presenting complaint, chief complaint, cc, "
    "subjective, interval history, interview, anamnesis, reason for visit, reason for consultation, past medical "
    "history, medical history, pmh, past surgical history, surgical history, psh, family history, social history, "
    "review of systems, ros",
    "examination": "examination, exam, physical exam, physical examination, physical, pe, objective, on examination, "
    "o/e, vital signs, vitals, vitals reviewed, admission physical exam, discharge physical exam",
    "assessment": "assessment, impression, impressions, diagnosis, diagnoses, discharge diagnosis, discharge "
    "diagnoses, final diagnosis, preoperative diagnosis, postoperative diagnosis",
    "plan": "plan, plans, treatment plan, plan of care, recommendation, recommendations, assessment and plan, "
    "assessment & plan, assessment/plan, a/p, a&p, impression and plan, impression/plan, instructions, discharge "
    "instructions, followup instructions, disposition",
    "medications": "medications, meds, current medications, home medications, medications on admission, discharge "
    "medications, allergies",
    "results": "results, pertinent results, labs, laboratory data, imaging, investigations, findings",
    "course": "hospital course, brief hospital course, procedure, description of procedure, procedure in detail",
}


class Passages(NamedTuple):
    """One section of one note each."""

    texts: pa.Array
    note: NDArray[np.int64]
    section: NDArray[np.object_]


def _key(heading: str) -> str:
    return " ".join(heading.strip("#* \t").lower().split())


def section_names(own_headings: Mapping[str, Sequence[str]]) -> list[str]:
    return list(dict.fromkeys([*_HEADINGS, UNNAMED, *own_headings]))


def heading_sections(own_headings: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each heading, with the section that it opens."""
    spellings = {name: text.split(", ") for name, text in _HEADINGS.items()}
    return {
        _key(spelling.rstrip(":")): name
        for headings in (spellings, own_headings)
        for name, written in headings.items()
        for spelling in written
    }


def split_sections(texts: pa.Array, own_headings: Mapping[str, Sequence[str]]) -> Passages:
    """A heading starts a line and ends with a colon or the line; with a colon it may also follow a sentence."""
    if pc.any(pc.starts_with(texts, SECTION_START)).as_py():  # from columns; a row of codes alone has no text
        texts = pc.if_else(pc.equal(texts, ""), f"{SECTION_START}{UNNAMED}{SECTION_NAME_END}", texts)
        passages = pc.split_pattern(pc.utf8_slice_codeunits(texts, 1), SECTION_START)
        halves = pc.split_pattern(passages.flatten(), SECTION_NAME_END)
        names = pc.list_element(halves, 0).to_numpy(zero_copy_only=False)
        return Passages(pc.list_element(halves, 1), pc.list_parent_indices(passages).to_numpy(), names)

    sections = heading_sections(own_headings)
    either = "|".join(" +".join(map(re.escape, key.split())) for key in sections)
    # Alone on a line and in lower case, the word is more likely the wrapped end of a sentence.
    capitals = "|".join(re.escape(key[0].upper()) + f"(?i:{re.escape(key[1:])})" for key in sections)
    marked = pc.replace_substring_regex(
        texts,
        rf"(?m)(?:^[ \t#*]*|\. +)(?i:{either})[ \t*]*:|^[ \t#*]*(?:{capitals})[ \t*]*$",
        SECTION_START + r"\0",
    )
    passages = pc.split_pattern(marked, SECTION_START)
    flat, note = passages.flatten(), pc.list_parent_indices(passages).to_numpy()
    follows_heading = np.diff(note, prepend=-1) == 0
    heads = pc.extract_regex(flat.filter(follows_heading), r"^\.?(?P<head>[^:\n]*)").field("head").dictionary_encode()
    named = np.array([sections.get(_key(head), UNNAMED) for head in heads.dictionary.to_pylist()], object)
    section = np.full(len(flat), UNNAMED, object)
    section[follows_heading] = named[heads.indices.to_numpy()]
    return Passages(flat, note, section)
