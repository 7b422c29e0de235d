"""Which tokens a sentence denies, by cues and their reach, after NegEx (Chapman et al. 2001)."""

import numpy as np
from numpy.typing import NDArray

from notevec.corpus.cleaner import Cleaner
from notevec.corpus.text import Text
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.errors import UserError
from notevec.jit import kernel

# A list runs to the sentence's end, a clause reaches a few words on, and a verdict a few words back.
_LIST, _CLAUSE, _VERDICT, _END, _HARMLESS = range(1, 6)
_REACH = 6
_CUES = {
    "en": {
        _LIST: "no, denies, denied, deny, denying, neither, nor, negative for, free of, absence of, rule out, r/o, "
        "without any",
        _CLAUSE: "not, without, w/o, never, don't, doesn't, didn't, hasn't, isn't, wasn't",
        _VERDICT: "ruled out, excluded, unlikely, is absent, was absent, are absent, were absent, is negative, "
        "was negative, were negative, is denied, was denied, not present, not seen, not found, none",
        _END: "but, however, although, though, except, apart from, aside from, other than, besides, has, reports, "
        "presents, complains, developed, admits, endorses, positive for, because, due to, secondary to",
        _HARMLESS: "no change, no increase, no improvement, no relief, no better, no doubt, not only, not improved, "
        "not improving, without difficulty, without relief, cannot rule, not ruled, not excluded, be ruled, "
        "be excluded, or not",
    },
    "es": {
        _LIST: "niega, ni, ausencia de, negativo para, negativa para, descartar",
        _CLAUSE: "no, sin, nunca, tampoco, se descarta, se descartó",
        _VERDICT: "descartado, descartada, fue negativo, fue negativa, fueron negativos",
        _END: "pero, aunque, salvo, excepto, sin embargo, no obstante",
    },
    "fr": {
        _LIST: "ni, aucun, aucune, pas de, pas d, absence de, absence d, nie",
        _CLAUSE: "pas, sans, jamais",
        _END: "mais, cependant, sauf, toutefois",
    },
    "de": {
        _LIST: "kein, keine, keinen, keiner, weder, ausschluss",
        _CLAUSE: "ohne, nicht, nie",
        _VERDICT: "verneint, ausgeschlossen",
        _END: "aber, jedoch, außer, sondern",
    },
    "pl": {_LIST: "neguje, brak, ani", _CLAUSE: "nie, bez", _END: "ale, jednak, natomiast, poza"},
}


def _roles(cleaner: Cleaner) -> dict[tuple[str, ...], int]:
    settings = cleaner.settings
    if settings.language not in _CUES and not settings.negations:
        raise UserError(
            f"there are no built-in negations for '{settings.language}' (only {', '.join(_CUES)}); "
            "list its words for 'no' under clean.negations"
        )
    cues = {cue: role for role, own in _CUES.get(settings.language, {}).items() for cue in own.split(", ")}
    cues |= dict.fromkeys(settings.negations, _LIST)
    # Lemmas change the cues as they change the notes; phrases are left out, since they are matched by their parts.
    plain = Cleaner(settings, cleaner.acronyms)
    return {tuple(words[:2]): role for words, role in zip(plain.clean(list(cues)), cues.values(), strict=True) if words}


def find_negated(text: Text, cleaner: Cleaner) -> NDArray[np.bool_]:
    """For each token, whether it is denied. The cues themselves count as denied."""
    roles = _roles(cleaner)
    numbers = {word: number for number, word in enumerate(dict.fromkeys(word for cue in roles for word in cue), 1)}
    table = np.zeros((len(numbers) + 1, len(numbers) + 1), np.int8)  # a word, the next one or 0, their role
    for cue, role in roles.items():
        table[numbers[cue[0]], numbers[cue[1]] if len(cue) == 2 else 0] = role

    def number_of(word: str) -> int:
        parts = word.lower().strip(".,;:").split(PHRASE_JOINER)
        if len(parts) == 1:
            return numbers.get(parts[0], 0)
        # "patient_denies" is a cue, and "migraine_without_aura" is not.
        return next((numbers[part] for part in (parts[0], parts[-1]) if (part,) in roles), 0)

    return _mark(text.tokens, text.offsets, np.array([number_of(word) for word in text.words], np.int32), table)


@kernel
def _mark(
    tokens: NDArray[np.int32], offsets: NDArray[np.int64], cue_of: NDArray[np.int32], roles: NDArray[np.int8]
) -> NDArray[np.bool_]:
    negated = np.zeros(len(tokens), np.bool_)
    for sentence in range(len(offsets) - 1):
        position = start = until = offsets[sentence]
        stop = offsets[sentence + 1]
        while position < stop:
            cue = cue_of[tokens[position]]
            following = cue_of[tokens[position + 1]] if cue and position + 1 < stop else 0
            is_pair = following > 0 and roles[cue, following] > 0
            role, after = roles[cue, following * is_pair], position + 1 + is_pair
            if role == _VERDICT or (role == _LIST and after == stop):  # as in "Fever: no"
                negated[max(start, position - _REACH) : after] = True
            elif role == _END:
                start = until = after - 1
            elif role in (_LIST, _CLAUSE):
                until = stop if role == _LIST else max(until, after + _REACH)
            if position < until and role != _END:
                negated[position:after] = True
            position = after
    return negated
