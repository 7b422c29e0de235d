"""A user's list of terms: phrases to join, synonyms to merge, and categories."""

from pathlib import Path
from typing import NamedTuple

from notevec.config.corpus import TableFile
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.errors import UserError
from notevec.files import FORMULA
from notevec.notes.formats import read_grid, reading
from notevec.notes.names import column_key
from notevec.notes.table import cell_text

_HEADERS = {"term": 0, "terms": 0, "word": 0, "words": 0, "concept": 1, "category": 2}


class Entry(NamedTuple):
    row: int
    term: str
    concept: str
    category: str


def _unguarded(cell: str) -> str:
    """A list may be one of our own tables."""
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def read_terms(path: Path) -> list[Entry]:
    """Columns term, concept and category, the last two optional; without a header, in that order."""

    def is_header(cells: list[str]) -> bool:
        return any(_HEADERS.get(column_key(cell)) == 0 for cell in cells)

    with reading(path):
        grid = read_grid(path, TableFile(), lambda row: is_header([cell_text(cell) for cell in row]))
        rows = [(number, [_unguarded(cell_text(cell).strip()) for cell in row]) for number, row in grid]
    places = {0: 0, 1: 1, 2: 2}
    for at, (_, cells) in enumerate(rows[:10]):
        if is_header(cells) or {"concept", "category"} & set(map(column_key, cells[:3] * (at == 0))):
            places = {_HEADERS[key]: place for place, key in enumerate(map(column_key, cells)) if key in _HEADERS}
            rows = rows[at + 1 :]
            break
    entries = [
        Entry(
            number,
            *(cells[places[role]] if places.get(role, len(cells)) < len(cells) else "" for role in range(3)),
        )
        for number, cells in rows
    ]
    entries = [entry for entry in entries if entry.term]
    if not entries:
        raise UserError(f"{path.name} holds no terms; give it a column `term`, with a term in each row")
    return entries


def given_terms(given: str | dict[str, list[str]] | list[str]) -> list[Entry]:
    """As a study gives them: a file, terms by category, or terms alone."""
    if isinstance(given, str):
        return read_terms(Path(given).expanduser())
    categories = given if isinstance(given, dict) else {"": given}
    return [Entry(0, term, "", category) for category, terms in categories.items() for term in terms]


def add_terms(cleaner: Cleaner, path: Path) -> dict[str, str]:
    """Teach the cleaner the list's categories, and return its phrases with the token for each."""
    entries = read_terms(path)
    terms = cleaner.clean([entry.term for entry in entries])
    concepts = cleaner.clean([entry.concept or entry.term for entry in entries])
    phrases: dict[str, str] = {}
    for entry, term, concept in zip(entries, terms, concepts, strict=True):
        token = PHRASE_JOINER.join(concept or entry.concept.lower().split())
        if term and phrases.setdefault(" ".join(term), token) != token:
            raise UserError(
                f"{path.name}, row {entry.row}: once cleaned, an earlier row gives this term another concept; keep one"
            )
        if term and entry.category:
            cleaner.categories[token] = entry.category
    return {" ".join(concept): PHRASE_JOINER.join(concept) for concept in concepts if len(concept) > 1} | phrases
