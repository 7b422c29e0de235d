"""Any source to one Parquet table of notes."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from notevec.config.corpus import Join, Source
from notevec.errors import UserError
from notevec.notes.dates import parse_dates
from notevec.notes.files import find_files
from notevec.notes.rows import KEYS, LABEL, code_reader, notes_of, row_filter
from notevec.notes.sources import source_tables, table_of_codes, table_with
from notevec.notes.table import cell_key

BATCH_CHARACTERS = 2**23
Joined = dict[str, dict[str, list[str]]]  # a visit or patient, a column, its values


def _field_of(name: str) -> str:
    return name if name in ("codes", "date", "specialty") else f"{LABEL}{name}"


def _fields_of(join: Join) -> dict[str, str]:
    return {_field_of(name): column for name, column in join.columns.items() if name != "code_system"}


def _read_join(join: Join, notes_key: str) -> Joined:
    joined: Joined = defaultdict(lambda: defaultdict(list))
    for path in find_files(join.path):
        table = table_with(path, join, [join.key or notes_key])
        key_place, is_wanted = table.place(join.key or notes_key), row_filter(table, join.where)
        places = {field: table.place(column) for field, column in _fields_of(join).items()}
        if "codes" in places:
            read_codes = code_reader(table, join.columns["codes"], join.columns.get("code_system"))
        for _, row in table.rows:
            if (key := cell_key(row[key_place])) and is_wanted(row):
                for field, place in places.items():
                    values = read_codes(row) if field == "codes" else [cell_key(row[place])]
                    joined[key][field].extend(filter(None, values))
    return joined


def _with_join(notes: Iterable[dict[str, Any]], join: Join, notes_key: str) -> Iterator[dict[str, Any]]:
    joined, fields, matches = _read_join(join, notes_key), _fields_of(join), []
    for note in notes:
        matches.append(note[join.by] in joined)
        for field in fields:
            values = joined[note[join.by]][field] if matches[-1] else []
            if field == "date":
                note[field] = note[field] or next(iter(values), "")
            else:
                note[field] = list(dict.fromkeys([*note.get(field, []), *values]))
        yield note
    if matches and not any(matches):
        raise UserError(
            f"{Path(join.path).name} shares no {join.by} with the notes; check the join's key, and that a "
            "spreadsheet has not stripped leading zeros from one of the two"
        )


def _batches(notes: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    batch, size = [], 0
    for note in notes:
        batch.append(note)
        size += len(note["text"]) + 200
        if size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_notes(source: Source, dataset_files: dict[str, list[str]], output: Path) -> None:
    """Write the table. Its metadata holds what was dropped on the way, for the corpus's counts."""
    dropped: Counter[tuple[str, str]] = Counter()
    tables = source_tables(source, dataset_files)
    notes = (note for table, columns in tables for note in notes_of(table, columns, source.where, source.kind, dropped))
    stream: Iterable[dict[str, Any]] = notes
    for join in source.join:
        stream = _with_join(stream, join, getattr(source.columns, join.by))
    if coded := source.code_table:
        others = (table_of_codes(path, coded, coded.columns) for path in find_files(coded.path))
        events = (event for table in others for event in notes_of(table, coded.columns, coded.where, "codes", dropped))
        stream = chain(stream, events)

    lists = dict.fromkeys(["specialty", "codes", *map(_field_of, source.label_names)], pa.list_(pa.string()))
    schema = pa.schema(dict.fromkeys(KEYS, pa.string()) | lists | {"text": pa.string()})

    # The order of day and month is known only at the end, so the notes wait on disk.
    first_seen: dict[str, tuple[str, int]] = {}
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=output.parent) as spool:
        with pa.ipc.new_stream(spool, schema) as writer:
            for batch in _batches(stream):
                for note in batch:
                    first_seen.setdefault(note["date"], (note["origin"], note["row"]))
                writer.write_batch(pa.RecordBatch.from_pylist(batch, schema))
        parsed = parse_dates(list(first_seen), source.date_order, lambda text: "{}, row {}".format(*first_seen[text]))
        dates, at = dict(zip(first_seen, parsed, strict=True)), schema.get_field_index("date")
        counts = {step: [dropped[step, "notes"], dropped[step, "tokens"]] for step, _ in dropped}
        sections = list(source.columns.text) if isinstance(source.columns.text, dict) else []
        final = schema.set(at, pa.field("date", pa.timestamp("us"))).with_metadata(
            {"dropped": json.dumps(counts), "sections": json.dumps(sections)}
        )
        spool.seek(0)
        with pq.ParquetWriter(
            output, final, compression="lz4", use_dictionary=False, write_statistics=False
        ) as parquet:
            for records in pa.ipc.open_stream(spool):
                column = pa.array([dates[text] for text in records["date"].to_pylist()], pa.timestamp("us"))
                parquet.write_batch(records.set_column(at, "date", column))
