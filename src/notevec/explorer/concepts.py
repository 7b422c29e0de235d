"""Concepts that a person refines: where they start, and how they are kept."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import Annotated

import pandas as pd
from pydantic import Field

from notevec.api.model import Model
from notevec.cohort.topics import MOST_CONCEPTS, Concepts, Sample
from notevec.embedding.vectors import unit_rows
from notevec.errors import UserError
from notevec.evaluate.wordmap import named_groups
from notevec.explorer.queries import Query, Term
from notevec.tables import table_text

WORDS, GROUPS = 160, 8


class Refinement(Query):
    concepts: dict[Term, Annotated[list[Term], Field(max_length=2_000)]] = Field(max_length=MOST_CONCEPTS)


def starting_concepts(model: Model, sample: Sample) -> Concepts:
    """The k-means groups of the words that most notes mention."""
    words = [word for word in sample.words[: 10 * WORDS] if word in model.embedding.index and len(word) > 2][:WORDS]
    if len(words) < 4:
        raise UserError("the corpus has too few words for concepts")
    concepts = defaultdict(list)
    for word, group in zip(
        words,
        named_groups(words, unit_rows(model.embedding.term_vectors([[word] for word in words])), GROUPS),
        strict=True,
    ):
        concepts[group].append(word)
    return concepts


def saved_files(folder: Path) -> list[Path]:
    """The newest last."""
    return sorted(folder.glob("*.csv"), key=lambda path: (len(path.name), path.name))


def save_concepts(concepts: Concepts, folder: Path) -> Path:
    """Always to a new file, also when two people save at once."""
    rows = [(word, name) for name, words in concepts.items() for word in words]
    if not rows:
        raise UserError("there is no word in any concept, so nothing was saved")
    folder.mkdir(parents=True, exist_ok=True)
    numbers = count(len(saved_files(folder)) + 1)
    while True:
        try:
            with (path := folder / f"concepts-{next(numbers)}.csv").open("x", encoding="utf-8", newline="\n") as file:
                file.write(table_text(pd.DataFrame(rows, columns=["term", "category"])))
            return path
        except FileExistsError:
            continue
