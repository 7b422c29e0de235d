"""A finished study, opened from its work folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from notevec.api.model import Model
from notevec.embedding.storage import load_model, read_description
from notevec.errors import UserError, suggest
from notevec.files import read_json
from notevec.layout import Layout

if TYPE_CHECKING:
    import pandas as pd


def open_model(folder: Path, name: str) -> Model:
    description = read_description(folder)
    if description["status"] != "ok":
        raise UserError(f"{name} failed to train ({description['reason']}); choose another model")
    return Model(name, load_model(folder), description)


@dataclass(frozen=True)
class Finished:
    layout: Layout

    @classmethod
    def at(cls, place: str | Path) -> "Finished":
        """From the work folder, or from the study file in the folder where it was run."""
        path = Path(place).expanduser()
        if path.is_file():
            from notevec.config.study import parse_study, read_study_file

            path = Layout(parse_study(read_study_file(path)).name).work
        path = path.resolve()
        study = cls(Layout(path.name, path))
        if not study.layout.index.exists():
            raise UserError(f"{place} has not been run as far as its scores; run it, from the folder that holds work/")
        return study

    @cached_property
    def index(self) -> dict[str, Any]:
        index: dict[str, Any] = read_json(self.layout.index)
        return index

    @cached_property
    def models(self) -> dict[str, dict[str, Any]]:
        """In the leaderboard's order."""
        return {model["model"]: model for model in self.index["models"]}

    def find(self, name: str | None = None) -> str:
        """A model by its name or label; by a corpus's name or a block's id, the best of those; by None, the best."""
        sound = [model for model in self.models.values() if model["status"] != "failed" or model["model"] == name]
        for key in ("model", "corpus", "ids", "label"):
            for model in sound:
                if name is None or name == model[key] or (key == "ids" and name in model[key]):
                    return str(model["model"])
        if name is None:
            raise UserError("the study has no trained model")
        raise UserError(f"the study has no model '{name[:80]}'; {suggest(name[:80], list(self.models)[:30])}")

    def folder(self, name: str, seed: int | None = None) -> Path:
        if not self.models[name]["corpus"]:
            return self.layout.reference(name)
        if seed not in (None, *self.index["seeds"]):
            raise UserError(f"the study has no seed {seed}; choose from {', '.join(map(str, self.index['seeds']))}")
        return self.layout.model(name, self.index["seeds"][0] if seed is None else seed)

    def open(self, name: str | None = None, seed: int | None = None) -> Model:
        name = self.find(name)
        return open_model(self.folder(name, seed), name)

    def table(self, name: str) -> "pd.DataFrame":
        from notevec.tables import read_table

        if not (path := self.layout.table(name, shared=False)).exists():
            raise UserError(f"the study has no table '{name}'")
        return read_table(path)

    def headline_scores(self, name: str) -> "pd.DataFrame":
        """One model's, over all seeds and on the items that it covers."""
        from notevec.figures.study import HEADLINES, StudyTables

        scores = StudyTables(self.layout.work).scores
        return scores[(scores["model"] == name) & scores["metric"].isin(HEADLINES)].drop_duplicates("benchmark")


def load(study: str | Path, model: str | None = None, *, seed: int | None = None) -> Model:
    """The best model of `work/<name>`, or the one that `model` names, memory-mapped. A model's own folder works too."""
    path = Path(study).expanduser()
    if (path / "model.json").exists():
        return open_model(path, path.resolve().parent.name if path.name.startswith("seed-") else path.name)
    return Finished.at(path).open(model, seed)


def scores(study: str | Path) -> "pd.DataFrame":
    """scores.csv."""
    return Finished.at(study).table("scores")


def leaderboard(study: str | Path) -> "pd.DataFrame":
    """leaderboard.csv."""
    return Finished.at(study).table("leaderboard")
