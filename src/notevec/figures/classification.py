"""Classification scores, how far word pairs predict them, and a supervised table before and after training."""

import numpy as np
import pandas as pd

from notevec.figures.canvas import MUTED, Canvas, Drawing
from notevec.figures.labels import place_labels
from notevec.figures.maps import distortion, frame
from notevec.figures.ranking import SHOWN

_FEWEST_MODELS = 5


def draw_scores(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    ranked = data[data["metric"] == "macro_f1"].sort_values("value", ascending=False, kind="stable")
    ranked = ranked[(ranked["corpus"] == "") | ((ranked["corpus"] != "").cumsum() <= SHOWN)]
    is_varied = ranked.loc[ranked["corpus"] != "", "corpus"].nunique() > 1
    labels = [
        canvas.wrap(f"{corpus}: {label}" if corpus and is_varied else label, 0.5)
        for corpus, label in ranked[["corpus", "label"]].to_numpy()
    ]
    lines = np.array([1 + 0.8 * label.count("\n") for label in labels])
    places = dict(zip(ranked["model"], lines.cumsum() - lines / 2, strict=True))
    figure = canvas.figure(lines.sum() + 4)
    for axes, (metric, title) in zip(
        figure.subplots(1, 2, sharey=True), {"macro_f1": "macro-F1", "auc": "AUC"}.items(), strict=True
    ):
        for row in data[(data["metric"] == metric) & data["model"].isin(places)].to_dict("records"):
            colour, place = canvas.colour(0 if row["corpus"] else 1), places[row["model"]]
            axes.plot([row["ci_low"], row["ci_high"]], [place, place], color=colour)
            axes.plot(row["value"], place, "o" if row["corpus"] else "s", color=colour)
        axes.set_yticks(list(places.values()), labels)
        axes.set(ylim=(lines.sum() + 0.2, -0.2), title=title)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    return Drawing(
        figure,
        f"Classification of {data['n_used'].iloc[0]:,.0f} test cases, with 95% intervals over patients and seeds. "
        "Squares are baselines and references."
        + " Transductive: the vectors were trained on the text of the test cases, though not on their labels."
        * bool((data["evaluation"] == "transductive").any()),
    )


def draw_prediction(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No model has both a word-pair score and a classification score.")
    figure = canvas.figure(19)
    axes, notes = figure.subplots(), []
    for number, (corpus, own) in enumerate(data.groupby("corpus", sort=False)):
        axes.vlines(own["word_pairs"], own["ci_low"], own["ci_high"], canvas.colour(number), lw=0.5, alpha=0.5)
        axes.plot(own["word_pairs"], own["value"], ls="", label=f" {corpus!s}", **canvas.look(number))
        if len(own) >= _FEWEST_MODELS:
            agreement = own["word_pairs"].rank().corr(own["value"].rank())
            notes.append(f" Over the {len(own)} models of {corpus!s}, Spearman's correlation is {agreement:z.2f}.")
    axes.set(xlabel="mean Spearman on word pairs", ylabel="macro-F1, with 95% interval")
    axes.grid()
    figure.legend(loc="outside upper right", ncols=3)
    return Drawing(
        figure,
        "How far word-pair scores predict classification, a mark a model. Corpora cover different pairs, so compare "
        f"within one.{''.join(notes)}",
    )


def draw_table(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No supervised table: it takes `method: supervised`, and words that may be shared.")
    figure, panels = canvas.panels(2, 50, min(24, canvas.width / canvas.line * 0.8), 3)
    steps = [own for _, own in data.groupby("step", sort=False)]
    for axes, own in zip(panels, steps, strict=True):
        for number, (group, words) in enumerate(own.groupby("group")):
            axes.plot(words["x"], words["y"], ls="", ms=2.8, mew=0, label=f" {group!s}", **canvas.look(number))
        frame(axes)
        axes.margins(0.15)
        axes.set_title(f"{own['step'].iloc[0]} training")
        axes.set_xlabel(canvas.wrap(distortion(own.iloc[0]), 0.48), color=MUTED)
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=max(1, canvas.characters // 35)
    )
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for axes, own in zip(panels, steps, strict=True):
        place_labels(
            axes, own[["x", "y"]].to_numpy(), own["word"].tolist(), [False] * len(own), canvas.style.font_size - 1
        )
    first = data.iloc[0]
    return Drawing(
        figure,
        f"PCA of the table of {first['label']} on {first['corpus']} (first seed), for the frequent words that speak "
        "most for a label after training.",
    )
