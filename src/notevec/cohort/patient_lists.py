"""Users' lists of patients."""

from pathlib import Path

from notevec.config.corpus import TableFile
from notevec.errors import UserError
from notevec.notes.formats import read_grid, reading
from notevec.notes.names import ROLE_NAMES, column_key
from notevec.notes.table import cell_key, yes_or_no

_HEADERS = [column_key(name) for name in f"{ROLE_NAMES['patient']} patients id".split()]
_CASE_HEADERS = ("case", "iscase", "label")


def read_patients(path: Path) -> dict[str, bool]:
    """Ids, alone or in a column such as `patient`. A column `case` says which are cases; without it all are."""
    with reading(path):
        grid = read_grid(path, TableFile(), lambda row: any(column_key(cell_key(cell)) in _HEADERS for cell in row))
        rows = [(number, [cell_key(cell) for cell in row]) for number, row in grid]
    headers = [[column_key(cell) for cell in cells] for _, cells in rows[:10]]
    found = [at for at, keys in enumerate(headers) if set(keys) & set(_HEADERS)]
    place, case_place = 0, None
    if found:
        at = max(found, key=lambda at: (sum(map(bool, headers[at])), at))  # a title may be a column's bare name
        place = next(headers[at].index(name) for name in _HEADERS if name in headers[at])
        case_place = next((headers[at].index(name) for name in _CASE_HEADERS if name in headers[at]), None)
        rows = [(number, cells + [""] * len(headers[at])) for number, cells in rows[at + 1 :]]
    elif any(any(cells[1:]) for _, cells in rows):
        raise UserError(f"{path.name} has several columns and no header; head the ids `patient`")
    patients: dict[str, bool] = {}
    for number, cells in rows:
        is_case = True if case_place is None else yes_or_no(cells[case_place], f"{path.name}, row {number}")
        if cells[place] and is_case is not None and patients.setdefault(cells[place], is_case) != is_case:
            raise UserError(f"{path.name}, row {number}: an earlier row says the opposite of this patient; keep one")
    if not patients:
        raise UserError(f"{path.name} lists no patient; give it a column `patient`, with an id in each row")
    return patients
