"""The records of a review: several exports as one table, each paper once."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from operator import attrgetter
from pathlib import Path

import pandas as pd

from notevec.errors import UserError
from notevec.files import short_hash, write_json
from notevec.screening.citations import Record, read_citations

RECORD_LIMIT = 1_000_000
_DISTINCTIVE = 25  # letters; a shorter title, such as "Editorial", must also share its year and authors
_FIELDS = [field.name for field in fields(Record)]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def _identities(record: Record) -> Iterator[tuple[str, str]]:
    title = _letters(record.title)
    if 0 < len(title) < _DISTINCTIVE:
        title = f"{title} {record.year} {_letters(record.authors + record.abstract)[:100]}"
    yield from (
        (name, value) for name, value in (("doi", record.doi), ("pmid", record.pmid), ("title", title)) if value
    )


class Papers:
    """Finds the paper that a record is of. One title is not one paper if the DOIs or PMIDs differ."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.records: list[Record] = []
        self._rows: dict[tuple[str, str], list[int]] = defaultdict(list)
        for record in records:
            self.add(record)

    def add(self, record: Record) -> None:
        self.records.append(record)
        self.index(record, len(self.records) - 1)

    def index(self, record: Record, row: int) -> None:
        for identity in [("key", record.key)] * bool(record.key) + list(_identities(record)):
            self._rows[identity].append(row)

    def find(self, record: Record) -> tuple[str, int] | None:
        """What it was known by, and its row."""
        for name, value in [("key", record.key), *_identities(record)]:
            for row in self._rows.get((name, value), ()):
                ids = ((record.doi, self.records[row].doi), (record.pmid, self.records[row].pmid))
                if name != "title" or not any(one and other and one != other for one, other in ids):
                    return name, row
        return None


def _merged_once(records: Sequence[Record], counts: Counter[str]) -> list[Record]:
    papers = Papers()
    for record in records:
        if (found := papers.find(record)) is None:
            papers.add(record)
            continue
        kept = papers.records[found[1]]
        counts[f"duplicates_by_{found[0]}"] += 1
        counts["conflicting_labels"] += {kept.decision, record.decision} == {True, False}
        kept.abstract = max(kept.abstract, record.abstract, key=len)
        kept.decision = kept.decision if record.decision is None else kept.decision or record.decision
        for name in _FIELDS[:-1]:
            setattr(kept, name, getattr(kept, name) or getattr(record, name))
        papers.index(record, found[1])
    return papers.records


def merge(records: list[Record]) -> tuple[list[Record], Counter[str]]:
    """A later record can show that two earlier ones are one paper, so merging repeats until nothing changes."""
    counts = Counter(dict.fromkeys(["duplicates_by_doi", "duplicates_by_pmid", "duplicates_by_title"], 0))
    for record in records:
        record.key = ""
    while len(fewer := _merged_once(records, counts)) < len(records):
        records = fewer
    seen: Counter[str] = Counter()
    for record in records:
        identity = short_hash(next(_identities(record), record.abstract))
        seen[identity] += 1
        record.key = f"r{identity}" + f"-{seen[identity]}" * (seen[identity] > 1)  # the letter keeps it text in Excel
    return records, counts


def read_records(*, files: Sequence[Path], label: str | None, output: Path) -> None:
    """Write the table, and beside it what was counted on the way."""
    read: list[Record] = []
    for path in files:
        read += read_citations(path, label)
        if len(read) > RECORD_LIMIT:
            raise UserError(f"screening.records is over the limit of {RECORD_LIMIT:,} records; narrow the search")
    if not any(record.title or record.abstract for record in read):
        raise UserError("no record has a title or an abstract; export them with those fields")
    records, counts = merge(read)
    table = pd.DataFrame(map(attrgetter(*_FIELDS), records), columns=_FIELDS).astype({"decision": "boolean"})
    if not label:
        table["decision"] = pd.array([None] * len(table), "boolean")
    elif table["decision"].nunique() < 2:
        raise UserError(
            f"screening.label: the column '{label}' is missing, or does not hold both included and excluded records; "
            "name another, or remove `label`"
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    table.to_parquet(output)
    lacking = {"without_abstract": table["abstract"] == "", "without_text": texts_of(table) == ""}
    totals = {"records_read": len(read), **counts} | {name: int(rows.sum()) for name, rows in lacking.items()}
    write_json(output.with_suffix(".json"), totals)


def texts_of(records: pd.DataFrame) -> "pd.Series[str]":
    return (records["title"] + "\n\n" + records["abstract"]).str.strip()


def load_papers(records: Path) -> Papers:
    return Papers(Record(*row) for row in pd.read_parquet(records, columns=_FIELDS[:-1]).itertuples(False, None))
