"""A corpus of codes, or of codes and terms: each patient's events become the contexts."""

from collections.abc import Callable
from pathlib import Path
from shutil import rmtree

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from notevec.config.corpus import Corpus
from notevec.corpus import icd
from notevec.corpus.build import build_corpus, patients_of, save_contexts
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.hierarchy import Hierarchy
from notevec.corpus.mentions import Sectioned
from notevec.corpus.patients import count_patients, numbered
from notevec.corpus.scan import Counts, reading_counts
from notevec.corpus.text import Text
from notevec.errors import UserError
from notevec.files import read_json, write_json, write_lines
from notevec.jit import kernel

_UNDATED = 10**7  # days; later than any date


def coded_text(codes: pa.ChunkedArray) -> Text:
    """Each row's codes as a sentence, as they were written."""
    spelled = pc.list_flatten(codes).combine_chunks().dictionary_encode()
    lengths = pc.list_value_length(codes).fill_null(0).to_numpy()
    rows = np.arange(len(lengths), dtype=np.int32)
    tokens = np.array(spelled.indices, np.int32)
    return Text(spelled.dictionary.to_pylist(), tokens, np.append(0, np.cumsum(lengths, dtype=np.int64)), rows, rows)


def code_identifier(system: str | None, own: Hierarchy | None = None) -> Callable[[str], str | None]:
    def identify(written: str) -> str | None:
        token = icd.identify(written, system)
        return token if token and ((own and token in own.parents) or icd.is_known(token)) else None

    return identify


def _with_terms(codes: Text, folder: Path, patient: NDArray[np.int64]) -> Text:
    """Add the sentences of each row's note. A copy of another patient's note gets those of the original."""
    terms, original = Sectioned.load(folder).mentions().text, np.load(folder / "original.npy")
    terms = terms.with_copies(
        original, np.flatnonzero((original != np.arange(len(original))) & (patient != patient[original]))
    )
    return Text(
        codes.words + terms.words,
        np.concatenate([codes.tokens, terms.tokens + np.int32(len(codes.words))]),
        np.concatenate([codes.offsets, terms.offsets[1:] + len(codes.tokens)]),
        np.concatenate([codes.note, terms.note]),
        np.concatenate([codes.passage, terms.passage]),
    )


def _days(facts: pa.Table, width: int) -> NDArray[np.int64]:
    """An undated visit gets a day of its own, out of reach of every other."""
    visits = pc.rank(facts["visit"], tiebreaker="dense").to_numpy().astype(np.int64)
    dates = facts["date"].to_numpy().astype("datetime64[D]")
    return np.asarray(np.where(np.isnat(dates), _UNDATED + 2 * width * visits, dates.astype(np.int64)))


