"""Writes the history, examination and plan of an encounter."""

from collections.abc import Sequence

from notevec.datasets.clinic.dice import Dice
from notevec.datasets.clinic.facts import Condition, load_wording, siblings_of
from notevec.datasets.clinic.patients import Encounter

COPY_FORWARD_CHANCE = 0.35
STRAY_SYMPTOM_CHANCE = 0.4
STRAY_FINDING_CHANCE = 0.2
DIFFERENTIAL_CHANCE = 0.65


class _Slots:
    """Fills a template's slots on demand, for `str.format_map`."""

    def __init__(self, dice: Dice, encounter: Encounter) -> None:
        self._dice = dice
        self._encounter = encounter
        self._words = load_wording().words
        self.items = ""

    def __getitem__(self, slot: str) -> str:
        if slot == "items":
            return self.items
        if slot in self._words:
            return self._encounter.doctor.say(self._dice.pick(self._words[slot]))
        if slot in ("name", "hospital", "date"):
            return self._placeholder(slot)
        if slot == "sex":
            return self._encounter.doctor.say(self._encounter.sex)
        return str(self._number(slot))

    def _placeholder(self, slot: str) -> str:
        between = self._dice.between
        if self._encounter.doctor.underscores:
            return "___"
        if slot == "date":
            return f"[**{between(2100, 2199)}-{between(1, 12)}-{between(1, 28)}**]"
        return f"[**{slot.title()} {between(1, 999)}**]"

    def _number(self, slot: str) -> float | str:
        between, condition = self._dice.between, self._encounter.condition
        match slot:
            case "age":
                return self._encounter.age
            case "few":
                return between(2, 9)
            case "pressure":
                rise = 35 if "elevated blood pressure" in condition.findings else 0
                return f"{between(108, 142) + rise}/{between(64, 88) + rise // 2}"
            case "pulse":
                return between(60, 92) + (25 if "tachycardia" in condition.findings else 0)
            case "temperature":
                return (between(362, 373) + (15 if "rigors" in condition.symptoms else 0)) / 10
            case "weight":
                return between(52, 98) + (40 if "central adiposity" in condition.findings else 0)
            case "saturation":
                return between(95, 100) - (5 if "hypoxia" in condition.findings else 0)
        raise KeyError(slot)


class SectionWriter:
    def __init__(self, dice: Dice, encounter: Encounter) -> None:
        self._dice = dice
        self._encounter = encounter
        self._doctor = encounter.doctor
        self._condition = encounter.condition
        self._slots = _Slots(dice, encounter)

    def story(self, earlier: list[str] | None) -> list[str]:
        """The complaint and the social history, as sentences; sometimes copied from the earlier visit."""
        dice, condition = self._dice, self._condition
        if earlier and dice.chance(COPY_FORWARD_CHANCE):
            return earlier
        symptoms = dice.some(condition.symptoms, first=0.75, last=0.4)
        asides = [dice.pick(other.symptoms) for other in self._encounter.comorbidities if dice.chance(0.4)]
        if dice.chance(STRAY_SYMPTOM_CHANCE):
            asides.append(dice.pick(self._sibling().symptoms))
        asides = [aside for aside in asides if aside not in symptoms]
        asked = dice.some(self._sibling().symptoms, first=0.7, last=0.4)
        asked.append(dice.pick(condition.symptoms))
        denied = [symptom for symptom in asked if symptom not in symptoms and symptom not in asides]
        social = load_wording().social
        return [
            self._sentence("symptoms", symptoms),
            self._sentence("aside", asides),
            self._sentence("denied", denied, conjunction="or"),
            *(self._fill(dice.pick(social)) for _ in range(3) if dice.chance(self._doctor.verbosity)),
        ]

    def history(self, story: list[str]) -> str:
        dice, others = self._dice, self._encounter.comorbidities
        past = [other.name for other in others if dice.chance(0.8)]
        drugs = [dice.pick(other.drugs) for other in others if dice.chance(0.4)]
        return _paragraph(
            [
                self._stock("opening"),
                *story,
                self._sentence("past", past),
                self._sentence("medication", drugs),
            ]
        )

    def examination(self) -> str:
        dice = self._dice
        found = dice.some(self._condition.findings, first=0.65, last=0.3)
        found += [dice.pick(other.findings) for other in self._encounter.comorbidities if dice.chance(0.2)]
        if dice.chance(STRAY_FINDING_CHANCE):
            found.append(dice.pick(self._sibling().findings))
        sought = dice.some(self._sibling().findings, first=0.65, last=0.3)
        normal = dice.some(load_wording().normal, first=0.3 * self._doctor.verbosity, last=0.05)
        return _paragraph(
            [
                self._stock("vitals"),
                *map(self._fill, normal),
                self._sentence("findings", found),
                self._sentence("absent", [sign for sign in sought if sign not in found], conjunction="or"),
            ]
        )

    def plan(self) -> str:
        dice, condition = self._dice, self._condition
        prescriptions = [f"{drug} {dose}" for drug, dose in zip(condition.drugs, condition.doses, strict=True)]
        continuing = self._encounter.returning and condition.chronic
        rivals = [self._sibling()] if dice.chance(DIFFERENTIAL_CHANCE) else []
        others = self._encounter.comorbidities
        tests = dice.some(condition.tests, first=0.55, last=0.2) + [rival.tests[0] for rival in rivals]
        advice = dice.some(condition.advice, first=0.6, last=0.25)
        advice += [dice.pick(other.advice) for other in others if dice.chance(0.3)]
        steps = [
            self._sentence("impression", [condition.name] if dice.chance(0.4) else []),
            self._sentence("exclusion", [rival.name for rival in rivals]),
            self._sentence("tests", tests),
            self._sentence("continue" if continuing else "start", dice.some(prescriptions, first=0.55, last=0.25)),
            self._sentence("advice", advice),
            self._stock("closing"),
        ]
        if self._doctor.lists_plan:
            return "\n".join(f"{number}. {step}" for number, step in enumerate(filter(None, steps), start=1))
        return _paragraph(steps)

    def _sibling(self) -> Condition:
        return self._dice.pick(siblings_of(self._condition.name))

    def _sentence(self, kind: str, items: Sequence[str], conjunction: str = "and") -> str:
        """A sentence that lists the items; empty when there are none."""
        if not items:
            return ""
        say = self._doctor.say
        *rest, last = map(say, dict.fromkeys(items))
        self._slots.items = f"{', '.join(rest)} {say(conjunction)} {last}" if rest else last
        return self._stock(kind)

    def _stock(self, kind: str) -> str:
        return self._fill(self._dice.pick(self._doctor.templates[kind]))

    def _fill(self, template: str) -> str:
        sentence = self._doctor.say(template).format_map(self._slots)
        return f"{sentence[0].upper()}{sentence[1:]}."


def _paragraph(sentences: list[str]) -> str:
    return " ".join(filter(None, sentences))
