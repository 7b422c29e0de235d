"""A cleaned corpus as arrays: made once, and memory-mapped by every job."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notevec.files import read_lines, write_lines

PHRASE_JOINER = "_"


@dataclass(frozen=True)
class TokenCorpus:
    """Words are sorted by falling count, so the vocabulary for any `min_count` is a prefix of them."""

    words: list[str]
    counts: NDArray[np.int64]
    tokens: NDArray[np.int32]
    offsets: NDArray[np.int64]  # context c is tokens[offsets[c]:offsets[c + 1]]
    folder: Path | None = None  # where it was loaded from

    def __post_init__(self) -> None:
        # Numba compiles again for a writable array, and a mapped one never is.
        self.tokens.flags.writeable = self.offsets.flags.writeable = False

    def vocabulary_size(self, min_count: int) -> int:
        return int(np.count_nonzero(self.counts >= min_count))

    def vocabulary(self, min_count: int) -> list[str]:
        return self.words[: self.vocabulary_size(min_count)]

    def save(self, folder: Path) -> None:
        write_lines(folder / "words.txt", self.words)
        for name in ("counts", "tokens", "offsets"):
            np.save(folder / f"{name}.npy", getattr(self, name))

    @classmethod
    def load(cls, folder: Path) -> "TokenCorpus":
        arrays = [
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in ("counts", "tokens", "offsets")
        ]
        counts, tokens, offsets = arrays
        return cls(read_lines(folder / "words.txt"), counts, tokens, offsets, folder)
