"""The study file."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

import yaml
from pydantic import BeforeValidator, Field, ValidationError, model_validator

from notevec.config.base import Name, Settings, Texts, describe, listed
from notevec.config.cohort import Codes, Phenotypes, Section, Segments, Timelines, Topics
from notevec.config.corpus import Corpus, CorpusKind
from notevec.config.documents import Classification, Screening
from notevec.config.figures import Figures
from notevec.config.grid import Model, expand_block, expand_grid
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
    suits: Annotated[list[CorpusKind], BeforeValidator(listed)] = ["text", "mixed"]

    @model_validator(mode="after")
    def _can_score_codes(self) -> Self:
        if "codes" in self.suits and not (self.path and self.kind == "pairs"):
            raise ValueError("only your own file of `kind: pairs` can suit codes")
        return self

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


SECTIONS = ("segments", "timelines", "topics", "codes", "phenotypes", "classification", "screening")


class Study(Settings):
    name: Name
    corpora: dict[Name, Corpus] = {}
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
    segments: Segments | None = None
    timelines: Timelines | None = None
    topics: Topics | None = None
    codes: Codes | None = None
    phenotypes: Phenotypes | None = None
    classification: Classification | None = None
    screening: Screening | None = None

    @model_validator(mode="before")
    @classmethod
    def _a_bare_section_takes_its_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        bare = [name for name in SECTIONS if isinstance(given.get(name, {}), bool | None)]
        return given | {name: None if given[name] is False else {} for name in bare}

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
        if not self.corpora and not self.screening:
            raise ValueError("corpora: is missing; add it to the study file")
        if not self.corpora and (unused := self.model_fields_set & {"grid", "references", "neighbours", "ratings"}):
            raise ValueError(f"{min(unused)} needs `corpora`; add one, or remove it")
        for name in self.sections.keys() - {"screening"}:
            self.corpus_of(name)
        if self.classification and self.classification.keywords:
            self.corpora[self.corpus_of("classification")].clean.require_negations("a label from a keyword")
        if self.timelines:
            self.corpora[self.corpus_of("timelines")].clean.require_negations("timelines")
        return self

    @property
    def sections(self) -> dict[str, Settings]:
        return {name: section for name in SECTIONS if (section := getattr(self, name))}

    def corpus_of(self, name: str) -> str:
        section: Section = getattr(self, name)
        suited = [corpus for kind in section.KINDS for corpus, own in self.corpora.items() if own.kind == kind]
        if not suited:
            raise ValueError(f"{name} needs a corpus of `kind: {section.KINDS[0]}`; add one")
        if section.corpus not in (None, *suited):
            raise ValueError(
                f"{name}.corpus: no corpus '{section.corpus}' suits it; {suggest(str(section.corpus), suited)}"
            )
        return section.corpus or suited[0]

    @cached_property
    def _kinds(self) -> dict[str, str]:
        return {name: corpus.kind for name, corpus in self.corpora.items()}

    @cached_property
    def models(self) -> dict[str, Model]:
        """A supervised model is trained only on the corpus that has the labels."""
        models = expand_grid(self.grid, self._kinds, len(self.seeds)) if self.corpora else {}
        supervised = [name for name, model in models.items() if model.settings.method == "supervised"]
        labelled = self.corpus_of("classification") if self.classification else None
        if supervised and not (
            labelled and self.corpora[labelled].holdout and labelled in {models[name].corpus for name in supervised}
        ):
            raise UserError(
                "`method: supervised` is scored on held-out patients alone; add a `classification` section, and a "
                "`holdout` such as 0.2 to its corpus"
            )
        return {name: model for name, model in models.items() if name not in supervised or model.corpus == labelled}

    @cached_property
    def ids(self) -> dict[str, list[str]]:
        """For each model, those of its blocks."""
        ids: dict[str, list[str]] = {}
        for block in self.grid:
            for model in expand_block(block, self._kinds, "grid") if "id" in block else ():
                ids.setdefault(model.name, []).append(str(block["id"]))
        return ids

    def start_of(self, name: str) -> str | None:
        """The model whose vectors a supervised one starts from."""
        model = self.models[name]
        if not (start := getattr(model.settings, "start", "")):
            return None
        found = [self.models[own] for own in self.models_named(start, model.corpus, "grid.start")]
        fitting = [
            own
            for own in found
            if own.settings.vector_size == model.settings.vector_size and own.settings.method != "supervised"
        ]
        if len(fitting) != 1:
            raise UserError(
                f"grid.start: '{start}' must name one unsupervised model of {model.settings.vector_size} dimensions, "
                f"and names {len(fitting)}; give that model a block and an id of its own"
            )
        return fitting[0].name

    def models_named(self, name: str | None, corpus: str, section: str) -> list[str]:
        """Those of a block with this id, or the one with this name, or with None all. The corpus's own come first."""
        found = [own for own in self.models if name in (None, own, *self.ids.get(own, ()))]
        if not found:
            ids = [str(block["id"]) for block in self.grid if "id" in block]
            raise UserError(f"{section}: no block has the id '{name}'; {suggest(str(name), ids or self.models)}")
        found = [own for own in found if self.models[own].corpus == corpus] or found * (name is not None)
        if section != "codes":  # points of the ball cannot be averaged
            found = [own for own in found if self.models[own].settings.method != "poincare"]
        if not found:
            raise UserError(f"{section} needs a model of '{corpus}' with ordinary vectors; add a block to the grid")
        return found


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
