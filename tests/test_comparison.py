"""One study with baselines, a reference, every task, neighbours and ratings."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from helpers import run, write_clinic, write_csv

from notevec.embedding.storage import load_model

STUDY = {
    "name": "wide",
    "corpora": {"notes": {"path": "notes.csv", "public": True}},
    "grid": [
        {"method": "word2vec", "vector_size": [8, 24], "window": [1, 10]},
        {"method": ["ppmi-svd", "random"], "vector_size": 24},
    ],
    "references": {"ready": {"path": "ready.txt", "public": True}, "secret": {"path": "ready.txt"}},
    "seeds": [1, 2],
    "benchmarks": [
        "clinical-retrieval",
        "clinical-odd-one-out",
        {"name": "mine", "kind": "pairs", "path": "pairs.csv"},
    ],
    "neighbours": {"terms": ["chest pain", "=1+1<script>", "Cough"], "pairs": [["cough", "wheeze"]], "count": 3},
    "ratings": {"terms": ["cough", "fever", "rash", "nausea", "headache", "knee"], "models": 6},
    "figures": {
        "formats": "svg",
        "maps": {"projections": ["lda"], "words": 60, "zoom": ["cough"], "pairs": [["cough", "wheeze"]]},
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The user's pairs and the reference both come from the first model trained, so that it is the best."""
    folder = tmp_path_factory.mktemp("wide")
    write_clinic(folder / "notes.csv", 1500)
    first = {"grid": {"method": "word2vec", "vector_size": 24, "window": 10}, "seeds": 1}
    run(folder, {key: STUDY[key] for key in ("name", "corpora")} | first, "train")
    model = load_model(next(folder.glob("work/wide/models/*/seed-1")))
    rows = np.random.default_rng(0).choice(
        [row for row, word in enumerate(model.words[:600]) if word.isalpha()], (200, 2), replace=False
    )
    cosines = model.similarities(model.vectors[rows[:, 0]], model.vectors[rows[:, 1]])
    write_csv(
        folder / "pairs.csv",
        [[model.words[a], model.words[b], cosine] for (a, b), cosine in zip(rows, cosines, strict=True)],
    )
    lines = (
        f"{word.upper()} {' '.join(map(str, vector))}\n"
        for word, vector in zip(model.words, model.vectors, strict=True)
    )
    (folder / "ready.txt").write_text("".join(lines))
    run(folder, STUDY)
    return folder


def table(folder, name):
    return pd.read_csv(folder / f"results/wide/tables/{name}.csv")


def test_random_vectors_come_last_and_are_ruled_out(folder):
    last = table(folder, "leaderboard").dropna(subset="rank").iloc[-1]
    assert last["label"] == "random vectors, 24-d" and not last["in_best_set"]
    assert table(folder, "stability").set_index("model").loc[last["model"], "value"] < 0.05


def test_a_reference_has_no_seed_and_is_compared_on_the_overlap(folder):
    scores = table(folder, "scores").query("model == 'ready' and benchmark == 'mine'")
    assert scores["seed"].isna().all() and (scores["value"] == 1).all()
    assert table(folder, "overlap").query("benchmark == 'mine'")[["other", "n_used"]].to_numpy().tolist() == [
        ["ready", 200],
        ["secret", 200],
        ["secret", 200],
    ]


def test_neighbours_stand_side_by_side_and_stay_text(folder):
    neighbours = table(folder, "neighbours")
    assert neighbours.query("term == 'chest pain'").groupby("model")["neighbour"].count().tolist() == [3, 3, 3, 3, 0]
    assert "'=1+1<script>" in set(neighbours["term"])
    assert "<script>" not in (folder / "results/wide/report.html").read_text()


def test_the_grid_figures_show_the_tables_numbers(folder):
    scores = table(folder, "leaderboard").merge(table(folder, "models"), on="model").query("method == 'word2vec'")
    effects = pd.read_csv(folder / "results/wide/figures/effects.csv").query("parameter == 'window'")
    np.testing.assert_allclose(effects["score"], scores.groupby("window")["score"].mean(), atol=1e-4)
    assert sorted(pd.read_csv(folder / "results/wide/figures/grid.csv")["score"]) == sorted(scores["score"])


def test_a_sheet_filled_in_where_it_lies_is_kept_and_scored(folder):
    (path,) = folder.glob("work/wide/ratings/*.csv")
    sheet, board = pd.read_csv(path), table(folder, "leaderboard")
    assert list(sheet) == ["term", "neighbour", "rating"] and not sheet.duplicated().any()
    known = set(load_model(next(folder.glob("work/wide/models/*random*/seed-1"))).words[:300])
    sheet["rating"] = np.where(sheet["neighbour"].isin(known), 3, 0)
    sheet.to_csv(path, index=False)
    sheet.assign(rating=sheet["rating"] * 0.9).to_csv(folder / "second.csv", sep=";", decimal=",", index=False)
    filled = path.read_bytes()
    run(folder, STUDY | {"ratings": STUDY["ratings"] | {"sheets": [str(path), "second.csv"]}}, "scores")
    ratings = table(folder, "ratings").set_index("model")
    assert path.read_bytes() == filled and (ratings["raters"] == 2).all() and 0.95 < ratings["agreement"].iloc[0] < 1
    assert (ratings["n_used"] == 30).all() and set(ratings.index) == set(board["model"])
    assert (ratings["ci_low"] <= ratings["value"]).all() and ratings["value"].nunique() > 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_the_latex_tables_compile(folder, tmp_path):
    tables = "\n\n".join(path.read_text() for path in folder.glob("results/wide/tables/*.tex"))
    (tmp_path / "p.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "p.tex"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "p.pdf").stat().st_size > 1000
