"""Living through crashes: one run of a study at a time, no job that outlives its run, and no damaged file in use."""

import errno
import fcntl
import os
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from notevec.errors import UserError
from notevec.files import is_as_sealed

DISK_FULL = "the disk is full; free some space and run the same command again, which keeps what is finished"
_RUN_ID = "NOTEVEC_RUN_PID"
_LITTLE_ROOM = 2**20  # bytes


def _lock(path: Path, mode: int) -> int | None:
    """The system lifts such a lock when its process ends, however it ends. None if another holds it."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, mode)
    except BlockingIOError:
        os.close(descriptor)
        return None
    except OSError:
        pass  # some cluster file systems have no locks
    return descriptor


def is_disk_full(folder: Path, error: BaseException | None = None) -> bool:
    """Libraries report a failed write in many ways, so the disk itself is asked too."""
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or shutil.disk_usage(folder).free < _LITTLE_ROOM
    )


def begin_run(work: Path, *, is_local: bool) -> None:
    """Hold the study until this process ends, once the last run's jobs have gone."""
    if _lock(work / "run.lock", fcntl.LOCK_EX | fcntl.LOCK_NB) is None:
        raise UserError(f"another run of '{work.name}' is still going in this folder; wait for it, or stop it")
    if (jobs := _lock(work / "jobs.lock", fcntl.LOCK_EX | fcntl.LOCK_NB)) is None:
        print("notevec: waiting for the jobs of an earlier run to end", file=sys.stderr)
        jobs = _lock(work / "jobs.lock", fcntl.LOCK_EX)
    assert jobs is not None
    os.close(jobs)
    os.environ[_RUN_ID] = str(os.getpid()) if is_local else ""


def join_run(work: Path) -> None:
    """For a job. A local one ends with its run, since nobody would record what it wrote."""

    def end_if_orphaned() -> None:
        with suppress(PermissionError):
            try:
                os.kill(int(os.environ[_RUN_ID]), 0)
            except ProcessLookupError:
                os._exit(1)

    def watch() -> None:
        while True:
            time.sleep(0.3)
            end_if_orphaned()

    _lock(work / "jobs.lock", fcntl.LOCK_SH)
    if os.environ.get(_RUN_ID):
        end_if_orphaned()
        threading.Thread(target=watch, daemon=True).start()


def discard_damaged(outputs: Iterable[Path], *, really: bool) -> Iterator[str]:
    """Remove each output whose folder has lost a file or part of one, so that its job runs again."""
    for output in outputs:
        if output.exists() and not is_as_sealed(output.parent):
            if really:
                output.unlink()
            yield f"{output.parent} is damaged, so a run makes it again"
