"""What reference managers and databases export, as records. The content tells the format, since endings lie."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from notevec.config.corpus import TableFile
from notevec.errors import UserError
from notevec.notes.files import TABLES, format_of
from notevec.notes.formats import reading
from notevec.notes.sources import table_with
from notevec.notes.table import cell_key, cell_text, yes_or_no
from notevec.notes.textfile import open_bytes, open_text

# For each field: its columns in a table, its RIS tags, and its MEDLINE tags; the likeliest first.
_FIELDS = {
    "title": ("title primary_title article_title document_title ti", "TI T1 CT BT", "TI BTI"),
    "abstract": ("abstract abstract_note notes_abstract ab", "AB N2", "AB OAB"),
    "authors": ("authors author author_names first_authors", "AU A1", "FAU AU"),
    "year": ("year publication_year", "PY Y1 DA", "DP"),
    "journal": ("journal journal/book source_title publication_title", "JF T2 JO JA", "JT TA"),
    "doi": ("doi", "DO", "LID AID"),
    "pmid": ("pmid pubmed_id medline_pmid", "PM C2 C5 C3", "PMID"),
    "key": ("notevec_key", "ID", ""),
}
DECISION_COLUMNS = "included label_included final_included include label"
DECISION_NOTES = {True: "ASReview_relevant", False: "ASReview_irrelevant", None: "ASReview_not_seen"}
_RIS_TAGS = [*(tag for _, tags, _ in _FIELDS.values() for tag in tags.split()), "TY", "N1", "AN", "DB", "DP"]
# Files joined end to end keep their byte-order marks, and a word processor changes spaces and dashes.
_TAG = re.compile(r"^\ufeff?([A-Z][A-Z\d])\s\s[-–—]")
_MARKUP = re.compile(r"</?(?:i|b|u|p|em|strong|sub|sup|inf|br|h\d|jats:\w+)\s*/?>", re.IGNORECASE)
_SHAPES = {
    "doi": re.compile(r"\b(10\.\d{4,9}/\S*[^\s.,;])"),
    "pmid": re.compile(r"^(?:pubmed|pmid)?:? *0*(\d{1,9})$", re.IGNORECASE),
    "year": re.compile(r"\b(1[6-9]\d\d|20\d\d)"),
}


@dataclass(slots=True)
class Record:
    title: str = ""
    abstract: str = ""
    authors: str = ""
    year: str = ""
    journal: str = ""
    doi: str = ""
    pmid: str = ""
    key: str = ""
    decision: bool | None = None


def record_of(values: Mapping[str, Sequence[str]], decision: bool | None = None) -> Record:
    """From each field's pieces, as the format gave them."""
    fields = {}
    for name, pieces in values.items():
        if shape := _SHAPES.get(name):
            matches = (shape.search(unquote(piece).strip()) for piece in pieces)
            fields[name] = next((found[1].lower() for found in matches if found), "")
        else:
            text = ("; " if name == "authors" else " ").join(filter(None, pieces))
            fields[name] = " ".join(_MARKUP.sub("", html.unescape(text)).split())
    if fields.get("abstract", "").lower() == "[no abstract available]":
        del fields["abstract"]
    return Record(**fields, decision=decision)


def _tagged(entry: Mapping[str, Any], syntax: int) -> dict[str, list[str]]:
    values = {}
    for name, spellings in _FIELDS.items():
        found = [
            [entry[tag]] if isinstance(entry[tag], str) else entry[tag]
            for tag in spellings[syntax].split()
            if entry.get(tag)
        ]
        values[name] = [piece for own in found[: None if name in _SHAPES else 1] for piece in own]
    return values


