"""What the benchmark scripts share."""

import os
import platform
import re
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import yaml
from scipy.stats import spearmanr

from notevec.config.corpus import Corpus
from notevec.corpus.build import build_corpus
from notevec.corpus.cleaner import Cleaner
from notevec.datasets.catalogue import CATALOGUE
from notevec.evaluate.benchmarks import read_benchmark
from notevec.notes.read import read_notes
from notevec.train import cooccurrence, fasttext, glove, word2vec

MODELS = {
    "skipgram": {"method": "word2vec", "architecture": "skipgram"},
    "cbow": {"method": "word2vec", "architecture": "cbow"},
    "fasttext-skipgram": {"method": "fasttext", "architecture": "skipgram"},
    "fasttext-cbow": {"method": "fasttext", "architecture": "cbow"},
    "glove": {"method": "glove"},
}


def processor():
    info = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    name = re.search(r"model name\s*: (.*)", info)
    return f"{name[1] if name else platform.processor()}, {'with' if 'avx512f' in info else 'without'} AVX-512"


def use_one_thread():
    """For the processes started after this. The peers also get the BLAS kernel that suits the processor."""
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    os.environ.pop("OPENBLAS_CORETYPE", None)
    os.environ.pop("OPENBLAS_L2_SIZE", None)


def build(origin, folder, **settings):
    """Clean a file, or a dataset of the catalogue, into `folder`."""
    corpus = Corpus(**{"dataset" if origin in CATALOGUE else "path": origin}, **settings)
    files = {name: [str(path) for path in CATALOGUE[name].paths] for name in corpus.dataset}
    read_notes(corpus.source, files, folder / "raw.parquet")
    build_corpus("bench", folder / "raw.parquet", corpus.clean, corpus.holdout, folder)
    return corpus


def train_native(corpus, settings, seed):
    if settings.method == "glove":
        cells = cooccurrence.count_cooccurrences(corpus, window=settings.window, min_count=settings.min_count)
        return glove.train(corpus, settings, seed, cells).embedding
    return {"word2vec": word2vec, "fasttext": fasttext}[settings.method].train(corpus, settings, seed).embedding


def cleaned_pairs(names, folder):
    cleaner, pair_sets = Cleaner.load(folder / "cleaning.json"), {}
    for name in names:
        pairs = read_benchmark("pairs", CATALOGUE[name].paths[0], CATALOGUE[name].columns)
        left, right = (cleaner.clean([pairs.terms[row[side]] for row in pairs.rows]) for side in (0, 1))
        pair_sets[name] = left, right, np.array(pairs.ratings)
    return pair_sets


def spearman(embedding, pairs):
    left, right, ratings = pairs
    cosines = embedding.similarities(embedding.term_vectors(left), embedding.term_vectors(right))
    covered = ~np.isnan(cosines)
    return spearmanr(cosines[covered], ratings[covered]).statistic if covered.sum() > 10 else np.nan


def print_table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|")


def write_generated(path, tokens, tail=0.04):
    """Notes of 500 made-up words. Ranks follow Zipf's law, with an endless tail, so the vocabulary keeps growing."""
    rng, letters = np.random.default_rng(0), pa.array([a + b for a in "bcdfghklmnprstvz" for b in "aeiou"])
    with path.open("w") as file:
        file.write("patient,text\n")
        for start in range(0, tokens, 5_000_000):
            draws = rng.random(min(5_000_000, tokens - start))
            ranks = np.where(rng.random(len(draws)) < tail, 20_000 * (1 - draws) ** -1.0, 20_000**draws).astype(
                np.int64
            )
            distinct, place = np.unique(np.minimum(ranks, 80**5 - 1), return_inverse=True)
            syllables = [pc.if_else(distinct >= 80**at, letters.take(distinct // 80**at % 80), "") for at in range(5)]
            words = pc.binary_join_element_wise(*syllables, "").take(place)
            notes = pc.binary_join(
                pa.ListArray.from_arrays(np.arange(0, len(words) + 1, 500, dtype=np.int32), words), " "
            )
            file.writelines(f"{(start // 500 + at) // 10},{note}\n" for at, note in enumerate(notes.to_pylist()))
    return str(path)


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def timed_run(folder, study, *flags):
    """Seconds and the largest process's gigabytes, for `notevec run` on a study."""
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    start = time.perf_counter()
    with (folder / "run.log").open("w") as log:
        process, peak = (
            psutil.Popen([sys.executable, "-m", "notevec", "run", "study.yaml", *flags], cwd=folder, stderr=log),
            0,
        )
        while process.poll() is None:  # nobody waits for the workers, so the system's own count misses their jobs
            with suppress(psutil.Error):
                peak = max(peak, *(own.memory_info().rss for own in [process, *process.children(recursive=True)]))
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit((folder / "run.log").read_text()[-3000:])
    return time.perf_counter() - start, peak / 2**30
