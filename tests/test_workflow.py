"""A small study through `notevec run`, and what each kind of change reruns."""

import os
import shutil
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from helpers import CHECKOUT, notevec, run, would_run, write_clinic

SMALL = {"vector_size": 16, "window": 5, "epochs": 2}
STUDY = {
    "name": "small",
    "corpora": {"notes": {"path": "notes.csv", "public": True}},
    "grid": [{"method": ["word2vec", "glove"], **SMALL}, {"method": "word2vec", **SMALL, "alpha": 1000}],
    "seeds": [1, 2],
    "benchmarks": ["simlex999", "clinical-analogy"],
    "figures": {"formats": ["svg", "pdf", "png"], "dpi": 60, "maps": {"projections": ["tsne"], "words": 40}},
}
UPSTREAM = {"read_notes", "clean_corpus", "count_cooccurrences", "train_model"}


def contents(folder, *patterns):
    return {path.relative_to(folder): path.read_bytes() for pattern in patterns for path in folder.glob(pattern)}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my study")
    write_clinic(folder / "notes.csv", 2000)
    assert (folder / "notes.csv").stat().st_size > 2**20  # above which Snakemake takes no checksum
    run(folder, STUDY, "-c", "2")
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def after_editing(folder, module, addition="\nEDITED = True\n"):
    source = shutil.copytree(CHECKOUT / "src", folder / "edited", ignore=shutil.ignore_patterns("__pycache__"))
    (source / "notevec/workflow").symlink_to(CHECKOUT)
    with (source / "notevec" / module).open("a") as file:
        file.write(addition)
    return would_run(folder, STUDY, env={"PYTHONPATH": str(source)})


def test_a_diverged_model_is_reported_and_the_rest_are_ranked(finished):
    tables = finished / "results/small/tables"
    models, board = pd.read_csv(tables / "models.csv"), pd.read_csv(tables / "leaderboard.csv")
    assert models.loc[models["status"] == "failed", "alpha"].tolist() == [1000]
    assert board["rank"].fillna(0).tolist() == [1, 2, 0]
    assert "1 model failed" in (finished / "results/small/report.html").read_text()


def test_a_study_inherits_nothing_from_the_demo(finished):
    tables = finished / "results/small/tables"
    assert set(pd.read_csv(tables / "corpus.csv")["corpus"]) == {"notes"}
    assert set(pd.read_csv(tables / "scores.csv")["benchmark"]) == set(STUDY["benchmarks"])


def test_a_fresh_clone_recomputes_the_same_bytes_on_another_core_count(finished, tmp_path):
    shutil.copy(finished / "notes.csv", tmp_path)
    shutil.copytree(finished / "results", tmp_path / "results")
    (tmp_path / "results/small/tables/scores.csv").write_text("stale")
    run(tmp_path, STUDY, "-c", "1")
    patterns = "work/small/models/*/*/vectors.npy", "results/small/tables/*", "results/small/figures/*"
    assert contents(tmp_path, *patterns) == contents(finished, *patterns)


def test_no_change_and_a_touched_file_run_nothing(copy):
    assert would_run(copy, STUDY) == {}
    os.utime(copy / "notes.csv")
    assert would_run(copy, dict(reversed(STUDY.items()))) == {}


