"""Downloading: the only code that opens the network for files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pooch

from notevec.datasets.catalogue import Dataset
from notevec.errors import UserError


def fetch(datasets: Iterable[Dataset], folder: Path) -> Iterator[str]:
    """Get each file that is missing or damaged, and yield the name of each dataset as it is whole."""
    pooch.get_logger().setLevel("WARNING")
    for dataset in datasets:
        for download in dataset.downloads:
            try:
                pooch.retrieve(download.url, f"sha256:{download.sha256}", fname=download.name, path=folder)
            except ValueError:
                raise UserError(
                    f"{download.url} is not the file that the catalogue lists (its SHA-256 differs), and was "
                    "discarded; check for a proxy that rewrites downloads"
                ) from None
            except OSError as error:
                raise UserError(
                    f"could not get {download.name} into {folder} ({type(error).__name__}); without a network, "
                    "fetch on another machine, copy its data folder here and point NOTEVEC_DATA at it"
                ) from None
        yield dataset.name
