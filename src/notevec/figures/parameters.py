"""What the grid's axes do to the score."""

from itertools import combinations
from typing import Any

import pandas as pd
import seaborn as sns

from notevec.config.methods import METHODS
from notevec.figures.canvas import MARKERS, Canvas, Drawing
from notevec.figures.study import StudyTables

_PARAMETERS = list(
    dict.fromkeys(
        name
        for method in METHODS.values()
        for name in method.model_fields
        if name not in ("method", "engine", "architecture")
    )
)


def _axes_of(models: pd.DataFrame) -> list[str]:
    return [name for name in _PARAMETERS if name in models and models[name].nunique() > 1]


def _shown(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def effect_data(tables: StudyTables) -> pd.DataFrame:
    """Means over only those models that have a twin at every other value, so that no other axis is confounded."""
    rows = []
    for (corpus, family), models in tables.ranked.groupby(["corpus", "family"], sort=False):
        for axis in _axes_of(models):
            others = [name for name in _axes_of(models) if name != axis]
            table = models.pivot_table(index=["family", *others], columns=axis, values="score")
            fullest = table.loc[:, table.notna().iloc[int(table.notna().sum(axis=1).argmax())]].dropna()
            if fullest.shape[1] > 1:
                rows += [
                    (corpus, family, axis, value, *scores.agg(["mean", "min", "max", "size"]))
                    for value, scores in fullest.items()
                ]
    return (
        pd.DataFrame(rows, columns=["corpus", "family", "parameter", "value", "score", "lowest", "highest", "models"])
        .astype({"value": float})
        .assign(setting=lambda table: table["value"].map(_shown))
        .drop(columns="value")
    )


def draw_effects(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("The grid has no two ranked models that differ in one parameter alone.")
    series = list(data.groupby(["corpus", "family"], sort=False).groups)
    figure, panels = canvas.panels(data["parameter"].nunique(), 26, 12, 1 + len(series) / 2, sharey=True)
    handles = {}
    for axes, (parameter, rows) in zip(panels, data.groupby("parameter", sort=False), strict=True):
        settings = sorted(rows["setting"].unique(), key=float)
        for key, own in rows.groupby(["corpus", "family"], sort=False):
            number = series.index(key)
            places = own["setting"].map(settings.index) + 0.25 * (number - (len(series) - 1) / 2) / len(series)
            (handles["{}: {}".format(*key)],) = axes.plot(
                places, own["score"], marker=MARKERS[number % 9], color=canvas.colour(number)
            )
            axes.vlines(places, own["lowest"], own["highest"], color=canvas.colour(number), lw=0.6)
        axes.set_xticks(range(len(settings)), settings)
        axes.set(xlabel=parameter, xlim=(-0.4, len(settings) - 0.6))
        axes.grid(axis="y")
    figure.supylabel("score")
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=max(1, canvas.characters // 45))
    return Drawing(
        figure,
        "The leaderboard's score at each value of a parameter, averaged over the grid's other axes. Only models with a "
        "twin at every value shown are used. Bars span the lowest and highest of them, and are not confidence "
        "intervals.",
    )


def grid_data(tables: StudyTables) -> pd.DataFrame:
    """For each family with two axes or more, the two that are most fully crossed and move the score most."""
    rows = []
    for (corpus, family), models in tables.ranked.groupby(["corpus", "family"], sort=False):
        grids = [models.groupby(list(pair))["score"].max() for pair in combinations(_axes_of(models), 2)]
        if grids:
            best = max(grids, key=lambda grid: (grid.unstack().notna().to_numpy().mean(), grid.std()))
            rows += [
                (corpus, family, *best.index.names, *map(_shown, values), score)
                for *values, score in best.reset_index().to_numpy()
            ]
    return pd.DataFrame(rows, columns=["corpus", "family", "down", "across", "row", "column", "score"])


def draw_grid(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No method has two axes in the grid.")
    groups = data.astype({"row": float, "column": float}).groupby(["corpus", "family"], sort=False)
    figure, panels = canvas.panels(groups.ngroups, 38, 7 + 2 * groups["row"].nunique().max())
    for axes, ((corpus, family), rows) in zip(panels, groups, strict=True):
        grid = rows.pivot(index="row", columns="column", values="score").rename(index=_shown, columns=_shown)
        sns.heatmap(
            grid,
            annot=True,
            fmt=".3f",
            cmap=sns.light_palette(canvas.colour(0), as_cmap=True),
            cbar=False,
            linewidths=0.5,
            ax=axes,
        )
        axes.set(title=f"{corpus}\n{family}", ylabel=rows["down"].iloc[0], xlabel=rows["across"].iloc[0])
        axes.tick_params(length=0, labelrotation=0)
    return Drawing(
        figure,
        "The leaderboard's score over two axes of the grid. Each cell shows its best model over any other axes, "
        "and each panel is shaded on its own scale.",
    )