def test_changed_notes_rebuild_even_with_the_same_size_and_date(copy):
    before = (copy / "notes.csv").stat()
    (copy / "notes.csv").write_bytes((copy / "notes.csv").read_bytes().replace(b"cough", b"rough", 1))
    os.utime(copy / "notes.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert would_run(copy, STUDY)["train_model"] == 6


def test_a_new_grid_value_trains_only_the_new_models(copy):
    jobs = would_run(copy, STUDY | {"grid": [{"method": "fasttext", **SMALL}, *STUDY["grid"]]})
    assert (jobs["train_model"], jobs["score_model"], UPSTREAM & set(jobs)) == (2, 1, {"train_model"})


def test_a_new_benchmark_trains_nothing(copy):
    jobs = would_run(copy, STUDY | {"benchmarks": [*STUDY["benchmarks"], "ws353"]})
    assert jobs["score_model"] == 3 and not UPSTREAM & set(jobs)


def test_a_new_style_only_draws(copy):
    jobs = would_run(copy, STUDY | {"figures": STUDY["figures"] | {"width": "single"}})
    assert set(jobs) == {"draw_charts", "draw_maps", "record_provenance", "write_report"}


def test_a_second_cleaning_shares_the_reading_and_leaves_the_first_alone(copy):
    jobs = would_run(copy, STUDY | {"corpora": STUDY["corpora"] | {"ethos": {"path": "notes.csv", "clean": "ethos"}}})
    assert "read_notes" not in jobs and (jobs["clean_corpus"], jobs["train_model"]) == (1, 6)


def test_an_edit_to_scoring_trains_nothing(copy):
    jobs = after_editing(copy, "evaluate/pairs.py")
    assert jobs["score_model"] == 3 and not UPSTREAM & set(jobs)


@pytest.mark.parametrize(("module", "trainings"), [("glove", 2), ("block", 4)])
def test_an_edit_to_a_trainer_leaves_the_others_alone(copy, module, trainings):
    assert after_editing(copy, f"train/{module}.py")["train_model"] == trainings


def test_a_new_comment_runs_nothing(copy):
    assert after_editing(copy, "kernels/simd.py", "# a remark\n") == {}


def test_outputs_no_longer_asked_for_are_removed_and_nothing_else(copy):
    figures = copy / "results/small/figures"
    (figures / "map-mine-tsne.png").write_text("the user's own")
    run(copy, STUDY | {"figures": STUDY["figures"] | {"maps": {"projections": []}}})
    assert [path.name for path in figures.glob("map-*")] == ["map-mine-tsne.png"]


def test_figures_are_redrawn_from_the_results_alone(finished, tmp_path):
    shutil.copytree(finished / "results", tmp_path / "results")
    for picture in tmp_path.glob("results/small/figures/*.[ps]*"):
        picture.unlink()
    notevec(tmp_path, "figures", "results/small")
    assert contents(tmp_path, "results/small/figures/*") == contents(finished, "results/small/figures/*")
    notevec(tmp_path, "figures", "results/small", "--width", "single", "--formats", "svg", "-o", "narrow")
    assert 'width="252.28' in (tmp_path / "narrow/leaderboard.svg").read_text()  # 89 mm


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"corpora": {"c": {"path": "gone.csv"}}}, "gone.csv was not found; correct the path"),
        ({"corpora": {"c": {"path": "n.csv", "columns": {"text": "TXT"}}}}, "n.csv has no column 'TXT'; name one of"),
        ({"corpora": {"c": {"path": "n.csv", "where": {"id": 9}}}}, "corpus 'c' is empty after the step 'where'"),
        ({"grid": {"method": "word2vec", "min_count": 99}}, "lower min_count"),
        ({"corpora": {"c": {"dataset": "mtsamples"}}}, "run `notevec fetch mtsamples`"),
    ],
)
def test_a_mistake_stops_the_run_with_one_line(tmp_path, change, message):
    (tmp_path / "n.csv").write_text("id,text\n1,some words\n")
    study = {"name": "s", "corpora": {"c": {"path": "n.csv"}}} | change
    result = run(tmp_path, study, "train", env={"NOTEVEC_DATA": str(tmp_path)}, check=False)
    assert result.returncode == 2 and message in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.output and "Error" not in result.output


def test_the_wheel_plans_the_demo_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "-wn", "-o", tmp_path, CHECKOUT], check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site packages")
    env = {"PYTHONPATH": str(tmp_path / "site packages"), "NOTEVEC_DATA": str(tmp_path / "none")}
    output = notevec(tmp_path, "run", "demo", "-n", env=env).output
    assert "site packages/notevec/workflow" in output and "Training synthetic-clinic-glove" in output


@pytest.mark.parametrize(
    "change",
    [{}, {"benchmarks": []}, {"grid": {"method": "glove", "alpha": 1e30, "min_count": 1}}],
    ids=["nothing is covered", "no benchmarks", "every model fails"],
)
def test_a_study_with_nothing_to_rank_still_gets_its_report(tmp_path, change):
    (tmp_path / "n.csv").write_text("id,text\n1,aa bb cc aa bb cc aa bb cc\n")
    study = {
        "name": "s",
        "corpora": {"c": {"path": "n.csv", "public": True}},
        "seeds": 1,
        "benchmarks": ["ws353", "clinical-analogy"],
    }
    run(
        tmp_path,
        study
        | {"neighbours": {"terms": ["aa"]}, "figures": {"formats": "svg", "maps": {"projections": "pca"}}}
        | change,
    )
    assert "no model is ranked" in (tmp_path / "results/s/report.html").read_text()
