"""The model that a later stage uses, and the words that it may show."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from notevec.errors import UserError
from notevec.files import read_lines
from notevec.layout import Layout

if TYPE_CHECKING:
    from notevec.embedding.vectors import Embedding


class Chosen(NamedTuple):
    name: str
    label: str
    embedding: "Embedding"


@dataclass(frozen=True)
class Choice:
    """Of these models, by name with their labels, the one that ranks highest, or else the first."""

    candidates: dict[str, str]
    seed: int

    def load(self, layout: Layout) -> Chosen:
        # Planning makes a Choice too, and must not wait for NumPy and pandas.
        from notevec.embedding.storage import load_model, read_description
        from notevec.tables import read_table

        names: Sequence[str] = list(self.candidates)
        if len(names) > 1:
            ranked = read_table(layout.table("leaderboard")).dropna(subset="rank")["model"]
            names = [name for name in [*ranked, *names] if name in self.candidates]
        for name in names:
            if read_description(layout.model(name, self.seed))["status"] == "ok":
                return Chosen(name, self.candidates[name], load_model(layout.model(name, self.seed)))
        raise UserError(f"{names[0]} failed to train, and a later stage needs it; see tables/models.csv for the cause")


@dataclass(frozen=True)
class Audience:
    """A corpus, and what results/ may say about it."""

    corpus: str
    title: str
    shareable: Path | None  # None for a public corpus
    min_patients: int  # 1 for a public corpus

    def allowed(self) -> frozenset[str] | None:
        return frozenset(read_lines(self.shareable)) if self.shareable else None
