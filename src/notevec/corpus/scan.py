"""One streaming pass over the notes: duplicates, sections, masks and tokens."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from notevec.corpus.cleaner import Cleaner
from notevec.corpus.sections import section_names, split_sections
from notevec.corpus.text import Text
from notevec.corpus.tokenise import Tokeniser
from notevec.errors import UserError, suggest
from notevec.notes.rows import SECTION_NAME_END
from notevec.progress import Progress

Counts = dict[str, tuple[int, int]]  # the notes and tokens left after each step, in order


class Scan(NamedTuple):
    text: Text
    original: NDArray[np.int64]  # for each note, the first with the same text
    section: NDArray[np.object_]  # for each passage
    counts: Counts


def _count_chunks(texts: pa.Array) -> int:
    """Before tokenising, a token is whatever stands between white space."""
    if not len(texts):
        return 0
    offsets = np.frombuffer(texts.buffers()[1], np.int32)[texts.offset :][: len(texts) + 1]
    data = np.frombuffer(texts.buffers()[2], np.uint8)[offsets[0] : offsets[-1]]
    filled = data > 32
    starts = filled.copy()
    starts[1:] &= ~filled[:-1]
    firsts = offsets[:-1][np.diff(offsets) > 0] - offsets[0]
    starts[firsts] = filled[firsts]
    return int(np.count_nonzero(starts) - np.count_nonzero(data == ord(SECTION_NAME_END)))


def scan_notes(notes: Path, cleaner: Cleaner) -> Scan:
    settings, parquet, tokeniser = cleaner.settings, pq.ParquetFile(notes), Tokeniser(cleaner.settings)
    totals: dict[str, NDArray[np.int64]] = defaultdict(lambda: np.zeros(2, np.int64))
    first_with: dict[bytes, int] = {}
    original: list[int] = []
    empty = np.empty(0, np.int32)
    tokens, lengths, note, passage, section = [empty], [empty], [empty], [empty], [np.empty(0, object)]

    for name in settings.sections:
        known = section_names(settings.headings) + json.loads(parquet.schema_arrow.metadata[b"sections"])
        if name not in known:
            raise UserError(f"clean.sections: unknown section '{name}'; {suggest(name, known)}")
    totals["empty"] += 0
    progress = Progress("Cleaning", parquet.num_row_groups)
    for group in range(parquet.num_row_groups):
        column = parquet.read_row_group(group, ["text"], use_threads=False)["text"].combine_chunks()
        texts, numbers = column.to_pylist(), np.arange(len(original), len(original) + len(column))
        totals["empty"] += len(column), _count_chunks(column)
        for number, text in zip(numbers.tolist(), texts, strict=True):
            digest = hashlib.sha1(text.encode(), usedforsecurity=False).digest()
            original.append(first_with.setdefault(digest, number) if settings.duplicates else number)
        is_first = numbers == original[len(original) - len(numbers) :]
        numbers = numbers[is_first]
        if settings.duplicates:
            totals["duplicates"] += len(numbers), _count_chunks(column.filter(is_first))

        passages, owners, names = split_sections(
            cleaner.normalise([text for text, first in zip(texts, is_first, strict=True) if first]),
            settings.headings,
        )
        if settings.sections:
            wanted = np.isin(names, settings.sections)
            passages, owners, names = passages.filter(wanted), owners[wanted], names[wanted]
            totals["sections"] += len(np.unique(owners)), _count_chunks(passages)
        for step, masked in cleaner.mask_steps(passages):
            passages = masked
            totals[step] += len(np.unique(owners)), _count_chunks(passages)

        new_tokens, new_lengths, new_passage = tokeniser.tokenise(passages)
        tokens.append(new_tokens)
        lengths.append(new_lengths.astype(np.int32))
        note.append(numbers[owners[new_passage]].astype(np.int32))
        passage.append(new_passage + np.int32(sum(map(len, section))))
        section.append(names)
        progress.advance()

    offsets = np.append(0, np.cumsum(np.concatenate(lengths), dtype=np.int64))
    whole = Text(list(tokeniser.words), np.concatenate(tokens), offsets, np.concatenate(note), np.concatenate(passage))
    counts = reading_counts(notes, totals["empty"])
    counts |= {step: (int(left[0]), int(left[1])) for step, left in totals.items()}
    return Scan(whole, np.array(original, np.int64), np.concatenate(section), counts)


def reading_counts(notes: Path, kept: NDArray[np.int64]) -> Counts:
    """The steps that the reader took, from the notes and tokens that it kept."""
    dropped = json.loads(pq.read_schema(notes).metadata[b"dropped"])
    left = kept + np.sum([[0, 0], *dropped.values()], axis=0)
    counts = {"read": (int(left[0]), int(left[1]))}
    for step in ("marked_as_error", "where"):
        if step in dropped:
            left = left - dropped[step]
            counts[step] = int(left[0]), int(left[1])
    return counts
