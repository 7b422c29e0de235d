"""Finding and hashing everything that a study reads, so that what is missing stops it before any job."""

import glob
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from notevec.config.corpus import Source
from notevec.config.documents import Screening
from notevec.config.study import BenchmarkChoice, Reference, Study
from notevec.datasets.catalogue import Dataset, data_folder, find_dataset
from notevec.errors import UserError, require_extra, without_home
from notevec.layout import Layout
from notevec.notes.database import database_file
from notevec.notes.files import TABLES, find_files
from notevec.pipeline.inputs import InputHashes
from notevec.screening.sheets import marked_sheets

BenchmarkFile = tuple[str, Path, tuple[str, ...], bool]
_CITATIONS = (".ris", ".nbib", ".xml", ".txt", *TABLES)


@dataclass
class Inventory:
    study: Study
    hashes: InputHashes
    datasets: dict[str, Dataset] = field(default_factory=dict)  # those of the catalogue that are used
    benchmarks: dict[str, BenchmarkFile] = field(default_factory=dict)
    not_fetched: dict[str, str] = field(default_factory=dict)  # optional benchmarks, with their kinds
    contents: dict[str, str] = field(default_factory=dict)  # a hash for each input, by its part in the study
    record_files: list[Path] = field(default_factory=list)
    mark_files: list[Path] = field(default_factory=list)

    def __post_init__(self) -> None:
        for source in self.sources:
            self.datasets |= {name: find_dataset(name, "notes") for name in source.dataset}
        for reference in self.study.references.values():
            if reference.dataset:
                self.datasets[reference.dataset] = find_dataset(reference.dataset, "encoder")
        screening, classification = self.study.screening, self.study.classification
        if screening and screening.dataset:
            self.datasets[screening.dataset] = find_dataset(screening.dataset, "review")
        if (screening and "minilm" in screening.parts) or (classification and "minilm" in classification.baselines):
            self.datasets["minilm"] = find_dataset("minilm")
        for choice in self.study.benchmarks if self.study.corpora else ():
            self._add_benchmark(choice)
        if missing := " ".join(name for name, dataset in self.datasets.items() if not dataset.fetched):
            raise UserError(
                f"not in {without_home(data_folder())}: {missing}; run `notevec fetch {missing}`, or set NOTEVEC_DATA"
            )
        self.contents |= {f"benchmark {name}": self.hashes.of([file[1]]) for name, file in self.benchmarks.items()}
        for name, corpus in self.study.corpora.items():
            self._add_source(f"corpus {name}", corpus)
            self._add_lists(f"hierarchy {name}", corpus.hierarchy)
            if corpus.clean.terms:
                self.contents[f"corpus {name} terms"] = self.hashes.of([Path(corpus.clean.terms).expanduser()])
        for name, reference in self.study.references.items():
            self.contents[f"reference {name}"] = self.hashes.of(self.reference_files(reference))
        self._add_lists("approved", self.study.privacy.approved_words)
        if neighbours := self.study.neighbours:
            self._add_lists("neighbours", neighbours.terms, neighbours.pairs)
        if ratings := self.study.ratings:
            self._add_lists(
                "ratings", ratings.terms, *(str(path) for sheets in ratings.sheets for path in find_files(sheets))
            )
        self._add_sections()
        self.hashes.save()

    @property
    def sources(self) -> list[Source]:
        new_visits = self.study.segments and self.study.segments.assign
        return [*self.study.corpora.values(), *([new_visits] if new_visits else [])]

    def _add_source(self, part: str, source: Source) -> None:
        self.contents[part] = self.hashes.of(self.source_files(source))
        for number, join in enumerate(source.join, 1):
            self.contents[f"{part} join {number}"] = self.hashes.of(find_files(join.path))
        if source.code_table:
            self.contents[f"{part} codes"] = self.hashes.of(find_files(source.code_table.path))

    def _add_sections(self) -> None:
        study = self.study
        if study.segments and (new := study.segments.assign):
            self._add_source("assign", new)
            if new.segmentation:
                self._add_lists("assign", *(f"{new.segmentation}/segmentation.{kind}" for kind in ("json", "npz")))
        if study.screening:
            self._add_screening(study.screening)
        self._add_lists("maps", study.figures.maps.terms)
        if study.topics:
            self._add_lists("topics", study.topics.concepts)
        if study.timelines:
            self._add_lists("timelines", study.timelines.terms, study.timelines.patients)
        if study.phenotypes:
            self._add_lists("phenotypes", *(disease.cases for disease in study.phenotypes.diseases.values()))

    def _add_screening(self, screening: Screening) -> None:
        self.record_files = [path for pattern in screening.records for path in find_files(pattern, _CITATIONS)]
        self.record_files += self.datasets[screening.dataset].paths if screening.dataset else []
        self.mark_files = marked_sheets(Layout(self.study.name).sheets)
        self.mark_files += [path for pattern in screening.marks for path in find_files(pattern, _CITATIONS)]
        self.contents |= {"records": self.hashes.of(self.record_files), "marks": self.hashes.of(self.mark_files)}
        self._add_lists("known", screening.known)

    def _add_benchmark(self, choice: BenchmarkChoice) -> None:
        if choice.path:
            file: BenchmarkFile = choice.kind, Path(choice.path).expanduser(), (), False
        else:
            dataset = find_dataset(choice.name, *BenchmarkChoice.KINDS)
            file = dataset.kind, dataset.paths[0], dataset.columns, dataset.derived
        if choice.optional and not file[1].is_file():
            self.not_fetched[choice.name] = file[0]
            return
        self.benchmarks[choice.name] = file
        if not choice.path:
            self.datasets[choice.name] = dataset

    def _add_lists(self, part: str, *lists: object) -> None:
        """Each list is given in the study itself, or as the name of a file."""
        if files := [Path(given).expanduser() for given in lists if isinstance(given, str)]:
            self.contents[f"{part} files"] = self.hashes.of(files)

    def reference_files(self, reference: Reference) -> list[Path]:
        if reference.dataset:
            return self.datasets[reference.dataset].paths
        path = Path(reference.path or "").expanduser()
        return [path, *sorted(path.parent.glob(f"{glob.escape(path.name)}.*.npy"))]  # gensim keeps its arrays beside it

    def source_files(self, source: Source) -> list[Path]:
        files = [path for name in source.dataset for path in self.datasets[name].paths]
        files += [path for pattern in source.path for path in find_files(pattern)]
        return files + [path for path in [source.sql and database_file(source.sql)] if path]

    def of(self, prefix: str) -> dict[str, Any]:
        return {name: content for name, content in self.contents.items() if f"{name} ".startswith(f"{prefix} ")}


def check_engines(inventory: Inventory) -> None:
    """A missing extra should stop the run now, and not after hours of training."""
    study = inventory.study
    for model in study.models.values():
        if model.settings.engine == "fasttext":
            require_extra("fasttext", "fasttext")
        if model.settings.method == "dependency":
            require_extra("spacy", "parse")
            cleaning = study.corpora[model.corpus].clean
            if cleaning.stop_words or cleaning.min_length > 1:
                raise UserError(
                    f"`method: dependency` cannot parse '{model.corpus}' without its small words; give the block "
                    "other `corpora`"
                )
    for module in ("onnxruntime", "tokenizers") * ("minilm" in inventory.datasets):
        require_extra(module, "minilm")
