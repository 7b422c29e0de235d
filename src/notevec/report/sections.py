"""The optional sections in the report, and their tables for a paper."""

from collections.abc import Callable
from pathlib import Path

from notevec.config.figures import Style
from notevec.figures.sections import draw_figures
from notevec.report import cohort, documents
from notevec.report.parts import Part, Read
from notevec.report.tables import write_text_table
from notevec.tables import read_table

_PARTS: dict[str, Callable[[Read], Part]] = {
    "segments": cohort.segments,
    "timelines": cohort.timelines,
    "topics": cohort.topics,
    "codes": cohort.codes,
    "phenotypes": cohort.phenotypes,
    "classification": documents.classification,
    "screening": documents.screening,
}


def part_of(results: Path, section: str) -> Part:
    return _PARTS[section](lambda name: read_table(results / "tables" / f"{name}.csv"))


def present_section(*, results: Path, section: str, data_files: list[Path], style: Style) -> None:
    write_text_table(results / "tables" / section, part_of(results, section).tables[0])
    draw_figures(data_files=data_files, style=style)
