"""The terms that a study asks about, and the models that it asks."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from notevec.corpus.terms import read_terms
from notevec.embedding.storage import load_model
from notevec.evaluate.labels import corpus_title
from notevec.evaluate.lookup import Lookup
from notevec.files import read_lines
from notevec.layout import Layout
from notevec.notes.sources import named_cells
from notevec.tables import read_table

Terms = str | Sequence[str]  # a file, or the terms themselves
Pairs = str | Sequence[tuple[str, str]]


def read_queries(given: Terms) -> list[str]:
    terms = [entry.term for entry in read_terms(Path(given).expanduser())] if isinstance(given, str) else given
    return list(dict.fromkeys(terms))


def read_pairs(given: Pairs) -> list[tuple[str, str]]:
    if isinstance(given, str):
        given = [(one, other) for _, (one, other) in named_cells(Path(given).expanduser(), "term1", "term2")]
    return list(dict.fromkeys(given))


class Subject(NamedTuple):
    names: dict[str, str]  # model, corpus and label, for a table's row
    cleaning: Path  # the folder whose cleaning its queries go through
    everything: Lookup
    shared: Lookup


def best_models(layout: Layout, count: int, seed: int, private: Collection[str]) -> Iterator[Subject]:
    """The best of each corpus, and every reference."""
    board = read_table(layout.table("leaderboard"))
    chosen = (board["status"] != "failed") & ((board.groupby("corpus").cumcount() < count) | (board["corpus"] == ""))
    for row in board[chosen].to_dict("records"):
        model, corpus = row["model"], row["corpus"]
        embedding = load_model(layout.model(model, seed) if corpus else layout.reference(model))
        names = {"model": model, "corpus": corpus_title(corpus, synthetic=row["synthetic"]), "label": row["label"]}
        everything = Lookup(embedding, None)
        # Nobody knows how many patients stand behind a private reference's words, so none is shared.
        allowed = frozenset(read_lines(layout.shareable(corpus)) if corpus in private else ())
        shared = Lookup(embedding, allowed) if (corpus or model) in private else everything
        yield Subject(names, layout.corpus(corpus) if corpus else layout.reference(model), everything, shared)
