"""Which notes are classified, with which labels, and how they are split."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from notevec.classify.keywords import find_keyword
from notevec.cohort.records import Labels, Records
from notevec.config.corpus import Corpus
from notevec.config.documents import Classification
from notevec.corpus import icd
from notevec.corpus.mentions import Sectioned
from notevec.corpus.text import Text
from notevec.documents.counts import count_words, membership
from notevec.documents.labelled import Labelled
from notevec.errors import UserError
from notevec.files import write_lines
from notevec.notes.dates import parse_dates

FOLDS, FEWEST_TESTED = 5, 5
NONE = "none"
Mask = NDArray[np.bool_]


def _by_keywords(
    notes: Sectioned, records: Records, groups: dict[str, list[str]], removed_list: Path
) -> tuple[Labels, Text]:
    """A unit has a label if it names one of its keywords without denying it."""
    text, units = notes.text, records.units_of_sentences(notes.text)
    asserted, unwanted = ~notes.unasserted(), np.zeros(len(text.tokens), np.bool_)
    truth = np.zeros((len(records), len(groups)), np.bool_)
    for label, keywords in enumerate(groups.values()):
        for keyword in keywords:
            starts, removed = find_keyword(notes, keyword)
            truth[units[np.searchsorted(text.offsets, np.flatnonzero(starts & asserted), "right") - 1], label] = True
            unwanted |= removed
    write_lines(removed_list, (text.words[word] for word in np.unique(text.tokens[unwanted])))
    return Labels(list(groups), sparse.csr_array(truth)), text.without(unwanted)


def _is_early(records: Records, settings: Classification, date_order: str | None) -> Mask:
    """For each note, whether its day is before its unit's cut-off. A unit without a cut-off keeps all its notes."""
    days = records.facts["date"].to_numpy().astype("datetime64[D]")
    if np.isnat(days).all():
        raise UserError("classification.cutoff needs each note's date; name its column under columns.date")
    if isinstance(settings.cutoff, date):
        limits = np.full(len(records), np.datetime64(settings.cutoff))
    else:
        names, table = records.labels(str(settings.cutoff), str)
        dates = np.array(parse_dates(names, date_order, lambda _: f"the label '{settings.cutoff}'"), "datetime64[D]")
        limits, (unit, which) = np.full(len(records), np.datetime64("NaT", "D")), table.nonzero()
        np.fmin.at(limits, unit, dates[which])
    limit = limits[records.unit_of] - np.timedelta64(settings.gap_days, "D")
    return np.asarray(np.isnat(limit) | (days < limit))


def _duplicates(counts: sparse.csr_array) -> NDArray[np.int64]:
    """The same number for documents with the same words."""
    marks = np.random.default_rng(0).integers(2**62, size=counts.shape[1])
    return np.unique(counts.astype(np.int64) @ marks, return_inverse=True)[1]


