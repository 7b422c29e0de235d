"""`notevec figures`: every figure again, from a results folder alone."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from notevec.config.base import describe
from notevec.config.figures import Figures, Style
from notevec.errors import UserError
from notevec.figures.charts import CHARTS, draw_charts
from notevec.figures.maps import draw_maps
from notevec.figures.sections import SECTION_FIGURES, draw_figures
from notevec.files import read_json


def redraw(results: Path, changes: dict[str, Any], folder: Path | None) -> int:
    """In the study's own style, but for `changes`. Return how many figures there are."""
    has_grid = (results / "tables" / "leaderboard.csv").is_file()
    if not (has_grid or (results / "tables" / "screening.csv").is_file()):
        raise UserError(f"{results} holds no tables/leaderboard.csv; name a folder such as results/demo")
    record = results / "provenance.json"
    stored = read_json(record)["study"]["figures"] if record.exists() else {}
    try:
        style = Style.model_validate(Figures.model_validate(stored | {"maps": {}}).style.model_dump() | changes)
    except ValidationError as error:
        raise UserError(describe(error)) from None
    maps = sorted(results.glob("figures/map-*.csv"))
    if has_grid:
        draw_charts(results=results, style=style, folder=folder)
    draw_maps(data_files=maps, style=style, folder=folder)
    others = [path for name in SECTION_FIGURES if (path := results / "figures" / f"{name}.csv").exists()]
    draw_figures(data_files=others, style=style, folder=folder)
    return has_grid * len(CHARTS) + len(maps) + len(others)
