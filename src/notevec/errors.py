"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path


class UserError(Exception):
    """A mistake in the user's input: one line that names the cause and the cure, and quotes no note."""


def suggest(unknown: str, known: Iterable[str]) -> str:
    """The nearest known name as a question, or else all of them."""
    names = list(known)
    near = get_close_matches(unknown.lower(), names, n=1, cutoff=0.65)
    return f"did you mean '{near[0]}'?" if near else f"choose from {', '.join(names)}"


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise UserError(
            f"{module} is not installed; run `pip install '.[{extra}]'` in notevec's checkout, or add "
            f"[{extra}] to the command that installed notevec"
        )


def without_home(text: object) -> str:
    """A home folder's name is its owner's, so messages show it as ~."""
    home = str(Path.home()).rstrip("/")
    return str(text).replace(f"{home}/", "~/") if home else str(text)
