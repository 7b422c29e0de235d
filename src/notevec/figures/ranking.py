"""The leaderboard as a forest plot, and every benchmark's scores side by side."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.lines import Line2D

from notevec.figures.canvas import MUTED, Canvas, Drawing
from notevec.figures.study import StudyTables

SHOWN = 30  # models a corpus
_ONLY_THE_TOP = f" At most {SHOWN} models of a corpus are shown."


def _wrapped(label: str, canvas: Canvas) -> str:
    """Broken at its commas, so that a parameter stays with its value."""
    glued = ", ".join(part.replace(" ", "\xa0") if at else part for at, part in enumerate(label.split(", ")))
    return canvas.wrap(glued, 0.5).replace("\xa0", " ")


def forest_data(tables: StudyTables) -> pd.DataFrame:
    columns = [
        "corpus",
        "model",
        "label",
        "score",
        "ci_low",
        "ci_high",
        "in_best_set",
        "n_used",
        "n_total",
        "seeds",
    ]
    return tables.ranked.groupby("corpus", sort=False).head(SHOWN)[columns]


def draw_forest(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No model is ranked: no benchmark has enough items that all models of a corpus cover.")
    corpora = dict(list(data.groupby("corpus", sort=False)))
    labels = {corpus: [_wrapped(label, canvas) for label in rows["label"]] for corpus, rows in corpora.items()}
    lines = {corpus: np.array([1 + 0.8 * label.count("\n") for label in own]) for corpus, own in labels.items()}
    heights = [own.sum() + 0.4 for own in lines.values()]
    figure = canvas.figure(sum(heights) + 3.4 * len(heights) + 3)
    panels = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    looks = {True: (canvas.colour(0), canvas.colour(0)), False: (MUTED, "white")}
    for axes, (corpus, rows) in zip(panels, corpora.items(), strict=True):
        places = lines[corpus].cumsum() - lines[corpus] / 2
        for place, row in zip(places, rows.to_dict("records"), strict=True):
            edge, face = looks[row["in_best_set"]]
            axes.plot([row["ci_low"], row["ci_high"]], [place, place], color=edge)
            axes.plot(row["score"], place, "o", color=edge, mfc=face)
        axes.axvline(rows["score"].iloc[0], color=MUTED, ls=":", lw=0.6, zorder=0)
        axes.set_yticks(places, labels[corpus])
        axes.set_ylim(lines[corpus].sum() + 0.2, -0.2)
        axes.set_title(
            canvas.wrap(f"{corpus!s}: {rows['n_used'].iloc[0]:,.0f} of {rows['n_total'].iloc[0]:,.0f} items", 0.9),
            loc="right",
        )
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    panels[-1].set_xlabel("score, with 95% interval")
    handles = [Line2D([], [], marker="o", color=edge, mfc=face) for edge, face in looks.values()]
    figure.legend(handles, ["may be the best", "worse than the best"], loc="outside lower right", ncols=2)
    return Drawing(
        figure,
        f"Each model's mean score over benchmarks and {data['seeds'].max():.0f} seeds, on the items that all models of "
        "its corpus cover. Filled points cannot be ruled out as the best at 95% confidence. That test compares models "
        "on the same items, so it can tell apart models whose intervals overlap. Corpora cover different items: "
        f"compare within a panel only.{_ONLY_THE_TOP * (max(map(len, corpora.values())) == SHOWN)}",
    )


def comparison_data(tables: StudyTables) -> pd.DataFrame:
    scores = tables.headline_scores("common")
    shown = tables.leaderboard.groupby("corpus", sort=False).head(SHOWN)["model"]
    return scores.loc[
        scores["model"].isin(shown),
        ["corpus", "model", "label", "benchmark", "metric", "value", "n_used", "n_total"],
    ]


def draw_comparison(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data["value"].isna().all():
        return canvas.notice("No benchmark has enough covered items for a score.")
    corpora, benchmarks = dict(list(data.groupby("corpus", sort=False))), list(data["benchmark"].unique())
    heights = [rows["model"].nunique() + 1 for rows in corpora.values()]
    figure = canvas.figure(1.1 * sum(heights) + 2.5 * len(heights) + 0.3 * max(map(len, benchmarks)) + 1)
    panels = figure.subplots(len(heights), squeeze=False, sharex=True, height_ratios=heights)[:, 0]
    size = min(canvas.style.font_size - 1, canvas.width * 72 * 0.17 / len(benchmarks))
    shades = sns.light_palette(canvas.colour(0), as_cmap=True)
    for axes, (corpus, rows) in zip(panels, corpora.items(), strict=True):
        models = rows.drop_duplicates("model")
        values = rows.pivot(index="model", columns="benchmark", values="value").reindex(
            index=models["model"], columns=benchmarks
        )
        relative = ((values - values.min()) / (values.max() - values.min())).where(
            values.isna() | (values.nunique() > 1), 0.5
        )
        sns.heatmap(
            relative, annot=values, fmt=".2f", annot_kws={"size": size}, cmap=shades, vmin=0, vmax=1.25, cbar=False,
            linewidths=0.5, xticklabels=False, yticklabels=False, ax=axes,
        )  # fmt: skip
        for column, used in enumerate(rows.groupby("benchmark")["n_used"].min().reindex(benchmarks, fill_value=0)):
            axes.text(
                column + 0.5,
                len(models) + 0.55,
                f"{used:,.0f}",
                ha="center",
                va="center",
                size=size,
                style="italic",
            )
            if values.iloc[:, column].isna().all():
                turn = 90 * (len(models) > 3 or size < canvas.style.font_size - 1)
                axes.text(
                    column + 0.5,
                    len(models) / 2,
                    "too few",
                    ha="center",
                    va="center",
                    size=size,
                    color=MUTED,
                    rotation=turn,
                )
        labels = [*(_wrapped(label, canvas) for label in models["label"]), "items covered"]
        axes.set_yticks([place + 0.5 for place in range(len(labels))], labels, linespacing=0.9)
        for label in axes.get_yticklabels():
            label.set_fontsize(canvas.style.font_size / (1 + 0.3 * label.get_text().count("\n")))
        axes.set(ylim=(len(labels), 0), xlabel="", ylabel="", title=corpus)
        axes.tick_params(length=0)
    panels[-1].set_xticks(
        [place + 0.5 for place in range(len(benchmarks))],
        benchmarks,
        rotation=40,
        ha="right",
        rotation_mode="anchor",
    )
    return Drawing(
        figure,
        "Each benchmark's score (Spearman's correlation for rated pairs, otherwise accuracy, recall or F1), as the "
        "mean over seeds on the items that all models of a corpus cover. Shading runs from the worst to the best model "
        f"in each column. The intervals are in scores.csv.{_ONLY_THE_TOP * (max(heights) > SHOWN)}",
    )
