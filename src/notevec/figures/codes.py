"""The distance ratio by level, and the Poincaré disc."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle
from numpy.typing import NDArray

from notevec.figures.canvas import MUTED, Canvas, Drawing

_CIRCULAR = "was told the hierarchy, by its edges or by the codes' spelling, so its score is circular"


def draw_ratios(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No level of the hierarchy has enough codes for a score.")
    data = data.assign(label=data["label"] + np.where(data["circular"], " *", ""))
    labels, levels = list(data["label"].unique()), list(data["level"].unique())
    systems = dict(list(data.groupby("system", sort=False)))
    figure = canvas.figure(len(systems) * (1.25 * len(labels) + 3) + 4)
    panels = figure.subplots(len(systems), len(levels), squeeze=False, sharex=True, sharey=True)
    for row, (system, rows) in zip(panels, systems.items(), strict=True):
        for axes, level in zip(row, levels, strict=True):
            own = rows[rows["level"] == level]
            found, null = (own[own["metric"] == metric] for metric in ("distance_ratio", "distance_ratio_shuffled"))
            axes.hlines(
                null["label"].map(labels.index),
                null["ci_low"],
                null["ci_high"],
                "#d9d9d9",
                lw=6,
                label="labels shuffled (95% range)",
            )
            axes.hlines(found["label"].map(labels.index), found["ci_low"], found["ci_high"], canvas.colour(0), lw=0.9)
            axes.plot(
                found["value"],
                found["label"].map(labels.index),
                "o",
                color=canvas.colour(0),
                label="found, with 95% interval",
            )
            axes.axvline(1, color=MUTED, ls=":", lw=0.6)
            axes.set_title(canvas.wrap(f"{system!s} {level}", 0.5 / len(levels)) + ("" if len(own) else ": none"))
            axes.set_yticks(range(len(labels)), [canvas.wrap(label, 0.45) for label in labels], linespacing=0.8)
            axes.set_ylim(len(labels) - 0.4, -0.6)
            axes.tick_params(axis="y", length=0)
            axes.grid(axis="x")
    panels[-1, len(levels) // 2].set_xlabel("distance ratio")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower right", ncols=2)
    return Drawing(
        figure,
        f"For the codes of {data['corpus'].iloc[0]}: the mean distance within a group of the hierarchy over the mean "
        "distance outside it; lower is better. Ratios near 1 come easily in many dimensions, so compare geometries "
        f"by `closer_within` in codes.csv.{f' * The model {_CIRCULAR}.' * bool(data['circular'].any())}",
    )


def _geodesics(starts: NDArray[np.float64], ends: NDArray[np.float64]) -> NDArray[np.float64]:
    """They are straight in Klein's model of the disc."""
    a, b = (2 * points / (1 + (points**2).sum(axis=1, keepdims=True)) for points in (starts, ends))
    along = (1 - np.cos(np.linspace(0, np.pi, 9)))[:, None] / 2
    klein = a[:, None] + along * (b - a)[:, None]
    return np.asarray(klein / (1 + np.sqrt(np.maximum(1 - (klein**2).sum(axis=2, keepdims=True), 0))))


def draw_disc(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No disc: it takes `method: poincare` in 2 dimensions, and codes that may be shared.")
    models, groups = (
        dict(list(data.groupby("label", sort=False))),
        list(data["group"].value_counts(sort=False).sort_values(ascending=False, kind="stable").index),
    )
    groups.sort(key=lambda group: group.partition(":")[0])
    columns = max(1, canvas.characters // 55)
    across = min(len(models), columns)
    figure, panels = canvas.panels(
        len(models),
        55,
        canvas.width / canvas.line / max(across, columns * 0.7) + 2,
        1 + 0.85 * -(-len(groups) // columns),
    )
    handles = {}
    for axes, (label, nodes) in zip(panels, models.items(), strict=True):
        places, children = nodes.set_index("word")[["x", "y"]], nodes[nodes["parent"] != ""]
        lines = _geodesics(children[["x", "y"]].to_numpy(), places.loc[children["parent"]].to_numpy())
        colours = [canvas.colour(groups.index(group)) for group in children["group"]]
        axes.add_collection(LineCollection(list(lines), colors=colours, linewidths=0.25, alpha=0.45))
        axes.add_patch(Circle((0, 0), 1, fill=False, lw=0.5, color=MUTED))
        for group, own in nodes[nodes["is_code"]].groupby("group"):
            look = canvas.look(groups.index(group))
            handles[group] = axes.plot(own["x"], own["y"], ls="", ms=2.8, mew=0, **look)[0]
        axes.set(
            aspect=1,
            xlim=(-1.03, 1.03),
            ylim=(-1.03, 1.03),
            title=canvas.wrap(f"{label!s}{' *' * bool(nodes['circular'].iloc[0])}", 0.8 / across),
        )
        axes.set_axis_off()
    shown = [group for group in groups if group in handles]
    names = [f" {group}" if len(group) < 54 else f" {group[:52]}…" for group in shown]
    figure.legend(
        [handles[group] for group in shown],
        names,
        loc="outside lower center",
        ncols=columns,
        markerscale=1.6,
        handletextpad=0,
        labelspacing=0.2,
        fontsize=canvas.style.font_size - 1,
    )
    return Drawing(
        figure,
        f"The codes of {data['corpus'].iloc[0]} in the Poincaré disc (first seed), by chapter. The disc is the model "
        "itself, so nothing is distorted, but distances grow without bound towards the rim. Lines are the tree's "
        "edges; a group that the model has no point for stands at the midpoint of its codes."
        + f" * The model {_CIRCULAR}."
        * bool(data["circular"].any()),
    )
