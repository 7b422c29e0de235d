"""Other tools' vector files, streamed: only the first words and some wanted ones are ever in memory."""

import mmap
import struct
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np

from notevec.embedding.subwords import Subwords, ngram_buckets
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.notes.files import format_of
from notevec.notes.formats import reading
from notevec.notes.textfile import open_bytes

Entries = Iterator[tuple[bytes, Any]]  # a word, and whatever its vector is made from
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_FASTTEXT_HEADER = struct.Struct("<14id3i2q")
_BLOCK = 2**22


def _keep(entries: Iterable[tuple[bytes, Any]], first: int, wanted: Collection[str]) -> dict[str, Any]:
    """In lower case, where the first spelling of a word wins, as in gensim's evaluators."""
    kept: dict[str, Any] = {}
    for raw, value in entries:
        word = "_".join(raw.decode(errors="replace").lower().split())
        if word and (len(kept) < first or word in wanted):
            kept.setdefault(word, value)
    return kept


def _text_entries(path: Path) -> Entries:
    """word2vec's and fastText's text, which start with their size, and GloVe's, which does not."""
    with open_bytes(path) as file:
        lines = (line.strip() for line in file if not line.isspace())
        top = next(lines).removeprefix(b"\xef\xbb\xbf")
        has_size = len(top.split()) == 2 and all(map(bytes.isdigit, top.split()))
        width, rows = int(top.split()[1]) if has_size else len(top.split()) - 1, count()
        for line, _ in zip(lines if has_size else chain([top], lines), rows, strict=False):
            # A few of GloVe's words hold spaces.
            word = line.rsplit(None, width)[0] if line.count(b" ") != width else line[: line.index(b" ")]
            yield word, line[len(word) :]
        if has_size and next(rows) != int(top.split()[0]):
            raise EOFError


def _binary_entries(path: Path) -> Entries:
    with open_bytes(path) as file:
        words, width = map(int, file.readline(100).split())
        data, at = b"", 0
        for _ in range(words):
            if len(data) - at < 4 * width + 10_000:
                data, at = data[at:] + file.read(_BLOCK + 4 * width), 0
            space = data.index(b" ", at)
            word, at = data[at:space], space + 1 + 4 * width
            if at > len(data):
                raise EOFError
            yield word, data[space + 1 : at]


def _with_subwords(embedding: Embedding, sizes: tuple[int, int, int], table: Any, wanted: Collection[str]) -> Embedding:
    """Keep the n-gram rows that the wanted but unknown words need."""
    unknown = sorted(set(wanted) - set(embedding.words)) or ["a"]
    used = np.unique(ngram_buckets(unknown, *sizes)[0])
    return replace(embedding, subwords=Subwords(*sizes, used, np.array(table[used], np.float32)))


def _read_fasttext(path: Path, first: int, wanted: Collection[str]) -> Embedding:
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    _, _, width, *_, buckets, min_n, max_n, _, _, entries, words, _, _, pruned = _FASTTEXT_HEADER.unpack_from(data)
    if pruned > 0:
        raise ValueError
    at = _FASTTEXT_HEADER.size

    def dictionary() -> Entries:
        nonlocal at
        for row in range(entries):
            word = data[at : data.find(b"\0", at)]
            at += len(word) + 10  # its end, its count and its type
            if row < words and word != b"</s>":
                yield word, (row, word.decode(errors="replace"))

    kept = _keep(dictionary(), first, wanted)
    table = np.frombuffer(data, np.float32, (words + buckets) * width, at + 17).reshape(-1, width)
    vectors = table[[row for row, _ in kept.values()]]
    if not (max_n and buckets):
        return Embedding(list(kept), vectors)
    ngrams, offsets = ngram_buckets([word for _, word in kept.values()], min_n, max_n, buckets)
    for vector, rows in zip(vectors, np.split(words + ngrams, offsets[1:-1]), strict=True):
        vector[:] = (vector + table[rows].sum(axis=0)) / (1 + len(rows))
    return _with_subwords(Embedding(list(kept), vectors), (min_n, max_n, buckets), table[words:], wanted)


def _read_gensim(path: Path, first: int, wanted: Collection[str]) -> Embedding:
    from gensim.utils import SaveLoad

    model = SaveLoad.load(str(path), mmap="r")
    keyed = getattr(model, "wv", model)
    kept = _keep(((str(word).encode(), row) for row, word in enumerate(keyed.index_to_key)), first, wanted)
    embedding = Embedding(list(kept), np.array(keyed.vectors[list(kept.values())], np.float32))
    if getattr(keyed, "bucket", 0):
        return _with_subwords(embedding, (keyed.min_n, keyed.max_n, keyed.bucket), keyed.vectors_ngrams, wanted)
    return embedding


def _guess_format(path: Path) -> str:
    with open_bytes(path) as file:
        if file.read(4) == _FASTTEXT_MAGIC:
            return "fasttext"
    # gensim's files are pickles, which can run code, so only their name or the study may choose that reader.
    return {".bin": "binary", ".kv": "gensim", ".model": "gensim"}.get(format_of(path), "text")


def read_pretrained(path: Path, file_format: str | None, first: int, wanted: Collection[str]) -> Embedding:
    """The `first` words of the file, and any of `wanted` that come later."""
    plain: dict[str, tuple[Callable[[Path], Entries], Callable[[bytes], Any]]] = {
        "text": (_text_entries, lambda text: np.array(text.split(), np.float32)),
        "binary": (_binary_entries, lambda data: np.frombuffer(data, "<f4")),
    }
    with reading(path):
        file_format = file_format or _guess_format(path)
        try:
            if file_format not in plain:
                return (_read_fasttext if file_format == "fasttext" else _read_gensim)(path, first, wanted)
            entries, parse = plain[file_format]
            kept = _keep(entries(path), first, wanted)
            return Embedding(list(kept), np.stack([parse(value) for value in kept.values()]))
        except (ValueError, EOFError, StopIteration, RuntimeError, struct.error, UnpicklingError, AttributeError):
            raise UserError(
                f"{path.name} is cut short, or is not vectors in the format '{file_format}'; copy it again, or "
                "set `format`"
            ) from None
