"""Groups of diseases and symptoms, their associations, and patients' timelines (Shah et al. 2019)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from numpy.typing import NDArray

from notevec.cohort import clustering
from notevec.cohort.patient_lists import read_patients
from notevec.cohort.records import Records
from notevec.config.cohort import Timelines
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.mentions import Sectioned
from notevec.corpus.negation import find_negated
from notevec.corpus.phrases import join_phrases
from notevec.corpus.terms import Entry, given_terms
from notevec.corpus.text import Text
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.documents.counts import count_words, membership, presence
from notevec.embedding.vectors import unit_rows
from notevec.errors import UserError
from notevec.evaluate.choice import Audience, Choice
from notevec.evaluate.derived import DISEASE_CHAPTERS
from notevec.evaluate.lookup import Lookup
from notevec.evaluate.prepare import clean_terms
from notevec.layout import Layout
from notevec.tables import write_table

ASSOCIATES, DRAWN = 5, 22
_GROUP_COLUMNS = ["cluster", "term", "category", "similarity", "mentions"]
_SHORT_NAME = re.compile(r"([a-z][a-z\d-]{3,}(?: [a-z\d-]+){0,3}?)(?:, unspecified.*| nos)?")
_VAGUE = re.compile(r"\b(other|unspecified|specified|with|without|due|in|not|and|or|nec)\b")
_MARK = "\0"  # before a concept's name, so that no word of the notes is taken for it


def _icd_terms() -> Iterator[Entry]:
    """ICD-10-CM's short names for diseases, and for symptoms and signs."""
    import simple_icd_10_cm as icd

    for code in icd.get_all_codes():
        chapter = int(icd.get_ancestors(code)[-1]) if icd.is_category_or_subcategory(code) else None
        if chapter and chapter <= DISEASE_CHAPTERS + 1:
            for title in [icd.get_description(code), *icd.get_inclusion_term(code)]:
                found = _SHORT_NAME.fullmatch(re.sub(r" \(.*?\)", "", title.lower()).removeprefix("unspecified "))
                if found and not _VAGUE.search(found[1]):
                    yield Entry(0, found[1], "", "disease" if chapter <= DISEASE_CHAPTERS else "symptom")


def _entries(given: str | dict[str, list[str]] | list[str], cleaner: Cleaner) -> list[Entry]:
    listed = [Entry(0, token.replace(PHRASE_JOINER, " "), "", name) for token, name in cleaner.categories.items()]
    return given_terms(given) or listed or list(_icd_terms())


def _only_concepts(text: Text, phrases: dict[str, str]) -> Text:
    return join_phrases(text, phrases).rewrite(lambda word: word[1:] if word.startswith(_MARK) else None)


def _mentions(notes: Sectioned, phrases: dict[str, str]) -> tuple[Text, int]:
    """The concepts that are not denied, and how many mentions are."""
    text = notes.text
    gap, spaced = np.int32(len(text.words)), replace(text, words=[*text.words, ""])
    denied = np.where(find_negated(text, notes.cleaner), text.tokens, gap)
    denials = len(_only_concepts(replace(spaced, tokens=denied), phrases).tokens)
    np.putmask(text.tokens, notes.unasserted(), gap)
    return _only_concepts(spaced, phrases).in_alphabetical_order(), denials


def _timelines(patients: Sequence[str], concepts: Text, notes: Path, original: Path) -> pd.DataFrame:
    """From every note as it was read, so that one which repeats another's text still counts on its own date."""
    facts = pq.read_table(notes, columns=["patient", "date"]).to_pandas().assign(note=np.load(original))
    if patients and (facts["date"].isna().all() or (facts["patient"] == "").all()):
        raise UserError("timelines need each note's patient and date; name them under columns.patient and columns.date")
    facts = facts[facts["patient"].isin(patients)]
    if missing := [at for at, patient in enumerate(patients, 1) if not (facts["patient"] == patient).any()]:
        raise UserError(
            f"patient number {missing[0]} of timelines.patients has no note in the corpus; check the id, and put one "
            "with leading zeros in quotes"
        )
    note, word = count_words(
        concepts,
        np.where(np.isin(concepts.note, facts["note"]), concepts.note, -1),
        int(facts["note"].max()) + 1 if len(facts) else 0,
    ).nonzero()
    found = facts.merge(pd.DataFrame({"note": note, "term": np.array(concepts.words, object)[word]}), "left", "note")
    found["number"], found["date"] = (
        [patients.index(patient) + 1 for patient in found["patient"]],
        found["date"].dt.strftime("%Y-%m-%d"),
    )
    table: pd.DataFrame = found.drop(columns="note").drop_duplicates()
    return table


