"""Our own small files, written the same way on every platform."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_SEAL = ".sizes.json"
FORMULA = re.compile(r"'*[=+\-@\t\r]")  # a cell that starts so gets an apostrophe in our tables


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join(f"{line}\n" for line in lines))


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def canonical(value: Any) -> str:
    """One spelling for equal settings, whatever the order of their keys."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def short_hash(value: Any, length: int = 12) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()[:length]


def seal(folder: Path) -> None:
    """Record the size of each file in a finished folder."""
    sizes = {path.name: path.stat().st_size for path in folder.iterdir() if path.is_file() and path.name[0] != "."}
    write_json(folder / _SEAL, sizes)


def is_as_sealed(folder: Path) -> bool:
    try:
        return all((folder / name).stat().st_size == size for name, size in read_json(folder / _SEAL).items())
    except (OSError, ValueError):
        return False


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
