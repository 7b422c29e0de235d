"""The figures of the optional sections, each drawn from its own data file."""

from collections.abc import Sequence
from pathlib import Path

from notevec.config.figures import Style
from notevec.figures import classification, codes, maps, screening, segments, timelines
from notevec.figures.canvas import Draw, render
from notevec.tables import read_table

SECTION_FIGURES: dict[str, Draw] = {
    "segments-map": segments.draw_visits,
    "segments-correspondence": segments.draw_correspondence,
    "timelines-associations": timelines.draw_associations,
    "codes-ratio": codes.draw_ratios,
    "codes-disc": codes.draw_disc,
    "phenotypes-map": maps.draw_map,
    "classification-scores": classification.draw_scores,
    "classification-prediction": classification.draw_prediction,
    "classification-table": classification.draw_table,
    "screening-recall": screening.draw_recall,
    "screening-map": screening.draw_records,
}


def draw_figures(*, data_files: Sequence[Path], style: Style, folder: Path | None = None) -> None:
    for path in data_files:
        render(SECTION_FIGURES[path.stem], read_table(path), style, (folder or path.parent) / path.stem)
