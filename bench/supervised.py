"""`method: supervised` against fasttext's train_supervised: the same split, dimensions and epochs, one core each."""

import argparse
import os
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import fasttext
import numpy as np
from common import build, print_table, processor

from notevec.classify.labels import label_notes
from notevec.classify.scoring import measure, thresholds
from notevec.config.documents import Classification
from notevec.config.methods import Supervised
from notevec.corpus.tokens import TokenCorpus
from notevec.documents.labelled import Labelled
from notevec.train import supervised

PEER_RATES = (0.1, 0.5, 1.0, 2.0)  # the peer is given its best, judged on the test set


def labelled(task, folder):
    """A dataset or a file, then `=` and a keyword, `specialty`, or `codes:` with a column of ICD-10 codes."""
    origin, label = task.rsplit("=", 1)
    label, _, column = label.partition(":")
    corpus = build(
        origin, folder, holdout=0.3, **({"columns": {"codes": column}, "code_system": "icd10"} if column else {})
    )
    settings = Classification(**{"label" if label in ("specialty", "codes") else "keywords": label})
    label_notes(folder=folder, corpus=corpus, settings=settings, output=folder / "labelled.npz")
    return Labelled.of(np.load(folder / "labelled.npz"))


def macro_f1(notes, margins):
    """Both sides give each label to the share of the test cases that had it in training."""
    is_tested = notes.folds >= 0
    return measure(notes, notes.truth, margins - thresholds(margins[is_tested], notes.truth[~is_tested]))["f1"][
        :, 0
    ].mean()


def native(folder, settings, seed):
    corpus, stored = TokenCorpus.load(folder), np.load(folder / "labelled.npz")
    start = time.process_time()
    trained = supervised.train(corpus, settings, seed, stored)
    seconds, notes = time.process_time() - start, Labelled.of(stored)
    classifier = trained.extras["classifier"]
    return seconds, macro_f1(
        notes, supervised.margins(notes.collection.counts, trained.embedding, classifier, notes.is_exclusive)
    )


def peer(*arguments):
    """On one thread fasttext leaves most of its table as malloc gave it, so its process gets zeroed memory."""
    os.environ["MALLOC_PERTURB_"] = "255"
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_peer, *arguments).result()


def _peer(notes, folder, settings, rate, seed):
    texts = [" ".join(words) for words in notes.collection.words()]
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(notes.folds < 0))  # it does not shuffle
    lines = [" ".join([*(f"__label__{at}" for at in np.flatnonzero(notes.truth[row])), texts[row]]) for row in rows]
    (folder / "train.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    options = {"dim": settings.vector_size, "epoch": settings.epochs, "minCount": settings.min_count, "lr": rate}
    start = time.process_time()
    try:
        loss = "softmax" if notes.is_exclusive else "ova"
        model = fasttext.train_supervised(
            str(folder / "train.txt"), **options, loss=loss, thread=1, seed=seed, verbose=0
        )
    except RuntimeError:  # it met a NaN
        return np.nan, 0
    seconds, places = time.process_time() - start, [int(name.removeprefix("__label__")) for name in model.labels]
    scores = np.zeros(notes.truth.shape, np.float32)
    scores[:, places] = np.array([model.get_sentence_vector(text) for text in texts]) @ model.get_output_matrix().T
    return seconds, macro_f1(notes, scores - notes.is_exclusive * np.logaddexp.reduce(scores, axis=1, keepdims=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="+", help=labelled.__doc__)
    rows, settings = [], Supervised()
    for task in parser.parse_args().tasks:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            notes = labelled(task, folder)
            native(folder, Supervised(epochs=1), 0)
            first = {rate: peer(notes, folder, settings, rate, 1) for rate in PEER_RATES}
            rate = max(first, key=lambda rate: first[rate][1])
            theirs = np.nanmean([first[rate], *(peer(notes, folder, settings, rate, seed) for seed in (2, 3))], axis=0)
            ours = np.mean([native(folder, settings, seed) for seed in (1, 2, 3)], axis=0)
        times = f"{ours[0]:.2f}", f"{theirs[0]:.2f}", f"{theirs[0] / ours[0]:.1f}x"
        rows.append([Path(task).name, len(notes.labels), *times, f"{ours[1]:.3f}", f"{theirs[1]:.3f}", rate])
    print(processor())
    print_table(["Task", "Labels", "Seconds", "fasttext's", "Speed", "Macro-F1", "fasttext's", "Its rate"], rows)
