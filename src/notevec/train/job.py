"""Training one model of the grid from files to files."""

import fcntl
import resource
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import numpy as np

from notevec.config.methods import Method
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.storage import load_model, save_model
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.files import read_json, write_json
from notevec.train.result import Diverged, Trained, check_weights

_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def load_corpus(folder: Path, min_count: int) -> TokenCorpus:
    corpus = TokenCorpus.load(folder)
    if corpus.vocabulary_size(min_count) < 2:
        raise UserError(
            f"corpus '{folder.name}' has fewer than 2 words that occur {min_count} times; lower min_count, or add notes"
        )
    if len(corpus.offsets) > len(corpus.tokens):
        raise UserError(f"corpus '{folder.name}' has no two words in one context; check columns.text and clean.context")
    return corpus


def warm_up(trainer: str) -> None:
    """Compile a trainer's kernels, or load them from the cache, by training on a few tokens."""
    module = import_module(trainer)
    if hasattr(module, "warm_up"):
        module.warm_up(TokenCorpus(["a", "b"], np.array([5, 5]), np.arange(10, dtype=np.int32) % 2, np.array([0, 10])))


def _warm_up_in_turn(trainer: str, record: Path) -> None:
    """Until a trainer has been compiled, its jobs wait for the first and do not each compile."""
    with record.open("a+") as compiled:
        compiled.seek(0)
        if trainer not in compiled.read().split():
            with suppress(OSError):  # some cluster file systems have no locks
                fcntl.flock(compiled, fcntl.LOCK_EX)
        warm_up(trainer)
        compiled.seek(0)
        if trainer not in compiled.read().split():
            print(trainer, file=compiled)


def train_model(
    *, trainer: str, corpus_folder: Path, prepared: Path | None, start: Path | None, settings: Method, seed: int,
    folder: Path,
) -> None:  # fmt: skip
    """`prepared` is what an earlier step made: co-occurrences, a parse, labels, or another Python's vectors.

    `start` is the vectors of a model to start from.
    """
    corpus = load_corpus(corpus_folder, settings.min_count)
    extra = [np.load(prepared, mmap_mode="r")] if prepared else []
    extra += [load_model(start.parent)] if start else []
    _warm_up_in_turn(trainer, folder.parents[2] / "compiled.txt")
    began = time.perf_counter()
    try:
        with np.errstate(all="ignore"):
            trained, status, reason = import_module(trainer).train(corpus, settings, seed, *extra), "ok", ""
        check_weights(trained.embedding)
    except Diverged as failure:
        trained = Trained(Embedding([], np.empty((0, settings.vector_size), np.float32)), [])
        status, reason = "failed", str(failure)
    except MemoryError:
        raise UserError(f"{folder.parent.name} does not fit in memory; lower vector_size, or raise min_count") from None
    seconds = time.perf_counter() - began
    description = {
        "corpus": corpus_folder.name,
        "parameters": settings.model_dump(),
        "seed": seed,
        "status": status,
        "reason": reason,
        "losses": [float(f"{loss:.5g}") for loss in trained.losses],
        "cleaning": read_json(corpus_folder / "cleaning.json"),
    }
    for stale in folder.glob("*.npy"):
        stale.unlink()  # someone may have it mapped, and would crash if it were written over
    save_model(folder, trained.embedding, description)
    for name, array in trained.extras.items():
        np.save(folder / f"{name}.npy", array)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if settings.engine == "glove-python":  # it trained in a process of its own
        seconds, peak = float(extra[0]["seconds"]), int(extra[0]["peak"])
    write_json(folder / "timing.json", {"train_seconds": round(seconds, 3), "peak_mb": round(peak / _MAXRSS_PER_MB)})
