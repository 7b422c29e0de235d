"""A table's rows as notes: filtered, counted, and with their columns in fixed roles."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from notevec.config.corpus import Columns, CorpusKind, Filter
from notevec.errors import UserError
from notevec.notes.names import CODE_SYSTEM_NAMES, ROLE_NAMES
from notevec.notes.table import NOTE_LIMIT, Table, cell_key, cell_text

KEYS = ("id", "patient", "visit", "date", "doctor")
LABEL = "label:"  # the prefix of a label's column
SECTION_START, SECTION_NAME_END = "\x1e", "\x1f"  # around the name of a section that came as a column
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))


def row_filter(table: Table, where: Filter) -> Callable[[Sequence[Any]], bool]:
    tests = [(table.place(name), {cell_key(value).casefold() for value in kept}) for name, kept in where.items()]
    return lambda row: all(cell_key(row[place]).casefold() in kept for place, kept in tests)


def split_codes(cell: Any) -> list[str]:
    return re.findall(r"""[^\s,;|'"\[\]{}]+""", cell_text(cell))


def code_reader(table: Table, codes: str, system: str | None) -> Callable[[Sequence[Any]], list[str]]:
    """A row's codes, each as `system:code` if a column says which system it is of."""
    at = table.place(codes)
    system_at = table.place(system) if system else table.find_any(CODE_SYSTEM_NAMES)

    def read(row: Sequence[Any]) -> list[str]:
        name = "" if system_at is None else cell_key(row[system_at])
        return [f"{name}:{code}" if name else code for code in split_codes(row[at]) if cell_key(code)]

    return read


def _with_code_columns(table: Table, columns: Columns) -> Columns:
    """A table of codes needs its columns named only where they have unusual names."""
    places = {role: table.find_any(ROLE_NAMES[role]) for role in ("codes", "patient", "visit", "date")}
    found = {role: table.columns[place] for role, place in places.items() if place is not None}
    return Columns.model_validate({"codes": "code"} | found | columns.model_dump(exclude_none=True))


def _plain(cell: Any) -> str:
    """Text with one kind of line end, and without the control characters that we use as marks."""
    text = cell_text(cell)
    data = text.encode(errors="replace")
    if (not text.isascii() and data.count(b"?") != text.count("?")) or len(data.translate(None, _CONTROL_BYTES)) < len(
        data
    ):
        text = _CONTROLS.sub(" ", text)
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).strip()


def count_words(text: str) -> int:
    return len(text.encode().split())


def notes_of(
    table: Table, columns: Columns, where: Filter, kind: CorpusKind, dropped: Counter[tuple[str, str]]
) -> Iterator[dict[str, Any]]:
    """Each kept row as a note. `dropped` counts the notes and tokens that each step took."""
    columns = _with_code_columns(table, columns) if kind == "codes" else columns
    texts = [table.place(name) for name in columns.text_columns if kind != "codes"]
    read_codes = code_reader(table, columns.codes, columns.code_system) if columns.codes else None
    marks = (
        [f"{SECTION_START}{name}{SECTION_NAME_END}" for name in columns.text] if isinstance(columns.text, dict) else []
    )
    named = {role: table.place(name) for role in (*KEYS, "specialty") if (name := getattr(columns, role))}
    # A patient column is used even when the study leaves it out: the privacy threshold counts patients.
    unnamed = {"id": table.find("id"), "patient": table.find("patient")}
    places = {role: place for role, place in unnamed.items() if place is not None} | named
    keys = [(role, places.get(role)) for role in KEYS]
    labels = {f"{LABEL}{name}": table.place(column) for name, column in columns.labels.items()}
    labels |= {"specialty": places["specialty"]} if "specialty" in places else {}
    in_error, is_wanted = table.find("iserror"), row_filter(table, where)

    for number, row in table.rows:
        parts = [_plain(row[place]) for place in texts]
        if sum(map(len, parts)) > NOTE_LIMIT:
            raise UserError(
                f"{table.origin}, row {number}: the note is over the limit of {NOTE_LIMIT:,} characters; split it"
            )
        codes = read_codes(row) if read_codes else []
        if in_error is not None and cell_key(row[in_error]).lower() in ("1", "true"):
            step = "marked_as_error"
        elif where and not is_wanted(row):
            step = "where"
        elif not (any(parts) or (codes and kind != "text")):
            step = "empty"
        else:
            note: dict[str, Any] = {role: "" if place is None else cell_key(row[place]) for role, place in keys}
            note |= {name: [value] if (value := cell_key(row[place])) else [] for name, place in labels.items()}
            note["codes"] = codes
            note["text"] = "".join(map(str.__add__, marks, parts)) if marks else "\n\n".join(filter(None, parts))
            yield note | {"origin": table.origin, "row": number}
            continue
        dropped[step, "notes"] += 1
        dropped[step, "tokens"] += len(codes) if kind == "codes" else sum(map(count_words, parts))
