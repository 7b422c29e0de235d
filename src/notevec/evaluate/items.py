"""A benchmark's items in the words of one corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notevec.files import canonical, read_json, write_text
from notevec.notes.names import folded


@dataclass(frozen=True)
class Items:
    """What the terms of an item mean depends on `kind`; each task's module says."""

    kind: str
    terms: list[str]  # distinct, as the benchmark writes them
    rows: list[list[int]]  # each item's terms, by place in `terms`
    ratings: list[float] = field(default_factory=list)
    sections: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)  # items of one group are resampled together
    cleaned: list[list[str]] = field(default_factory=list)  # each term after the corpus's cleaning

    @classmethod
    def of(
        cls,
        kind: str,
        items: Sequence[Sequence[str]],
        ratings: Sequence[float] = (),
        sections: Sequence[str] = (),
        groups: Sequence[str] = (),
    ) -> "Items":
        places: dict[str, int] = {}
        rows = [[places.setdefault(term, len(places)) for term in item] for item in items]
        return cls(kind, list(places), rows, list(ratings), list(sections), list(groups))

    @cached_property
    def table(self) -> NDArray[np.int64]:
        """`rows` as an array, for the kinds whose items are all of one length."""
        return np.array(self.rows)

    @cached_property
    def keys(self) -> list[str]:
        """Each term as it is matched across benchmarks."""
        return [folded(term) for term in self.terms]


def save_items(path: Path, benchmarks: dict[str, Items]) -> None:
    write_text(
        path,
        canonical(
            [
                [name, {key.name: getattr(items, key.name) for key in fields(items)}]
                for name, items in benchmarks.items()
            ]
        ),
    )


def load_items(path: Path) -> dict[str, Items]:
    return {name: Items(**stored) for name, stored in read_json(path)}
