"""Simulated screening against ASReview's default, from the same starting records, and the choice of our setting."""

import argparse
import json
import subprocess
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import print_table, processor, use_one_thread
from threadpoolctl import threadpool_limits

from notevec.config.documents import Learner, Screening
from notevec.datasets.catalogue import CATALOGUE
from notevec.screening.features import load_features, represent_records, write_examples
from notevec.screening.learner import recall_curve, replay, starting_records, work_saved
from notevec.screening.records import read_records
from notevec.screening.simulation import mean_with_interval

REVIEWS = [name for name, dataset in CATALOGUE.items() if dataset.kind == "review"]
REPRESENTATIONS = ["tfidf", "centred", "tfidf+centred", "tfidf+weighted", "tfidf+mean"]
CANDIDATES = list(product(REPRESENTATIONS, [Learner(cost=cost) for cost in (0.03, 0.11, 0.5)]))
DEFAULT = Screening(dataset=REVIEWS[0])


def prepare(review, folder, kinds):
    read_records(files=CATALOGUE[review].paths, label="label_included", output=folder / "records.parquet")
    write_examples(records=folder / "records.parquet", query="", known=[], output=folder / "examples.parquet")
    for kind in kinds:
        output = folder / "features" / f"{kind}.npz"
        represent_records(kind=kind, folder=folder, encoder=CATALOGUE["minilm"].paths, output=output)
    return pd.read_parquet(folder / "records.parquet")


def ours(folder, included, starts, representation, learner):
    features = load_features(folder, representation)
    replay(features, included, starts[0], learner)
    began = time.process_time()
    orders = [replay(features, included, start, learner) for start in starts]
    return np.mean([work_saved(recall_curve(included, order)) for order in orders]), time.process_time() - began


def asreview(python, records, included, starts):
    given = {"records": records[["title", "abstract"]].to_dict("list"), "labels": included.astype(int).tolist()}
    command = [python, Path(__file__).with_name("asreview_peer.py")]
    runs = json.loads(
        subprocess.check_output(command, input=json.dumps(given | {"starts": np.array(starts).tolist()}), text=True)
    )["runs"]
    orders = [np.append(run["order"], np.setdiff1d(np.arange(len(included)), run["order"])) for run in runs]
    return np.mean([work_saved(recall_curve(included, order)) for order in orders]), sum(run["seconds"] for run in runs)


def points(gains):
    return "{value:+.1f} ({ci_low:+.1f} to {ci_high:+.1f})".format(**mean_with_interval(100 * np.array(gains)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="one with `pip install asreview`")
    parser.add_argument("--also", nargs="*", default=[], help="further representations, which are not chosen from")
    given = parser.parse_args()
    use_one_thread()
    tried = [*CANDIDATES, *((name, DEFAULT.learner) for name in given.also)]
    kinds, results, peers = {kind for name, _ in tried for kind in name.split("+")}, [], []
    for review in REVIEWS:
        with TemporaryDirectory() as scratch, threadpool_limits(1):
            records = prepare(review, Path(scratch, "records"), kinds)
            included = records["decision"].to_numpy(bool)
            starts = [starting_records(included, start) for start in range(DEFAULT.starts)]
            results.append([ours(Path(scratch, "records"), included, starts, *candidate) for candidate in tried])
            peers.append(asreview(given.python, records, included, starts))
    (saved, seconds), (theirs, their_seconds) = np.moveaxis(results, -1, 0), np.transpose(peers)
    default = tried.index((DEFAULT.compared[0], DEFAULT.learner))
    chosen = [np.delete(saved, at, axis=0)[:, : len(CANDIDATES)].mean(axis=0).argmax() for at in range(len(REVIEWS))]
    unseen = saved[np.arange(len(REVIEWS)), chosen]
    print(processor())
    rows = []
    for at, review in enumerate(REVIEWS):
        own, (name, learner), took = saved[at, default], tried[chosen[at]], seconds[at, default]
        quality = f"{theirs[at]:.1%}", f"{own:.1%}", f"{100 * (own - theirs[at]):+.1f}"
        choice = f"{name}, {learner.cost}", f"{100 * (unseen[at] - theirs[at]):+.1f}"
        rows.append(
            [review, *quality, *choice, f"{took:.2f}", f"{their_seconds[at]:.1f}", f"{their_seconds[at] / took:.0f}x"]
        )
    header = [
        "Review",
        "ASReview",
        "Default",
        "Gain",
        "Chosen without it",
        "Its gain",
        "Seconds",
        "ASReview's",
        "Speed",
    ]
    print_table(header, rows)
    print(f"Mean gain of the default: {points(saved[:, default] - theirs)}; leaving one out: {points(unseen - theirs)}")
    print_table(
        ["Representation", "Cost", "Gain"],
        [[name, own.cost, points(saved[:, at] - theirs)] for at, (name, own) in enumerate(tried)],
    )
