"""What code a result depends on, found from the imports so that nobody has to keep a list."""

import ast
import hashlib
import re
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
_DATA_FILE = re.compile(r'Path\(__file__\)\.with_name\("([\w.-]+)"\)')
# Settings reach a job already resolved, and the wording of an error changes no result.
_WITHOUT_EFFECT = ("notevec.config", "notevec.errors", "notevec.fingerprint", "notevec.progress")
_DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "umap": "umap-learn",
    "yaml": "pyyaml",
    "PIL": "pillow",
    "Bio": "biopython",
}


def _source(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _text(module: str) -> str:
    return _source(module).read_text(encoding="utf-8")


def _imports(module: str) -> set[str]:
    found = set()
    for parent, names, plain in _IMPORT.findall(_text(module)):
        found.add(parent or plain)
        found.update(f"{parent}.{name}" for name in re.findall(r"\w+", names))
    return found


@cache
def _closure(*modules: str) -> tuple[list[str], list[str]]:
    """Our modules and the libraries that `modules` import, directly or not."""
    ours, libraries, waiting = set(), set(), list(modules)
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if top != "notevec":
            libraries.add(top)
        elif name not in ours and not name.startswith(_WITHOUT_EFFECT) and _source(name).is_file():
            ours.add(name)
            waiting.extend(_imports(name))
    return sorted(ours), sorted(libraries - sys.stdlib_module_names)


def imported_sources(module: str) -> list[Path]:
    return [_source(name) for name in _closure(module)[0]]


@cache
def library_version(import_name: str) -> str:
    try:
        return metadata.version(_DISTRIBUTIONS.get(import_name, import_name))
    except metadata.PackageNotFoundError:
        return "not installed"


@cache
def _meaning(module: str) -> bytes:
    """A module's syntax tree and data files: a new comment or line break should retrain nothing."""
    text = _text(module)
    data = [_source(module).with_name(name).read_bytes() for name in _DATA_FILE.findall(text)]
    return hashlib.sha256(b"".join([ast.dump(ast.parse(text)).encode(), *data])).digest()


@cache
def fingerprint(*modules: str) -> str:
    """A short hash of the code, data files and library versions behind `modules`."""
    ours, libraries = _closure(*modules)
    parts = [_meaning(name) for name in ours] + [library_version(name).encode() for name in libraries]
    return hashlib.sha256(b"\n".join(parts)).hexdigest()[:16]
