"""The optional sections about visits, codes and patients."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from notevec.config.base import Name, Settings, Texts, listed
from notevec.config.corpus import Filter, Source
from notevec.config.figures import Projection

Representation = Literal["weighted", "centred", "mean", "tfidf", "bow"]
Count = Annotated[int, Field(ge=2, le=1000)]


class Section(Settings):
    KINDS: ClassVar[tuple[str, ...]]  # of corpus, the likeliest first

    corpus: str | None = None  # by default, the first of a kind that suits


class NewVisits(Source):
    segmentation: str | None = None  # a saved one's folder; by default, this study's


class Segments(Section):
    KINDS = ("text",)

    model: str | dict[Name, str] | None = None  # a block's id or a model's name, or one for each section
    sections: Texts | None = None  # none is the whole note; by default history and examination, if notes have them
    recommendations: str | None = "plan"
    representation: Annotated[list[Representation], BeforeValidator(listed)] = Field(["weighted"], min_length=1)
    method: Annotated[list[Literal["kmeans", "hierarchical"]], BeforeValidator(listed)] = Field(
        ["kmeans", "hierarchical"], min_length=1
    )
    by_specialty: bool | None = None  # by default, if notes have one
    clusters: Count | dict[str, Count] | None = None  # by default, chosen
    max_clusters: int = Field(12, ge=2, le=100)
    min_visits: int = Field(50, ge=10)
    label: str | None = None  # the truth: a label's name, specialty, diagnosis or chapter
    terms: int = Field(10, ge=1, le=100)
    maps: int = Field(3, ge=0, le=20)  # of the largest specialties
    assign: NewVisits | None = None

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        if self.recommendations in (self.sections or ()):
            raise ValueError(
                f"'{self.recommendations}' holds the recommendations, which the vectors may not see; remove it from "
                "sections, or set `recommendations: null`"
            )
        if isinstance(self.model, dict) and set(self.model) != set(self.sections or ()):
            raise ValueError("with a model for each section, list the same names under `sections`")
        return self


class Timelines(Section):
    KINDS = ("text",)

    model: str | None = None
    terms: str | dict[str, Texts] | Texts = []  # a file, or by category; by default, names from ICD-10-CM
    groups: Count = 50
    patients: str | Texts = []  # a file, or the ids themselves


class Topics(Section):
    KINDS = ("text", "mixed", "codes")

    concepts: str  # a file of terms and categories, as the explorer saves


class Codes(Section):
    KINDS = ("codes", "mixed")


class Phenotype(Settings):
    code: Texts = Field(min_length=1)  # each stands for the codes below it too
    cases: str | Filter | None = None  # a file of patients, or values of a label

    @model_validator(mode="before")
    @classmethod
    def _from_code(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"code": given}


class Phenotypes(Section):
    KINDS = ("mixed", "codes")

    diseases: dict[Name, Phenotype] = Field(min_length=1)
    model: str | None = None
    similarity: float = Field(0.7, gt=0, le=1)
    max_concepts: int = Field(50, ge=0, le=10_000)  # besides the seed
    projection: Projection = "umap"
