"""The numbered sheets that a reviewer marks. None is ever overwritten, and those that were changed hold the marks."""

import re
from pathlib import Path

from notevec.files import file_sha256, read_lines, write_lines
from notevec.notes.files import TABLES, format_of

_LEDGER = ".written"  # the hashes of our own files, as we wrote them
_ROUND = re.compile(r"round-(\d+)")


def _written(folder: Path) -> list[str]:
    return read_lines(folder / _LEDGER) if (folder / _LEDGER).exists() else []


def _number(path: Path) -> int:
    return int(found[1]) if (found := _ROUND.match(path.name)) else 0


def _sheets(folder: Path) -> list[Path]:
    """Whatever a person saved there, without a spreadsheet's lock files; the oldest round first."""
    files = (path for path in folder.glob("[!.~]*") if format_of(path) in (*TABLES, ".ris"))
    return sorted(files, key=lambda path: (_number(path) or float("inf"), path.name))


def marked_sheets(folder: Path) -> list[Path]:
    written = _written(folder)
    return [path for path in _sheets(folder) if file_sha256(path) not in written]


def publish(drafts: list[Path], folder: Path) -> Path:
    """Move the drafts in as the next round, unless the last round is just the same. Return the first's place."""
    last = max(map(_number, _sheets(folder)), default=0)
    hashes = [file_sha256(draft) for draft in drafts]
    places = [folder / f"round-{last}{draft.suffix}" for draft in drafts]
    if hashes != [file_sha256(place) for place in places if place.exists()]:
        places = [folder / f"round-{last + 1}{draft.suffix}" for draft in drafts]
        write_lines(folder / _LEDGER, [*_written(folder), *hashes])
    for draft, place in zip(drafts, places, strict=True):
        if place.exists():
            draft.unlink()
        else:
            draft.replace(place)
    return places[0]
