"""Notes from a FHIR bulk export's DocumentReference resources."""

import base64
import re
from collections.abc import Iterator
from email.message import Message
from html.parser import HTMLParser
from typing import Any

from notevec.errors import UserError
from notevec.notes.table import Rows, Table

Resource = dict[str, Any]
COLUMNS = ["id", "patient", "visit", "date", "doctor", "type", "category", "status", "iserror", "text"]
_BLOCKS = {"p", "div", "li", "tr", "table", "section", "h1", "h2", "h3", "h4", "h5", "h6"}


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.hidden = False

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self.hidden = tag in ("script", "style", "title")
        self.pieces.append("\n\n" if tag in _BLOCKS else {"br": "\n", "td": " ", "th": " "}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        self.pieces.append("\n\n" * (tag in _BLOCKS))

    def handle_data(self, data: str) -> None:
        self.pieces.append("" if self.hidden else data)


def is_fhir(record: Resource) -> bool:
    return "resourceType" in record


def _at(value: Any, *steps: str) -> Any:
    """Follow keys, through the first item of each list."""
    for step in steps:
        value = value.get(step) if isinstance(value, dict) else None
        value = value[0] if isinstance(value, list) and value else value
    return value


def _reference(resource: Resource, *steps: str) -> str:
    return re.sub(r"^(?:.*/|urn:uuid:)", "", _at(resource, *steps, "reference") or "")


def _text(resource: Resource) -> str:
    """The plain text, or else the HTML: a document's attachments are formats of the same content."""
    formats = {}
    for content in resource.get("content", []):
        if data := _at(content, "attachment", "data"):
            header = Message()
            header["content-type"] = content["attachment"].get("contentType", "text/plain")
            formats[header.get_content_type()] = data, header.get_content_charset("utf-8")
    for media_type in ("text/plain", "text/html", "application/xhtml+xml"):
        if media_type in formats:
            data, charset = formats[media_type]
            text = base64.b64decode("".join(data.split()), validate=True).decode(charset)
            if media_type == "text/plain":
                return text
            parser = _VisibleText()
            parser.feed(text)
            parser.close()
            return "".join(parser.pieces)
    return ""


def read_fhir(origin: str, resources: Iterator[tuple[int, Resource]]) -> Table:
    def rows() -> Rows:
        for number, resource in resources:
            if resource.get("resourceType") != "DocumentReference":
                continue
            try:
                text = _text(resource)
            except (ValueError, LookupError):
                raise UserError(
                    f"{origin}, row {number}: the attachment is not base64 text in its stated charset; export it again"
                ) from None
            kinds = [
                _at(resource, key, "coding", "display") or _at(resource, key, "text") for key in ("type", "category")
            ]
            yield number, [
                resource.get("id"),
                _reference(resource, "subject"),
                _reference(resource, "context", "encounter") or _reference(resource, "context"),
                resource.get("date") or _at(resource, "context", "period", "start"),
                _reference(resource, "author"),
                *kinds,
                resource.get("status"),
                int("entered-in-error" in (resource.get("status"), resource.get("docStatus"))),
                text,
            ]  # fmt: skip

    return Table(origin, COLUMNS, rows())
