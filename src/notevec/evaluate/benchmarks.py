"""Reading benchmarks: the catalogue's, and users' own."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import permutations
from pathlib import Path
from typing import Any

from notevec.config.corpus import TableFile
from notevec.errors import UserError
from notevec.evaluate.items import Items
from notevec.notes.delimited import HEADER_SEARCH
from notevec.notes.files import JSON, PARQUET, format_of
from notevec.notes.formats import read_grid, reading
from notevec.notes.names import column_key, folded
from notevec.notes.sources import named_cells, table_with
from notevec.notes.table import cell_text
from notevec.notes.textfile import open_text

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_SCORE_NAME = re.compile("score|mean|rating|sim|value", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def read_benchmark(kind: str, path: Path, columns: Sequence[str] = ()) -> Items:
    readers: dict[str, tuple[Callable[[Path], Items], str]] = {
        "pairs": (partial(_read_pairs, columns=columns), "term, term, score"),
        "analogies": (_read_analogies, "relation, source, target"),
        "odd-one-out": (_read_odd_ones, "term1, term2, ..., odd"),
        "retrieval": (_read_related, "term, related"),
    }
    read, shape = readers[kind]
    with reading(path):
        benchmark = read(path)
    if not benchmark.rows:
        raise UserError(f"{path.name} holds no {kind} items; give it the columns {shape}")
    return benchmark


def _read_related(path: Path) -> Items:
    return Items.of("retrieval", [cells for _, cells in named_cells(path, "term", "related")])


def _read_odd_ones(path: Path) -> Items:
    table, items = table_with(path, TableFile(), ["odd"]), []
    odd = table.place("odd")
    others = [place for place, name in enumerate(table.columns) if column_key(name).startswith("term")]
    for number, row in table.rows:
        terms = [cell_text(row[place]).strip() for place in [*others, odd]]
        items.append([term for term in terms if term])
        if len(items[-1]) < 3 or not terms[-1]:
            raise UserError(
                f"{path.name}, row {number}: expected two terms or more, and the odd one; mend or remove the row"
            )
    return Items.of("odd-one-out", items)


def _cells(row: Sequence[Any]) -> list[str]:
    cells = [cell_text(cell).strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_pair(row: Sequence[Any]) -> bool:
    cells = _cells(row)
    return len(cells) >= 3 and _NUMBER.fullmatch(cells[2]) is not None


def _named_places(row: Sequence[Any]) -> list[int]:
    """Of the two terms and the score, if this is a header that names them."""
    keys = [column_key(cell) for cell in _cells(row)]
    terms = [place for place, key in enumerate(keys) if re.fullmatch(r"(term|word)[12ab]?", key)]
    scores = [place for place, key in enumerate(keys) if _SCORE_NAME.search(key)]
    return (
        [*sorted(terms, key=keys.__getitem__), scores[0]]
        if len(terms) == 2 and scores and (len(scores) == 1 or 2 not in scores)
        else []
    )


def _pair_rows(path: Path, columns: Sequence[str]) -> list[tuple[int, list[str]]]:
    if columns or format_of(path) in JSON + PARQUET:
        table = table_with(path, TableFile(), columns)
        places = [table.place(name) for name in columns] or range(len(table.columns))
        return [(number, _cells([row[place] for place in places])) for number, row in table.rows]
    grid = list(read_grid(path, TableFile(), lambda row: _is_pair(row) or bool(_named_places(row))))
    for at, (_, row) in enumerate(grid[:HEADER_SEARCH]):
        if (named := _named_places(row)) and named != [0, 1, 2]:
            grid = [(number, [row[place] for place in named if place < len(row)]) for number, row in grid[at:]]
            break
    rows = [(number, _cells(row) or [""]) for number, row in grid]
    rows = [(number, cells) for number, cells in rows if not cells[0].startswith("#")]
    first = next((at for at, (_, cells) in enumerate(rows) if _is_pair(cells)), len(rows))
    above = [at for at in range(first) if len(rows[at][1]) >= 3]
    # Titles may stand above the header; below it, a row without a score is a mistake.
    top = next((at for at in above if _SCORE_NAME.search(rows[at][1][2])), above[-1] if above else None)
    header, body = ([], rows[first:]) if top is None else (rows[top][1], rows[top + 1 :])
    for number, cells in body:
        if len(cells) == 4 and cells[2].isdigit() and cells[3].isdigit() and len(header) < 4:
            raise UserError(
                f"{path.name}, row {number}: the score may be split at a decimal comma; use a point, or add a header"
            )
    return [(number, cells) for number, cells in body if cells != header] if first < len(rows) else []


def _read_pairs(path: Path, columns: Sequence[str]) -> Items:
    rows = _pair_rows(path, columns)
    for number, cells in rows:
        if not (_is_pair(cells) and cells[0] and cells[1]):
            raise UserError(f"{path.name}, row {number}: expected a term, a term and a number; mend or remove the row")
    scores = [cells[2] for _, cells in rows]
    commas = [(number, cells[2]) for number, cells in rows if "," in cells[2]]
    if commas and (
        any("." in score for score in scores)
        or (len(commas) < len(scores) and all(_THOUSANDS.fullmatch(score) for _, score in commas))
    ):
        raise UserError(
            f"{path.name}, row {commas[0][0]}: the comma in {commas[0][1]} could mark decimals or thousands; "
            "write every score with a decimal point and without thousands"
        )
    return Items.of("pairs", [cells[:2] for _, cells in rows], [float(score.replace(",", ".")) for score in scores])


def _read_analogies(path: Path) -> Items:
    """Questions as word2vec writes them (`: section`, then four words a line), or a table of related pairs."""
    if format_of(path) != ".txt":
        return _ask_all_questions(path)
    section, items, sections = "questions", [], []
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if line.startswith(":"):
                section = line[1:].strip()
            elif len(line.split()) == 4:
                items.append(line.split())
                sections.append(section)
            elif line.strip():
                raise UserError(
                    f"{path.name}, row {number}: expected four words or ': section'; mend or remove the row"
                )
    return Items.of("analogies", items, sections=sections)


def read_relations(path: Path) -> dict[str, list[tuple[str, str]]]:
    relations: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for _, (relation, source, target) in named_cells(path, "relation", "source", "target"):
        relations[spellings.setdefault(folded(relation), relation)][source, target] = None
    return {relation: list(pairs) for relation, pairs in relations.items()}


def _ask_all_questions(path: Path) -> Items:
    """From m pairs of a relation, the m(m - 1) questions, but for those whose two pairs share a term."""
    questions = [
        (relation, [*one, *other])
        for relation, pairs in read_relations(path).items()
        for one, other in permutations(pairs, 2)
        if len({*one, *other}) == 4
    ]
    return Items.of("analogies", [item for _, item in questions], sections=[relation for relation, _ in questions])
