"""The classification table, and the data of its figures."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from notevec.classify.labels import NONE
from notevec.documents.labelled import Labelled
from notevec.embedding.storage import load_model
from notevec.embedding.vectors import unit_rows
from notevec.evaluate.choice import Audience
from notevec.evaluate.downstream import METRICS, Stored, estimate_of
from notevec.evaluate.grouped import bounds
from notevec.evaluate.lookup import Lookup
from notevec.evaluate.projection import MEASURES, project
from notevec.layout import Layout
from notevec.tables import read_table, write_table

COLUMNS = [
    "model",
    "corpus",
    "label",
    "subset",
    "metric",
    "value",
    "ci_low",
    "ci_high",
    "n_cases",
    "n_used",
    "coverage",
    "evaluation",
    "status",
]
TABLE_COLUMNS = ["corpus", "label", "step", "word", "group", "x", "y", *MEASURES]
_DRAWN_LABELS, _WORDS_A_LABEL = 6, 15
Row = dict[str, Any]


def _shown_names(notes: Labelled, audience: Audience, are_own_names: bool) -> list[str]:
    """A label's values come from the notes, so they are shown only if their words may be."""
    allowed = audience.allowed()
    harmless = {"0", "1", "yes", "no", "true", "false", NONE}

    def may_show(at: int, name: str) -> bool:
        if allowed is None:
            return True
        is_named = (
            are_own_names
            or name in allowed
            or all(word in allowed or word in harmless for word in name.lower().split())
        )
        return is_named and len(np.unique(notes.patients[notes.truth[:, at]])) >= audience.min_patients

    return [name if may_show(at, name) else f"label {at + 1}" for at, name in enumerate(notes.labels)]


def _rows(stored: Stored, baseline: Stored, names: list[str], cases: list[int]) -> Iterator[Row]:
    if "f1" not in stored:
        yield {"subset": "all", "metric": "macro_f1", "status": "failed"}
        return
    for name, metric in METRICS.items():
        yield {"subset": "all", "metric": name} | bounds(estimate_of([stored], metric))
    own = estimate_of([stored], "f1")
    lead = replace(own, values=own.values - estimate_of([baseline], "f1").values, scale="mean")
    yield {"subset": "all", "metric": "macro_f1_over_tfidf"} | bounds(lead)
    for label, name in enumerate(names):
        for metric in METRICS.values():
            yield {"subset": name, "metric": metric, "n_cases": cases[label]} | bounds(
                estimate_of([stored], metric, label)
            )


def _table_before_and_after(folder: Path, names: list[str], audience: Audience) -> pd.DataFrame:
    """For the first labels, the frequent words that speak most for each."""
    model, initial, classifier = load_model(folder), np.load(folder / "initial.npy"), np.load(folder / "classifier.npy")
    rows = Lookup(model, audience.allowed()).rows
    rows = rows[rows < len(initial)]
    votes = model.vectors[rows] @ classifier[:, :-1].T
    words = pd.DataFrame(
        {"row": rows, "class": votes.argmax(axis=1), "lead": votes.max(axis=1) - votes.mean(axis=1) * (len(names) > 1)}
    )
    words = words[words["class"].isin(words.groupby("class")["lead"].max().nlargest(_DRAWN_LABELS).index)]
    words = words.sort_values("lead", ascending=False, kind="stable").groupby("class").head(_WORDS_A_LABEL)
    if len(words) < 6 or initial.shape[1] < 2:
        return pd.DataFrame()
    table = pd.DataFrame(
        {"word": [model.words[row] for row in words["row"]], "group": [names[at] for at in words["class"]]}
    )
    steps = []
    for step, vectors in {"before": initial, "after": model.vectors}.items():
        points, measures = project("pca", unit_rows(vectors[words["row"]]), words["class"].to_numpy())
        steps.append(table.assign(step=step, x=points[:, 0], y=points[:, 1], **measures))
    return pd.concat(steps)


def _against_word_pairs(overall: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Each model's mean Spearman on the pairs that all models of its corpus cover."""
    is_pooled = scores["seed"].isna() & (scores["subset"] == "all") & (scores["items"] == "common")
    pairs = scores[is_pooled & (scores["metric"] == "spearman") & (scores["status"] == "ok")]
    return overall.merge(pairs.groupby("model")["value"].mean().rename("word_pairs").reset_index(), on="model")


def summarise(
    *, layout: Layout, audience: Audience, labelled: Path, entrants: Mapping[str, tuple[str, str, str, Path]],
    are_own_names: bool, supervised: Mapping[str, Path],
) -> None:  # fmt: skip
    """An entrant is its corpus's title (none for a baseline or a reference), label, evaluation and results."""
    notes, baseline = Labelled.of(np.load(labelled)), dict(np.load(entrants["tfidf"][-1]))
    names, tested = _shown_names(notes, audience, are_own_names), notes.folds >= 0
    rows: list[Row] = []
    for name, (corpus, label, evaluation, results) in entrants.items():
        stored = dict(np.load(results))
        facts: Row = {"model": name, "corpus": corpus, "label": label, "evaluation": evaluation}
        facts |= {"n_used": tested.sum(), "coverage": float(stored["coverage"])}
        rows += [facts | row for row in _rows(stored, baseline, names, notes.truth[tested].sum(axis=0).tolist())]
    counts = {"units": len(tested), "labels": len(names)} | notes.counts
    rows += [
        {"corpus": audience.title, "metric": name, "value": count, "status": "ok"} for name, count in counts.items()
    ]
    table = pd.DataFrame(rows).reindex(columns=COLUMNS)
    write_table(layout.table("classification"), table)
    write_table(labelled.with_name("labels.csv"), pd.DataFrame({"shown": names, "label": notes.labels}))

    overall = table[(table["subset"] == "all") & (table["status"] == "ok")]
    write_table(layout.figure("classification-scores"), overall[overall["metric"].isin(METRICS)])
    f1 = overall[overall["metric"] == "macro_f1"]
    write_table(layout.figure("classification-prediction"), _against_word_pairs(f1, read_table(layout.table("scores"))))
    drawn = pd.DataFrame()
    for name, label in f1[f1["model"].isin(supervised)].nlargest(1, "value")[["model", "label"]].to_numpy():
        drawn = _table_before_and_after(supervised[name], names, audience).assign(corpus=audience.title, label=label)
    write_table(layout.figure("classification-table"), drawn, columns=TABLE_COLUMNS)
