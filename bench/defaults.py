"""Each default against its neighbours, on clinical text, scored on EHR-RelB and MayoSRS and never on UMNSRS.

python bench/defaults.py mtsamples codiesp-en.jsonl.gz
"""

import argparse
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from common import MODELS, build, cleaned_pairs, print_table, spearman, train_native

from notevec.config.methods import METHODS
from notevec.corpus.tokens import TokenCorpus

PAIR_SETS = ["ehr-relb", "mayosrs"]
FACTORS = {"window": 2, "epochs": 2, "alpha": 2, "sample": 3, "x_max": 3, "vector_size": 2}


def neighbours(model):
    defaults = METHODS[model["method"]](**model).model_dump()
    yield {}
    for name, factor in FACTORS.items():
        for scale in (1 / factor, factor) if name in defaults else ():
            yield {name: type(defaults[name])(float(f"{defaults[name] * scale:.2g}"))}


def measure(job):
    folder, parameters, seed = job
    corpus, settings = TokenCorpus.load(folder), METHODS[parameters["method"]](**parameters)
    start = time.process_time()
    embedding = train_native(corpus, settings, seed)
    seconds = time.process_time() - start
    return *(spearman(embedding, pairs) for pairs in cleaned_pairs(PAIR_SETS, folder).values()), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="files of notes, or datasets of the catalogue")
    parser.add_argument("--models", nargs="+", default=list(MODELS), choices=MODELS)
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        folders = [Path(scratch, str(number)) for number in range(len(arguments.corpora))]
        list(pool.map(build, arguments.corpora, folders))
        for name in arguments.models:
            rows = []
            for change in neighbours(MODELS[name]):
                jobs = [
                    (folder, MODELS[name] | change, 1 + seed) for folder in folders for seed in range(arguments.seeds)
                ]
                *scores, seconds = np.mean(list(pool.map(measure, jobs)), axis=0)
                rows.append([change or "default", *np.round([*scores, np.mean(scores)], 3), f"{seconds:.1f}"])
            print_table([name, *PAIR_SETS, "mean", "seconds"], rows)


if __name__ == "__main__":
    main()
