"""Opening users' text files, gzipped or not, in the encodings that their tools save."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

import chardet

from notevec.errors import UserError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252", "cp1253"]


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def _encoding_of(path: Path) -> str:
    with open_bytes(path) as file:
        # ASCII says nothing about an encoding, so judge by the first block that holds more.
        blocks = iter(partial(file.readlines, 2**16), [])
        sample = next((text for text in map(b"".join, blocks) if not text.isascii() or b"\0" in text), None)
    if sample is None:
        return "utf-8"
    guess = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)
    # A few letters fit every code page, and 1252 is by far the commonest.
    return str(guess["encoding"]) if guess["confidence"] > 0.1 else "cp1252"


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
