"""A projection of words, with its distortion."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from notevec.config.figures import Style
from notevec.figures.canvas import MARKERS, MUTED, Canvas, Drawing, render
from notevec.figures.labels import place_labels
from notevec.tables import read_table

NAMES = {"pca": "PCA", "tsne": "t-SNE", "umap": "UMAP", "isomap": "Isomap", "lle": "LLE", "lda": "LDA"}
_ENLARGED_POINTS = 16
_WIDEST_REGION = 0.18  # of the map; any wider, and its panel would enlarge nothing


def frame(axes: Axes) -> None:
    """A projection's axes have no units."""
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="#cccccc")


def distortion(facts: "pd.Series[float]") -> str:
    measures = {
        "trustworthiness": "trustworthiness {:.2f}",
        "distance_correlation": "distance correlation {:.2f}",
        "explained_variance": "explained variance {:.0%}",
        "kl_divergence": "KL divergence {:.2f}",
    }
    return ", ".join(text.format(facts[name]) for name, text in measures.items() if pd.notna(facts[name]))


def _scatter(axes: Axes, data: pd.DataFrame, canvas: Canvas) -> None:
    groups = sorted(data.groupby("group"), key=lambda group: group[0] == "other")
    for number, (group, members) in enumerate(groups):
        colour, marker = MUTED if group == "other" else canvas.colour(number), MARKERS[number % len(MARKERS)]
        axes.plot(members["x"], members["y"], marker, color=colour, ms=2.8, mew=0, label=f" {group}")
    places = data.set_index("word")[["x", "y"]]
    for column, look in {
        "near": {"color": MUTED, "ls": ":", "lw": 0.5},
        "pair": {"color": "#666666", "lw": 0.5},
    }.items():
        for word, others in zip(data["word"], data[column], strict=True):
            for other in others.split():
                axes.plot(*places.loc[[word, other]].to_numpy().T, zorder=1, **look)  # type: ignore[arg-type]
    frame(axes)


def _enlarge(axes: Axes, overview: Axes, data: pd.DataFrame, word: str, letter: str) -> None:
    points = data[["x", "y"]].to_numpy()
    span = np.ptp(points, axis=0) + 1e-9
    centre = points[(data["word"] == word).to_numpy()][0]
    needed = 1.15 * np.sort((np.abs(points - centre) / span).max(axis=1))[:_ENLARGED_POINTS][-1]
    reach = np.clip(needed, 1e-3, _WIDEST_REGION / 2) * span
    low, high = centre - reach, centre + reach
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), title=f"{letter}  around {word}")
    overview.add_patch(Rectangle(tuple(low), *(2 * reach), fc="#00000010", ec="#bbbbbb", lw=0.4, zorder=0))
    overview.annotate(letter, (low[0], high[1]), va="bottom", ha="right", weight="bold")


def draw_map(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    facts = data.iloc[0]
    if facts["reason"]:
        return canvas.notice(f"No {NAMES[facts['projection']]} map of {facts['corpus']}: {facts['reason']}.")
    enlarged = data.loc[data["zoom"], "word"].tolist()
    width = canvas.width / canvas.line
    legend_columns = max(1, min(4, canvas.characters // (6 + data["group"].str.len().max())))
    legend_rows = -(-data["group"].nunique() // legend_columns)
    figure = canvas.figure(width * (0.68 + 0.3 * bool(enlarged)) + 3 + legend_rows)
    grid = figure.add_gridspec(
        1 + bool(enlarged), max(len(enlarged), 1), height_ratios=[0.68, 0.28][: 1 + bool(enlarged)]
    )
    panels = [
        figure.add_subplot(grid[0, :]),
        *(figure.add_subplot(grid[1, at]) for at in range(len(enlarged))),
    ]
    for axes in panels:
        _scatter(axes, data, canvas)
    panels[0].margins(0.06)
    for axes, word, letter in zip(panels[1:], enlarged, "ABC", strict=False):
        _enlarge(axes, panels[0], data, word, letter)
    subject = f"{NAMES[facts['projection']]} of {len(data)} words of {facts['corpus']}"
    panels[0].set_title(canvas.wrap(f"{subject}: {facts['label']}", 0.85))
    panels[0].set_xlabel(canvas.wrap(distortion(facts)))
    figure.legend(
        *panels[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=legend_columns,
        markerscale=1.6,
        handletextpad=0,
    )
    figure.draw_without_rendering()
    figure.set_layout_engine("none")

    ordered = data.sort_values("marked", ascending=False, kind="stable")
    words, marked = ordered["word"].tolist(), ordered["marked"].tolist()
    labelled = [
        place_labels(axes, ordered[["x", "y"]].to_numpy(), words, marked, canvas.style.font_size - 1) for axes in panels
    ]
    notes = [
        f"{subject}, from {facts['label']} (first seed). {labelled[0]} have room for a label.",
        f"Colour and shape show {facts['grouping']}.",
        "Dotted lines join a word to its nearest neighbours in the full space." * bool(data["near"].any()),
        "Solid lines join the chosen pairs." * bool(data["pair"].any()),
        f"{facts['left_out']:.0f} chosen terms are not shown." * bool(facts["left_out"]),
        f"Distortion: {distortion(facts)}. Trustworthiness is 1 when no false neighbours appear; distance",
        "correlation is Spearman's, between all distances in the full space and on the map.",
    ]
    return Drawing(figure, " ".join(filter(None, notes)))


def draw_maps(*, data_files: Sequence[Path], style: Style, folder: Path | None = None) -> None:
    for path in data_files:
        render(draw_map, read_table(path), style, (folder or path.parent) / path.stem)
