"""Drawing figures to files: from the study's tables, or again from a figure's own data."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from notevec.config.figures import Style
from notevec.errors import UserError
from notevec.figures import diagnostics, parameters, ranking
from notevec.figures.canvas import Draw, render
from notevec.figures.maps import draw_map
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


def draw_files(*, data_files: Sequence[Path], style: Style, folder: Path | None = None) -> None:
    """Each figure beside its data, or in `folder`."""
    for path in data_files:
        draw = CHARTS[path.stem][1] if path.stem in CHARTS else draw_map
        render(draw, read_table(path), style, (folder or path.parent) / path.stem)


def draw_charts(*, results: Path, style: Style) -> None:
    tables, paths = StudyTables(results), [results / "figures" / f"{name}.csv" for name in CHARTS]
    for path in paths:
        write_table(path, CHARTS[path.stem][0](tables))
    draw_files(data_files=paths, style=style)


def redraw(results: Path, style: Style, folder: Path | None) -> int:
    """Draw everything again from a results folder alone, and return how many figures that is."""
    if not (results / "tables" / "leaderboard.csv").is_file():
        raise UserError(f"{results} holds no tables/leaderboard.csv; name a folder such as results/demo")
    tables = StudyTables(results)
    for name, (select, _) in CHARTS.items():
        write_table((folder or results / "figures") / f"{name}.csv", select(tables))
    paths = [(folder or results / "figures") / f"{name}.csv" for name in CHARTS] + sorted(results.glob("figures/map-*.csv"))
    draw_files(data_files=paths, style=style, folder=folder)
    return len(paths)
