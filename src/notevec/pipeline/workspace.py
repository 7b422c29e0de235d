"""Keeping work/ private, and results/ free of what the study no longer asks for."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from notevec.files import read_lines, write_lines
from notevec.layout import Layout

MANIFEST = ".outputs"
_THREAD_LIMITS = [f"{name}_NUM_THREADS" for name in ("NUMBA", "OMP", "OPENBLAS", "MKL")] + ["VECLIB_MAXIMUM_THREADS"]


def make_private(folder: Path) -> None:
    """For its owner alone, and invisible to git wherever it lies."""
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    if not (folder / ".gitignore").exists():
        write_lines(folder / ".gitignore", ["*"])


def prepare_work(layout: Layout) -> None:
    # A work/ that was there before may hold the user's own files, so only the study's part of it is changed.
    if not layout.work.parent.exists():
        make_private(layout.work.parent)
    make_private(layout.work)


def job_environment(layout: Layout) -> dict[str, str]:
    """One job is one thread, which is what makes it repeat. Without a writable home, kernels are kept in work/."""
    cache = user_cache_path("notevec")
    writable = os.access(next(folder for folder in (cache, *cache.parents) if folder.exists()), os.W_OK)
    kernels = (
        {}
        if writable or "NUMBA_CACHE_DIR" in os.environ
        else {"NUMBA_CACHE_DIR": str(layout.work.absolute() / "kernels")}
    )
    return kernels | dict.fromkeys(_THREAD_LIMITS, "1")


def machine_megabytes() -> int:
    """Nine tenths of the machine's memory, or of its container's."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return int(0.9 * min(limits) / 2**20)


def prune_results(layout: Layout, wanted: Iterable[Path]) -> None:
    """Remove what an earlier run wrote and this one does not. Only a file in the manifest is ever removed."""
    manifest, root = layout.results / MANIFEST, layout.results.resolve()
    names = sorted(
        path.relative_to(layout.results).as_posix() for path in wanted if path.is_relative_to(layout.results)
    )
    for name in set(read_lines(manifest) if manifest.exists() else ()) - set(names):
        if (root / name).resolve().is_relative_to(root) and (root / name).is_file():
            (root / name).unlink()
    write_lines(manifest, names)
