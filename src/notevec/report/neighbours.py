"""Neighbours of chosen terms, and similarities of chosen pairs, side by side across models."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from notevec.config.study import Neighbours
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.evaluate.prepare import clean_terms
from notevec.evaluate.queries import best_models, read_pairs, read_queries
from notevec.layout import Layout
from notevec.report.tables import SECTION_TABLES, write_text_table
from notevec.tables import write_table

_COLUMNS = ["term", "model", "corpus", "label", "neighbour", "similarity"]


def write_neighbours(
    *, layout: Layout, settings: Neighbours, seed: int, private: Collection[str], references: Collection[str]
) -> None:
    terms, pairs = read_queries(settings.terms), read_pairs(settings.pairs)
    asked = list(dict.fromkeys([*terms, *(term for pair in pairs for term in pair)]))
    rows: dict[tuple[str, bool], list[dict[str, Any]]] = {
        (name, shared): [] for name in ("neighbours", "similarities") for shared in (True, False)
    }
    cleared: set[str] = set() if set(private) - set(references) else set(asked)
    for subject in best_models(layout, settings.models, seed, private):
        cleaned = dict(zip(asked, clean_terms(asked, subject.cleaning), strict=True))
        if subject.shared.allowed:
            # A term is printed as it was typed, so no word of it may have been masked or dropped.
            whole = (
                term
                for term in asked
                if len(PHRASE_JOINER.join(cleaned[term]).split(PHRASE_JOINER)) >= len(term.split())
            )
            cleared |= {term for term in whole if cleaned[term] and subject.shared.may_show(cleaned[term])}
        for shared, lookup in ((True, subject.shared), (False, subject.everything)):
            for term in terms:
                found = lookup.neighbours(cleaned[term], settings.count) or [("", np.nan)]
                rows["neighbours", shared] += [
                    subject.names | {"term": term, "neighbour": word, "similarity": cosine} for word, cosine in found
                ]
            for one, other in pairs:
                a, b = lookup.vectors([cleaned[one], cleaned[other]])
                rows["similarities", shared].append(
                    subject.names | {"term": one, "neighbour": other, "similarity": float(a @ b)}
                )

    for (name, shared), own in rows.items():
        table = pd.DataFrame(own, columns=_COLUMNS)
        if name == "neighbours":
            table = table.sort_values("term", key=lambda column: column.map(asked.index), kind="stable")
        if shared:  # a query can itself be a name
            table = table[table["term"].isin(cleared) & (table["neighbour"].isin(cleared) | (name == "neighbours"))]
        write_table(layout.table(name, shared=shared), table)
        write_text_table(layout.table(name, shared=shared), SECTION_TABLES[name](table))
