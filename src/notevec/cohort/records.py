"""What is known of a corpus's notes besides their text, gathered by visit or by patient."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy import sparse

from notevec.corpus.events import coded_text
from notevec.corpus.patients import numbered
from notevec.corpus.text import Text
from notevec.documents.counts import count_words
from notevec.errors import UserError, suggest
from notevec.notes.names import folded
from notevec.notes.rows import LABEL


class Labels(NamedTuple):
    names: list[str]
    table: sparse.csr_array  # units by names

    def of(self, units: NDArray[np.int64]) -> "Labels":
        return Labels(self.names, self.table[units])

    def first(self) -> NDArray[np.int64]:
        """Each unit's commonest label, or -1."""
        has_one = np.diff(self.table.indptr) > 0
        return np.where(has_one, self.table.argmax(axis=1), -1) if has_one.any() else np.full(len(has_one), -1)


@dataclass(frozen=True)
class Records:
    """The notes of a cleaned corpus, each in one unit: a visit, a patient, or a note of its own."""

    facts: pa.Table
    unit_of: NDArray[np.int64]  # for each row of `facts`

    @classmethod
    def of(cls, facts: pa.Table, unit: str) -> "Records":
        if unit == "note":
            return cls(facts, np.arange(len(facts)))
        keys = facts[unit]
        if unit == "visit":  # some exports number each patient's visits from 1
            keys = pc.if_else(pc.equal(keys, ""), "", pc.binary_join_element_wise(facts["patient"], keys, "\t"))
        return cls(facts, numbered(keys))

    @classmethod
    def load(cls, folder: Path, unit: str) -> "Records":
        return cls.of(pq.read_table(folder / "notes.parquet"), unit)

    @cached_property
    def first_rows(self) -> NDArray[np.int64]:
        return np.unique(self.unit_of, return_index=True)[1]

    def __len__(self) -> int:
        return len(self.first_rows)

    def column(self, name: str) -> pa.ChunkedArray:
        """Of each unit's first note."""
        return self.facts[name].take(self.first_rows)

    @cached_property
    def patients(self) -> NDArray[np.int64]:
        """A number for each unit's patient; a unit without one stands for itself."""
        return numbered(self.column("patient"))

    @cached_property
    def held_out(self) -> NDArray[np.bool_]:
        return np.asarray(self.column("holdout").to_numpy())

    @cached_property
    def _owners(self) -> NDArray[np.int64]:
        blank = pc.equal(self.column("patient"), "").to_numpy()
        return self.patients if blank.all() else np.where(blank, len(self), self.patients)

    def owners(self, units: NDArray[np.int64]) -> NDArray[np.int64]:
        """For the privacy threshold, under which the units without a patient count as one, unless all are so."""
        return self._owners[units]

    def patient_count(self, units: NDArray[np.int64]) -> int:
        return len(np.unique(self.owners(units)))

    def units_of_sentences(self, text: Text) -> NDArray[np.int32]:
        notes = self.facts["note"].to_numpy()
        unit = np.full(max(notes.max(), text.note.max(initial=0)) + 1, -1, np.int32)
        unit[notes] = self.unit_of
        return unit[text.note]

    def labels(self, name: str, change: Callable[[str], str | None] | None = None, *, first: bool = False) -> Labels:
        """A column's values, each through `change`; without one, spellings that differ in case or spacing are one."""
        column = name if name in ("specialty", "codes", "doctor") else f"{LABEL}{name}"
        if column not in self.facts.column_names:
            known = [own.removeprefix(LABEL) for own in self.facts.column_names if own.startswith(LABEL)]
            raise UserError(
                f"the corpus has no label '{name}'; {suggest(name, [*known, 'specialty'])}, or add it under "
                "columns.labels or a join"
            )
        values = self.facts[column]
        if not pa.types.is_list(values.type):
            values = pc.split_pattern(values, "\0")
        text = coded_text(pc.list_slice(values, 0, 1) if first else values)
        spellings = {folded(word): word for word in sorted(text.words, reverse=True)}
        text = text.rewrite(change or (lambda word: spellings[folded(word)])).in_alphabetical_order()
        units = (
            np.where(self.first_rows[self.unit_of] == np.arange(len(values)), self.unit_of, -1)
            if first
            else self.unit_of
        )
        return Labels(text.words, count_words(text, units, len(self)))
