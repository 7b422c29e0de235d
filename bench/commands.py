"""Every command and call that users wait for, in seconds from start to end, and the cost of a large grid's dry run."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml
from common import print_table, processor, timed

import notevec

ROOT = Path(__file__).parents[1]
COMMANDS = {
    "notevec init": "init {notes}",
    "notevec run -n": "run study.yaml -n",
    "notevec run, to corpus": "run study.yaml corpus",
    "then to train": "run study.yaml train",
    "then to scores": "run study.yaml scores",
    "then to all": "run study.yaml",
    "again, with nothing to do": "run study.yaml",
    "notevec figures": "figures results/s -o drawn",
    "notevec export": "export study.yaml",
}


def seconds_of(folder, *arguments):
    return timed(subprocess.run, [sys.executable, "-m", *arguments], cwd=folder, check=True, capture_output=True)[0]


def measure(notes, folder):
    """The study is the one that `init` writes."""
    times, study = {}, folder / "study.yaml"
    for name, command in COMMANDS.items():
        times[name] = seconds_of(folder, "notevec", *[part.format(notes=notes) for part in command.split()])
        study.write_text(yaml.safe_dump(yaml.safe_load(study.read_text()) | {"name": "s"}))
    times["snakemake, with nothing to do"] = seconds_of(
        folder, "snakemake", "-s", ROOT / "Snakefile", "--configfile", study
    )
    times["load"], model = timed(notevec.load, folder / "work/s")
    times["neighbours"] = timed(model.neighbours, "pain")[0]
    times["embed, every note"] = timed(model.embed, pd.read_json(notes, lines=True)["text"].tolist())[0]
    times["fit"], model = timed(notevec.fit, str(notes), "word2vec")
    times["score"] = timed(model.score)[0]
    return times


def dry_runs(folder):
    axes = {"vector_size": list(range(20, 220, 20)), "window": list(range(1, 11)), "epochs": list(range(1, 11))}
    study = {"name": "s", "corpora": {"c": {"dataset": "synthetic-clinic"}}, "grid": {"method": "word2vec", **axes}}
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    return [min(seconds_of(folder, "notevec", "run", name, "-n") for _ in range(3)) for name in ("study.yaml", "demo")]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=Path, nargs="+", help="JSON Lines with a key `text`")
    files, columns = parser.parse_args().notes, []
    for path in files:
        with TemporaryDirectory() as scratch:
            columns.append(measure(path.absolute(), Path(scratch)))
    with TemporaryDirectory() as scratch:
        grid, demo = dry_runs(Path(scratch))
    print(f"{processor()}\nDry run of 1,000 models: {grid:.1f} s; of the demo: {demo:.1f} s; {grid / demo:.1f}x")
    rows = [[name, *(f"{times[name]:.2f}" for times in columns)] for name in columns[0]]
    print_table(["Seconds", *(path.name for path in files)], rows)
