"""Streams the synthetic clinic's visits."""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from notevec.datasets.clinic.dice import Dice
from notevec.datasets.clinic.doctors import load_doctors
from notevec.datasets.clinic.patients import draw_encounters
from notevec.datasets.clinic.sections import SectionWriter

DUPLICATE_CHANCE = 0.01


class Visit(NamedTuple):
    id: str
    patient: str
    date: str
    specialty: str
    doctor: str
    codes: list[str]  # ICD-10-CM: the primary, then the comorbidities
    condition: str
    history: str
    examination: str
    plan: str

    @property
    def text(self) -> str:
        """The whole note, under the doctor's own headings."""
        history, examination, plan = load_doctors()[self.doctor].headings
        return f"{history}{self.history}\n\n{examination}{self.examination}\n\n{plan}{self.plan}"


def generate_visits(*, visits: int, seed: int) -> Iterator[Visit]:
    """Exactly `visits` synthetic visits, patient by patient. A larger clinic extends a smaller one."""
    if visits < 0:
        raise ValueError(f"visits must be 0 or more, not {visits}")
    dice = Dice(f"clinic-{seed}")
    ids = (f"visit-{number:07d}" for number in count(1))
    endless = (visit for number in count(1) for visit in _visits_of(f"patient-{number:06d}", ids, dice))
    return islice(endless, visits)


def _visits_of(patient: str, ids: Iterator[str], dice: Dice) -> Iterator[Visit]:
    stories: dict[str, list[str]] = {}
    for encounter in draw_encounters(dice):
        condition = encounter.condition
        writer = SectionWriter(dice, encounter)
        story = stories[condition.name] = writer.story(earlier=stories.get(condition.name))
        visit = Visit(
            id=next(ids),
            patient=patient,
            date=encounter.day.isoformat(),
            specialty=condition.specialty,
            doctor=encounter.doctor.id,
            codes=[condition.code, *(other.code for other in encounter.comorbidities)],
            condition=condition.name,
            history=writer.history(story),
            examination=writer.examination(),
            plan=writer.plan(),
        )
        yield visit
        if dice.chance(DUPLICATE_CHANCE):
            yield visit._replace(id=next(ids), codes=list(visit.codes))
