"""The charts that are drawn from a study's tables."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from notevec.config.figures import Style
from notevec.figures import diagnostics, parameters, ranking
from notevec.figures.canvas import Draw, render
from notevec.figures.study import StudyTables
from notevec.tables import read_table, write_table

CHARTS: dict[str, tuple[Callable[[StudyTables], pd.DataFrame], Draw]] = {
    "leaderboard": (ranking.forest_data, ranking.draw_forest),
    "comparison": (ranking.comparison_data, ranking.draw_comparison),
    "effects": (parameters.effect_data, parameters.draw_effects),
    "grid": (parameters.grid_data, parameters.draw_grid),
    "coverage": (diagnostics.coverage_data, diagnostics.draw_coverage),
    "loss": (diagnostics.loss_data, diagnostics.draw_losses),
    "cleaning": (diagnostics.cleaning_data, diagnostics.draw_cleaning),
}


def draw_charts(*, results: Path, style: Style, folder: Path | None = None) -> None:
    """Write each chart's data, and draw it from that file."""
    tables = StudyTables(results)
    for name, (select, draw) in CHARTS.items():
        stem = (folder or results / "figures") / name
        write_table(stem.with_suffix(".csv"), select(tables))
        render(draw, read_table(stem.with_suffix(".csv")), style, stem)
