"""Scoring against gensim's evaluators, and the statistics for 200 models against training them.

python bench/scoring.py pmc-rct-ccby.jsonl.gz

Times are processor seconds on one thread, without imports or compiling. gensim cannot score phrases, so both
sides get the same single words; it skips the rest as unknown. Each side has run once before. As in a study, we
read the benchmarks once for all models, while gensim's evaluators read them for each.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import build, print_table, processor, train_native, use_one_thread
from gensim.models import KeyedVectors
from scipy.stats import spearmanr

from notevec.config.grid import Model
from notevec.config.methods import Word2Vec
from notevec.corpus.tokens import TokenCorpus
from notevec.datasets.catalogue import CATALOGUE
from notevec.embedding.storage import save_model
from notevec.embedding.vectors import Embedding
from notevec.evaluate import analogies, pairs
from notevec.evaluate.benchmarks import read_benchmark
from notevec.evaluate.compare import compare_models
from notevec.evaluate.prepare import prepare_benchmarks
from notevec.evaluate.score import score_model
from notevec.layout import Layout

PAIR_SETS = [name for name, dataset in CATALOGUE.items() if dataset.kind == "pairs"]
FILES = {
    name: (CATALOGUE[name].kind, CATALOGUE[name].paths[0], CATALOGUE[name].columns)
    for name in [*PAIR_SETS, "google-analogy"]
}


def timed(function, *arguments, **keywords):
    start = time.process_time()
    return function(*arguments, **keywords), time.process_time() - start


def score_with_notevec(embedding, benchmarks):
    scores = []
    for items in benchmarks:
        if items.kind == "pairs":
            cosines = pairs.measure(embedding, items)["own"]
            known = ~np.isnan(cosines)
            scores.append(spearmanr(cosines[known], np.array(items.ratings)[known]).statistic)
        else:
            rivals = analogies.measure(embedding, items)["rivals"]
            scores.append(np.nanmean(analogies.outcomes(rivals[:1, :, :1], analogies.CANDIDATES)["accuracy"]))
    return np.array(scores)


def score_with_gensim(peer, files):
    return np.array(
        [
            peer.evaluate_word_pairs(path)[1].statistic if kind == "pairs" else peer.evaluate_word_analogies(path)[0]
            for kind, path in files
        ]
    )


def against_gensim(embedding):
    files = [FILES["google-analogy"][:2]]
    for name in PAIR_SETS:
        items, path = read_benchmark(*FILES[name]), Path(f"{name}.tsv")
        rows = zip(items.rows, items.ratings, strict=True)
        path.write_text(
            "".join(f"{items.terms[a]}\t{items.terms[b]}\t{rating}\n" for (a, b), rating in rows), encoding="utf-8"
        )
        files += [("pairs", path)] * (
            sum(all(items.terms[term].lower() in embedding.index for term in row) for row in items.rows) > 2
        )
    peer = KeyedVectors(embedding.vectors.shape[1])
    peer.add_vectors(embedding.words, embedding.vectors)
    read = (read_benchmark(*file) for file in files)
    benchmarks = [replace(items, cleaned=[[term.lower()] for term in items.terms]) for items in read]
    score_with_notevec(embedding, benchmarks)
    score_with_gensim(peer, files)
    (ours, our_time), (theirs, their_time) = (
        timed(score_with_notevec, embedding, benchmarks),
        timed(score_with_gensim, peer, files),
    )
    return f"{our_time:.3f}", f"{their_time:.2f}", f"{their_time / our_time:.1f}x", f"{np.abs(ours - theirs).max():.5f}"


def statistics_seconds(embedding, layout):
    """The cost does not depend on the vectors, so the 200 models are copies of one with three noisy seeds."""
    prepare_benchmarks(
        benchmarks={name: (*file, False) for name, file in FILES.items()},
        corpus_folder=layout.corpus("c"),
        output=layout.items("c"),
    )
    for seed in range(3):
        noise = np.random.default_rng(seed).normal(0, 0.05, embedding.vectors.shape).astype(np.float32)
        save_model(layout.model("m", seed), Embedding(embedding.words, embedding.vectors + noise), {"status": "ok"})
    score_model(folders=[layout.model("m", seed) for seed in range(3)], items=layout.items("c"), output=Path("m.npz"))
    models = {f"m{n}": Model("c", Word2Vec(epochs=1 + n)) for n in range(200)}
    layout.item_scores("m").parent.mkdir()
    for name in models:
        layout.item_scores(name).hardlink_to("m.npz")
    settings = {
        "layout": layout,
        "seeds": [1, 2, 3],
        "ranked": FILES,
        "not_fetched": {},
        "synthetic": [],
        "references": [],
    }
    compare_models(models={"m0": models["m0"]}, **settings)
    return timed(compare_models, models=models, **settings)[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="files of notes, or datasets of the catalogue")
    origins = [name if name in CATALOGUE else str(Path(name).resolve()) for name in parser.parse_args().corpora]
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1" or "OPENBLAS_CORETYPE" in os.environ:
        use_one_thread()
        os.execv(sys.executable, [sys.executable, *sys.argv])
    rows = []
    for origin in origins:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            layout = Layout("bench")
            build(origin, layout.corpus("c"))
            corpus = TokenCorpus.load(layout.corpus("c"))
            train_native(corpus, Word2Vec(epochs=1), 1)
            embedding, training = timed(train_native, corpus, Word2Vec(), 1)
            scoring, statistics = against_gensim(embedding), statistics_seconds(embedding, layout)
        name = Path(origin).name.partition(".")[0]
        rows.append(
            [name, f"{len(embedding.words):,}", *scoring, f"{statistics:.0f}", f"{statistics / (600 * training):.1%}"]
        )
    print(processor())
    print_table(
        ["corpus", "words", "seconds", "gensim's", "speed", "largest difference", "statistics, s", "of training"], rows
    )


if __name__ == "__main__":
    main()
