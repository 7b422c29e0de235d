"""From every model's per-item results to the study's tables."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from notevec.config.grid import Model
from notevec.evaluate import downstream, leaderboard, scores, stability
from notevec.evaluate.items import load_items
from notevec.evaluate.labels import model_labels
from notevec.evaluate.results import HEADLINES, Results, Scorer
from notevec.layout import Layout
from notevec.tables import write_table


def compare_models(
    *, layout: Layout, models: Mapping[str, Model], seeds: Sequence[int], ranked: Collection[str],
    not_fetched: Mapping[str, str], synthetic: Collection[str], references: Sequence[str], of_codes: Collection[str],
    classifying: Collection[str],
) -> None:  # fmt: skip
    """Write scores, leaderboard, overlap and stability. `ranked` names the benchmarks that count."""
    rows: list[scores.Row] = []
    board: list[dict[str, Any]] = []
    best: dict[str, tuple[str, Results]] = {}
    steady: list[scores.Row] = []
    labels = model_labels(models)
    sizes = Counter(model.corpus for model in models.values())
    corpora = sorted(sizes, key=lambda corpus: (corpus in of_codes, -sizes[corpus], corpus))  # the main one first
    every: dict[str, Scorer] = {}
    suited: dict[str, list[str]] = {}

    def scorers_of(name: str, path: Path) -> list[Scorer]:
        benchmarks = load_items(path)
        suited[name] = list(benchmarks)
        return [every.setdefault(benchmark, Scorer(benchmark, items)) for benchmark, items in benchmarks.items()]

    classified = {name: dict(np.load(layout.classified(name))) for name in classifying}
    classified = {name: stored for name, stored in classified.items() if "f1" in stored}

    def rank(scorers: list[Scorer], sound: Mapping[str, Results]) -> list[dict[str, Any]]:
        tested = [classified[name] for name in sound if name in classified and downstream.NAME in ranked]
        return list(leaderboard.rank_models([scorer for scorer in scorers if scorer.name in ranked], sound, tested))

    for corpus in corpora:
        scorers = scorers_of(corpus, layout.items(corpus))
        loaded = {name: dict(np.load(layout.item_scores(name))) for name in models if models[name].corpus == corpus}
        sound = {name: results for name, results in loaded.items() if results}
        failed = [name for name in loaded if name not in sound]
        steady += [
            (name, corpus, *stability.overlap(own["neighbours"])) for name, own in sound.items() if "neighbours" in own
        ]
        for scorer in scorers:
            rows.extend(scores.score_rows(scorer, sound, seeds, ("own", "common", "subword")))
            facts = scorer.name, scorer.items.kind, scorer.headline, scorer.size
            rows.extend(scores.unscored_row(name, *facts, "failed") for name in failed)
        for benchmark, kind in not_fetched.items() if corpus not in of_codes else ():
            rows.extend(
                scores.unscored_row(name, benchmark, kind, HEADLINES[kind], None, "not_fetched") for name in loaded
            )
        ranking = rank(scorers, sound)
        if ranking:
            best[corpus] = ranking[0]["model"], sound[ranking[0]["model"]]
        ranking += [{"model": name, "in_best_set": False, "status": "failed"} for name in failed]
        board += [
            row | {"corpus": corpus, "label": labels[row["model"]], "synthetic": corpus in synthetic} for row in ranking
        ]

    for name in references:
        best[name] = name, dict(np.load(layout.item_scores(name)))
        alone, scorers = {name: best[name][1]}, scorers_of(name, layout.reference(name) / "items.json")
        rows.extend(row for scorer in scorers for row in scores.score_rows(scorer, alone, (), ("own", "subword")))
        (row,) = rank(scorers, alone)
        board.append(
            row
            | {
                "corpus": "",
                "label": name,
                "synthetic": False,
                "rank": None,
                "in_best_set": False,
                "cross_validated": None,
                "seeds": 0,
            }
        )

    for name, stored in classified.items():
        for metric, numbers in downstream.score_cells(stored):
            size, task = int(stored["tested"]), downstream.NAME
            rows.append((name, None, task, task, "all", "common", metric, *numbers, size, size, "ok"))
            next(row for row in board if row["model"] == name)[metric] = numbers[0]

    write_table(layout.table("stability"), pd.DataFrame(steady, columns=["model", "corpus", *stability.COLUMNS]))
    table = pd.DataFrame(rows, columns=scores.COLUMNS).sort_values("model", kind="stable")
    write_table(layout.table("scores"), table)
    write_table(
        layout.table("leaderboard"),
        pd.DataFrame(board, columns=[*leaderboard.COLUMNS, *(downstream.METRICS if classifying else ())]),
    )
    overlap = [
        row
        for benchmark, scorer in every.items()
        for row in leaderboard.compare_on_overlap(
            scorer, {name: own for name, own in best.items() if benchmark in suited[name]}, len(seeds)
        )
    ]
    write_table(layout.table("overlap"), pd.DataFrame(overlap, columns=leaderboard.OVERLAP_COLUMNS))
