"""The tables that people read, for the report and for a paper."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from notevec.figures.study import StudyTables
from notevec.files import write_text
from notevec.report.markup import TextTable, as_latex, as_markdown

Row = dict[Any, Any]


def interval(row: Row, name: str, digits: int = 2) -> str:
    """A value with its interval, or why there is none."""
    if row["status"] != "ok":
        return str(row["status"]).replace("_", " ")
    return f"{row[name]:z.{digits}f} ({row['ci_low']:z.{digits}f} to {row['ci_high']:z.{digits}f})"


def coverage(row: Row) -> str:
    return "" if pd.isna(row["n_total"]) else f"{row['n_used']:,.0f}/{row['n_total']:,.0f}"


def leaderboard_table(tables: StudyTables) -> TextTable:
    rows = [
        [
            row["corpus"],
            "" if pd.isna(row["rank"]) else f"{row['rank']:.0f}",
            row["label"],
            interval(row, "score", 3),
            "yes" * row["in_best_set"],
            coverage(row),
        ]
        for row in tables.leaderboard.to_dict("records")
    ]
    return TextTable(
        "The score is the mean over benchmarks and seeds, on the items that all models of a corpus cover, so it "
        "compares "
        "models within a corpus only. Models that may be the best cannot be ruled out as the best at 95% confidence.",
        ["Corpus", "Rank", "Model", "Score (95% interval)", "May be best", "Items used"],
        rows,
    )


def benchmark_table(tables: StudyTables) -> TextTable:
    best = tables.leaderboard
    best = best[~best.duplicated("corpus") | (best["seeds"] == 0)]
    scores = tables.headline_scores("own")
    rows = [
        [row["corpus"], row["label"], row["benchmark"], row["metric"], interval(row, "value"), coverage(row)]
        for row in scores[scores["model"].isin(best["model"])].to_dict("records")
    ]
    return TextTable(
        "The best model of each corpus on each benchmark, on the items that it covers. Unknown terms are dropped, so a "
        "score is comparable only with one on the same items.",
        ["Corpus", "Model", "Benchmark", "Metric", "Value (95% interval)", "Items used"],
        rows,
    )


def overlap_table(tables: StudyTables) -> TextTable:
    rows = [
        [
            row["benchmark"],
            row["corpus"],
            row["other"],
            *("" if pd.isna(row[side]) else f"{row[side]:z.2f}" for side in ("value", "other_value")),
            interval(row, "difference"),
            coverage(row),
        ]
        for row in tables.read("overlap").to_dict("records")
    ]
    return TextTable(
        "The best models of two corpora, on the items that both cover, and not below 30 of them.",
        ["Benchmark", "A", "B", "Score A", "Score B", "A less B (95% interval)", "Items used"],
        rows,
    )


def stability_table(tables: StudyTables) -> TextTable:
    steady = tables.leaderboard[["model", "label"]].merge(tables.read("stability"), on="model").assign(status="ok")
    return TextTable(
        "Stability: the share of a word's ten nearest neighbours that two seeds agree on, over a spread of "
        "frequent words.",
        ["Corpus", "Model", "Shared neighbours (95% interval)"],
        [[row["corpus"], row["label"], interval(row, "value")] for row in steady.to_dict("records")],
    )


def neighbour_table(neighbours: pd.DataFrame) -> TextTable:
    found = neighbours.groupby(["term", "corpus", "label"], sort=False)["neighbour"].agg(", ".join).reset_index()
    return TextTable(
        "The nearest words to each term, nearest first, in the first seed of each model.",
        ["Term", "Corpus", "Model", "Nearest words"],
        [[*row[:3], row[3] or "(not covered, or not shareable)"] for row in found.to_numpy().tolist()],
    )


def similarity_table(similarities: pd.DataFrame) -> TextTable:
    pairs = list(dict.fromkeys(zip(similarities["term"], similarities["neighbour"], strict=True)))
    rows = [
        [str(corpus), str(label), *("" if pd.isna(value) else f"{value:z.2f}" for value in own["similarity"])]
        for (corpus, label), own in similarities.groupby(["corpus", "label"], sort=False)
    ]
    caption = "The cosine similarity of chosen pairs; empty where a term is not covered. Each model has its own scale."
    return TextTable(caption, ["Corpus", "Model", *map(" / ".join, pairs)], rows)


def rating_table(ratings: pd.DataFrame) -> TextTable:
    agreement = ratings["agreement"].max()
    caption = "The mean rating of each model's neighbours, from 0 to 3, by raters who did not know the model."
    caption += "" if pd.isna(agreement) else f" Their agreement (Krippendorff's alpha) is {agreement:z.2f}."
    rows = [[row["corpus"], row["label"], interval(row, "value"), coverage(row)] for row in ratings.to_dict("records")]
    return TextTable(caption, ["Corpus", "Model", "Rating (95% interval)", "Neighbours rated"], rows)


SECTION_TABLES = {"neighbours": neighbour_table, "similarities": similarity_table, "ratings": rating_table}
PAPER_TABLES: dict[str, Callable[[StudyTables], TextTable]] = {
    "leaderboard": leaderboard_table,
    "benchmarks": benchmark_table,
    "overlap": overlap_table,
    "stability": stability_table,
}


def write_text_table(stem: Path, table: TextTable) -> None:
    write_text(stem.with_suffix(".md"), as_markdown(table))
    write_text(stem.with_suffix(".tex"), as_latex(table))


def write_paper_tables(*, results: Path) -> None:
    tables = StudyTables(results)
    for name, make in PAPER_TABLES.items():
        write_text_table(results / "tables" / name, make(tables))
