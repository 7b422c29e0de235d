"""Each stage's time and memory on generated notes, through `notevec run` on one core."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import print_table, processor, timed_run, write_generated

from notevec.config.study import parse_study

GRID = [{"method": ["word2vec", "fasttext"], "window": 5, "epochs": 1}, {"method": "glove", "window": 5, "epochs": 1}]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens", type=int, nargs="*", default=[20_000_000, 200_000_000])
    columns = {}
    for tokens in parser.parse_args().tokens:
        with TemporaryDirectory() as scratch:
            folder, cells = Path(scratch), "work/s/corpora/c/cooccurrence/window-5-min-3-distance.npy"
            study = {
                "name": "s",
                "corpora": {"c": {"path": write_generated(folder / "n.csv", tokens)}},
                "grid": GRID,
                "seeds": 1,
            }
            models = {
                own.settings.method: f"work/s/models/{name}/seed-1/vectors.npy"
                for name, own in parse_study(study).models.items()
            }
            stages = {
                "reading and cleaning": "corpus",
                "co-occurrences": cells,
                **models,
                "scores": "scores",
                "figures and report": "all",
            }
            column = {}
            for stage, target in stages.items():
                column[stage] = "{:.0f} s, {:.1f} GB".format(*timed_run(folder, study, target, "-c1"))
                print(tokens, stage, column[stage], flush=True)
            words, size = (len(np.load(folder / path, mmap_mode="r")) for path in (models["glove"], cells))
            columns[f"{tokens / 1e6:.0f} M tokens"] = {"words; cells": f"{words:,}; {size / 1e6:.0f} M"} | column
    print(processor())
    print_table(
        ["Stage", *columns],
        [[stage, *(own[stage] for own in columns.values())] for stage in next(iter(columns.values()))],
    )
