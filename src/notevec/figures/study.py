"""A study's tables, joined as the charts and the report need them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from notevec.evaluate.labels import corpus_title
from notevec.tables import read_table

HEADLINES = ("spearman", "accuracy", "recall", "macro_f1")


@dataclass(frozen=True)
class StudyTables:
    """Corpora are renamed for display, so that synthetic text is called so wherever it shows."""

    results: Path

    def read(self, name: str) -> pd.DataFrame:
        table = read_table(self.results / "tables" / f"{name}.csv")
        for column in {"corpus", "other"} & set(table):
            table[column] = table[column].map(lambda corpus: self._titles.get(corpus, corpus))
        return table

    @cached_property
    def _titles(self) -> dict[str, str]:
        board = read_table(self.results / "tables" / "leaderboard.csv")
        synthetic = board.loc[board["synthetic"].astype(bool), "corpus"]
        return {"": "references"} | {corpus: corpus_title(corpus, synthetic=True) for corpus in synthetic}

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        return self.read("leaderboard")

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """Models with a rank, and their parameters."""
        models = self.read("models").drop(columns=["corpus", "status"])
        return self.leaderboard.dropna(subset="rank").merge(models, on="model")

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Pooled over seeds, in the leaderboard's order."""
        scores = self.read("scores")
        pooled = scores[scores["seed"].isna() & (scores["subset"] == "all")].drop(columns=["seed", "subset"])
        return self.leaderboard[["model", "corpus", "label"]].merge(pooled, on="model")

    def headline_scores(self, items: str) -> pd.DataFrame:
        return self.scores[self.scores["metric"].isin(HEADLINES) & (self.scores["items"] == items)]