def _folds(truth: Mask, patients: NDArray[np.int64], texts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Units that share a patient or a text stay together. Such groups are dealt in turn, by their rarest label."""
    links = sparse.vstack([membership(patients), membership(texts)])
    groups = connected_components(sparse.block_array([[None, links.T], [links, None]]), directed=False)[1][: len(truth)]
    groups = np.unique(groups, return_inverse=True)[1]
    rarity = np.argsort(np.argsort(truth.sum(axis=0), kind="stable"))
    rarest = np.where(membership(groups) @ truth.astype(np.float32) > 0, rarity, len(rarity)).min(axis=1)
    order = np.lexsort((np.random.default_rng(0).permutation(len(rarest)), rarest))
    return np.asarray((np.argsort(order) % FOLDS)[groups], np.int64)


def _can_be_split(truth: Mask, folds: NDArray[np.int64], fewest: int) -> Iterator[bool]:
    for column in truth.T:
        sides = [np.bincount(folds[column == side] + 1, minlength=2) for side in (True, False)]  # by fold, after -1
        yield all(
            own.sum() >= fewest and min(own[1:].sum(), own.sum() - own[1:].max()) >= FEWEST_TESTED for own in sides
        )


def _usable_labels(truth: Mask, names: list[str], folds: NDArray[np.int64], fewest: int) -> Mask:
    if len(names) == 0 or (truth == truth[0]).all():
        raise UserError(
            "classification: every note has the same label, so there is only one class; check the label or keyword, or "
            "set `unlabelled: negative` if only the cases are marked"
        )
    usable = np.array(list(_can_be_split(truth, folds, fewest)))
    if not usable.any():
        raise UserError(
            f"classification: no label has {fewest} cases and {fewest} others, with {FEWEST_TESTED} of each on both "
            "sides of a split by patient; add notes, lower min_cases, or change `holdout`"
        )
    return usable


def label_notes(*, folder: Path, corpus: Corpus, settings: Classification, output: Path) -> None:
    records, notes = Records.load(folder, settings.unit), Sectioned.load(folder)
    if settings.unit != "note" and not any(records.column(settings.unit).to_pylist()):
        raise UserError(f"classification.unit needs each note's {settings.unit}; name it under columns.{settings.unit}")
    output.parent.mkdir(parents=True, exist_ok=True)
    if settings.keywords:
        labels, text = _by_keywords(notes, records, settings.keyword_groups, output.with_name("removed-words.txt"))
    else:
        change = icd.categoriser(corpus.code_system) if settings.label == "codes" else None
        labels, text = records.labels(str(settings.label), change), notes.text
        if not labels.names:
            raise UserError(f"classification.label: no note has a {settings.label}; name its column under `columns`")
    counts: dict[str, int] = {}
    if settings.cutoff:
        is_early = _is_early(records, settings, corpus.date_order)
        text = text.select(np.isin(text.note, records.facts["note"].to_numpy()[is_early]))
        counts["notes_after_the_cutoff"] = int((~is_early).sum())
    unit = records.units_of_sentences(text)
    words = count_words(text, unit, len(records))
    has_text, texts, held = np.diff(words.indptr) > 0, _duplicates(words), records.held_out
    has_label = (np.diff(labels.table.indptr) > 0) | bool(settings.keywords) | (settings.unlabelled == "negative")
    is_leaked = held & np.isin(texts, texts[~held])
    reasons = {
        "without_text": ~has_text,
        "without_a_label": has_text & ~has_label,
        "held_out_duplicates": has_text & has_label & is_leaked,
    }
    counts |= {name: int(rows.sum()) for name, rows in reasons.items()}
    rows = np.flatnonzero(has_text & has_label & ~is_leaked)
    if not len(rows):
        raise UserError("classification: no note has both text and a label; check the label and the cut-off")
    counts["beyond_max_units"] = max(len(rows) - settings.max_units, 0)
    rows = np.sort(np.random.default_rng(0).permutation(rows)[: settings.max_units])

    table = labels.table[rows]
    frequent = np.flatnonzero(np.bincount(table.indices, minlength=table.shape[1]) >= settings.min_cases)
    frequent = frequent if len(frequent) > 1 else np.argsort(-table.sum(axis=0), kind="stable")[:2]
    truth, names = table[:, frequent].toarray() > 0, [labels.names[label] for label in frequent]
    folds = held[rows] - 1 if corpus.holdout else _folds(truth, records.patients[rows], texts[rows])
    usable = _usable_labels(truth, names, folds, settings.min_cases)
    truth, names = truth[:, usable], [name for name, is_usable in zip(names, usable, strict=True) if is_usable]
    counts["labels_with_too_few_cases"] = len(labels.names) - len(names)
    is_exclusive = bool(np.diff(table.indptr).max() == 1 and (len(names) == 1 or not settings.keywords))
    if is_exclusive and not truth.any(axis=1).all():
        # The rest are a class like any other, if there are enough of them.
        rest = ~truth.any(axis=1, keepdims=True)
        if is_exclusive := next(_can_be_split(rest, folds, settings.min_cases)):
            truth, names = np.hstack([truth, rest]), [*names, NONE]

    document = np.full(len(records), -1, np.int32)
    document[rows] = np.arange(len(rows))
    text = replace(text, note=document[unit]).select(document[unit] >= 0)
    Labelled(text, truth, folds, records.patients[rows], names, is_exclusive, counts).save(output)
