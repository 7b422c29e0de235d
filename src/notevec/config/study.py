"""The study file."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

import yaml
from pydantic import BeforeValidator, Field, ValidationError, model_validator

from notevec.config.base import Name, Settings, Texts, describe, listed
from notevec.config.corpus import Corpus
from notevec.config.figures import Figures
from notevec.config.grid import Model, expand_grid
from notevec.errors import UserError, suggest

Kind = Literal["pairs", "analogies", "odd-one-out", "retrieval"]


class BenchmarkChoice(Settings):
    """One of the catalogue by name, or the user's own with a kind and a path."""

    KINDS: ClassVar[tuple[str, ...]] = get_args(Kind)

    name: Name
    kind: Kind = "pairs"
    path: str | None = None
    optional: bool = False
    rank: bool = True

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given


class Reference(Settings):
    """A ready-made model: a file of vectors, or an encoder of the catalogue."""

    path: str | None = None
    dataset: str | None = None
    format: Literal["text", "binary", "fasttext", "gensim"] | None = None
    public: bool = False  # whether its words may appear in results/
    words: int = Field(300_000, ge=1)  # kept from the top of the file, besides those that the study asks about

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if bool(self.path) == bool(self.dataset):
            raise ValueError("give exactly one of path and dataset")
        return self


class Neighbours(Settings):
    """As everywhere, terms are a list, or the name of a file."""

    terms: str | Texts = []
    pairs: str | list[tuple[str, str]] = []
    count: int = Field(10, ge=1, le=1000)
    models: int = Field(3, ge=1)  # the best of each corpus


class Ratings(Settings):
    terms: str | Texts
    count: int = Field(5, ge=1, le=100)
    models: int = Field(3, ge=1)
    sheets: Texts = []  # filled in, one a rater


class Privacy(Settings):
    min_patients: int = Field(5, ge=1)
    approved_words: str | Texts = []  # a file, or the words themselves


_DEFAULT_BENCHMARKS: list[Any] = [
    {"name": "umnsrs-similarity", "optional": True},
    {"name": "umnsrs-relatedness", "optional": True},
    "clinical-analogy",
    "ws353",
    "simlex999",
    "google-analogy",
]


class Study(Settings):
    name: Name
    corpora: dict[Name, Corpus] = Field(min_length=1)
    grid: Annotated[list[dict[str, Any]], BeforeValidator(listed)] = Field([{"method": "word2vec"}], min_length=1)
    seeds: Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], BeforeValidator(listed)] = Field(
        [1, 2, 3], min_length=1
    )
    benchmarks: Annotated[list[BenchmarkChoice], BeforeValidator(listed)] = Field(_DEFAULT_BENCHMARKS)
    references: dict[Name, Reference] = {}
    neighbours: Neighbours | None = None
    ratings: Ratings | None = None
    privacy: Privacy = Privacy()
    figures: Figures = Figures()

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        lists = {"seeds": list(map(str, self.seeds)), "benchmarks": [choice.name for choice in self.benchmarks]}
        for key, values in lists.items():
            if twice := [value for value in values if values.count(value) > 1]:
                raise ValueError(f"{key}: {twice[0]} is listed twice; remove one")
        for name in self.figures.maps.corpora:
            if name not in self.corpora:
                raise ValueError(f"figures.maps.corpora: unknown corpus '{name}'; {suggest(name, self.corpora)}")
        if clash := set(self.references) & set(self.corpora):
            raise ValueError(f"'{min(clash)}' names both a corpus and a reference; rename one")
        return self

    @cached_property
    def models(self) -> dict[str, Model]:
        return expand_grid(self.grid, list(self.corpora), len(self.seeds))


def parse_study(given: Any) -> Study:
    if not isinstance(given, dict) or not given:
        raise UserError("the study file needs `name` and `corpora`; `notevec init NOTES` writes one")
    try:
        return Study.model_validate(given)
    except ValidationError as error:
        raise UserError(describe(error)) from None


class _StrictLoader(yaml.SafeLoader):
    """PyYAML lets the second of two equal keys win without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = []
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            seen.append(key.value)
        return super().construct_mapping(node, deep)


def read_study_file(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), _StrictLoader)
    except OSError as error:
        raise UserError(
            f"{path.name} cannot be opened ({error.strerror}); `notevec init NOTES` writes a study file"
        ) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path.name}, line {line}: {error.problem}; mend the YAML there") from None
    except yaml.YAMLError:
        raise UserError(f"{path.name} is not UTF-8 text; save it as UTF-8") from None