def _contexts(events: Text, person: NDArray[np.int64], day: NDArray[np.int64], settings: Corpus) -> Text:
    """Windows of days, each with its distinct tokens in a random order. A context's `note` is a row of its patient."""
    width = settings.window_days or 1
    step = settings.step_days or (-(-width // 3) if settings.kind == "mixed" else width)
    order = np.lexsort((day[events.note], person[events.note]))
    order = order[np.diff(events.offsets)[order] > 0]
    rows = events.note[order]
    most = -(-width // step)
    tokens, offsets = np.empty(most * len(events.tokens), np.int32), np.zeros(most * len(order) + 1, np.int64)
    firsts = _fill_windows(
        events.tokens, events.offsets, order, person[rows], day[rows], width, step, len(events.words), tokens, offsets
    )
    note, offsets = rows[firsts], offsets[: len(firsts) + 1]
    if not settings.window_days:
        is_first = np.diff(person[note], prepend=-1) != 0
        note, offsets = note[is_first], offsets[np.append(is_first, True)]
    return Text(events.words, tokens[: offsets[-1]], offsets, note, note)


@kernel
def _fill_windows(
    tokens: NDArray[np.int32], offsets: NDArray[np.int64], order: NDArray[np.int64], person: NDArray[np.int64],
    day: NDArray[np.int64], width: int, step: int, words: int, output: NDArray[np.int32], ends: NDArray[np.int64],
) -> NDArray[np.int64]:  # fmt: skip
    """Return each window's first place in `order`. A window that holds just what the last one held is skipped."""
    np.random.seed(0)
    firsts, seen_in = np.empty(len(ends), np.int64), np.full(words, -1, np.int64)
    count = size = first = stop = 0
    while first < len(order):
        if first == 0 or person[first] != person[first - 1]:
            opening = day[first]
        opening += max(0, (day[first] - opening - width) // step + 1) * step  # over the empty windows
        earlier = stop
        stop = max(stop, first)
        while stop < len(order) and person[stop] == person[first] and day[stop] < opening + width:
            stop += 1
        if count == 0 or stop != earlier or first != firsts[count - 1]:
            for sentence in order[first:stop]:
                for token in tokens[offsets[sentence] : offsets[sentence + 1]]:
                    if seen_in[token] != count:
                        seen_in[token], output[size] = count, token
                        size += 1
            output[ends[count] : size].sort()  # so that the order of the export's rows changes nothing
            np.random.shuffle(output[ends[count] : size])
            firsts[count], ends[count + 1] = first, size
            count += 1
        opening += step
        while first < stop and day[first] < opening:
            first += 1
    return firsts[:count]


def build_events(name: str, notes: Path, settings: Corpus, folder: Path) -> None:
    facts = pq.read_table(notes, columns=[column for column in pq.read_schema(notes).names if column != "text"])
    patient, held = patients_of(facts, settings.holdout)
    own = Hierarchy.read(Path(settings.hierarchy).expanduser(), settings.code_system) if settings.hierarchy else None
    events = coded_text(facts["codes"])
    cleaner, counts = Cleaner(settings.clean), Counts()
    if settings.kind == "mixed":
        build_corpus(name, notes, settings.clean, settings.holdout, folder / "text")
        cleaner = Cleaner.load(folder / "text/cleaning.json")
        counts |= {step: (left, tokens) for step, left, tokens in read_json(folder / "text/counts.json")}
    else:
        counts = reading_counts(notes, np.array([len(facts), len(events.tokens)]))

    identify = code_identifier(settings.code_system, own)
    write_lines(folder / "unknown-codes.txt", sorted(code for code in events.words if not identify(code)))
    counts["codes"] = events.note_count(), len(events.tokens)
    events = events.rewrite(identify)
    counts["known_codes"] = events.note_count(), len(events.tokens)
    if not len(events.tokens):
        raise UserError(
            f"corpus '{name}' has no ICD-9 or ICD-10 code; check columns.codes or, for another system, name it "
            "with `code_system`"
        )
    if (patient < 0).all() and np.diff(events.offsets).max() < 2 and settings.kind == "codes":
        raise UserError(f"corpus '{name}' has one code a row and no patients; name the column under columns.patient")
    (own or Hierarchy.of_icd(events.words)).save(folder)
    if settings.kind == "mixed":
        events = _with_terms(events, folder / "text", patient)
        counts["with_mentions"] = len(np.unique(events.note[np.diff(events.offsets) > 0])), len(events.tokens)

    days = _days(facts, settings.window_days or 1)
    contexts = _contexts(events.in_alphabetical_order(), numbered(facts["patient"]), days, settings)
    counts["contexts"] = len(contexts.note), len(contexts.tokens)
    rmtree(folder / "holdout", ignore_errors=True)  # an earlier run's
    if settings.holdout:
        _save(contexts.select(held[contexts.note], copy=True), folder / "holdout")
        contexts = contexts.select(~held[contexts.note])
        counts["contexts_without_holdout"] = len(contexts.note), len(contexts.tokens)
    np.save(folder / "patients.npy", count_patients(_save(contexts, folder), patient))
    facts = facts.append_column("note", pa.array(np.arange(len(held)))).append_column("holdout", pa.array(held))
    pq.write_table(facts, folder / "notes.parquet")
    cleaner.code_system = settings.code_system or ""
    cleaner.save(folder / "cleaning.json")
    write_json(folder / "counts.json", [[step, *left] for step, left in counts.items()])


def _save(contexts: Text, folder: Path) -> Text:
    return save_contexts(
        contexts, np.arange(len(contexts.note), dtype=np.int32), ["window"], np.zeros_like(contexts.note), folder
    )
