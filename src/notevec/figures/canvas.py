"""The look that all figures share, and saving them without dates or random ids."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from notevec.config.figures import Style
from notevec.files import write_text

_MILLIMETRES = {"single": 89.0, "double": 183.0}
_PALETTES = {
    "colour": [
        "#0072B2",
        "#D55E00",
        "#009E73",
        "#CC79A7",
        "#E69F00",
        "#56B4E9",
        "#000000",
        "#999999",
    ],  # Okabe-Ito
    "grey": ["#000000", "#777777", "#333333", "#999999"] * 2,
}
MARKERS = "os^DvP<X>"
MUTED = "#8c8c8c"
NOTHING_TO_DRAW = "nothing-to-draw"


class Drawing(NamedTuple):
    figure: Figure
    caption: str


@dataclass(frozen=True)
class Canvas:
    style: Style

    @property
    def width(self) -> float:
        """In inches."""
        millimetres = self.style.width
        return (_MILLIMETRES[millimetres] if isinstance(millimetres, str) else millimetres) / 25.4

    @property
    def line(self) -> float:
        """The height of a row of text, in inches."""
        return self.style.font_size * 1.55 / 72

    @property
    def characters(self) -> int:
        """About how many fit across the figure."""
        return int(self.width * 72 / (0.6 * self.style.font_size))

    def colour(self, number: int) -> str:
        palette = _PALETTES[self.style.palette]
        return palette[number % len(palette)]

    def look(self, number: int) -> dict[str, Any]:
        """There are eight colours and nine shapes, so 72 groups can be told apart."""
        return {"color": self.colour(number), "marker": MARKERS[number % len(MARKERS)]}

    def figure(self, lines: float) -> Figure:
        figure = Figure(figsize=(self.width, lines * self.line), layout="constrained")
        FigureCanvasAgg(figure)
        return figure

    def panels(
        self, count: int, characters: int, lines: float, extra: float = 0, **shared: Any
    ) -> tuple[Figure, list[Axes]]:
        """As many panels a row as have room for `characters` each."""
        rows = -(-count // max(self.characters // characters, 1))
        figure = self.figure(rows * lines + extra)
        axes = list(figure.subplots(rows, -(-count // rows), squeeze=False, **shared).flat)
        for unused in axes[count:]:
            unused.remove()
        return figure, axes[:count]

    def wrap(self, text: str, share: float = 1) -> str:
        return "\n".join(textwrap.fill(line, max(int(self.characters * share), 10)) for line in text.split("\n"))

    def notice(self, message: str) -> Drawing:
        """In place of a figure for which there is nothing to draw."""
        figure = self.figure(4)
        figure.text(0.5, 0.5, self.wrap(message), ha="center", va="center", color="#555555")
        figure.set_gid(NOTHING_TO_DRAW)
        return Drawing(figure, message)


Draw = Callable[[pd.DataFrame, Canvas], Drawing]


@contextmanager
def _styled(style: Style) -> Iterator[None]:
    sizes = "font.size axes.titlesize axes.labelsize xtick.labelsize ytick.labelsize legend.fontsize figure.labelsize"
    settings: dict[Any, Any] = {
        **dict.fromkeys([*sizes.split(), "figure.titlesize"], style.font_size),
        "font.family": "serif" if style.font == "serif" else "sans-serif",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.5,
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "axes.titleweight": "bold",
        "grid.color": "#e8e8e8",
        "grid.linewidth": 0.5,
        "lines.linewidth": 0.9,
        "lines.markersize": 3.5,
        "xtick.major.width": 0.5,
        "ytick.major.width": 0.5,
        "legend.frameon": False,
        "text.parse_math": False,  # a $ in a user's word stays a $
        "text.hinting": "none",  # so that a label is as wide in print as where it was placed
        "svg.fonttype": "none",
        "svg.hashsalt": "notevec",
        "pdf.fonttype": 42,
    }
    with mpl.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the warning would quote the text
        mpl.rcdefaults()
        mpl.rcParams.update(settings)
        yield


def render(draw: Draw, data: pd.DataFrame, style: Style, stem: Path) -> None:
    """Write the figure in each format, and its caption."""
    with _styled(style):
        figure, caption = draw(data, Canvas(style))
        write_text(Path(f"{stem}.txt"), caption + "\n")
        # Laid out once, so that no format depends on which were saved before it.
        if figure.get_constrained_layout():
            figure.draw_without_rendering()
            figure.set_layout_engine("none")
        for suffix in style.formats:
            if suffix == "png":
                pixels = io.BytesIO()
                figure.savefig(pixels, format="tiff", dpi=style.dpi)
                small = (
                    Image.open(pixels)
                    .convert("RGB")
                    .quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
                )
                small.save(f"{stem}.png", dpi=(style.dpi, style.dpi))
            else:
                figure.savefig(f"{stem}.{suffix}", metadata={"CreationDate" if suffix == "pdf" else "Date": None})
