"""A saved segmentation, and assigning new visits to it. It needs neither the notes nor the models that made it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from notevec.cohort.clustering import nearest
from notevec.cohort.records import Records
from notevec.cohort.visits import Visits
from notevec.config.corpus import Source
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.mentions import Sectioned
from notevec.corpus.scan import scan_notes
from notevec.documents.vectoriser import Vectoriser
from notevec.errors import UserError
from notevec.files import read_json, write_json
from notevec.notes.names import folded
from notevec.notes.read import read_notes
from notevec.tables import write_table

FORMAT_VERSION = 1
ALL = "all"  # in place of a specialty
FILES = ("segmentation.json", "segmentation.npz", "cleaning.json")
_PARTS = ("weights", "vectors", "centre")


@dataclass(frozen=True)
class Segmentation:
    cleaner: Cleaner
    words: list[str]
    sections: list[str]
    advice_section: str | None
    vectorisers: list[Vectoriser]
    centres: dict[str, NDArray[np.float32]]  # by specialty
    advice: dict[str, list[str]]  # by specialty, each cluster's recommendations

    def save(self, folder: Path) -> None:
        plain = {name: getattr(self, name) for name in ("words", "sections", "advice_section", "advice")}
        kinds = [own.kind for own in self.vectorisers]
        write_json(
            folder / FILES[0],
            plain | {"format_version": FORMAT_VERSION, "kinds": kinds, "specialties": list(self.centres)},
        )
        arrays: dict[str, Any] = {f"centres {at}": centres for at, centres in enumerate(self.centres.values())}
        for at, own in enumerate(self.vectorisers):
            arrays |= {f"{name} {at}": getattr(own, name) for name in _PARTS}
        np.savez(folder / FILES[1], **arrays)
        self.cleaner.save(folder / FILES[2])

    @classmethod
    def load(cls, folder: Path) -> "Segmentation":
        stored, arrays = read_json(folder / FILES[0]), np.load(folder / FILES[1])
        if stored.pop("format_version") > FORMAT_VERSION:
            raise UserError("the segmentation was written by a newer notevec; upgrade it")
        vectorisers = [
            Vectoriser(kind, *(arrays[f"{name} {at}"] for name in _PARTS))
            for at, kind in enumerate(stored.pop("kinds"))
        ]
        centres = {name: arrays[f"centres {at}"] for at, name in enumerate(stored.pop("specialties"))}
        return cls(Cleaner.load(folder / FILES[2]), vectorisers=vectorisers, centres=centres, **stored)

    def _visits(self, notes: Path, records: Records) -> Visits:
        cleaner = replace(self.cleaner, settings=self.cleaner.settings.model_copy(update={"duplicates": False}))
        mentions, known = (
            Sectioned.of_scan(scan_notes(notes, cleaner), cleaner).mentions(),
            {word: at for at, word in enumerate(self.words)},
        )
        numbers = np.array([known.get(word, -1) for word in mentions.text.words], np.int32)
        mentions = replace(mentions, text=mentions.text.renumber(self.words, numbers))
        return Visits.count(mentions, records, self.sections, self.advice_section)

    def assign(self, notes: Path) -> pd.DataFrame:
        """A row for each visit and specialty of a table of notes, with its cluster or why it has none."""
        facts = pq.read_table(notes, columns=["id", "patient", "visit", "specialty"])
        records = Records.of(facts.append_column("note", pa.array(np.arange(len(facts)))), "visit")
        visits, specialties = self._visits(notes, records), records.labels("specialty")
        members = {name: specialties.table[:, [at]].nonzero()[0] for at, name in enumerate(specialties.names)}
        members[""] = np.flatnonzero(np.diff(specialties.table.indptr) == 0)
        saved, tables = {folded(name): name for name in self.centres}, []
        for name, rows in ({ALL: np.arange(len(records))} if list(self.centres) == [ALL] else members).items():
            table = visit_table(records, rows).assign(specialty=name, cluster=None, recommendations="")
            table["status"] = "no_text" if folded(name) in saved else "specialty_not_segmented"
            usable = visits.has_text[rows]
            if folded(name) in saved and usable.any():
                own = saved[folded(name)]
                clusters = np.concatenate(
                    [
                        nearest(chunk, self.centres[own])
                        for chunk in visits.vectors_in_turn(self.vectorisers, rows[usable])
                    ]
                )
                table.loc[usable, "cluster"], table.loc[usable, "status"] = clusters + 1, "ok"
                table.loc[usable, "recommendations"] = np.array(self.advice[own], object)[clusters]
            tables.append(table)
        return pd.concat(tables).sort_index(kind="stable")


def visit_table(records: Records, rows: NDArray[np.int64]) -> pd.DataFrame:
    """Indexed by where each visit first stands in the notes."""
    firsts = records.first_rows[rows]
    table: pd.DataFrame = records.facts.select(["id", "visit", "patient"]).take(firsts).to_pandas()
    return table.set_index(firsts)


def assign_visits(*, source: Source, dataset_files: dict[str, list[str]], folder: Path, output: Path) -> None:
    notes = output.with_suffix(".parquet")
    read_notes(source, dataset_files, notes)
    if not pq.read_metadata(notes).num_rows:
        raise UserError("segments.assign holds no note; check its columns.text and `where`")
    write_table(output, Segmentation.load(folder).assign(notes))
    notes.unlink()
