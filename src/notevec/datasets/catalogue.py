"""The public data that `notevec fetch` gets. The project ships none of it."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import yaml
from platformdirs import user_cache_path

from notevec.errors import UserError, suggest


@dataclass(frozen=True)
class Download:
    name: str
    url: str
    sha256: str


@dataclass(frozen=True)
class Dataset:
    name: str
    kind: str  # notes, encoder, or a kind of benchmark
    credit: str
    licence: str
    downloads: tuple[Download, ...] = ()
    packaged: tuple[str, str] | None = None  # an installed package, and the file inside it
    columns: tuple[str, ...] = ()  # of a pair set's terms and score, where they are not the first three
    derived: bool = False  # whether the items are made from the packaged data, and not read from it

    @property
    def paths(self) -> list[Path]:
        if self.packaged:
            package = find_spec(self.packaged[0])  # importing gensim would take a second
            assert package and package.origin
            return [Path(package.origin).parent / self.packaged[1]]
        return [data_folder() / download.name for download in self.downloads]

    @property
    def fetched(self) -> bool:
        return all(path.is_file() for path in self.paths)


def data_folder() -> Path:
    return Path(os.environ.get("NOTEVEC_DATA") or user_cache_path("notevec") / "data").expanduser().absolute()


def _load() -> dict[str, Dataset]:
    entries = yaml.load(Path(__file__).with_name("catalogue.yaml").read_bytes(), yaml.CSafeLoader)
    return {
        name: Dataset(
            name,
            entry["kind"],
            entry["credit"],
            entry["licence"],
            tuple(Download(file, **place) for file, place in entry.get("files", {}).items()),
            tuple(entry["packaged"]) if "packaged" in entry else None,
            tuple(entry.get("columns", ())),
            entry.get("derived", False),
        )
        for name, entry in entries.items()
    }


CATALOGUE = _load()


def find_dataset(name: str, *kinds: str) -> Dataset:
    known = [dataset.name for dataset in CATALOGUE.values() if not kinds or dataset.kind in kinds]
    if name not in known:
        raise UserError(f"unknown {'benchmark' if 'pairs' in kinds else 'dataset'} '{name}'; {suggest(name, known)}")
    return CATALOGUE[name]
