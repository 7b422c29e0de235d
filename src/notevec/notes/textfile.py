"""Opening users' text files, gzipped or not, in the encodings that their tools save."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

from charset_normalizer import from_bytes

from notevec.errors import UserError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def _encoding_of(path: Path) -> str:
    with open_bytes(path) as file:
        # ASCII says nothing about an encoding, so judge by the first block that holds more.
        blocks = iter(partial(file.readlines, 2**16), [])
        sample = next((text for text in map(b"".join, blocks) if not text.isascii() or b"\0" in text), b"")
    even = sample + b"\0" * (len(sample) % 2)  # UTF-16 may have been cut inside its line break
    matches = {match.encoding: match for match in from_bytes(even, cp_isolation=_ENCODINGS, threshold=1)}
    wide = [name for name in matches if name.startswith("utf_16") and sample.count(0) > len(sample) / 50]
    return wide[0] if wide else "utf_8_sig" if "utf_8" in matches or not sample else "cp1252"


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """The file as text, with every kind of line end read as a line feed."""
    try:
        with io.TextIOWrapper(open_bytes(path), encoding or _encoding_of(path)) as file:
            yield file
    except UnicodeDecodeError as error:
        raise UserError(
            f"{path.name} is not {error.encoding} text throughout; save it as UTF-8, or set `encoding`"
        ) from None
