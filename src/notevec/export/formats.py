"""Vectors in other tools' formats."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from notevec.embedding.vectors import Embedding
from notevec.files import write_lines

_CHUNK = 2**22  # numbers


def _column(vectors: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(np.ascontiguousarray(vectors).ravel(), vectors.shape[1])


def _write_text(model: Embedding, path: Path, header: str, separator: str, *, with_words: bool = True) -> None:
    """Each number with the fewest digits that give it back exactly."""
    step = _CHUNK // model.vectors.shape[1] + 1
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(header)
        for start in range(0, len(model.words), step):
            lines = pc.binary_join(_column(model.vectors[start : start + step]).cast(pa.list_(pa.string())), separator)
            if with_words:
                lines = pc.binary_join_element_wise(pa.array(model.words[start : start + step]), lines, separator)
            file.write("\n".join(lines.to_pylist()) + "\n")


def _header(model: Embedding) -> str:
    return "{} {}\n".format(*model.vectors.shape)


def _binary(model: Embedding, folder: Path) -> None:
    with (folder / "vectors.bin").open("wb") as file:
        file.write(_header(model).encode())
        for word, vector in zip(model.words, model.vectors.astype("<f4", copy=False), strict=True):
            file.write(word.encode() + b" " + vector.tobytes() + b"\n")


def _parquet(model: Embedding, folder: Path) -> None:
    table = pa.table({"word": model.words, "vector": _column(model.vectors)})
    pq.write_table(table, folder / "vectors.parquet", use_dictionary=False, compression="none")


def _projector(model: Embedding, folder: Path) -> None:
    """With one column, the Projector's metadata has no header."""
    _write_text(model, folder / "projector-vectors.tsv", "", "\t", with_words=False)
    write_lines(folder / "projector-metadata.tsv", model.words)


FORMATS: dict[str, Callable[[Embedding, Path], None]] = {
    "text": lambda model, folder: _write_text(model, folder / "vectors.txt", _header(model), " "),
    "binary": _binary,
    "glove": lambda model, folder: _write_text(model, folder / "vectors.glove.txt", "", " "),
    "parquet": _parquet,
    "projector": _projector,
}