def _associations(terms: pd.DataFrame, vectors: NDArray[np.float32]) -> Iterator[tuple[str, str, str, float]]:
    """Each term's nearest of another category, or of any if there is only one."""
    names, vectors = terms["term"].tolist(), vectors[terms.index]
    kinds = pd.factorize(terms["category" if terms["category"].nunique() > 1 else "term"])[0]
    for row, category in enumerate(terms["category"]):
        cosines, others = vectors @ vectors[row], np.flatnonzero(kinds != kinds[row])
        for other in others[np.argsort(-cosines[others], kind="stable")[:ASSOCIATES]]:
            yield names[row], category, names[other], float(cosines[other])


def _grid(terms: pd.DataFrame, vectors: NDArray[np.float32]) -> pd.DataFrame:
    """The commonest terms of the first category against those of the others."""
    is_first = terms["category"] == min(terms["category"], default="")
    rows, columns = (
        terms[side].nlargest(DRAWN, "mentions").sort_values("cluster", kind="stable")
        for side in (is_first, ~is_first | bool(is_first.all()))
    )
    grid = pd.DataFrame(list(product(rows["term"], columns["term"])), columns=["term", "neighbour"])
    return grid.assign(similarity=(vectors[rows.index] @ vectors[columns.index].T).ravel())


def _spellings(entries: list[Entry], folder: Path) -> pd.DataFrame:
    """Each concept's name and category with every way to write it, its own name first."""
    own, others = (
        clean_terms(texts, folder) for texts in ([e.concept or e.term for e in entries], [e.term for e in entries])
    )
    names = [" ".join(words).replace(PHRASE_JOINER, " ") for words in own]
    table = pd.DataFrame(
        {"term": 2 * names, "category": 2 * [entry.category for entry in entries], "words": own + others}
    )
    return table[(table["term"] != "") & table["words"].map(bool)]


def _mentioned(concepts: Text, records: Records) -> pd.DataFrame:
    notes = count_words(concepts, records.units_of_sentences(concepts), len(records))
    patients = presence(membership(records.owners(np.arange(len(records)))) @ notes).sum(axis=0)
    table = pd.DataFrame({"term": concepts.words, "mentions": concepts.counts(), "patients": patients})
    return table[table["mentions"] > 0]


def group_concepts(*, layout: Layout, settings: Timelines, audience: Audience, model: Choice, notes: Path) -> None:
    folder, chosen = layout.corpus(audience.corpus), model.load(layout)
    text, lookup = Sectioned.load(folder), Lookup(chosen.embedding, None)
    spellings = _spellings(_entries(settings.terms, text.cleaner), folder)
    concepts, denied = _mentions(
        text, dict(zip(spellings["words"].map(" ".join), _MARK + spellings["term"], strict=True))
    )
    mentioned = _mentioned(concepts, Records.load(folder, "note"))
    table = mentioned.merge(spellings, on="term")
    table = table[~np.isnan(lookup.vectors(table["words"].tolist())[:, 0])].drop_duplicates("term", ignore_index=True)
    if len(table) < 4:
        raise UserError(
            f"only {len(table)} of the terms are in the notes and the model; list others under timelines.terms"
        )
    vectors = lookup.vectors(table["words"].tolist())
    groups, centres = clustering.cluster("kmeans", vectors, min(settings.groups, len(table) // 2))
    table["cluster"], table["similarity"] = groups + 1, (vectors * unit_rows(centres)[groups]).sum(axis=1).round(6)
    table = table.sort_values(["cluster", "similarity"], ascending=[True, False], kind="stable")

    facts, may_show = (
        {"corpus": audience.title, "label": chosen.label},
        Lookup(chosen.embedding, audience.allowed()).may_show,
    )
    public = table[table["term"].str.split().map(may_show) & (table["patients"] >= audience.min_patients)]
    for shared, own in ((True, public), (False, table)):
        write_table(layout.table("concept-groups", shared=shared), own, columns=_GROUP_COLUMNS)
        pairs = pd.DataFrame(_associations(own, vectors), columns=["term", "category", "neighbour", "similarity"])
        write_table(layout.table("associations", shared=shared), pairs)
    write_table(layout.figure("timelines-associations"), _grid(public, vectors).assign(**facts))

    named = settings.patients
    patients = list(read_patients(Path(named).expanduser()) if isinstance(named, str) else dict.fromkeys(named))
    events = _timelines(patients, concepts, notes, folder / "original.npy")
    events = events.merge(table[["term", "category", "cluster"]], "left", "term").assign(corpus=audience.title)
    write_table(layout.figure("timeline", shared=False), events.sort_values(["number", "date", "cluster", "term"]))
    measures = {
        "terms": len(table),
        "terms_without_a_vector": len(mentioned) - len(table),
        "groups": len(centres),
        "silhouette": clustering.silhouette(vectors, groups),
        "mentions": len(concepts.tokens),
        "negated_mentions": denied,
        "timelines": len(patients),
    }
    summary = pd.DataFrame(measures.items(), columns=["metric", "value"])
    write_table(layout.table("timelines"), summary.assign(**facts, model=chosen.name))
