"""report.html: one file that needs no network and runs no script."""

import base64
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined

from notevec.config.figures import Style
from notevec.figures import diagnostics
from notevec.figures.canvas import NOTHING_TO_DRAW, render
from notevec.figures.sections import SECTION_FIGURES
from notevec.figures.study import StudyTables
from notevec.files import read_json, write_text
from notevec.report import prose
from notevec.report.sections import part_of
from notevec.report.tables import PAPER_TABLES, SECTION_TABLES


class Picture(NamedTuple):
    caption: str
    source: str  # empty where there was nothing to draw

    @classmethod
    def of(cls, stem: Path) -> "Picture":
        svg = Path(f"{stem}.svg").read_bytes()
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
        return cls(
            Path(f"{stem}.txt").read_text(encoding="utf-8").strip(),
            "" if NOTHING_TO_DRAW.encode() in svg else source,
        )


def _about_the_grid(
    tables: StudyTables, provenance: dict[str, Any], style: Style, sections: Sequence[str]
) -> dict[str, Any]:
    # Times differ from run to run, so this figure stays out of figures/, which repeats.
    with TemporaryDirectory() as scratch:
        as_svg = style.model_copy(update={"formats": ["svg"]})
        render(diagnostics.draw_cost, diagnostics.cost_data(tables), as_svg, Path(scratch, "cost"))
        cost = Picture.of(Path(scratch, "cost"))
    paper = {name: make(tables) for name, make in PAPER_TABLES.items()}
    return {
        "pictures": {"cost": cost},
        "findings": list(prose.findings(tables)),
        "methods": list(prose.methods(tables, provenance)),
        "references": prose.references(tables, provenance),
        "tables": paper | {name: SECTION_TABLES[name](tables.read(name)) for name in sections},
    }


def write_report(
    *, results: Path, figures: Sequence[str], style: Style, private: Sequence[str], sections: Sequence[str],
    parts: Sequence[str],
) -> None:  # fmt: skip
    """`figures` are the grid's: a study that holds screening alone has none."""
    tables, provenance = StudyTables(results), read_json(results / "provenance.json")
    content: dict[str, Any] = {"pictures": {}, "tables": {}, "findings": [], "methods": [], "references": []}
    content |= _about_the_grid(tables, provenance, style, sections) if figures else {}
    written = {name: part_of(results, name) for name in parts}
    figures = [*figures, *(name for name in SECTION_FIGURES if name.partition("-")[0] in parts)]
    content["pictures"] |= {name: Picture.of(results / "figures" / name) for name in figures}
    cited = {*content["references"], *(text for part in written.values() for text in part.references)}
    content |= {
        "references": sorted(cited, key=str.lower),
        "parts": written,
        "provenance": provenance,
        "private": private,
    }
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    write_text(results / "report.html", environment.from_string(template).render(content) + "\n")
