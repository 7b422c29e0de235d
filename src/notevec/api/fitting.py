"""Training and scoring one model without Snakemake, by the jobs that a study would run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from notevec.api.model import Model
from notevec.api.study import open_model
from notevec.config.study import parse_study
from notevec.errors import UserError
from notevec.evaluate import scores
from notevec.evaluate.prepare import load_benchmark
from notevec.evaluate.results import HEADLINES, Scorer
from notevec.evaluate.score import measure_seeds
from notevec.layout import Layout
from notevec.pipeline.plan import Plan


def _plan(scratch: str, **study: Any) -> Plan:
    return Plan(parse_study({"name": "notebook"} | study), Layout("notebook", Path(scratch)))


def fit(
    notes: str | Path | Iterable[str] | Mapping[str, Any], method: str = "word2vec", *, seed: int = 1, **parameters: Any
) -> Model:
    """Train on some texts, on a file or folder, or on a corpus given as in a study file.

    `parameters` are those of a block of the grid, and the vectors are the same bytes as a study's.
    """
    with TemporaryDirectory() as scratch:
        if not isinstance(notes, str | Path | Mapping):
            pd.DataFrame({"text": pd.Series(list(notes), dtype=object)}).to_parquet(
                notes := Path(scratch, "notes.parquet")
            )
        corpus = dict(notes) if isinstance(notes, Mapping) else {"path": str(notes)}
        plan = _plan(
            scratch, corpora={"notes": corpus}, grid={"method": method} | parameters, seeds=seed, benchmarks=[]
        )
        if len(plan.models) != 1 or parameters.get("engine") == "glove-python":
            raise UserError("`fit` trains one model in this Python; a grid, or `engine: glove-python`, needs a study")
        (name,) = plan.models
        for job in [
            plan.notes(plan.source_of("notes")),
            plan.corpus("notes"),
            *plan.preparing(name),
            plan.training(name, str(seed)),
        ]:
            job.call()
        # The files are about to go; on POSIX their mapped arrays stay readable.
        return open_model(plan.layout.model(name, seed), name)


def score(model: Model, benchmarks: Sequence[Any] | None) -> pd.DataFrame:
    with TemporaryDirectory() as scratch:
        chosen = {} if benchmarks is None else {"benchmarks": benchmarks}
        inventory = _plan(scratch, corpora={"none": {"dataset": "synthetic-clinic"}}, **chosen).inventory
    read = {name: load_benchmark(name, *file) for name, file in inventory.benchmarks.items()}
    cleaned = {name: replace(items, cleaned=model.clean(items.terms)) for name, items in read.items()}
    results = {model.name: measure_seeds([model.embedding], cleaned)}
    rows = [
        row
        for name, items in cleaned.items()
        for row in scores.score_rows(Scorer(name, items), results, (), ("own", "subword"))
    ]
    rows += [
        scores.unscored_row(model.name, name, kind, HEADLINES[kind], None, "not_fetched")
        for name, kind in inventory.not_fetched.items()
    ]
    return pd.DataFrame(rows, columns=scores.COLUMNS)
