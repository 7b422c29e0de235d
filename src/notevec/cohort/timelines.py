"""Groups of diseases and symptoms, their associations, and patients' timelines (Shah et al. 2019)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from notevec.cohort import clustering
from notevec.cohort.patient_lists import read_patients
from notevec.cohort.records import Records
from notevec.config.cohort import Timelines
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.mentions import Sectioned
from notevec.corpus.negation import find_negated
from notevec.corpus.phrases import join_phrases
from notevec.corpus.terms import Entry, read_terms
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
    if isinstance(given, str):
        return read_terms(Path(given).expanduser())
    if given:
        categories = given if isinstance(given, dict) else {"": given}
        return [Entry(0, term, "", category) for category, terms in categories.items() for term in terms]
    listed = [Entry(0, token.replace(PHRASE_JOINER, " "), "", name) for token, name in cleaner.categories.items()]
    return listed or list(_icd_terms())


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
    found["number"], found["date"] = found["patient"].map(patients.index) + 1, found["date"].dt.strftime("%Y-%m-%d")
    table: pd.DataFrame = found.drop(columns="note").drop_duplicates()
    return table


def _associations(terms: pd.DataFrame, cosines: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each term's nearest of another category, or of any if there is one; and the commonest terms as a grid."""
    category, names = terms["category"].to_numpy(), terms["term"].to_numpy()
    is_other = category[:, None] != category if len(set(category)) > 1 else ~np.eye(len(terms), dtype=np.bool_)
    own = cosines[np.ix_(terms.index, terms.index)]
    nearest = np.argsort(np.where(is_other, -own, np.inf), axis=1, kind="stable")[:, :ASSOCIATES]
    pairs = [
        (names[row], category[row], names[to], own[row, to])
        for row, tos in enumerate(nearest)
        for to in tos
        if is_other[row, to]
    ]
    is_first = category == min(category, default="")
    rows, columns = (
        terms[side].nlargest(DRAWN, "mentions").sort_values("cluster", kind="stable")
        for side in (is_first, ~is_first | is_first.all())
    )
    grid = [
        (one, other, cosines[row, column])
        for row, one in rows["term"].items()
        for column, other in columns["term"].items()
    ]
    return pd.DataFrame(pairs, columns=["term", "category", "neighbour", "similarity"]), pd.DataFrame(
        grid, columns=["term", "neighbour", "similarity"]
    )


def group_concepts(*, layout: Layout, settings: Timelines, audience: Audience, model: Choice, notes: Path) -> None:
    folder, chosen = layout.corpus(audience.corpus), model.load(layout)
    text, records = Sectioned.load(folder), Records.load(folder, "note")
    entries = _entries(settings.terms, text.cleaner)
    spelled = clean_terms([name for entry in entries for name in (entry.term, entry.concept or entry.term)], folder)
    names = [" ".join(concept).replace(PHRASE_JOINER, " ") for concept in spelled[1::2]]
    phrases = {" ".join(term): _MARK + name for term, name in zip(spelled[::2], names, strict=True) if term and name}
    concepts, denied = _mentions(text, phrases)

    # A concept's vector is that of its name or, if the notes only use its synonyms, of the first of those.
    lookup = Lookup(chosen.embedding, None)
    table = pd.DataFrame(
        {"term": np.repeat(names, 2), "category": np.repeat([entry.category for entry in entries], 2), "words": spelled}
    )
    table = table[table["term"].isin(concepts.words)].sort_index(key=lambda rows: rows % 2 == 0, kind="stable")
    table = (
        table[~np.isnan(lookup.vectors(table["words"].tolist())[:, 0])]
        .drop_duplicates("term")
        .sort_values("term", ignore_index=True)
    )
    by_patient = membership(records.owners(np.arange(len(records)))) @ count_words(
        concepts, records.units_of_sentences(concepts), len(records)
    )
    sizes = pd.DataFrame(
        {
            "term": concepts.words,
            "mentions": concepts.counts(),
            "patients": presence(by_patient).sum(axis=0).astype(int),
        }
    )
    table = table.merge(sizes[sizes["mentions"] > 0], on="term")
    if len(table) < 4:
        raise UserError(
            f"only {len(table)} of the terms are in the notes and the model; list others under timelines.terms"
        )
    vectors = unit_rows(lookup.vectors(table["words"].tolist()))
    groups, centres = clustering.cluster("kmeans", vectors, min(settings.groups, len(table) // 2))
    table["cluster"], table["similarity"] = groups + 1, (vectors * unit_rows(centres)[groups]).sum(axis=1).round(6)
    table = table.sort_values(["cluster", "similarity"], ascending=[True, False], kind="stable")

    sharing = Lookup(chosen.embedding, audience.allowed())
    is_shared = table["term"].str.split().map(sharing.may_show) & (table["patients"] >= audience.min_patients)
    for shared, own in ((True, table[is_shared]), (False, table)):
        write_table(
            layout.table("concept-groups", shared=shared),
            own[["cluster", "term", "category", "similarity", "mentions"]],
        )
        pairs, grid = _associations(own, vectors @ vectors.T)
        write_table(layout.table("associations", shared=shared), pairs)
        if shared:
            write_table(layout.figure("timelines-associations"), grid.assign(corpus=audience.title, label=chosen.label))

    patients = list(
        read_patients(Path(settings.patients).expanduser())
        if isinstance(settings.patients, str)
        else dict.fromkeys(settings.patients)
    )
    events = _timelines(patients, concepts, notes, folder / "original.npy")
    events = events.merge(table[["term", "category", "cluster"]], "left", "term").sort_values(
        ["number", "date", "cluster", "term"]
    )
    write_table(layout.figure("timeline", shared=False), events.assign(corpus=audience.title))
    measures = {
        "terms": len(table),
        "terms_without_a_vector": int((sizes["mentions"] > 0).sum()) - len(table),
        "groups": len(centres),
        "silhouette": clustering.silhouette(vectors, groups),
        "mentions": len(concepts.tokens),
        "negated_mentions": denied,
        "timelines": len(patients),
    }
    summary = pd.DataFrame({"metric": list(measures), "value": list(measures.values())})
    write_table(layout.table("timelines"), summary.assign(corpus=audience.title, model=chosen.name, label=chosen.label))