def _ris(path: Path) -> Iterator[Record]:
    import rispy

    with open_text(path) as file:
        lines = [_TAG.sub(r"\1  -", line) for line in file]
    mapping = {tag: tag for tag in _RIS_TAGS}
    entries = rispy.RisParser(
        mapping=mapping, list_tags=[tag for tag in mapping if tag != "TY"], skip_unknown_tags=True
    ).parse_lines(iter(lines))
    if len(entries) != sum(line.startswith("TY  -") for line in lines):
        raise UserError(
            f"{path.name} has a record that does not end with 'ER  -', so it may be cut short; export it again"
        )
    for entry in entries:
        values, notes = _tagged(entry, 1), " ".join(entry.get("N1", ()))
        # The accession number is a PMID only in records that came from PubMed.
        if re.search("pubmed|medline|nlm", " ".join([*entry.get("DB", ()), *entry.get("DP", ())]), re.IGNORECASE):
            values["pmid"] += entry.get("AN", ())
        yield record_of(values, next((decision for decision, note in DECISION_NOTES.items() if note in notes), None))


def _medline(path: Path) -> Iterator[Record]:
    from Bio import Medline

    with open_text(path) as file:
        for entry in Medline.parse(line.lstrip("\ufeff") for line in file):  # type: ignore[no-untyped-call]
            yield record_of(_tagged(entry, 2))


def _pubmed_xml(path: Path) -> Iterator[Record]:
    def texts(element: ElementTree.Element, *paths: str) -> list[str]:
        """Of the first path that has any."""
        found = next(filter(None, map(element.findall, paths)), [])
        return [html.escape("".join(own.itertext())) for own in found]

    try:
        with open_bytes(path) as file:
            for _, article in ElementTree.iterparse(file):
                if article.tag in ("PubmedArticle", "PubmedBookArticle"):
                    people = article.findall(".//AuthorList/Author")
                    yield record_of(
                        {
                            "title": texts(article, ".//ArticleTitle", ".//BookTitle"),
                            "abstract": texts(article, ".//Abstract/AbstractText"),
                            "authors": [
                                ", ".join(texts(one, "LastName", "CollectiveName") + texts(one, "ForeName"))
                                for one in people
                            ],
                            "year": texts(article, ".//PubDate/*"),
                            "journal": texts(article, ".//Journal/Title"),
                            "doi": texts(
                                article, "*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"
                            ),
                            "pmid": texts(article, "*/PMID"),
                        }
                    )
                    article.clear()
    except ElementTree.ParseError as error:
        raise UserError(f"{path.name}, line {error.position[0]}: not well-formed XML; export it again") from None


def _table(path: Path, decisions: str | None) -> Iterator[Record]:
    table = table_with(
        path, TableFile(), " ".join(_FIELDS[name][0] for name in ("title", "abstract", "doi", "pmid")).split()
    )
    places = {name: place for name, own in _FIELDS.items() if (place := table.find_any(own[0])) is not None}
    if not {"title", "abstract", "doi", "pmid"} & set(places):
        raise UserError(f"{path.name} has no column 'title' or 'abstract'; give it a header with those names")
    decided = (
        table.find_any(DECISION_COLUMNS)
        if decisions == DECISION_COLUMNS
        else table.find(decisions)
        if decisions
        else None
    )
    for number, row in table.rows:
        decision = None if decided is None else yes_or_no(row[decided], f"{path.name}, row {number}")
        cells = {
            name: cell_text(row[place]) if name in ("title", "abstract") else cell_key(row[place])
            for name, place in places.items()
        }
        yield record_of({name: [cell] * (cell != "NA") for name, cell in cells.items()}, decision)


def read_citations(path: Path, decisions: str | None = None) -> list[Record]:
    """`decisions` names a table's column of them; in RIS they are notes, as ASReview writes them."""
    with reading(path):
        start = ""
        if format_of(path) not in TABLES:
            with open_text(path) as file:
                start = file.read(2**16)
        if re.search(r"^PMID- ", start, re.MULTILINE):
            records = list(_medline(path))
        elif re.search(r"^TY  -", start, re.MULTILINE):
            records = list(_ris(path))
        elif start.lstrip().startswith("<"):
            records = list(_pubmed_xml(path))
        else:
            records = list(_table(path, decisions))
    if not records:
        raise UserError(f"{path.name} holds no record; export it again as RIS, MEDLINE, PubMed XML, CSV or Excel")
    return records
