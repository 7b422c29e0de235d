"""The doctors and their writing styles, which are the same for every seed."""

import re
from collections.abc import Mapping
from functools import cache

from notevec.datasets.clinic.dice import Dice
from notevec.datasets.clinic.facts import load_conditions, load_wording

DOCTORS_PER_SPECIALTY = 4
HEADINGS = (
    ("History", "HPI", "History of present illness", "Subjective"),
    ("Examination", "Exam", "Physical exam", "Physical examination", "Objective"),
    ("Plan", "Recommendations", "Treatment plan"),
)
_SLOT = re.compile(r"\{\w+\}")


class _Replacements:
    """Swaps whole words and phrases in any letter case, and leaves slots alone."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self._table = {old.lower(): new for old, new in table.items()}
        longest_first = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<!\{{)\b(?:{longest_first})\b", re.IGNORECASE)

    def apply(self, text: str) -> str:
        return self._pattern.sub(lambda match: self._table[match[0].lower()], text) if self._table else text


class Doctor:
    def __init__(self, number: int, specialty: str) -> None:
        self.id = f"doctor-{number:02d}"
        self.specialty = specialty
        dice, wording = Dice(self.id), load_wording()

        # Different strides keep the habits from following one another or the specialty.
        self.upper_case = number % 11 == 0
        self.lists_plan = number % 3 == 0
        self.underscores = number % 5 < 2
        self.verbosity = dice.between(30, 90) / 100
        self.templates = {kind: dice.some(options, first=0.4, last=0.4) for kind, options in wording.templates.items()}
        headings = [dice.pick(spellings) for spellings in HEADINGS]
        capitals = self.upper_case or dice.chance(0.3)
        gap = "\n" if self.lists_plan else " "
        self.headings = [f"{heading.upper() if capitals else heading}:{gap}" for heading in headings]

        terseness = dice.pick((0.0, 0.4, 0.9))
        self._replacements = [
            _Replacements({old: new for old, new in wording.abbreviations.items() if dice.chance(terseness)}),
            _Replacements({old: new for old, new in wording.synonyms.items() if dice.chance(0.4)}),
            _Replacements(wording.british if number % 7 < 3 else {}),
        ]
        self._said: dict[str, str] = {}

    def say(self, phrase: str) -> str:
        """A stock phrase in this doctor's style. Phrases are cached, so fill their slots afterwards."""
        said = self._said.get(phrase)
        if said is None:
            said = phrase
            for replacements in self._replacements:
                said = replacements.apply(said)
            if self.upper_case:
                said = _SLOT.sub(lambda slot: slot[0].lower(), said.upper())
            self._said[phrase] = said
        return said


@cache
def load_doctors() -> Mapping[str, Doctor]:
    """Every doctor, by id."""
    specialties = dict.fromkeys(condition.specialty for condition in load_conditions().values())
    posts = [specialty for specialty in specialties for _ in range(DOCTORS_PER_SPECIALTY)]
    doctors = [Doctor(number, specialty) for number, specialty in enumerate(posts, start=1)]
    return {doctor.id: doctor for doctor in doctors}


@cache
def doctors_of(specialty: str) -> tuple[Doctor, ...]:
    return tuple(doctor for doctor in load_doctors().values() if doctor.specialty == specialty)
