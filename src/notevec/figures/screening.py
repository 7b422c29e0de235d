"""Recall curves, and maps of the records."""

from typing import Any

import pandas as pd
from matplotlib.ticker import PercentFormatter

from notevec.figures.canvas import MUTED, Canvas, Drawing
from notevec.figures.maps import NAMES, distortion, frame


def draw_recall(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No recall curve: a simulation takes known decisions, under screening.label.")
    figure = canvas.figure(20)
    axes = figure.subplots()
    for number, (name, own) in enumerate(data.groupby("representation", sort=False)):
        label = f"{name!s}{' (default)' * bool(own['default'].iloc[0])}"
        axes.fill_between(own["read"], own["lowest"], own["highest"], color=canvas.colour(number), alpha=0.12, lw=0)
        axes.plot(own["read"], own["recall"], markevery=(5 + number, 10), ms=2.5, label=label, **canvas.look(number))
    axes.plot([0, 1], [0, 1], color=MUTED, ls=":", label="random order")
    axes.axhline(0.95, color=MUTED, lw=0.4)
    axes.set(xlim=(0, 1), ylim=(0, 1.01), xlabel="records read", ylabel="included records found")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="lower right")
    return Drawing(
        figure,
        f"Recall in simulated screening: the mean and the range of {data['starts'].iloc[0]} starts, each from one "
        "included and one excluded record. The level line marks 95%.",
    )


def draw_records(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No map: there are too few records with text.")
    figure = canvas.figure(canvas.width / canvas.line * 0.48 + 4)
    for place, (dimensions, own) in enumerate(data.groupby("dimensions"), 1):
        axes: Any = figure.add_subplot(1, 2, place, projection="3d" if dimensions == 3 else None)
        for number, (group, points) in enumerate(own.groupby("group")):
            look = canvas.look(number) | ({"color": "#b5b5b5"} if group == "excluded" else {})
            axes.plot(*(points[axis] for axis in "xyz"[: place + 1]), ls="", ms=2.2, mew=0, label=group, **look)
        if dimensions == 3:
            axes.set(xticks=[], yticks=[], zticks=[])
        else:
            frame(axes)
            figure.legend(loc="outside lower center", ncols=max(3, canvas.characters // 14), markerscale=2)
        axes.set_title(canvas.wrap(f"{dimensions!s} dimensions: {distortion(own.iloc[0])}", 0.48), weight="normal")
    first = data.iloc[0]
    return Drawing(
        figure,
        f"{NAMES[first['projection']]} of {len(data) // 2:,} records, represented by {first['representation']}, with "
        "each map's distortion. Topics are k-means groups in the full space.",
    )
