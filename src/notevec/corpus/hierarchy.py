"""The tree above a corpus's codes: ICD's, or the user's own."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from notevec.corpus import icd
from notevec.errors import UserError
from notevec.files import read_json, write_json
from notevec.notes.names import folded
from notevec.notes.sources import named_cells

FILE = "hierarchy.json"
_LEVELS = {icd.ICD9: ["chapter", "category"], icd.ICD10: ["chapter", "block", "category"]}
_OWN_LEVELS = ["level 1", "level 2", "level 3"]


@dataclass
class Hierarchy:
    parents: dict[str, list[str]] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)
    is_own: bool = False

    @classmethod
    def of_icd(cls, tokens: Iterable[str]) -> "Hierarchy":
        tree = cls()
        for token in filter(icd.is_icd, tokens):
            path = icd.lineage(token)
            tree.titles |= {name: title for name, title in path if title}
            tree.parents |= {child: [parent] for (parent, _), (child, _) in pairwise(path)}
        return tree

    @classmethod
    def read(cls, path: Path, system: str | None) -> "Hierarchy":
        tree = cls(is_own=True)
        for _, names in named_cells(path, "child", "parent"):
            # A group may have a name, and no code.
            child, parent = (icd.identify(name, system) or folded(name).replace(" ", "_") for name in names)
            tree.parents[child] = sorted({*tree.parents.get(child, ()), parent} - {child})
        if any(node in tree.ancestors(node) for node in tree.parents):
            raise UserError(f"{path.name} makes a code its own ancestor; remove the row that closes the circle")
        return tree

    def save(self, folder: Path) -> None:
        write_json(folder / FILE, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> "Hierarchy":
        return cls(**read_json(folder / FILE))

    def ancestors(self, token: str) -> list[str]:
        """The nearest first."""
        found = list(self.parents.get(token, ()))
        for ancestor in found:
            found.extend(parent for parent in self.parents.get(ancestor, ()) if parent not in found)
        return found

    def path(self, token: str) -> list[str]:
        """From the top down to the token. Of several parents, the first in the alphabet counts."""
        parents = self.parents.get(token)
        return [*self.path(parents[0]), token] if parents else [token]

    def groups(self, token: str) -> dict[str, str]:
        """The token's group at each level that is scored."""
        levels = _OWN_LEVELS if self.is_own else _LEVELS.get(token.partition(":")[0], [])
        path = self.path(token)
        if self.is_own:  # a single root tells no codes apart
            path = path[len(self._roots) == 1 :]
        return dict(zip(levels, path, strict=False)) if token in self.parents else {}

    @cached_property
    def _roots(self) -> set[str]:
        return {parent for own in self.parents.values() for parent in own} - set(self.parents)
