"""The cleaning steps and their presets."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from notevec.config.base import Name, Settings, Texts, listed

Identifier = Literal["emails", "dates", "phones", "record_numbers", "names"]

_PRESETS: dict[str, dict[str, Any]] = {
    "clinical": {},
    "ethos": {
        "numbers": "drop",
        "stop_words": True,
        "min_length": 3,
        "lemmas": True,
        "british_spelling": True,
        "keep_hyphens": False,
    },
    "none": {
        "tokenise": False,
        "lowercase": False,
        "placeholders": False,
        "mask": [],
        "numbers": "keep",
        "duplicates": False,
        "copied_forward": False,
    },
}


def _all_or_none(value: Any) -> Any:
    return list(get_args(Identifier) if value else ()) if isinstance(value, bool) else listed(value)


class Phrases(Settings):
    min_count: int = Field(10, ge=1)
    threshold: float = Field(0.5, gt=-1, le=1)  # normalised pointwise mutual information
    passes: int = Field(1, ge=1, le=3)


class Cleaning(Settings):
    """The defaults are the `clinical` preset; another preset changes some, and the user's keys win."""

    preset: Literal["clinical", "ethos", "none"] = "clinical"
    context: Literal["sentence", "section", "note"] = "note"
    language: str = Field("en", pattern="^[a-z]{2,3}$")
    duplicates: bool = True
    headings: dict[Name, Texts] = {}
    sections: Texts = []
    placeholders: bool = True
    mask: Annotated[list[Identifier], BeforeValidator(_all_or_none)] = list(get_args(Identifier))
    tokenise: bool = True
    keep_hyphens: bool = True
    lowercase: bool = True
    copied_forward: bool = True
    numbers: Literal["mask", "drop", "keep"] = "mask"
    stop_words: bool | list[str] = False
    min_length: int = Field(1, ge=1)
    lemmas: bool = False
    british_spelling: bool = False
    terms: str | None = None
    phrases: Phrases | None = None
    mentions: Literal["words", "terms"] = "words"  # what segments and mixed corpora count
    negations: Texts = []  # cues, besides the language's own

    @property
    def keeps_negations(self) -> bool:
        return self.stop_words is False and self.min_length <= 2

    def require_negations(self, needed_by: str) -> None:
        if not self.keeps_negations:
            raise ValueError(
                f"{needed_by} must see 'no' and 'not' to skip what is denied; use a cleaning without stop_words "
                "and min_length, since common words are left out later anyway"
            )

    @model_validator(mode="after")
    def _has_its_terms(self) -> Self:
        if self.mentions == "terms" and not self.terms:
            raise ValueError("`mentions: terms` needs a term list; name one under `terms`")
        return self

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: Any) -> Any:
        if given is None or isinstance(given, str):
            given = {"preset": given or "clinical"}
        if not isinstance(given, dict):
            return given
        if isinstance(given.get("phrases"), bool):
            given = given | {"phrases": {} if given["phrases"] else None}
        return _PRESETS.get(str(given.get("preset")), {}) | given
