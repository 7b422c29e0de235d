"""A raw export to token arrays, against a script with spaCy's blank tokenizer.

python bench/cleaning.py pmc-rct-ccby.jsonl.gz codiesp-en.jsonl.gz

Each corpus is first written as a CSV export. Times are the better of two, in processor seconds, without imports
or compiling.
"""

import argparse
import csv
import gc
import tempfile
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from common import build, print_table, processor, use_one_thread

from notevec.notes.table import NOTE_LIMIT


def write_export(origin, path):
    build(origin, path.parent / "source")
    texts = list(dict.fromkeys(pq.read_table(path.parent / "source/raw.parquet")["text"].to_pylist()))
    for target, some in ((path, texts), (path.with_name("tiny.csv"), texts[:3])):
        with target.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("id", "patient", "text"), *((n, n // 5, text) for n, text in enumerate(some))])


def with_spacy(path, _):
    import spacy

    tokenizer = spacy.blank("en").tokenizer
    csv.field_size_limit(NOTE_LIMIT)
    with path.open(newline="", encoding="utf-8") as file:
        documents = tokenizer.pipe(row["text"] for row in csv.DictReader(file))
        hashes = [
            rows[rows[:, 1:].sum(axis=1) == 0, 0]
            for rows in (doc.to_array(["LOWER", "IS_PUNCT", "IS_SPACE"]) for doc in documents)
        ]
    numbers = np.unique(np.concatenate(hashes), return_inverse=True)[1]
    np.save(path.with_name("tokens.npy"), numbers.astype(np.int32))


def with_notevec(path, preset):
    build(str(path), path.parent / preset, clean=preset)


def seconds(run, path, preset):
    run(path.with_name("tiny.csv"), preset)
    return min(
        timeit.repeat(
            lambda: run(path, preset), "gc.enable()", time.process_time, repeat=2, number=1, globals={"gc": gc}
        )
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="files of notes, or datasets of the catalogue")
    use_one_thread()
    rows = []
    for origin in parser.parse_args().corpora:
        with (
            tempfile.TemporaryDirectory() as scratch,
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
        ):
            path = Path(scratch, "export.csv")
            write_export(origin, path)
            size, runs = (
                path.stat().st_size / 1e6,
                [(with_notevec, "clinical"), (with_notevec, "ethos"), (with_spacy, "")],
            )
            clinical, ethos, peer = (size / pool.submit(seconds, run, path, preset).result() for run, preset in runs)
        rows.append(
            [
                Path(origin).name.partition(".")[0],
                *(f"{value:.1f}" for value in (size, clinical, ethos, peer)),
                f"{clinical / peer:.1f}x",
            ]
        )
    print(processor())
    print_table(["corpus", "MB", "clinical, MB/s", "ethos, MB/s", "spaCy, MB/s", "clinical over spaCy"], rows)


if __name__ == "__main__":
    main()
