"""Where a corpus's notes come from, and what is done with them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from notevec.config.base import Name, Settings, Texts, listed
from notevec.config.cleaning import Cleaning

SYNTHETIC, MIMIC_DEMO = "synthetic-clinic", "mimic-iv-demo"
CorpusKind = Literal["text", "codes", "mixed"]


def _as_cells(value: Any) -> list[str]:
    """YAML's null, numbers and booleans as the cells that they stand for."""
    return ["" if item is None else str(item) for item in listed(value)]


Filter = dict[str, Annotated[list[str], BeforeValidator(_as_cells)]]


class Columns(Settings):
    text: dict[Name, str] | Texts = Field(["text"], min_length=1)  # a mapping names the note's sections
    id: str | None = None
    patient: str | None = None
    visit: str | None = None
    date: str | None = None
    specialty: str | None = None
    doctor: str | None = None
    codes: str | None = None
    code_system: str | None = None
    labels: dict[Name, str] = {}

    @property
    def text_columns(self) -> list[str]:
        return list(self.text.values() if isinstance(self.text, dict) else self.text)


class TableFile(Settings):
    encoding: str | None = None
    sheet: str | None = None
    where: Filter = {}


class Join(TableFile):
    path: str
    by: Literal["visit", "patient"]
    key: str | None = None  # by default, named as in the notes
    columns: dict[Name, str] = Field(min_length=1)  # `codes`, `code_system`, `date`, `specialty` or a label's name


class Database(Settings):
    url: str
    query: str
    password_env: str = "NOTEVEC_DB_PASSWORD"


class CodeTable(TableFile):
    """Codes with their own patients and dates, beside the notes of a mixed corpus."""

    path: str
    columns: Columns = Columns()


class Source(TableFile):
    """Everything that decides the table of notes. Corpora with equal sources share one reading."""

    kind: CorpusKind = "text"
    path: Texts = []
    dataset: Texts = []
    sql: Database | None = None
    visits: int = Field(4_000, ge=1)  # the size of the synthetic clinic
    columns: Columns = Columns()
    date_order: Literal["day-first", "month-first"] | None = None
    join: Annotated[list[Join], BeforeValidator(listed)] = []
    code_table: CodeTable | None = None

    @property
    def label_names(self) -> list[str]:
        joined = [name for join in self.join for name in join.columns if name not in Columns.model_fields]
        return [*self.columns.labels, *joined, *["condition"] * (SYNTHETIC in self.dataset)]

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(map(bool, (self.path, self.dataset, self.sql))) != 1:
            raise ValueError("give exactly one of path, dataset and sql")
        if self.dataset and (self.columns != Columns() or self.join):
            raise ValueError("a dataset knows its own columns; remove columns and join")
        if self.code_table and self.kind != "mixed":
            raise ValueError("code_table is for a corpus of notes and codes; set `kind: mixed`")
        for join in self.join:
            if getattr(self.columns, join.by) is None:
                raise ValueError(f"a join by {join.by} needs columns.{join.by}; name that column")
        return self


class Corpus(Source):
    clean: Cleaning = Cleaning()
    holdout: float = Field(0, ge=0, lt=1)
    parser: str = "en_core_web_sm"  # the spaCy model, by name or folder, for `method: dependency`
    public: bool = False
    code_system: Name | None = None  # of the codes for which no column says it
    hierarchy: str | None = None  # a file of child and parent, in place of ICD's
    window_days: int | None = Field(None, ge=1, le=36_500)  # without it, a patient's codes are one context
    step_days: int | None = Field(None, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _apply_dependent_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        defaults: dict[str, Any] = {"public": True} if given.get("dataset") else {}
        defaults |= {"kind": "codes"} if MIMIC_DEMO in listed(given.get("dataset")) else {}
        return defaults | ({"window_days": 15} if given.get("kind") == "mixed" else {}) | given

    @model_validator(mode="after")
    def _has_possible_windows(self) -> Self:
        if self.kind == "text" and (self.window_days or self.step_days):
            raise ValueError("window_days and step_days are for codes; set `kind: codes` or `kind: mixed`")
        if self.step_days and not self.step_days <= (self.window_days or 0) <= 30 * self.step_days:
            raise ValueError("window_days must be from 1 to 30 times step_days; change one of them")
        if self.kind == "mixed":
            self.clean.require_negations("a mixed corpus")
        return self

    @property
    def source(self) -> Source:
        return Source.model_validate(self.model_dump(include=set(Source.model_fields)))
