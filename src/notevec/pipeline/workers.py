"""Each job in a process of its own, forked from a worker that has already imported what earlier jobs needed.

Starting Python and importing numba or pandas would otherwise take longer than most jobs do.
"""

import signal
import sys
import warnings
from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection
from pathlib import Path
from subprocess import CalledProcessError, Popen

from notevec.pipeline.job import Job


class Workers:
    """As many as there have been jobs at once. They end when the run does, since its pipes then close."""

    def __init__(self, script: Path, work: Path) -> None:
        self._script, self._work = script, work
        self._idle: dict[str, list[tuple[Popen[bytes], Connection]]] = defaultdict(list)

    def _start(self, python: str) -> tuple["Popen[bytes]", Connection]:
        ours, theirs = Pipe()
        with theirs:
            command = [python, str(self._script), str(theirs.fileno()), *sys.path]
            return Popen(command, pass_fds=[theirs.fileno()]), ours

    def run(self, job: Job, log: str, environment: str | None) -> None:
        """Wait for the job, and raise if it fails. `environment` is a conda environment's folder."""
        python = f"{environment}/bin/python" if environment else sys.executable
        try:
            process, pipe = self._idle[python].pop()
        except IndexError:
            process, pipe = self._start(python)
        try:
            pipe.send((job, log, self._work))
            status = pipe.recv()
            self._idle[python].append((process, pipe))
        except (EOFError, ConnectionError):
            status = process.wait()
            raise CalledProcessError(status, job.function) from None
        if status:
            raise CalledProcessError(status, job.function)


def _preload(job: Job) -> None:
    with suppress(Exception):  # the job meets the same error, and reports it
        for module in job.modules:
            import_module(module)
        if "numba" in sys.modules:  # it fills its registries on first use, which is as slow as importing it
            import_module("numba.core.registry").cpu_target.target_context.refresh()


def serve(descriptor: int) -> None:
    """The worker itself runs no job, so nothing that one job does can reach the next."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback for Ctrl-C
    # The only other thread is that of Arrow's allocator, which is made for forks.
    warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
    with Connection(descriptor) as pipe, suppress(EOFError, ConnectionError):
        while True:
            job, log, work = pipe.recv()
            _preload(job)
            process = get_context("fork").Process(target=_run, args=(pipe, job, log, work), name=job.function)
            process.start()
            process.join()
            pipe.send(process.exitcode)


def _run(pipe: Connection, job: Job, log: str, work: Path) -> None:
    pipe.close()  # so that the run notices if the worker is killed
    job.run(log, work)
