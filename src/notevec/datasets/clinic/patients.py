"""Who comes to the clinic, when, and with what."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from notevec.datasets.clinic.dice import Dice
from notevec.datasets.clinic.doctors import Doctor, doctors_of
from notevec.datasets.clinic.facts import Condition, load_conditions

OPENING_DAY = date(2015, 1, 1)
MOST_VISITS = 7
COMORBIDITY_CHANCE = 0.35
NEW_PROBLEM_CHANCE = 0.15
COMORBIDITY_VISIT_CHANCE = 0.2
SAME_DOCTOR_CHANCE = 0.75


class Encounter(NamedTuple):
    """What is true of a visit before anyone writes it down."""

    day: date
    age: int
    sex: str
    doctor: Doctor
    condition: Condition
    comorbidities: list[Condition]
    returning: bool  # seen for this condition before


def draw_encounters(dice: Dice) -> Iterator[Encounter]:
    """One new patient's encounters, in date order."""
    by_name = load_conditions()
    conditions = tuple(by_name.values())
    day = OPENING_DAY + timedelta(dice.between(0, 5 * 365))
    birth_year = day.year - dice.between(18, 85)
    sex = dice.pick(("woman", "man"))
    chronic: dict[str, Condition] = {}
    last_doctor: dict[str, Doctor] = {}

    main = condition = dice.pick(conditions)
    for _ in range(dice.between(1, MOST_VISITS)):
        returning = condition.name in last_doctor
        if condition.chronic:
            chronic[condition.name] = condition
        if not returning:
            related = [name for name in condition.comorbidities if dice.chance(COMORBIDITY_CHANCE)]
            chronic.update((name, by_name[name]) for name in related)
        if not (returning and dice.chance(SAME_DOCTOR_CHANCE)):
            last_doctor[condition.name] = dice.pick(doctors_of(condition.specialty))
        others = [other for other in chronic.values() if other is not condition]
        yield Encounter(day, day.year - birth_year, sex, last_doctor[condition.name], condition, others, returning)

        day += timedelta(dice.between(14, 330))
        if not main.chronic:
            main = condition = dice.pick(conditions)
        elif dice.chance(NEW_PROBLEM_CHANCE):
            condition = dice.pick(conditions)
        elif dice.chance(COMORBIDITY_VISIT_CHANCE):
            condition = dice.pick(tuple(chronic.values()))
        else:
            condition = main
