"""Associations between concepts, and one patient's concepts over time."""

from functools import partial
from pathlib import Path

import pandas as pd
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from notevec.config.figures import Style
from notevec.figures.canvas import MARKERS, Canvas, Drawing, render
from notevec.tables import read_table

_TERMS = 60


def draw_associations(data: pd.DataFrame, canvas: Canvas) -> Drawing:
    if data.empty:
        return canvas.notice("No associations: too few of the terms may be shared. The work folder has them all.")
    grid = data.pivot(index="term", columns="neighbour", values="similarity")
    grid = grid.reindex(index=data["term"].unique(), columns=data["neighbour"].unique())
    figure = canvas.figure(len(grid) + 0.3 * grid.columns.str.len().max() + 3)
    axes = figure.subplots()
    cells = axes.pcolormesh(
        grid.to_numpy(), cmap="Greys" if canvas.style.palette == "grey" else "Blues", ec="white", lw=0.3
    )
    axes.set_yticks([row + 0.5 for row in range(len(grid))], grid.index)
    axes.set_xticks(
        [at + 0.5 for at in range(grid.shape[1])], grid.columns, rotation=50, ha="right", rotation_mode="anchor"
    )
    axes.set(ylim=(len(grid), 0), title=canvas.wrap(f"{data['corpus'].iloc[0]}: {data['label'].iloc[0]}", 0.7))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    bar = figure.colorbar(cells, label="cosine", shrink=0.5)
    bar.solids.set_rasterized(False)  # type: ignore[union-attr]
    return Drawing(figure, "The cosine between the most mentioned terms, in the order of their k-means groups.")


def _draw_timeline(patient: str, events: pd.DataFrame, canvas: Canvas) -> Drawing:
    undated, events = (
        int(((events["date"] == "") & (events["term"] != "")).sum()),
        events[(events["date"] != "") & (events["term"] != "")],
    )
    if events.empty:
        return canvas.notice(f"Patient {patient} has no dated note that mentions one of the terms.")
    terms = events.groupby("term", sort=False).agg(cluster=("cluster", "first"), days=("date", "size"))
    shown = (
        terms.nlargest(_TERMS, "days")
        .fillna({"cluster": terms["cluster"].max() + 1})
        .fillna(0)
        .sort_values("cluster", kind="stable")
    )
    figure = canvas.figure(1.1 * len(shown) + 5)
    axes, rows, start = figure.subplots(), {term: row for row, term in enumerate(shown.index)}, 0
    for number, (cluster, own) in enumerate(shown.groupby("cluster")):
        axes.axhspan(start - 0.5, start + len(own) - 0.5, color="#f1f1f1" if number % 2 else "white", lw=0, zorder=0)
        name = f"group {cluster:.0f}" if (terms["cluster"] == cluster).any() else "no group"
        axes.annotate(
            name, (1, start), (3, 0), ("axes fraction", "data"), "offset points", va="center", color="#555555"
        )
        start += len(own)
    for number, (category, own) in enumerate(events[events["term"].isin(rows)].groupby("category")):
        axes.plot(
            pd.to_datetime(own["date"]),
            own["term"].map(rows),
            MARKERS[number % 9],
            color=canvas.colour(number),
            label=f" {category or 'term'!s}",
        )
    axes.set_yticks(list(rows.values()), list(rows))
    axes.set(ylim=(len(rows) - 0.5, -0.5), title=f"{events['corpus'].iloc[0]}: patient {patient}")
    days, margin = pd.to_datetime(events["date"]), pd.Timedelta(days=10)
    axes.set(
        xlim=(
            days.min() - margin - (days.max() - days.min()) / 30,
            days.max() + margin + (days.max() - days.min()) / 30,
        )
    )
    locator = AutoDateLocator(minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    axes.grid(axis="y", ls=":")
    figure.legend(loc="outside lower right", ncols=4)
    notes = [
        "What this patient's notes mention and do not deny, by date and by the terms' k-means groups.",
        f"The {_TERMS} commonest of {len(terms)} terms are shown." * (len(terms) > _TERMS),
        f"{undated} mentions have no date." * bool(undated),
    ]
    return Drawing(figure, " ".join(filter(None, notes)))


def draw_timelines(*, data: Path, style: Style, folder: Path) -> None:
    """The files are numbered in the order in which the patients were named, since an id may not suit a file name."""
    folder.mkdir(parents=True, exist_ok=True)
    for (number, patient), events in read_table(data).groupby(["number", "patient"]):
        render(partial(_draw_timeline, str(patient)), events, style, folder / f"patient-{number}")
