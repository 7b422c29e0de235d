"""A model on disk: `vectors.npy`, `words.txt` and `model.json`, and for fastText its n-gram rows."""

from pathlib import Path
from typing import Any

import numpy as np

from notevec.embedding.subwords import Subwords
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.files import read_json, read_lines, write_json, write_lines

FORMAT_VERSION = 1
_SUBWORD_VECTORS, _SUBWORD_BUCKETS = "subword_vectors.npy", "subword_buckets.npy"


def save_subwords(folder: Path, subwords: Subwords) -> None:
    np.save(folder / _SUBWORD_VECTORS, subwords.vectors)
    np.save(folder / _SUBWORD_BUCKETS, subwords.used)


def save_model(folder: Path, embedding: Embedding, description: dict[str, Any]) -> None:
    write_lines(folder / "words.txt", embedding.words)
    np.save(folder / "vectors.npy", np.ascontiguousarray(embedding.vectors))
    stored = description | {"format_version": FORMAT_VERSION, "geometry": embedding.geometry, "subwords": None}
    if subwords := embedding.subwords:
        save_subwords(folder, subwords)
        stored["subwords"] = {"min_n": subwords.min_n, "max_n": subwords.max_n, "bucket": subwords.bucket}
    write_json(folder / "model.json", stored)


def _damaged(folder: Path) -> UserError:
    return UserError(f"{folder} is damaged or incomplete; run its study again, which mends it")


def read_description(folder: Path) -> dict[str, Any]:
    try:
        description: dict[str, Any] = read_json(folder / "model.json")
    except (OSError, ValueError):
        raise _damaged(folder) from None
    if description["format_version"] > FORMAT_VERSION:
        raise UserError(f"{folder} was written by a newer notevec; upgrade it")
    return description


def load_model(folder: Path) -> Embedding:
    """With the arrays memory-mapped."""
    description = read_description(folder)
    ngrams = description["subwords"]
    try:
        words, vectors = read_lines(folder / "words.txt"), np.load(folder / "vectors.npy", mmap_mode="r")
        arrays = [np.load(folder / name, mmap_mode="r") for name in (_SUBWORD_BUCKETS, _SUBWORD_VECTORS) if ngrams]
        if len(words) != len(vectors):
            raise ValueError
    except (OSError, ValueError, EOFError):
        raise _damaged(folder) from None
    subwords = Subwords(ngrams["min_n"], ngrams["max_n"], ngrams["bucket"], *arrays) if ngrams else None
    return Embedding(words, np.asarray(vectors), subwords, description["geometry"])
