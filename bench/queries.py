"""Opening and querying a large model against gensim, and the explorer under load, on random vectors."""

import argparse
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
from common import print_table, processor, timed, timed_run
from gensim.models import KeyedVectors

import notevec
from notevec.export.formats import FORMATS
from notevec.files import read_json, write_json

SWEEP, CLIENTS = 200, 20


def make_sweep(folder, words, dimensions):
    """One real model, and the rest of a sweep as hard links to it."""
    lines = (" ".join(f"w{at}x" for at in range(start, min(start + 1000, words))) for start in range(0, words, 1000))
    (folder / "notes.csv").write_text("\n".join(["text", *lines]))
    grid = {"method": "random", "vector_size": dimensions, "min_count": 1}
    corpora = {"c": {"path": "notes.csv", "public": True}}
    timed_run(folder, {"name": "s", "corpora": corpora, "grid": grid, "seeds": 1, "benchmarks": []}, "scores")
    work = folder / "work/s"
    index = read_json(work / "study.json")
    for number in range(1, SWEEP):
        shutil.copytree(
            work / "models" / index["models"][0]["model"], work / f"models/m{number}", copy_function=os.link
        )
        index["models"].append(index["models"][0] | {"model": f"m{number}"})
    write_json(work / "study.json", index)
    return work


def against_gensim(work):
    FORMATS["binary"](notevec.load(work).embedding, work)

    def open_and_look_up():
        model = notevec.load(work)
        return model if model["w1x"].any() else None

    opening, model = timed(open_and_look_up)
    loading, peer = timed(KeyedVectors.load_word2vec_format, work / "vectors.bin", binary=True)
    words = model.words[:: len(model) // 1000][:1000]
    first = timed(model.neighbours, words[0])[0], timed(peer.most_similar, words[0])[0]
    model.neighbours_of_each(words[:5])
    single = np.median(
        [[timed(ask, word)[0] for ask in (model.neighbours, peer.most_similar)] for word in words[:100]], axis=0
    )
    (batch, found), (loop, expected) = (
        timed(model.neighbours_of_each, words),
        timed(list, map(peer.most_similar, words)),
    )
    assert [own[0][0] for own in found] == [own[0][0] for own in expected]
    times = {
        "Open, and look a word up": (opening, loading),
        "The first query": first,
        "A later query": single,
        "1,000 queries": (batch, loop),
    }
    print_table(
        ["", "Seconds", "gensim's", "Speed"],
        [[name, f"{a:.3g}", f"{b:.3g}", f"{b / a:.1f}x"] for name, (a, b) in times.items()],
    )


def under_load(work):
    with subprocess.Popen(
        [sys.executable, "-m", "notevec", "explore", work, "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            base, token = server.stdout.readline().split()[1].split("/?token=")
            client = httpx.Client(
                base_url=base, headers={"Authorization": f"token {token}"}, trust_env=False, timeout=600
            )

            def memory():
                return (
                    int(Path(f"/proc/{server.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**30
                )

            def ask(number):
                seconds, response = timed(
                    client.post, "/api/nearest", json={"model": f"m{1 + number % 2}", "positive": [f"W{number}x"]}
                )
                return seconds, not response.is_success

            client.get("/api/study")
            print(f"With {SWEEP} models listed, the server holds {memory():.2f} GB.")
            with ThreadPoolExecutor(CLIENTS) as pool:
                waits, errors = np.transpose(list(pool.map(ask, range(20 * CLIENTS))))
            print(
                f"{CLIENTS} clients, {len(waits)} queries, two models: {errors.sum():.0f} errors, median "
                f"{np.median(waits):.2f} s, {memory():.2f} GB."
            )
            seconds, response = timed(client.post, "/api/map", json={"model": "m1"})
            print(f"UMAP of {len(response.json()['word']):,} words: {seconds:.0f} s.")
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=500_000)
    parser.add_argument("--dimensions", type=int, default=300)
    given = parser.parse_args()
    print(processor())
    with TemporaryDirectory() as scratch:
        work = make_sweep(Path(scratch), given.words, given.dimensions)
        against_gensim(work)
        under_load(work)
