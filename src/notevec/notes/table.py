"""What every reader returns: named columns and numbered rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from notevec.errors import UserError
from notevec.notes.names import column_key, folded, role_of

NOTE_LIMIT = 20_000_000  # characters; the longest real notes have well under a million
Rows = Iterator[tuple[int, Sequence[Any]]]


@dataclass(frozen=True)
class Table:
    origin: str  # how errors name it: a file's name without its folder
    columns: list[str]
    rows: Rows  # each with the number that the user's editor or spreadsheet shows

    def find(self, name: str) -> int | None:
        """A column's place, whatever its letter case and spacing."""
        places = [place for place, column in enumerate(self.columns) if column_key(column) == column_key(name)]
        if len(places) > 1:
            places = [place for place in places if self.columns[place].strip() == name]
            if len(places) != 1:
                raise UserError(f"{self.origin} has several columns named '{name}'; rename all but one")
        return places[0] if places else None

    def find_any(self, names: str) -> int | None:
        """The place of the first of these names that the table has."""
        return next((place for place in map(self.find, names.split()) if place is not None), None)

    def place(self, name: str) -> int:
        place = self.find(name)
        if place is not None:
            return place
        # A first row that is no header holds a patient's data, which a message may not show.
        if any(role_of(column) for column in self.columns):
            names = [column.strip() for column in self.columns if re.fullmatch(r"[\w .()#/-]{1,40}", column)]
            cure = f"name one of {', '.join(get_close_matches(name, names, 30, 0))} in the study file"
        else:
            cure = "check that it has a header row, and name the column in the study file"
        raise UserError(f"{self.origin} has no column '{name}'; {cure}")


def cell_text(value: Any) -> str:
    """Any cell as the text that a CSV file would hold."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | tuple):
        return ";".join(map(cell_text, value))
    return str(value)


def cell_key(value: Any) -> str:
    """A cell as an id or a label. pandas writes 12 as 12.0 in a column with gaps; leading zeros stay."""
    text = cell_text(value).strip()
    if text in ("NA", "NULL", "\\N"):
        return ""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


_ANSWERS = dict.fromkeys(["1", "true", "yes", "y", "x", "include", "included", "relevant", "case"], True)
_ANSWERS |= dict.fromkeys(["0", "false", "no", "n", "exclude", "excluded", "irrelevant", "control"], False)


def yes_or_no(value: Any, where: str) -> bool | None:
    """A decision as people type it; None for an empty cell."""
    text = folded(cell_key(value)).removesuffix(",0")
    if text and text not in _ANSWERS:
        raise UserError(f"{where}: the cell is neither yes nor no; write 1 or 0, or leave it empty")
    return _ANSWERS.get(text)


def is_blank(row: Sequence[Any]) -> bool:
    return not any(cell_text(cell).strip() for cell in row)
