"""A job's arguments and what its result depends on, and how a job reports a user's mistake."""

import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, is_dataclass
from pathlib import Path
from typing import Any

from notevec.errors import UserError
from notevec.files import short_hash, write_text

ERROR_PREFIX = "notevec: "


def _plain(value: Any) -> Any:
    """As JSON, keeping the order of mappings where a setting's order matters no more than a list's."""
    if hasattr(value, "model_dump"):
        return _plain(value.model_dump())
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.as_posix() if isinstance(value, Path) else value


@dataclass(frozen=True, repr=False)
class Job:
    """The arguments may hold paths, ids and queries, so only their hash is ever shown or recorded."""

    modules: tuple[str, ...]
    arguments: dict[str, Any]
    # What decides the result, where that is not just the arguments: a file counts by its content, not its path.
    depends_on: Any = field(default=None)

    @property
    def settings(self) -> str:
        return short_hash(_plain(self.arguments if self.depends_on is None else self.depends_on), 16)

    def __repr__(self) -> str:
        return "hidden"

    def run(self, function: Callable[..., None], log: str) -> None:
        """A user's mistake becomes one line in the log and exit status 2; a bug stays a traceback."""
        write_text(Path(log), "")
        try:
            function(**self.arguments)
        except UserError as error:
            write_text(Path(log), f"{ERROR_PREFIX}{error}\n")
            sys.exit(2)
