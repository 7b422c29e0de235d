"""The tables behind a corpus: users' files and folders, a database, or a public dataset."""

import bz2
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from notevec.config.corpus import MIMIC_DEMO, SYNTHETIC, Columns, Source, TableFile
from notevec.errors import UserError
from notevec.notes.database import read_database
from notevec.notes.files import TEXT_FILES, find_files, format_of
from notevec.notes.formats import read_table, reading
from notevec.notes.names import ROLE_NAMES, column_key
from notevec.notes.table import NOTE_LIMIT, Rows, Table, cell_text
from notevec.notes.textfile import open_text

_DATASET_COLUMNS = {
    "mtsamples": Columns(text=["transcription"], specialty="medical_specialty"),
    "aci-bench": Columns(text=["note"], id="encounter_id"),
    "screening-abstracts": Columns(text=["title", "abstract"]),
}


def table_with(path: Path, options: TableFile, names: Iterable[str]) -> Table:
    """A file's table, whose header is the first row that holds one of `names`."""
    wanted = {column_key(name) for name in names}

    def is_header(row: Sequence[Any]) -> bool:
        return any(column_key(cell_text(cell)[:200]) in wanted for cell in row)

    with reading(path):
        table = read_table(path, options, is_header)

    def rows() -> Rows:
        with reading(path):
            yield from table.rows

    return Table(table.origin, table.columns, rows())


def named_cells(path: Path, *names: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and its cells in these columns, none of which may be empty."""
    table = table_with(path, TableFile(), names)
    places = [table.place(name) for name in names]
    for number, row in table.rows:
        cells = [cell_text(row[place]).strip() for place in places]
        if not all(cells):
            raise UserError(f"{path.name}, row {number}: '{names[cells.index('')]}' is empty; mend or remove the row")
        yield number, cells


def table_of_codes(path: Path, options: TableFile, columns: Columns) -> Table:
    return table_with(path, options, [columns.codes] if columns.codes else ROLE_NAMES["codes"].split())


def _mimic_demo(diagnoses: Path, admissions: Path) -> Table:
    """Each diagnosis is dated by its admission."""
    stays, coded = (table_with(path, TableFile(), ["hadm_id"]) for path in (admissions, diagnoses))
    stay, time, coded_stay = stays.place("hadm_id"), stays.place("admittime"), coded.place("hadm_id")
    dates = {row[stay]: row[time] for _, row in stays.rows}
    rows = ((number, [*row, dates[row[coded_stay]]]) for number, row in coded.rows)
    return Table(coded.origin, [*coded.columns, "date"], rows)


def _text_files(paths: list[Path], encoding: str | None) -> Table:
    def rows() -> Rows:
        for number, path in enumerate(paths, 1):
            try:
                with reading(path), open_text(path, encoding) as file:
                    yield number, [path.name.partition(".")[0], path.parent.name, file.read(NOTE_LIMIT + 1)]
            except UserError as error:  # a note's file is often named for its patient
                raise UserError(str(error).replace(path.name, f"text file {number} (in name order)")) from None

    return Table("the list of text files", ["id", "folder", "text"], rows())


def _wikipedia(path: Path) -> Rows:
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    with bz2.open(path) as file:
        for number, (_, markup, page) in enumerate(extract_pages(file, ("0",)), 1):
            if markup and not markup.upper().startswith("#REDIRECT"):
                yield number, [page, filter_wiki(markup)]


def _dataset_tables(name: str, paths: list[Path], visits: int) -> Iterator[tuple[Table, Columns]]:
    if name == SYNTHETIC:
        from notevec.datasets.clinic.generate import generate_visits

        roles = ["id", "patient", "date", "specialty", "doctor", "codes"]
        fields = [*roles, "condition", "text"]
        rows = ([getattr(visit, field) for field in fields] for visit in generate_visits(visits=visits, seed=1))
        columns = {role: role for role in roles} | {"visit": "id", "labels": {"condition": "condition"}}
        yield Table(name, fields, enumerate(rows, 1)), Columns.model_validate(columns)
    elif name == MIMIC_DEMO:
        yield _mimic_demo(*paths), Columns()
    elif name == "wikipedia":
        yield Table(name, ["id", "text"], _wikipedia(paths[0])), Columns()
    else:
        for path in paths:
            table = table_with(path, TableFile(), _DATASET_COLUMNS[name].text_columns)
            yield _restore_lines(table) if name == "mtsamples" else table, _DATASET_COLUMNS[name]


def _restore_lines(table: Table) -> Table:
    """MTSamples' collector turned line breaks into commas."""
    at, broken = (
        table.place("transcription"),
        re.compile(r"(?<=:) ?,|(?<=\.) ?,(?! [a-z\d])|,(?=[A-Z][A-Z /]+:|\d+\. )"),
    )
    rows = ((number, [*row[:at], broken.sub("\n", cell_text(row[at])), *row[at + 1 :]]) for number, row in table.rows)
    return Table(table.origin, table.columns, rows)


def source_tables(source: Source, dataset_files: dict[str, list[str]]) -> Iterator[tuple[Table, Columns]]:
    for name in source.dataset:
        yield from _dataset_tables(name, [Path(file) for file in dataset_files[name]], source.visits)
    if source.sql:
        yield read_database(source.sql), source.columns
    paths = list(dict.fromkeys(path for pattern in source.path for path in find_files(pattern)))
    if source.kind == "codes":
        yield from ((table_of_codes(path, source, source.columns), source.columns) for path in paths)
        return
    # Databases and spreadsheets also save tables as .txt; naming a text column says that this is one.
    named = source.columns.text_columns != ["text"] or source.columns.id not in (None, "id")
    texts = {path for path in paths if format_of(path) in TEXT_FILES and not named}
    if texts:
        yield _text_files([path for path in paths if path in texts], source.encoding), source.columns
    for path in paths:
        if path not in texts:
            yield table_with(path, source, source.columns.text_columns), source.columns
