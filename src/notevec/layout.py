"""Where a study's files are. With wildcards for arguments, the same methods give the workflow's patterns."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    study: str
    place: Path | None = None  # the work folder, where that is not below the current one

    @property
    def results(self) -> Path:
        """Aggregates only: safe to commit."""
        return (self.place.parent.parent if self.place else Path()) / "results" / self.study

    @property
    def work(self) -> Path:
        """As sensitive as the notes."""
        return self.place or Path("work", self.study)

    def table(self, name: str, suffix: str = "csv", *, shared: bool = True) -> Path:
        return (self.results if shared else self.work) / "tables" / f"{name}.{suffix}"

    def notes(self, source: str) -> Path:
        return self.work / "notes" / f"{source}.parquet"

    def corpus(self, corpus: str) -> Path:
        return self.work / "corpora" / corpus

    def items(self, corpus: str) -> Path:
        return self.work / "items" / f"{corpus}.json"

    def cooccurrence(self, corpus: str, window: int | str, min_count: int | str, weighting: str) -> Path:
        return self.corpus(corpus) / "cooccurrence" / f"window-{window}-min-{min_count}-{weighting}.npy"

    def model(self, model: str, seed: int | str) -> Path:
        return self.work / "models" / model / f"seed-{seed}"

    def reference(self, reference: str) -> Path:
        return self.work / "references" / reference

    def parse(self, corpus: str) -> Path:
        return self.corpus(corpus) / "parse" / "arcs.npz"

    def foreign_vectors(self, model: str, seed: int | str) -> Path:
        return self.work / "glove-python" / f"{model}-seed-{seed}.npz"

    def item_scores(self, model: str) -> Path:
        return self.work / "scores" / f"{model}.npz"

    @property
    def labelled(self) -> Path:
        return self.work / "classification" / "labelled.npz"

    def classified(self, model: str) -> Path:
        return self.work / "classification" / "models" / f"{model}.npz"

    @property
    def sheets(self) -> Path:
        """A reviewer's marks live here, so no rule has an output in it."""
        return self.work / "screening"

    @property
    def concepts(self) -> Path:
        """What people save in the explorer lives here, so no rule has an output in it."""
        return self.work / "concepts"

    @property
    def index(self) -> Path:
        return self.work / "study.json"

    def shareable(self, corpus: str) -> Path:
        return self.work / "privacy" / corpus / "shareable.txt"

    def figure(self, name: str, *, shared: bool = True) -> Path:
        """The figure's data. Its caption and pictures lie beside it."""
        return (self.results if shared else self.work) / "figures" / f"{name}.csv"

    def log(self, name: str) -> Path:
        return self.work / "logs" / f"{name}.log"
