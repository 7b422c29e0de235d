"""What each kernel reaches of one core's arithmetic and memory rates, and what a second thread adds."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import MODELS, cleaned_pairs, print_table, processor, spearman, timed, train_native
from threadpoolctl import threadpool_limits
from training import PAIR_SETS, prepare

from notevec.config.methods import METHODS
from notevec.corpus.tokens import TokenCorpus
from notevec.train import glove
from notevec.train.cooccurrence import count_cooccurrences
from notevec.train.job import warm_up
from notevec.train.windows import keep_thresholds


def peak_rates():
    """Of a large matrix product in operations a second, and of updating a large array in place in bytes a second."""
    square, long = np.ones((3000, 3000), np.float32), np.ones(2**27, np.float32)
    with threadpool_limits(1):
        products = min(timed(np.matmul, square, square)[0] for _ in range(3))
    return 2 * 3000**3 / products, long.nbytes / min(timed(np.add, long, 1, long)[0] for _ in range(3))


def work_of(corpus, settings, cells):
    """The operations that the method asks for, and the bytes of rows that it fetches from anywhere in its tables."""
    size = settings.vector_size
    if settings.method == "glove":
        return 2 * len(cells) * settings.epochs * np.array([12 * size, 16 * size])
    words = corpus.vocabulary_size(settings.min_count)
    kept = corpus.counts * (keep_thresholds(corpus.counts, words, settings.sample) / 2**32)
    ngrams = [1 + sum(max(len(word) + 3 - n, 0) for n in range(3, 7)) for word in corpus.words]
    rows = kept @ ngrams / kept.sum() if settings.method == "fasttext" else 1
    pairs, around = 6 * (1 + settings.negative), settings.window + 1
    operations = 2 * rows + (around * pairs if settings.architecture == "skipgram" else pairs + 2 * around)
    return kept.sum() * settings.epochs * size * np.array([operations, 4 * (rows + 1 + settings.negative)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--dimensions", type=int, default=300)
    parser.add_argument("--rare", type=int, default=0, help="as in training.py; every word is then kept")
    given, rows, peaks = parser.parse_args(), [], np.array(peak_rates())
    with TemporaryDirectory() as scratch:
        prepare(given.corpus, Path(scratch), 5_000_000, given.rare)
        shared = {"vector_size": given.dimensions, "epochs": 3, "min_count": 1 if given.rare else 3}
        corpus, pairs = TokenCorpus.load(Path(scratch)), cleaned_pairs(PAIR_SETS, Path(scratch)).values()
        cells = count_cooccurrences(corpus, window=20, min_count=shared["min_count"])
        for name, kind in MODELS.items():
            warm_up(f"notevec.train.{kind['method']}")
            both = [METHODS[kind["method"]](**kind, **shared, threads=count) for count in (1, 2)]
            train = (lambda *own: glove.train(*own, cells).embedding) if name == "glove" else train_native
            (one, alone), (two, together) = (timed(train, corpus, settings, 1) for settings in both)
            shares = [f"{share:.0%}" for share in work_of(corpus, both[0], cells) / one / peaks]
            quality = [f"{np.mean([spearman(model, own) for own in pairs]):.3f}" for model in (alone, together)]
            rows.append([name, f"{one:.1f}", *shares, f"{one / two:.2f}x", *quality])
    print(f"{processor()}; {peaks[0] / 1e9:.0f} GFLOP/s, {peaks[1] / 1e9:.0f} GB/s")
    print_table(["Model", "Seconds", "Of arithmetic", "Of memory", "Two threads", "Quality", "With two"], rows)
