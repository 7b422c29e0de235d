"""`notevec init`: a first study file, from a look at the notes."""

import json
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from notevec.config.corpus import TableFile
from notevec.errors import UserError
from notevec.notes.dates import parse_dates
from notevec.notes.files import TEXT_FILES, find_files, format_of
from notevec.notes.formats import read_table, reading
from notevec.notes.names import ROLE_NAMES, column_key, role_of
from notevec.notes.table import Table, cell_key, cell_text

_SAMPLE = 2_000  # rows
_PROSE_WORDS = 5
_IDENTIFYING = re.compile(r"name|address|street|mail|phone", re.IGNORECASE)
_TEMPLATE = """\
# Run with `notevec run {file}`; add -n to see first what it will cost.
name: {name}
corpora:
  notes:
    path: {path}
{columns}
    clean: {{preset: clinical, context: note}}  # context: sentence, section or note
    public: false  # true for published text only: it lets any word into results/
grid:  # a list is an axis
  - {{method: word2vec, architecture: [skipgram, cbow]}}
  - {{method: fasttext}}
  - {{method: glove}}
seeds: [1, 2, 3]
benchmarks:  # `notevec fetch` gets the optional ones
  - {{name: umnsrs-similarity, optional: true}}
  - {{name: umnsrs-relatedness, optional: true}}
  - clinical-analogy
  - ws353
  - google-analogy
"""


def _is_header(row: Sequence[Any]) -> bool:
    names = [name for name in map(cell_text, row) if name.strip()]
    return any(map(role_of, names)) or (
        len(names) > 1
        and all(re.fullmatch(r"[^\W\d][\w .-]{0,39}", name.strip()) and len(name.split()) < 4 for name in names)
    )


def _guess_columns(table: Table, rows: list[Sequence[Any]]) -> dict[str, Any]:
    if not _is_header(table.columns):
        raise UserError(f"{table.origin} has no header row; add one that names the columns")
    names = {column_key(name): name.strip() for name in table.columns}
    guess: dict[str, Any] = {}
    for role, usual in ROLE_NAMES.items():
        if found := [names[key] for key in map(column_key, usual.split()) if key in names]:
            guess[role] = found[0]
    filled = {
        name.strip(): [text for row in rows if (text := cell_text(row[place]).strip())]
        for place, name in enumerate(table.columns)
        if name.strip()
    }
    words = {name: sum(len(text.split()) for text in texts) / len(texts) for name, texts in filled.items() if texts}
    free = {
        name: count
        for name, count in words.items()
        if not _IDENTIFYING.search(name) and role_of(name) in (None, "text")
    }
    prose = [name for name, count in free.items() if count >= _PROSE_WORDS]
    is_redcap = any(key.endswith("complete") or key.startswith("redcap") for key in names)
    if prose and (is_redcap or guess.get("text") not in prose):
        guess["text"] = prose if len(prose) > 1 else prose[0]
    elif "text" not in guess:
        if max(free.values(), default=0) <= 1:
            raise UserError(f"no column of {table.origin} holds free text; name a file of notes")
        guess["text"] = max(free, key=free.__getitem__)
    return {"text": guess["text"]} | guess


def _describe_columns(paths: list[Path]) -> tuple[list[str], list[str]]:
    """Lines for the study file, and lines for the user."""
    if all(format_of(path) in TEXT_FILES for path in paths) and len(paths) > 1:
        return ["# Each file is a note. For a folder a patient, add `columns: {patient: folder}`."], [
            f"{len(paths):,} text files, each a note"
        ]
    for path in paths:
        with reading(path):
            table = read_table(path, TableFile(), _is_header)
            rows = [row for _, row in islice(table.rows, _SAMPLE)]
        if rows:
            break
    else:
        raise UserError(f"{table.origin} holds no rows; export it again")
    guess, hints = _guess_columns(table, rows), []
    if "date" in guess:
        try:
            parse_dates(list({cell_key(row[table.place(guess["date"])]) for row in rows}), None, lambda _: "")
        except UserError:
            hints.append(f"the dates in {guess.pop('date')} are unclear; to use them, set columns.date and date_order")
    if "patient" not in guess:
        hints.append("no patient column was recognised; name it, or the privacy threshold counts notes")
    if table.find("iserror") is not None:
        hints.append("notes that are marked as errors are dropped")
    lines = [f"  {role}: {json.dumps(column, ensure_ascii=False)}" for role, column in guess.items()]
    told = [f"{role}: {column if isinstance(column, str) else ', '.join(column)}" for role, column in guess.items()]
    return ["columns:  # guessed; check them", *lines, *(f"# Note: {hint}." for hint in hints)], told + hints


def write_starter(notes: str, output: Path) -> list[str]:
    """Write the study file, and return what was guessed."""
    if output.exists():
        raise UserError(f"{output.name} exists already; remove it, or choose another name with --output")
    lines, guesses = _describe_columns(find_files(notes))
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", output.stem).strip("-_")[:64] or "study"
    columns = "\n".join(f"    {line}" for line in lines)
    output.parent.mkdir(parents=True, exist_ok=True)
    text = _TEMPLATE.format(file=output.name, name=name, path=json.dumps(notes, ensure_ascii=False), columns=columns)
    output.write_text(text, encoding="utf-8")
    return guesses
