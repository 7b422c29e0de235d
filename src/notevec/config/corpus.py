"""Where a corpus's notes come from, and what is done with them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from notevec.config.base import Name, Settings, Texts, listed
from notevec.config.cleaning import Cleaning

SYNTHETIC = "synthetic-clinic"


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
    columns: dict[Name, str] = Field(min_length=1)  # `codes`, `specialty`, or a label's name


class Database(Settings):
    url: str
    query: str
    password_env: str = "NOTEVEC_DB_PASSWORD"


class Source(TableFile):
    """Everything that decides the table of notes. Corpora with equal sources share one reading."""

    path: Texts = []
    dataset: Texts = []
    sql: Database | None = None
    visits: int = Field(4_000, ge=1)  # the size of the synthetic clinic
    columns: Columns = Columns()
    date_order: Literal["day-first", "month-first"] | None = None
    join: Annotated[list[Join], BeforeValidator(listed)] = []

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(map(bool, (self.path, self.dataset, self.sql))) != 1:
            raise ValueError("give exactly one of path, dataset and sql")
        if self.dataset and (self.columns != Columns() or self.join):
            raise ValueError("a dataset knows its own columns; remove columns and join")
        for join in self.join:
            if getattr(self.columns, join.by) is None:
                raise ValueError(f"a join by {join.by} needs columns.{join.by}; name that column")
        return self


class Corpus(Source):
    clean: Cleaning = Cleaning()
    holdout: float = Field(0, ge=0, lt=1)
    parser: str = "en_core_web_sm"  # the spaCy model, by name or folder, for `method: dependency`
    kind: Literal["text"] = "text"
    public: bool = False

    @model_validator(mode="before")
    @classmethod
    def _datasets_are_public(cls, given: Any) -> Any:
        return {"public": True} | given if isinstance(given, dict) and given.get("dataset") else given

    @property
    def source(self) -> Source:
        return Source.model_validate(self.model_dump(include=set(Source.model_fields)))
