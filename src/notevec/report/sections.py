"""The optional sections in the report, and their tables for a paper."""

from collections.abc import Callable
from pathlib import Path

from notevec.config.figures import Style
from notevec.figures.sections import draw_figures
from notevec.figures.study import StudyTables
from notevec.report import cohort
from notevec.report.parts import Part
from notevec.report.tables import write_text_table

PARTS: dict[str, Callable[[StudyTables], Part]] = {
    "segments": cohort.segments,
    "timelines": cohort.timelines,
    "codes": cohort.codes,
    "phenotypes": cohort.phenotypes,
}


def present_section(*, results: Path, section: str, data_files: list[Path], style: Style) -> None:
    write_text_table(results / "tables" / section, PARTS[section](StudyTables(results)).tables[0])
    draw_figures(data_files=data_files, style=style)
