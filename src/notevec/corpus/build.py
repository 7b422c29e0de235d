"""A table of notes to a cleaned corpus on disk."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from shutil import rmtree

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from notevec.config.cleaning import Cleaning
from notevec.corpus import language
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.patients import count_patients, drop_copied_forward, is_held_out
from notevec.corpus.phrases import join_phrases, learn_phrases
from notevec.corpus.scan import Counts, Scan, scan_notes
from notevec.corpus.terms import add_terms
from notevec.corpus.text import Text
from notevec.corpus.tokens import TokenCorpus
from notevec.errors import UserError
from notevec.files import write_json

_CURES = {
    "read": "check that the source has rows",
    "where": "check the values under `where`",
    "empty": "check that columns.text names the column with the notes",
    "sections": "check clean.sections, and add your headings under clean.headings",
    "holdout": "lower `holdout`",
}
_WRITE_CHUNK = 2**22


@contextmanager
def _without_collector() -> Iterator[None]:
    """Cleaning makes millions of small lists and no cycles, so searching for cycles only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def patients_of(facts: pa.Table, holdout: float) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """For each row: a number for its patient or else -1, and whether it is held out."""
    patients = facts["patient"].combine_chunks()
    patient = np.where(pc.equal(patients, ""), -1, patients.dictionary_encode().indices).astype(np.int64)
    return patient, is_held_out([key or f"note {row}" for row, key in enumerate(patients.to_pylist())], holdout)


@_without_collector()
def build_corpus(name: str, notes: Path, settings: Cleaning, holdout: float, folder: Path) -> None:
    cleaner = Cleaner(settings)
    scan = scan_notes(notes, cleaner)
    facts = pq.read_table(notes, columns=[column for column in pq.read_schema(notes).names if column != "text"])
    (patient, held), counts = patients_of(facts, holdout), scan.counts

    # The holdout goes through the same steps, but nothing is learned from it.
    text = _counted(counts, "tokenise", scan.text)
    aside = text.select(held[text.note], copy=True)
    if holdout:
        text = _counted(counts, "holdout", text.select(~held[text.note]))
    if settings.lemmas:
        cleaner.acronyms = language.find_acronyms(text.words, text.counts())
    aside = aside if holdout else replace(aside, words=[])
    if settings.lowercase:
        text, aside = _counted(counts, "lowercase", text.rewrite(str.lower)), aside.rewrite(str.lower)
    if settings.copied_forward and (patient >= 0).any():
        rank = np.argsort(pc.sort_indices(facts["date"]).to_numpy())  # stable, and undated notes come last
        text, aside = (drop_copied_forward(part, patient, rank) for part in (text, aside))
        _counted(counts, "copied_forward", text)
    for step, change in cleaner.word_steps():
        text, aside = _counted(counts, step, text.rewrite(change)), aside.rewrite(change)
    if settings.terms:
        cleaner.joins.append(add_terms(cleaner, Path(settings.terms).expanduser()))
        text = _counted(counts, "terms", join_phrases(text, cleaner.joins[-1]))
    for _ in range(settings.phrases.passes if settings.phrases else 0):
        assert settings.phrases
        cleaner.joins.append(
            learn_phrases(text, settings.phrases, language.stop_words(settings.language, required=False))
        )
        text = _counted(counts, "phrases", join_phrases(text, cleaner.joins[-1]))
    for phrases in cleaner.joins:
        aside = join_phrases(aside, phrases)

    if not len(text.tokens):
        step = next(
            step for step, (left, tokens) in counts.items() if not (left and (tokens or step in ("read", "where")))
        )
        raise UserError(
            f"corpus '{name}' is empty after the step '{step}'; "
            f"{_CURES.get(step, 'check the notes, or relax that step')}"
        )
    text = _save(text, scan, settings.context, folder)
    rmtree(folder / "holdout", ignore_errors=True)  # an earlier run's
    np.save(folder / "original.npy", scan.original)
    if holdout:
        _save(aside, scan, settings.context, folder / "holdout")
    np.save(folder / "patients.npy", count_patients(text, patient))
    pq.write_table(_kept_notes(facts, scan.original, held), folder / "notes.parquet")
    cleaner.save(folder / "cleaning.json")
    write_json(folder / "counts.json", [[step, *left] for step, left in counts.items()])


def _counted(counts: Counts, step: str, text: Text) -> Text:
    counts[step] = text.note_count(), len(text.tokens)
    return text


def _save(text: Text, scan: Scan, context: str, folder: Path) -> Text:
    groups = {"sentence": np.arange(len(text.note), dtype=np.int32), "section": text.passage, "note": text.note}
    names = pa.array(scan.section, pa.string()).dictionary_encode()
    section = names.indices.to_numpy()[text.passage]
    return save_contexts(text, groups[context], names.dictionary.to_pylist(), section, folder)


def save_contexts(
    text: Text, context: NDArray[np.int32], names: list[str], section: NDArray[np.int32], folder: Path
) -> Text:
    """Number the words by falling count, and write the arrays and their text. The arrays given are by sentence."""
    text = text.by_falling_count()
    corpus = TokenCorpus(text.words, text.counts(), text.tokens.view(), text.group_offsets(context))
    corpus.save(folder)
    _write_text(corpus, folder / "corpus.txt")
    sections = pa.DictionaryArray.from_arrays(section, pa.array(names, pa.string()))
    sentences = {"start": text.offsets[:-1], "stop": text.offsets[1:], "note": text.note, "section": sections}
    pq.write_table(pa.table(sentences), folder / "sentences.parquet", use_dictionary=["section"], compression="lz4")
    return text


def _write_text(corpus: TokenCorpus, path: Path) -> None:
    spaced = pa.array([f"{word} " for word in corpus.words], pa.large_string())
    with path.open("wb") as file:
        for start in range(0, len(corpus.tokens), _WRITE_CHUNK):
            _, offsets, data = spaced.take(corpus.tokens[start : start + _WRITE_CHUNK]).buffers()
            size = min(_WRITE_CHUNK, len(corpus.tokens) - start)
            ends = np.frombuffer(offsets, np.int64)[: size + 1]
            letters = np.frombuffer(data, np.uint8)[: ends[-1]].copy()
            last = corpus.offsets[(corpus.offsets > start) & (corpus.offsets <= start + size)]
            letters[ends[last - start] - 1] = ord("\n")
            file.write(letters.data)


def _kept_notes(facts: pa.Table, original: NDArray[np.int64], held: NDArray[np.bool_]) -> pa.Table:
    """The notes without their text or their duplicates, each with the labels of all its copies."""
    is_first = original == np.arange(len(original))
    for place, column in enumerate(facts.schema):
        if pa.types.is_list(column.type) and not is_first.all():
            values = [labels or [] for labels in facts[place].to_pylist()]
            for copy in np.flatnonzero(~is_first).tolist():
                values[original[copy]] = list(dict.fromkeys(values[original[copy]] + values[copy]))
            facts = facts.set_column(place, column, pa.array(values, column.type))
    return (
        facts.append_column("note", pa.array(np.arange(len(held))))
        .append_column("holdout", pa.array(held))
        .filter(is_first)
    )
