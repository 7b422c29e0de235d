"""CSV and TSV as people save them. The header is found by what it must hold, so nothing is guessed."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from notevec.errors import UserError
from notevec.notes.table import NOTE_LIMIT, Rows, is_blank
from notevec.notes.textfile import open_text

Recognise = Callable[[Sequence[Any]], bool]
HEADER_SEARCH, _TITLE_ROWS = 50, 3  # rows


def _parse(path: Path, encoding: str | None, delimiter: str, *, quoted: bool = True) -> Rows:
    csv.field_size_limit(NOTE_LIMIT)
    number = 0
    with open_text(path, encoding) as file:
        rows = csv.reader(
            file, delimiter=delimiter, quotechar='"' if quoted else None, strict=True, skipinitialspace=True
        )
        try:
            for number, row in enumerate(rows, 1):
                yield number, row
        except csv.Error as error:
            cause = (
                f"a cell is longer than the limit of {NOTE_LIMIT:,} characters; split it, or close its quote"
                if "limit" in str(error)
                else 'a quote is not closed, or one inside a cell is not doubled (""); mend it or export again'
            )
            raise _BrokenQuoting(f"{path.name}, row {number + 1}: {cause}") from None


class _BrokenQuoting(UserError):
    pass


def _first_lines(path: Path, encoding: str | None) -> list[str]:
    with open_text(path, encoding) as file:
        return [line[:100_000] for line in islice(file, HEADER_SEARCH)]


def _candidates(lines: list[str]) -> Iterator[list[tuple[list[str], str]]]:
    """Each line as each delimiter would split it, the finest split first; text holds commas, so they lose ties."""
    for line in lines:
        splits = [(next(csv.reader([line], delimiter=mark, skipinitialspace=True)), mark) for mark in "\t;|,"]
        yield sorted(splits, key=lambda split: -len(split[0]))


def read_delimited(path: Path, encoding: str | None, recognise: Recognise) -> Rows:
    """All rows, split by the delimiter that first gives a row that the caller recognises."""
    lines = list(_candidates(_first_lines(path, encoding)))
    # A title just above the header may be the bare name of a column, and any delimiter would fit that.
    widest = [line[0] for line in lines[:_TITLE_ROWS] if len(line[0][0]) > 1]
    splits = widest[:1] + [split for line in lines for split in line]
    fallback = (mark for row, mark in splits if len(row) > 1 and not is_blank(row))
    delimiter = next((mark for row, mark in splits if recognise(row)), None) or next(fallback, ",")
    quoted = True
    if delimiter == "\t":  # databases write TSV without quoting, spreadsheets with it
        quoted = False
        with suppress(_BrokenQuoting):
            quoted = len({len(row) for _, row in _parse(path, encoding, "\t") if len(row) > 1}) <= 1
    return _parse(path, encoding, delimiter, quoted=quoted)
