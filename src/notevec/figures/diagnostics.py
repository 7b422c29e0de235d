"""What cleaning kept, what the models cover, how training went and what it cost."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from notevec.figures.canvas import MARKERS, Canvas, Drawing
from notevec.figures.study import StudyTables
from notevec.tables import read_table


def _legend(figure: Figure, canvas: Canvas) -> None:
    entries = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    columns = max(1, canvas.characters // (8 + max(map(len, entries))))
    figure.set_figheight(figure.get_figheight() + canvas.line * (1 + -(-len(entries) // columns)))
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)


def cleaning_data(tables: StudyTables) -> pd.DataFrame:
    return tables.read("corpus")


def draw_cleaning(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    corpora = data.groupby("corpus", sort=False)
    steps = int(corpora.size().max())
    figure, panels = canvas.panels(corpora.ngroups, 55, steps + 3)
    for axes, (corpus, rows) in zip(panels, corpora, strict=True):
        bars = axes.barh(rows["step"], rows["tokens"], color=canvas.colour(0), alpha=0.2)
        for bar, tokens, notes in zip(bars, rows["tokens"], rows["notes"], strict=True):
            axes.annotate(
                f"{tokens:,} tokens in {notes:,} notes",
                (0, bar.get_center()[1]),
                (3, 0),
                textcoords="offset points",
                va="center",
            )
        axes.set(title=corpus, xticks=[], ylim=(steps - 0.5, -0.5))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    return Drawing(
        figure,
        "What is left after each cleaning step. Before `tokenise`, a token is whatever stands between white space.",
    )


def coverage_data(tables: StudyTables) -> pd.DataFrame:
    scores = tables.headline_scores("own").dropna(subset="value")
    return scores[["corpus", "model", "benchmark", "metric", "value", "n_used", "n_total"]]


def draw_coverage(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No benchmark has enough covered items for a score.")
    corpora = list(data["corpus"].unique())
    figure, panels = canvas.panels(data["benchmark"].nunique(), 28, 10, 1)
    for axes, (benchmark, rows) in zip(panels, data.groupby("benchmark", sort=False), strict=True):
        for corpus, own in rows.groupby("corpus", sort=False):
            number = corpora.index(corpus)
            axes.plot(
                own["n_used"] / own["n_total"],
                own["value"],
                MARKERS[number % 9],
                color=canvas.colour(number),
                mfc="none",
                mew=0.6,
                label=f" {corpus}",
            )
        axes.set(title=benchmark, ylabel=rows["metric"].iloc[0], xlim=(-0.04, 1.04), xticks=[0, 0.5, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()
    figure.supxlabel("share of items covered")
    _legend(figure, canvas)
    return Drawing(
        figure,
        "Each model's score on the items that it covers, against how many those are. Scores at different "
        "coverage are not comparable.",
    )


def loss_data(tables: StudyTables) -> pd.DataFrame:
    losses = tables.read("losses").groupby(["model", "epoch"], as_index=False)[["loss"]].mean()
    return tables.read("models")[["corpus", "model", "family"]].merge(losses, on="model")


def draw_losses(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No engine in this study reports its loss.")
    corpora = list(data["corpus"].unique())
    figure, panels = canvas.panels(data["family"].nunique(), 36, 11, 1)
    for axes, (family, rows) in zip(panels, data.groupby("family", sort=False), strict=True):
        for (corpus, _), own in rows.groupby(["corpus", "model"], sort=False):
            number = corpora.index(corpus)
            axes.plot(
                own["epoch"],
                own["loss"],
                color=canvas.colour(number),
                marker=MARKERS[number % 9],
                markevery=[-1],
                lw=0.6,
                ms=2.5,
                label=f" {corpus}",
            )
        axes.set_title(str(family))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.grid()
    figure.supxlabel("epoch")
    figure.supylabel("mean loss")
    _legend(figure, canvas)
    return Drawing(
        figure,
        "Training loss, a line a model, averaged over seeds: per prediction for negative sampling, and per cell for "
        "GloVe. It shows whether training settled, and does not rank models.",
    )


def cost_data(tables: StudyTables) -> pd.DataFrame:
    seconds = read_table(tables.results / "timings.csv").groupby("model", as_index=False)[["train_seconds"]].mean()
    return tables.ranked[["corpus", "model", "family", "score"]].merge(seconds, on="model")


def draw_cost(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No model is ranked.")
    families = list(data["family"].unique())
    figure, panels = canvas.panels(data["corpus"].nunique(), 36, 14, 1)
    for axes, (corpus, rows) in zip(panels, data.groupby("corpus", sort=False), strict=True):
        for family, own in rows.groupby("family", sort=False):
            number = families.index(family)
            axes.plot(
                own["train_seconds"].clip(lower=0.01),
                own["score"],
                MARKERS[number % 9],
                color=canvas.colour(number),
                label=family,
            )
        axes.set(title=corpus, xscale="log")
        axes.xaxis.set(
            major_locator=LogLocator(subs=(1, 3)),
            major_formatter=FuncFormatter(lambda value, _: f"{value:g}"),
            minor_formatter=NullFormatter(),
        )
        axes.grid()
    figure.supxlabel("seconds to train, on one core")
    figure.supylabel("score")
    _legend(figure, canvas)
    return Drawing(figure, "Cost against quality. The times are this run's, and differ from run to run.")
