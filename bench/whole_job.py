"""From a raw export to a leaderboard of 24 models: `notevec run` against a gensim script on the same cores.

The script is as quick as gensim allows: one tokenising pass, `corpus_file`, and a model on each core. It does less,
since it masks nothing and gives no intervals.
"""

import argparse
import gzip
import json
import os
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import processor, timed_run, use_one_thread
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess

from notevec.datasets.catalogue import CATALOGUE
from notevec.evaluate.benchmarks import read_benchmark

AXES = {"architecture": ["skipgram", "cbow"], "window": [10, 5, 3], "vector_size": [100, 50], "sample": [1e-3, 1e-4]}
PAIR_SETS = ["umnsrs-similarity", "umnsrs-relatedness", "ws353"]


def train_and_score(folder, epochs, architecture, window, size, sample):
    options = {
        "sg": architecture == "skipgram",
        "window": window,
        "vector_size": size,
        "sample": sample,
        "epochs": epochs,
    }
    model = Word2Vec(corpus_file=str(folder / "tokens.txt"), workers=1, **options)
    np.save(folder / f"{architecture}-{window}-{size}-{sample}.npy", model.wv.vectors)
    return np.mean([model.wv.evaluate_word_pairs(folder / f"{name}.tsv")[1].statistic for name in PAIR_SETS])


def gensim_script(export, folder, epochs):
    with gzip.open(export, "rt") as notes, (folder / "tokens.txt").open("w") as lines:
        lines.writelines(
            " ".join(simple_preprocess(json.loads(note)["text"], min_len=1, max_len=40)) + "\n" for note in notes
        )
    with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool:
        runs = [pool.submit(train_and_score, folder, epochs, *values) for values in product(*AXES.values())]
        return [run.result() for run in runs]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="gzipped JSON Lines with a key `text`")
    parser.add_argument("--epochs", type=int, default=5)
    given = parser.parse_args()
    use_one_thread()
    with TemporaryDirectory() as scratch:
        folder, grid = (
            Path(scratch),
            AXES | {"method": "word2vec", "epochs": given.epochs, "min_count": 5, "alpha": 0.025},
        )
        study = {"name": "s", "corpora": {"c": {"path": str(given.export.absolute()), "public": True}}, "grid": grid}
        study |= {"seeds": 1, "benchmarks": PAIR_SETS}
        ours = timed_run(folder, study, "scores")[0]
        board, timings = (
            pd.read_csv(folder / "results/s" / name) for name in ("tables/leaderboard.csv", "timings.csv")
        )
        tokens = pd.read_csv(folder / "results/s/tables/corpus.csv")["tokens"].iloc[-1]
        # The same jobs with next to nothing to do show what starting and scheduling cost.
        (folder / "tiny.csv").write_text("text\n" + "aa bb cc " * 9)
        idle = timed_run(
            folder, study | {"name": "t", "corpora": {"c": {"path": "tiny.csv", "public": True}}}, "scores"
        )[0]
        print(
            f"notevec: {ours:.0f} s, of which training {timings['train_seconds'].sum() / os.cpu_count():.0f} s; idle "
            f"run {idle:.0f} s",
            flush=True,
        )
        for name in PAIR_SETS:
            pairs = read_benchmark("pairs", CATALOGUE[name].paths[0], CATALOGUE[name].columns)
            rows = [
                [*(pairs.terms[term] for term in row), rating]
                for row, rating in zip(pairs.rows, pairs.ratings, strict=True)
            ]
            pd.DataFrame(rows).to_csv(folder / f"{name}.tsv", sep="\t", header=False, index=False)
        start = time.perf_counter()
        scores = gensim_script(given.export, folder, given.epochs)
        theirs = time.perf_counter() - start
    print(f"{processor()}; {tokens:,} tokens\ngensim: {theirs:.0f} s, so {theirs / ours:.1f}x")
    print(
        f"Mean and best score: {board['score'].mean():.3f}, {board['score'].max():.3f}; gensim's "
        f"{np.mean(scores):.3f}, {max(scores):.3f}"
    )
