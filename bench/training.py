"""The native trainers against gensim's corpus_file mode and glove-python-binary: speed and quality.

python bench/training.py pmc-rct-ccby.jsonl.gz --glove-python PYTHON38

The first seed is timed, one training at a time, in processor seconds on one thread. Building gensim's
vocabulary is not counted; GloVe's co-occurrence count is, on both sides. The other seeds add quality only.
"""

import argparse
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from common import (
    MODELS,
    build,
    cleaned_pairs,
    print_table,
    processor,
    spearman,
    train_native,
    use_one_thread,
    write_generated,
)

from notevec.config.methods import METHODS
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.vectors import Embedding
from notevec.files import read_lines
from notevec.train.gensim_engine import LONGEST_SENTENCE, gensim_model
from notevec.train.job import warm_up

PAIR_SETS = ["umnsrs-similarity", "umnsrs-relatedness", "mayosrs", "ehr-relb", "ws353"]
GENSIM_DEFAULTS = {"window": 5, "sample": 1e-3, "epochs": 5, "min_count": 5, "alpha": 0.025}
GLOVE_PYTHON_DEFAULTS = {"window": 10, "x_max": 100, "epochs": 5, "min_count": 5, "alpha": 0.05}


def shorten(folder, size):
    """The first `size` tokens, in lines that gensim reads whole, as arrays and as text."""
    whole = TokenCorpus.load(folder)
    cuts = [
        np.arange(start, stop, LONGEST_SENTENCE) for start, stop in zip(whole.offsets, whole.offsets[1:], strict=False)
    ]
    tokens, starts = np.array(whole.tokens[:size]), np.concatenate(cuts)
    counts = np.bincount(tokens)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    renumbered = np.zeros(len(counts), np.int32)
    renumbered[order] = np.arange(len(order))
    words, offsets = (
        [whole.words[word] for word in order],
        np.append(starts[starts < len(tokens)], len(tokens)),
    )
    corpus = TokenCorpus(words, counts[order], renumbered[tokens], offsets)
    corpus.save(folder)
    lines = (" ".join(words[word] for word in line.tolist()) for line in np.split(corpus.tokens, offsets[1:-1]))
    (folder / "corpus.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return len(tokens)


def prepare(origin, folder, tokens, rare=0):
    """Generated notes of mostly rare words are shuffled among the real ones, on which quality is still measured."""
    build(origin, folder)
    size = shorten(folder, tokens)
    if not rare:
        return size
    real = pd.Series(read_lines(folder / "corpus.txt"), name="text")
    generated = pd.read_csv(write_generated(folder / "generated.csv", rare, tail=0.95))["text"]
    pd.concat([real, generated]).sample(frac=1, random_state=0).to_csv(folder / "mixed.csv", index=False)
    build(str(folder / "mixed.csv"), folder)
    return shorten(folder, tokens + rare)


def run_native(folder, settings, seed, _):
    warm_up(f"notevec.train.{settings.method}")
    corpus, start = TokenCorpus.load(folder), time.process_time()
    return train_native(corpus, settings, seed), time.process_time() - start


def run_peer(folder, settings, seed, glove_python):
    if settings.method == "glove":
        output = folder / f"glove-{settings.window}-{seed}.npz"
        options = [
            f"--{key}={value}"
            for key, value in settings.model_dump(exclude={"method", "engine", "weighting", "threads"}).items()
        ]
        script = Path(__file__).parents[1] / "scripts" / "glove_python.py"
        subprocess.run([glove_python, script, folder, output, f"--seed={seed}", *options], check=True)
        result = np.load(output)
        return Embedding(TokenCorpus.load(folder).vocabulary(settings.min_count), result["vectors"]), float(
            result["seconds"]
        )
    model, text = gensim_model(settings, seed), str(folder / "corpus.txt")
    model.build_vocab(corpus_file=text)
    start = time.process_time()
    model.train(corpus_file=text, total_words=model.corpus_total_words, epochs=model.epochs)
    return Embedding(model.wv.index_to_key, model.wv.vectors), time.process_time() - start


def measure(job):
    run, folder, settings, seed, glove_python = job
    embedding, seconds = run(folder, settings, seed, glove_python)
    quality = np.mean([spearman(embedding, pairs) for pairs in cleaned_pairs(PAIR_SETS, folder).values()])
    print(f"{run.__name__} {settings} seed={seed}: {seconds:.1f} s, {quality:.3f}", flush=True)
    return seconds, quality


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a file of notes, or a dataset of the catalogue")
    parser.add_argument("--rare", type=int, default=0, help="generated tokens to mix in, for a large vocabulary")
    parser.add_argument("--defaults", nargs="+", default=["the peer's", "ours"], choices=["the peer's", "ours"])
    parser.add_argument("--set", type=yaml.safe_load, default={}, help="parameters for both sides: {vector_size: 300}")
    parser.add_argument("--tokens", type=int, default=5_000_000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--models", nargs="+", default=list(MODELS), choices=MODELS)
    parser.add_argument("--glove-python", help="a Python 3.8 with glove-python-binary; without it GloVe is skipped")
    arguments = parser.parse_args()
    use_one_thread()
    cases = {
        (name, profile): METHODS[MODELS[name]["method"]](**MODELS[name], **changes | arguments.set)
        for profile in arguments.defaults
        for name in arguments.models
        if name != "glove" or arguments.glove_python
        for changes in [{} if profile == "ours" else GLOVE_PYTHON_DEFAULTS if name == "glove" else GENSIM_DEFAULTS]
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder, results = Path(scratch), []
        size = prepare(arguments.corpus, folder, arguments.tokens, arguments.rare)
        words = TokenCorpus.load(folder).vocabulary_size(next(iter(cases.values())).min_count)
        for workers, seeds in ((1, [1]), (None, range(2, 1 + arguments.seeds))):
            jobs = [
                (run, folder, settings, seed, arguments.glove_python)
                for seed in seeds
                for settings in cases.values()
                for run in (run_native, run_peer)
            ]
            with ProcessPoolExecutor(workers, get_context("spawn"), max_tasks_per_child=1) as pool:
                results += pool.map(measure, jobs)
    results = np.reshape(results, (arguments.seeds, len(cases), 2, 2))
    print(f"\n{size:,} tokens, {words:,} words; {processor()}")
    print_table(
        ["model", "defaults", "seconds", "peer's seconds", "speed", "quality", "peer's quality"],
        [
            [
                *case,
                f"{ours:.1f}",
                f"{peer:.1f}",
                f"{peer / ours:.1f}x",
                *(f"{value:.3f}" for value in quality),
            ]
            for case, (ours, peer), quality in zip(cases, results[0, ..., 0], results[..., 1].mean(axis=0), strict=True)
        ],
    )


if __name__ == "__main__":
    main()
