"""Maps of visits, and clusters against diagnoses."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from notevec.figures.canvas import MUTED, Canvas, Drawing
from notevec.figures.labels import place_labels
from notevec.figures.maps import distortion, frame

_NAMED_GROUPS = 12


def _panel(axes: Axes, points: pd.DataFrame, canvas: Canvas, largest: float) -> None:
    sizes = points[points["group"] != "mixed"].groupby("group").size()
    named = sorted(sizes.nlargest(_NAMED_GROUPS).index, key=lambda name: (len(name), name))
    groups = points["group"].where(points["group"].isin([*named, "mixed"]), "other")
    for number, name in enumerate([*named, "other", "mixed"]):
        if len(own := points[groups == name]):
            look = canvas.look(number) if name in named else {"color": "#cccccc", "marker": "o"}
            area = (own["patients"] / largest * 14 * canvas.width).fillna(3)
            axes.scatter(
                own["x"],
                own["y"],
                area,
                linewidths=0,
                label=f" {name.removeprefix(points['colouring'].iloc[0])}",
                **look,
            )
    frame(axes)
    legend = axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=max(2, canvas.characters // 28),
        handletextpad=-0.3,
        columnspacing=0.1,
        borderaxespad=0,
        labelspacing=0.1,
        fontsize=canvas.style.font_size - 1,
    )
    for handle in legend.legend_handles:
        handle.set_sizes([12])  # type: ignore[union-attr]


def draw_visits(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No map of visits: none was asked for, or no part of one has enough patients.")
    specialties, colourings = (
        list(data["specialty"].unique()),
        [name for name in ("cluster", "ICD letter", "doctor") if (data["colouring"] == name).any()],
    )
    across = max(len(colourings), 2)
    figure = canvas.figure(len(specialties) * (canvas.width / canvas.line / across * 0.85 + 5))
    for part, specialty in zip(figure.subfigures(len(specialties), squeeze=False)[:, 0], specialties, strict=True):
        own = data[data["specialty"] == specialty]
        part.suptitle(
            canvas.wrap(f"{data['corpus'].iloc[0]}, {specialty}: {distortion(own.iloc[0])}", 0.95),
            x=0.005,
            ha="left",
            weight="bold",
        )
        for axes, colouring in zip(
            part.subplots(1, len(colourings), squeeze=False, sharex=True, sharey=True)[0], colourings, strict=True
        ):
            axes.set_title(f"by {colouring}", weight="normal")
            if (own["colouring"] == colouring).any():
                _panel(axes, own[own["colouring"] == colouring], canvas, own["patients"].max())
    marks = (
        "Each mark is a visit."
        if data["patients"].isna().all()
        else "Visits are binned: a mark's area shows the patients in its square, and its colour their commonest group. "
        "Squares with too few patients are left out, and `mixed` means that no group has enough."
    )
    return Drawing(
        figure,
        f"t-SNE of a random sample of each specialty's visits. {marks} Doctors have pseudonyms. Where their panel "
        "shows the same pattern as the clusters', the clusters follow writing style.",
    )


def draw_correspondence(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice(
            "No correspondence analysis: it takes two clusters and two diagnoses with enough patients."
        )
    specialties = dict(list(data.groupby("specialty", sort=False)))
    figure, panels = canvas.panels(len(specialties), 36, 17)
    for axes, (specialty, own) in zip(panels, specialties.items(), strict=True):
        for number, (kind, marker) in enumerate({"cluster": "o", "code": "^"}.items()):
            points = own[own["kind"] == kind]
            axes.plot(
                points["x"],
                points["y"],
                marker,
                color=canvas.colour(number),
                mfc="none" if number else None,
                ms=3.5 + 2 * number,
                mew=0.7,
                label=kind,
            )
        axes.axhline(0, color=MUTED, lw=0.3)
        axes.axvline(0, color=MUTED, lw=0.3)
        axes.margins(0.22)
        axes.set(
            title=canvas.wrap(str(specialty), 0.3),
            xlabel=f"{own['x_inertia'].iloc[0]:.0%} of inertia",
            ylabel=f"{own['y_inertia'].iloc[0]:.0%}",
        )
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower right", ncols=2)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for axes, own in zip(panels, specialties.values(), strict=True):
        place_labels(
            axes,
            own[["x", "y"]].to_numpy(),
            own["label"].tolist(),
            np.ones(len(own), np.bool_).tolist(),
            canvas.style.font_size - 1,
        )
    return Drawing(
        figure,
        f"Correspondence analysis of the clusters of {data['corpus'].iloc[0]} against each visit's first code, by its "
        "three-character category. A cluster and a code that lie in one direction from the origin go together. What "
        "the two axes leave of the inertia is the distortion.",
    )
