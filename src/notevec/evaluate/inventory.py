"""The tables that say what was cleaned and trained."""

from collections.abc import Mapping, Sequence

import pandas as pd

from notevec.config.grid import Model
from notevec.embedding.storage import read_description
from notevec.evaluate.labels import family
from notevec.files import read_json
from notevec.layout import Layout
from notevec.tables import write_table


def write_corpus_table(*, layout: Layout, corpora: Sequence[str]) -> None:
    rows = [[corpus, *row] for corpus in corpora for row in read_json(layout.corpus(corpus) / "counts.json")]
    write_table(layout.table("corpus"), pd.DataFrame(rows, columns=["corpus", "step", "notes", "tokens"]))


def write_model_tables(
    *, layout: Layout, models: Mapping[str, Model], seeds: Sequence[int], references: Sequence[str]
) -> None:
    """Write models.csv, losses.csv and timings.csv."""
    rows, losses, timings = [], [], []
    for name, model in models.items():
        reasons = []
        for seed in seeds:
            description = read_description(layout.model(name, seed))
            reasons += [description["reason"]] * (description["status"] != "ok")
            losses += [(name, seed, epoch, loss) for epoch, loss in enumerate(description["losses"], 1)]
            timings.append({"model": name, "seed": seed} | read_json(layout.model(name, seed) / "timing.json"))
        rows.append(
            {
                "model": name,
                "corpus": model.corpus,
                "method": model.settings.method,
                "engine": model.settings.engine,
            }
            | {"status": "failed" if reasons else "ok", "repeatable": model.settings.repeatable}
            | {"reason": reasons[0] if reasons else "", "family": family(model.settings)}
            | model.settings.model_dump()
        )
    for name in references:
        facts = {"method": "reference", "engine": "reference", "status": "ok", "repeatable": True, "family": name}
        rows.append({"model": name, "corpus": ""} | facts | read_description(layout.reference(name))["parameters"])
    write_table(layout.table("models"), pd.DataFrame(rows), rounded=False)
    write_table(
        layout.table("losses"),
        pd.DataFrame(losses, columns=["model", "seed", "epoch", "loss"]),
        rounded=False,
    )
    write_table(
        layout.results / "timings.csv",
        pd.DataFrame(timings, columns=["model", "seed", "train_seconds", "peak_mb"]),
    )
