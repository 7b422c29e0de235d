import csv
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml

from notevec.config.corpus import Corpus
from notevec.config.study import parse_study
from notevec.corpus.build import build_corpus
from notevec.corpus.events import build_events
from notevec.corpus.tokens import TokenCorpus
from notevec.datasets.catalogue import CATALOGUE, data_folder
from notevec.datasets.clinic.generate import generate_visits
from notevec.notes.read import read_notes
from notevec.pipeline.plan import Plan
from notevec.pipeline.sections import section_stages
from notevec.tables import read_table

CHECKOUT = Path(__file__).parents[1]


def needs(*names):
    missing = [name for name in names if not CATALOGUE[name].fetched]
    return pytest.mark.skipif(bool(missing), reason=f"not in NOTEVEC_DATA; run `notevec fetch {' '.join(missing)}`")


def sample_file(name):
    """Real exports that may lie beside the data folder."""
    path = data_folder().parent / name
    if not path.exists():
        pytest.skip(f"no {name} beside NOTEVEC_DATA")
    return str(path)


def write_csv(path, rows, **dialect):
    with path.open("w", newline="", encoding=dialect.pop("encoding", "utf-8")) as file:
        csv.writer(file, **dialect).writerows(rows)
    return str(path)


def _read(corpus, output):
    read_notes(corpus.source, {name: list(map(str, CATALOGUE[name].paths)) for name in corpus.dataset}, output)


def read(**settings):
    with tempfile.TemporaryDirectory() as scratch:
        _read(Corpus(**settings), Path(scratch, "notes.parquet"))
        return pq.read_table(Path(scratch, "notes.parquet")).to_pylist()


def build(folder, **settings):
    """Clean a corpus into `folder`, and return its lines."""
    corpus = Corpus(**settings)
    _read(corpus, folder / "raw.parquet")
    if corpus.kind == "text":
        build_corpus("test", folder / "raw.parquet", corpus.clean, corpus.holdout, folder)
    else:
        build_events("test", folder / "raw.parquet", corpus, folder)
    return (folder / "corpus.txt").read_text(encoding="utf-8").splitlines()


def corpus_of(contexts):
    words, counts = np.unique([word for context in contexts for word in context], return_counts=True)
    order = np.argsort(-counts, kind="stable")
    number = {word: place for place, word in enumerate(words[order].tolist())}
    tokens = np.array([number[word] for context in contexts for word in context], np.int32)
    return TokenCorpus(list(number), counts[order], tokens, np.cumsum([0, *map(len, contexts)]))


def topic_corpus(topics=6, words=12, contexts=900, seed=0):
    """Each context draws most words from one topic: the planted truth is that they belong together."""
    rng = np.random.default_rng(seed)
    names = [["".join(rng.choice(list("abcdefghijklmnop"), 7)) for _ in range(words)] for _ in range(topics)]
    drawn = [[*rng.choice(names[rng.integers(topics)], 18), *rng.choice(np.ravel(names), 2)] for _ in range(contexts)]
    corpus = corpus_of([rng.permutation(context).tolist() for context in drawn])
    return corpus, {word: topic for topic, own in enumerate(names) for word in own}


def write_clinic(path, visits, seed=1):
    rows = [[visit.id, visit.patient, visit.text] for visit in generate_visits(visits=visits, seed=seed)]
    return write_csv(path, [["id", "patient", "text"], *rows])


def notevec(folder, *words, env=None, check=True):
    command = [sys.executable, "-m", "notevec", *map(str, words)]
    result = subprocess.run(command, cwd=folder, env=os.environ | (env or {}), capture_output=True, text=True)
    result.output = result.stdout + result.stderr
    assert not check or result.returncode == 0, result.output[-4000:]
    return result


def run(folder, study, *flags, **options):
    (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    return notevec(folder, "run", "study.yaml", *flags, **options)


def run_here(folder, study, *, scored=False):
    """Every job up to the sections' tables, in this process: quicker than Snakemake, which other tests go through."""
    with chdir(folder):
        plan = Plan(parse_study(study))
        stages = [stage for stage in section_stages(plan) if not stage.name.startswith("draw_")]
        jobs = [plan.notes(source) for source in dict.fromkeys(map(plan.source_of, plan.corpora))]
        jobs += [*map(plan.corpus, plan.corpora), *map(plan.shareable, plan.private)]
        jobs += [stage.job for stage in stages if stage.name == "label_notes"]
        for name in sorted(plan.models, key=lambda name: name in plan.starts):
            jobs += [*plan.preparing(name), *(plan.training(name, seed) for seed in plan.seeds)]
        if plan.corpora and (scored or plan.classifying):
            jobs += [*map(plan.items, plan.corpora), *map(plan.reference, plan.references)]
            jobs += [*map(plan.scoring, [*plan.models, *plan.references]), *map(plan.classifier, plan.classifying)]
            jobs += [plan.corpus_table(), plan.model_tables(), plan.comparison()]
        for job in jobs + [stage.job for stage in stages if stage.name != "label_notes"] + [plan.index()] * scored:
            job.call()
    return lambda name, where="results": read_table(folder / where / study["name"] / "tables" / f"{name}.csv")


def value(table, metric, **cells):
    """The one row with this metric and these cells."""
    rows = table[(table["metric"] == metric) & (table[list(cells)] == pd.Series(cells)).all(axis=1)]
    assert len(rows) == 1
    return rows.iloc[0]


def would_run(folder, study, *flags, **options):
    """The jobs of a dry run, counted by rule."""
    output = run(folder, study, "-n", *flags, **options).output
    assert "Job stats" in output or "Nothing to be done" in output, output
    return {
        rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", output, re.M) if rule not in ("total", "all")
    }
