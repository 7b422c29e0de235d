"""Documents with their labels and their split, as one file that every classifier reads."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.corpus.text import Text
from notevec.documents.collection import Collection

_ARRAYS = ("truth", "folds", "patients")


@dataclass(frozen=True)
class Labelled:
    text: Text  # a sentence's `note` is its document; the words start with the corpus's vocabulary
    truth: NDArray[np.bool_]  # documents by labels
    folds: NDArray[np.int64]  # in which each document is tested; -1 if it is only trained on
    patients: NDArray[np.int64]
    labels: list[str]
    is_exclusive: bool  # whether each document has just one label
    counts: dict[str, int]

    @property
    def is_held_out(self) -> bool:
        return bool((self.folds < 0).any())

    @property
    def collection(self) -> Collection:
        return Collection(self.text, self.folds < 0 if self.is_held_out else self.folds >= 0)

    def save(self, path: Path) -> None:
        facts = {
            "words": self.text.words,
            "labels": self.labels,
            "is_exclusive": self.is_exclusive,
            "counts": self.counts,
        }
        arrays: dict[str, Any] = {name: getattr(self, name) for name in _ARRAYS}
        arrays |= {"tokens": self.text.tokens, "offsets": self.text.offsets, "note": self.text.note}
        np.savez(path, facts=np.frombuffer(json.dumps(facts).encode(), np.uint8), **arrays)

    @classmethod
    def of(cls, stored: Any) -> "Labelled":
        """From the opened file."""
        facts = json.loads(stored["facts"].tobytes())
        text = Text(facts.pop("words"), stored["tokens"], stored["offsets"], stored["note"], stored["note"])
        return cls(text, **{name: stored[name] for name in _ARRAYS}, **facts)
