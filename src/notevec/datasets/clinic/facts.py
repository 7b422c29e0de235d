"""The planted truth, and the wording that the notes are built from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml


@dataclass(frozen=True)
class Condition:
    """A planted condition, in American spelling, with the most typical entry of each list first."""

    name: str
    code: str
    specialty: str
    chronic: bool
    symptoms: tuple[str, ...]
    findings: tuple[str, ...]
    tests: tuple[str, ...]
    drugs: tuple[str, ...]
    doses: tuple[str, ...]  # one for each drug
    advice: tuple[str, ...]
    comorbidities: tuple[str, ...]  # names of other conditions


@dataclass(frozen=True)
class Wording:
    templates: Mapping[str, list[str]]
    social: list[str]
    normal: list[str]
    words: Mapping[str, list[str]]
    abbreviations: Mapping[str, str]
    synonyms: Mapping[str, str]
    british: Mapping[str, str]


def _read(name: str) -> Any:
    return yaml.load(files(__package__).joinpath(name).read_bytes(), Loader=yaml.CSafeLoader)


@cache
def load_conditions() -> Mapping[str, Condition]:
    """Every planted condition, by name."""
    return {
        name: Condition(
            name=name,
            code=facts["code"],
            specialty=specialty,
            chronic=facts["chronic"],
            symptoms=tuple(facts["symptoms"]),
            findings=tuple(facts["findings"]),
            tests=tuple(facts["tests"]),
            drugs=tuple(facts["drugs"]),
            doses=tuple(facts["drugs"].values()),
            advice=tuple(facts["advice"]),
            comorbidities=tuple(facts["comorbidities"]),
        )
        for specialty, conditions in _read("conditions.yaml").items()
        for name, facts in conditions.items()
    }


@cache
def load_wording() -> Wording:
    wording = _read("wording.yaml")
    wording["words"] = {slot: words.split() for slot, words in wording["words"].items()}
    return Wording(**wording)


@cache
def siblings_of(name: str) -> tuple[Condition, ...]:
    """The other conditions of the same specialty."""
    conditions = load_conditions()
    specialty = conditions[name].specialty
    return tuple(other for other in conditions.values() if other.specialty == specialty and other.name != name)
