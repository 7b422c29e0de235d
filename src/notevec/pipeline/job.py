"""A job's arguments and what its result depends on, and how a job reports a user's mistake."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, is_dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from notevec.errors import UserError
from notevec.files import seal, short_hash, write_text
from notevec.fingerprint import fingerprint
from notevec.pipeline.recovery import DISK_FULL, is_disk_full, join_run

ERROR_PREFIX = "notevec: "
OUT_OF_MEMORY = "a job ran out of memory; run the same command again, with fewer cores (-c) or a smaller model"


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return _plain(value.model_dump())
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.as_posix() if isinstance(value, Path) else value.isoformat() if isinstance(value, date) else value


@dataclass(frozen=True, repr=False)
class Job:
    """The arguments may hold paths, ids and queries, so only their hash is ever shown or recorded."""

    function: str  # module:name, imported by the job alone so that planning stays quick
    arguments: dict[str, Any]
    # What decides the result, where that is not just the arguments: a file counts by its content, not its path.
    depends_on: Any = None
    also_uses: tuple[str, ...] = ()  # modules that the function imports by name
    seals: Path | None = None  # a folder that is checked for damage before each run

    @cached_property
    def settings(self) -> str:
        return short_hash(_plain(self.arguments if self.depends_on is None else self.depends_on), 16)

    @property
    def modules(self) -> tuple[str, ...]:
        return self.function.partition(":")[0], *self.also_uses

    @property
    def code(self) -> str:
        return fingerprint(*self.modules)

    def __repr__(self) -> str:
        return "hidden"

    def call(self) -> None:
        if output := self.arguments.get("output"):
            output.parent.mkdir(parents=True, exist_ok=True)
        resolve_name(self.function)(**self.arguments)
        if self.seals:
            seal(self.seals)

    def run(self, log: str, work: Path) -> None:
        """A user's mistake becomes one line in the log and exit status 2; a bug stays a traceback."""
        try:
            join_run(work)
            write_text(Path(log), " " * 1000)  # room for a message, should the disk fill
            self.call()
            write_text(Path(log), "")
        except Exception as error:
            message = (
                DISK_FULL if is_disk_full(work, error) else OUT_OF_MEMORY if isinstance(error, MemoryError) else ""
            )
            if not (message or isinstance(error, UserError)):
                raise
            with suppress(OSError), Path(log).open("r+", encoding="utf-8") as file:
                file.write(f"{ERROR_PREFIX}{message or error}\n")
            sys.exit(2)


def mistake_in(logs: Iterable[str]) -> str | None:
    """The user's mistake that a failed job left in its log, if that is why it failed."""
    texts = (Path(log).read_text(encoding="utf-8") for log in logs if Path(log).exists())
    return next((text.strip() for text in texts if text.startswith(ERROR_PREFIX)), None)
