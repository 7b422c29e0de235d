"""One table from a file of any format."""

import json
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from gzip import BadGzipFile
from itertools import chain, islice
from pathlib import Path
from typing import Any

from notevec.config.corpus import TableFile
from notevec.errors import UserError, require_extra, suggest
from notevec.notes.delimited import HEADER_SEARCH, Recognise, read_delimited
from notevec.notes.fhir import is_fhir, read_fhir
from notevec.notes.files import EXCEL, JSON, PARQUET, R_DATA, format_of
from notevec.notes.table import Rows, Table, cell_text, is_blank
from notevec.notes.textfile import open_bytes, open_text


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what the system says about a file into one line."""
    try:
        yield
    except (EOFError, BadGzipFile, zlib.error):
        raise UserError(f"{path.name} is cut short or is not gzipped; copy it again") from None
    except PermissionError:
        raise UserError(f"{path.name} may not be read; check its permissions") from None


@contextmanager
def _parsing(path: Path, format_name: str) -> Iterator[None]:
    """Each library has its own errors, and their text may quote the file."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"{path.name} cannot be read as {format_name} ({type(error).__name__}); export it again"
        ) from None


def read_grid(path: Path, options: TableFile, recognise: Recognise) -> Rows:
    """The rows of a sheet or a delimited file that are not blank, titles and header included."""
    excel = format_of(path) in EXCEL
    rows = _excel_rows(path, options.sheet, recognise) if excel else read_delimited(path, options.encoding, recognise)
    return ((number, row) for number, row in rows if not is_blank(row))


def read_table(path: Path, options: TableFile, is_header: Recognise) -> Table:
    suffix = format_of(path)
    if suffix in JSON:
        return _json_table(path, options.encoding)
    if suffix in PARQUET:
        return _parquet_table(path)
    if suffix in R_DATA:
        return _r_table(path)
    rows = read_grid(path, options, is_header)
    top = list(islice(rows, HEADER_SEARCH))
    if not top:
        raise UserError(f"{path.name} is empty; export it again")
    filled = [sum(bool(cell_text(cell)) for cell in row) for _, row in top]
    # A title may be the bare name of a column, so the widest of the recognised rows is the header.
    at = max(range(len(top)), key=lambda at: (is_header(top[at][1]), filled[at] > 1, -at))
    header = [cell_text(cell) for cell in top[at][1]]
    return Table(path.name, header, _checked(path.name, header, chain(top[at + 1 :], rows)))


def _checked(origin: str, header: list[str], rows: Rows) -> Rows:
    for number, row in rows:
        if len(row) != len(header) and (len(row) < len(header) or not is_blank(row[len(header) :])):
            raise UserError(
                f"{origin}, row {number}: {len(row)} cells where the header has {len(header)}; "
                "quote text that holds the separator or a line break, and remove any footer"
            )
        if row != header:  # files joined end to end repeat it
            yield number, row


def _excel_rows(path: Path, sheet: str | None, recognise: Recognise) -> Rows:
    require_extra("python_calamine", "excel")
    from python_calamine import CalamineWorkbook

    with _parsing(path, "a workbook"), open_bytes(path) as file:
        book = CalamineWorkbook.from_filelike(file)
        if sheet is not None and sheet not in book.sheet_names:
            raise UserError(f"{path.name} has no sheet '{sheet}'; {suggest(sheet, book.sheet_names)}")
        names = [sheet] if sheet else book.sheet_names
        sheets = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names]
    fitting = [rows for rows in sheets if any(map(recognise, rows[:HEADER_SEARCH]))]
    if len(fitting) > 1:
        raise UserError(f"{path.name} has {len(fitting)} sheets that could be meant; choose one with `sheet`")
    return enumerate((fitting or sheets)[0], 1)


def _json_records(path: Path, encoding: str | None) -> Iterator[tuple[int, dict[str, Any]]]:
    with open_text(path, encoding) as file:
        lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        for number, line in lines:
            is_array = line.lstrip().startswith("[")
            try:
                value = json.loads(line + file.read() if is_array else line, strict=False)
            except json.JSONDecodeError as error:
                raise UserError(
                    f"{path.name}, row {number + (error.lineno - 1) * is_array}: not valid JSON ({error.msg}); "
                    "write one object a line"
                ) from None
            for row, record in enumerate(value, 1) if is_array else [(number, value)]:
                if not isinstance(record, dict):
                    raise UserError(f"{path.name}, row {row}: not a JSON object; write one object a line")
                yield row, record


def _json_table(path: Path, encoding: str | None) -> Table:
    first = next(_json_records(path, encoding), None)
    if first is None:
        raise UserError(f"{path.name} is empty; export it again")
    if is_fhir(first[1]):
        return read_fhir(path.name, _json_records(path, encoding))
    # A key may first appear anywhere, so the columns take a pass of their own.
    columns = list({key: None for _, record in _json_records(path, encoding) for key in record})
    rows = ((number, [record.get(key) for key in columns]) for number, record in _json_records(path, encoding))
    return Table(path.name, columns, rows)


def _parquet_table(path: Path) -> Table:
    from pyarrow.parquet import ParquetFile

    def rows() -> Iterator[Sequence[Any]]:
        with _parsing(path, "Parquet"), open_bytes(path) as file:
            parquet = ParquetFile(file)
            yield parquet.schema_arrow.names
            for batch in parquet.iter_batches(1024, use_threads=False):
                yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)

    stream = rows()
    return Table(path.name, list(next(stream)), enumerate(stream, 1))


def _r_table(path: Path) -> Table:
    import pandas as pd
    import rdata

    with _parsing(path, "R data"), warnings.catch_warnings(action="ignore"), open_bytes(path) as file:
        parsed = rdata.parser.parse_data(file.read(), extension=format_of(path))
        objects = rdata.conversion.convert(parsed, _r_classes(), default_encoding="utf_8")
    values = objects.values() if isinstance(objects, dict) else [objects]
    frames = [value for value in values if isinstance(value, pd.DataFrame)]
    if len(frames) != 1:
        raise UserError(f"{path.name} holds {len(frames)} data frames; save the one with the notes alone")
    cells = frames[0].astype(object).where(frames[0].notna(), None)
    return Table(path.name, [str(name) for name in cells.columns], enumerate(cells.itertuples(False, None), 1))


def _r_classes() -> dict[Any, Any]:
    """R keeps dates as plain numbers, which rdata leaves as they are."""
    import pandas as pd
    import rdata

    return {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "Date": lambda days, _: pd.to_datetime(list(days), unit="D").array,
        "POSIXct": lambda seconds, _: pd.to_datetime(list(seconds), unit="s").array,
    }
