"""The content of users' files as hashes, so that a touched file reruns nothing and a swapped one does."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from notevec.errors import UserError, without_home
from notevec.files import file_sha256, read_json, short_hash, write_json


class InputHashes:
    """Remembers each file's hash for as long as its size and dates stay the same."""

    def __init__(self, cache: Path) -> None:
        self._cache, self._changed = cache, False
        self._known: dict[str, list[str]] = {}
        with suppress(OSError, ValueError):
            self._known = read_json(cache)

    def of(self, paths: Iterable[Path]) -> str:
        """The SHA-256 of one file; for several, a hash of their names and hashes."""
        hashes = [(path.name, self._of_file(path)) for path in paths]
        return hashes[0][1] if len(hashes) == 1 else short_hash(hashes, 64)

    def _of_file(self, path: Path) -> str:
        try:
            status = path.stat()
            # The change time also gives away a file of the same size whose date was set back.
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            if self._known.get(str(path), [""])[0] != stamp:
                self._known[str(path)], self._changed = [stamp, file_sha256(path)], True
        except OSError as error:
            raise UserError(
                f"{without_home(path)} cannot be opened ({error.strerror}); correct the path, which starts at the "
                "folder that the run is in"
            ) from None
        return self._known[str(path)][1]

    def save(self) -> None:
        if self._changed:
            draft = self._cache.with_suffix(f".{os.getpid()}")
            write_json(draft, self._known)
            draft.replace(self._cache)
