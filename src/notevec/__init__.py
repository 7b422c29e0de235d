"""Word embeddings from clinical notes. The names below are imported when first used, since every job imports this."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from notevec.api.fitting import fit
    from notevec.api.model import Model, UnknownTerm
    from notevec.api.study import leaderboard, load, scores
    from notevec.api.transformer import NoteVectoriser
    from notevec.errors import UserError

__all__ = ["Model", "NoteVectoriser", "UnknownTerm", "UserError", "fit", "leaderboard", "load", "scores"]
_HOMES = {"Model": "api.model", "UnknownTerm": "api.model", "NoteVectoriser": "api.transformer", "fit": "api.fitting"}
_HOMES |= {"UserError": "errors"} | dict.fromkeys(["leaderboard", "load", "scores"], "api.study")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'notevec' has no attribute '{name}'")
    return getattr(import_module(f"notevec.{_HOMES[name]}"), name)
