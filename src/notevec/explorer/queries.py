"""The explorer's questions to one model, each answered by a table."""

from itertools import islice
from typing import Annotated, Any

import pandas as pd
from pydantic import ConfigDict, Field, StringConstraints

from notevec.api.model import Model
from notevec.config.base import Settings
from notevec.corpus.tokens import PHRASE_JOINER

Term = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Terms = Annotated[list[Term], Field(max_length=50)]
Passage = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50_000)]


class Query(Settings):
    model_config = ConfigDict(defer_build=False)

    model: Term

    def answer(self, model: Model) -> pd.DataFrame:
        raise NotImplementedError

    def remark(self, model: Model) -> str:
        return ""


class _Ranked(Query):
    count: int = Field(10, ge=1, le=1000)

    def sides(self) -> tuple[list[str], list[str]]:
        raise NotImplementedError

    def answer(self, model: Model) -> pd.DataFrame:
        return pd.DataFrame(model.neighbours(*self.sides(), count=self.count), columns=["word", "similarity"])

    def remark(self, model: Model) -> str:
        unseen = [term for side in self.sides() for term in side if term not in model]
        return f"Not in the vocabulary, and guessed from its letters: {', '.join(unseen)}." * bool(unseen)


class Nearest(_Ranked):
    positive: Terms = []
    negative: Terms = []

    def sides(self) -> tuple[list[str], list[str]]:
        return self.positive, self.negative


class Analogy(_Ranked):
    a: Term
    b: Term
    c: Term

    def sides(self) -> tuple[list[str], list[str]]:
        return [self.b, self.c], [self.a]


class Similarity(Query):
    one: Passage
    other: Passage

    def answer(self, model: Model) -> pd.DataFrame:
        found = model.compare(self.one, self.other)
        rows: list[tuple[str, Any]] = [("similarity", round(found.similarity, 4))]
        for side, known, unknown in zip(("first", "second"), found.known, found.unknown, strict=True):
            rows.append((f"known in the {side}", f"{len(known)} of {len(known) + len(unknown)} words"))
            rows += [(f"unknown in the {side}", ", ".join(list(dict.fromkeys(unknown))[:50]))] * bool(unknown)
        return pd.DataFrame(rows, columns=["measure", "value"])


class Completion(Query):
    start: Term

    def answer(self, model: Model) -> pd.DataFrame:
        typed = PHRASE_JOINER.join(self.start.split())
        starts = (typed, typed.lower(), f"icd10:{typed.upper()}", f"icd9:{typed.upper()}")
        words = islice((word for word in model.words if word.startswith(starts)), 10)
        return pd.DataFrame({"word": list(words)})
