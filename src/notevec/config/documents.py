"""The optional sections about whole documents: screening and classification."""

from datetime import date
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from notevec.config.base import Name, Settings, Texts, listed
from notevec.config.cohort import Representation, Section
from notevec.config.figures import Projection
from notevec.errors import suggest

KINDS = (*get_args(Representation), "doc2vec", "minilm")


def _known_parts(representation: str) -> str:
    parts = [part.strip().lower() for part in representation.split("+")]
    for part in parts:
        if part not in KINDS:
            raise ValueError(f"unknown representation '{part}'; {suggest(part, KINDS)}")
    return "+".join(parts)


class Learner(Settings):
    """The defaults, like the default representation, were chosen by bench/screening.py."""

    cost: float = Field(0.5, gt=0)
    balance: float = Field(9.8, gt=0)  # the included records together weigh so many times the excluded


class Screening(Settings):
    records: Texts = []
    dataset: str | None = None
    query: str = ""
    known: str | Texts = []  # a file of papers, or their DOIs, PMIDs or titles
    marks: Texts = []  # marked files, besides the sheets in the work folder
    label: str | None = None
    representations: Annotated[list[Annotated[str, AfterValidator(_known_parts)]], BeforeValidator(listed)] = Field(
        ["tfidf+centred"], min_length=1
    )
    learner: Learner = Learner()
    starts: int = Field(10, ge=2, le=1000)
    projection: Projection = "tsne"

    @model_validator(mode="before")
    @classmethod
    def _a_dataset_has_its_decisions(cls, given: Any) -> Any:
        return {"label": "label_included"} | given if isinstance(given, dict) and given.get("dataset") else given

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if bool(self.records) == bool(self.dataset):
            raise ValueError("give exactly one of records and dataset")
        return self

    @property
    def compared(self) -> list[str]:
        """The first is the default; TF-IDF is always among them."""
        return list(dict.fromkeys([*self.representations, "tfidf"]))

    @property
    def for_cosines(self) -> str:
        """The default without `centred`, in which a question looks like any other short text."""
        return "+".join(part for part in self.compared[0].split("+") if part != "centred") or "tfidf"

    @property
    def parts(self) -> list[str]:
        return list(dict.fromkeys(part for own in self.compared for part in own.split("+")))


class Classification(Section):
    KINDS = ("text",)

    label: str | None = None  # a label's name, specialty or codes
    keywords: dict[Name, Texts] | Texts = []
    unit: Literal["note", "visit", "patient"] = "note"
    unlabelled: Literal["skip", "negative"] = "skip"
    cutoff: date | str | None = Field(None, union_mode="left_to_right")  # a date, or the name of a label that holds one
    gap_days: int = Field(0, ge=0)
    min_cases: int = Field(20, ge=5)
    max_units: int = Field(100_000, ge=100)
    baselines: Annotated[list[Literal["bow", "doc2vec", "minilm"]], BeforeValidator(listed)] = []
    rank: bool = True

    @model_validator(mode="after")
    def _has_one_source_of_labels(self) -> Self:
        if bool(self.label) == bool(self.keywords):
            raise ValueError("give exactly one of label and keywords")
        return self

    @property
    def keyword_groups(self) -> dict[str, list[str]]:
        return self.keywords if isinstance(self.keywords, dict) else {word: [word] for word in self.keywords}
