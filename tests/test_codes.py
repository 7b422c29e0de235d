import csv
import gzip
import os
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import pytest
from gensim.models.poincare import PoincareKeyedVectors
from helpers import build, corpus_of, needs, run_here, sample_file, write_csv
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from notevec.cohort.codes import level_rows
from notevec.config.methods import Poincare
from notevec.corpus import icd
from notevec.corpus.hierarchy import Hierarchy
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.files import read_json
from notevec.train import poincare
from notevec.train.cooccurrence import count_cooccurrences


@pytest.mark.parametrize(
    ("written", "system", "token"),
    [
        ("e119", None, "icd10:E11.9"),
        ("S72.001a", None, "icd10:S72.001A"),
        ("25000", None, "icd9:250.00"),
        ("038.9", None, "icd9:038.9"),
        ("E849.7", None, "icd9:E849.7"),
        ("E87.70", None, "icd10:E87.70"),
        ("V5861", None, "icd9:V58.61"),
        ("E8770", "ICD-10-CM", "icd10:E87.70"),
        ("9:E8770", "icd10", "icd9:E877.0"),
        ("CPT:99213", None, "cpt:99213"),
        ("4019", "10", None),
        ("see note", None, None),
    ],
)
def test_a_code_has_one_spelling(written, system, token):
    assert icd.identify(written, system) == token


def test_every_code_of_mimics_dictionary_is_read_rightly_or_refused():
    with gzip.open(sample_file("catalogue/mimic-iv-demo-d_icd_diagnoses.csv.gz"), "rt") as file:
        rows = [(row["icd_code"], row["icd_version"]) for row in csv.DictReader(file)]
    both = {code for code, version in rows if version == "9"} & {code for code, version in rows if version == "10"}
    assert len(both) == 493
    refused = set()
    for code, version in rows:
        token = icd.identify(code, version)
        assert (
            token.replace(".", "") == f"icd{version}:{code}" and icd.identify(token.partition(":")[2], version) == token
        )
        try:
            assert icd.identify(code) == token
        except UserError:
            refused.add(code)
    assert both <= refused and len(refused) < 0.02 * len(rows)


def test_the_hierarchy_follows_chapters_and_prefixes():
    tree = Hierarchy.of_icd(["icd9:250.01", "icd9:V58.61", "icd10:E11.65", "icd10:B20"])
    assert tree.path("icd9:250.01") == ["icd9:chapter-240-279", "icd9:250", "icd9:250.0", "icd9:250.01"]
    assert tree.groups("icd9:V58.61") == {"chapter": "icd9:chapter-V01-V91", "category": "icd9:V58"}
    assert list(tree.groups("icd10:E11.65").values()) == ["icd10:chapter-E00-E89", "icd10:block-E08-E13", "icd10:E11"]
    assert tree.groups("icd10:B20")["category"] == "icd10:B20"


def test_a_table_of_codes_gives_one_corpus_however_it_is_written(tmp_path):
    rows = [["a", "2020-01-02", "E11.9", "10"], ["a", "2019-05-05", "E877.0", "9"], ["b", "2020-01-02", "I10", "10"]]
    clean = write_csv(tmp_path / "a.csv", [["patient", "date", "code", "icd_version"], *rows])
    typed = [[p, d, c.replace(".", "").lower(), f"ICD-{v}"] for p, d, c, v in reversed(rows)]
    other = write_csv(tmp_path / "b.csv", [["Codes"], ["Subject ID", "When", "Dx", "Kind"], *typed], delimiter=";")
    columns = {"date": "when", "codes": "dx", "code_system": "kind"}
    expected = ["icd9:E877.0 icd10:E11.9", "icd10:I10"]
    assert (
        build(tmp_path, path=clean, kind="codes")
        == build(tmp_path, path=other, kind="codes", columns=columns)
        == expected
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["patient", "code"], ["a", "E8770"]], "could be ICD-9 or ICD-10"),
        ([["patient", "code"], ["a", "38.9"]], "stripped leading zeros"),
        ([["patient", "code"], ["a", "aspirin"]], "has no ICD-9 or ICD-10 code"),
        ([["patient", "dx"], ["a", "I10"]], "has no column 'code'"),
        ([["who", "code"], ["a", "I10"], ["a", "E11"]], "columns.patient"),
    ],
)
def test_codes_that_cannot_be_read_get_a_message(tmp_path, rows, message):
    with pytest.raises(UserError, match=message):
        build(tmp_path, path=write_csv(tmp_path / "c.csv", rows), kind="codes")


def test_an_unknown_code_is_counted_and_listed(tmp_path):
    path = write_csv(tmp_path / "c.csv", [["patient", "code"], ["a", "I10"], ["a", "??"], ["a", "I14.1"], ["a", "E11"]])
    build(tmp_path, path=path, kind="codes")
    assert [row[2] for row in read_json(tmp_path / "counts.json")] == [4, 4, 2, 2]
    assert (tmp_path / "unknown-codes.txt").read_text().split() == ["??", "I14.1"]


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 60), st.integers(0, 9)), min_size=1, max_size=25),
    st.integers(1, 15),
    st.integers(1, 15),
)
def test_windows_match_a_plain_reading(tmp_path_factory, events, width, step):
    folder, step, expected = tmp_path_factory.mktemp("windows"), min(step, width), []
    for patient in sorted({event[0] for event in events}):
        own, last = [event for event in events if event[0] == patient], None
        for opening in range(min(day for _, day, _ in own), 61, step):
            inside = [event for event in own if opening <= event[1] < opening + width]
            if inside and inside != last:
                expected.append(sorted({f"x:{code}" for *_, code in inside}))
                last = inside
    rows = [[patient, date(2020, 1, 1) + timedelta(day), code] for patient, day, code in events]
    path = write_csv(folder / "c.csv", [["patient", "date", "code"], *rows])
    lines = build(folder, path=path, kind="codes", code_system="x", window_days=width, step_days=step)
    assert [sorted(line.split()) for line in lines] == expected


def test_a_mixed_corpus_joins_codes_with_what_notes_do_not_deny(tmp_path):
    text = "HPI: Wheeze for 3 days. Denies chest pain."
    notes = write_csv(
        tmp_path / "n.csv", [["patient", "date", "text"], ["a", "2020-01-01", text], ["b", "2020-01-01", text]]
    )
    codes = write_csv(
        tmp_path / "c.csv", [["patient", "date", "code"], ["a", "2020-01-03", "J45"], ["a", "2021-01-03", "I10"]]
    )
    lines = build(tmp_path, path=notes, columns={"date": "date"}, kind="mixed", code_table={"path": codes})
    assert [sorted(line.split()) for line in lines] == [
        ["days", "icd10:J45", "wheeze"],
        ["icd10:I10"],
        ["days", "wheeze"],
    ]


@needs("mimic-iv-demo")
def test_mimics_files_joined_by_a_user_are_the_catalogues_dataset(tmp_path):
    diagnoses, admissions = (
        sample_file(f"catalogue/mimic-iv-demo-{name}.csv.gz") for name in ("diagnoses_icd", "admissions")
    )
    join = {"path": admissions, "by": "visit", "columns": {"date": "admittime"}}
    own = build(tmp_path, path=diagnoses, kind="codes", columns={"visit": "hadm_id"}, join=join)
    assert own == build(tmp_path, dataset="mimic-iv-demo") and len(own) == 100


def test_distances_in_the_ball_are_gensims():
    points = np.random.default_rng(0).uniform(-0.55, 0.55, (20, 3)).astype(np.float32)
    ball = Embedding([], points, geometry="poincare")
    expected = np.array(
        [PoincareKeyedVectors.vector_distance_batch(point, points.astype(float)) for point in points.astype(float)]
    )
    assert ball.distances(points, points) == pytest.approx(expected, abs=1e-4)
    assert ball.similarities(points[:10], points[10:]) == pytest.approx(-np.diag(expected, 10), abs=1e-4)


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_a_step_is_the_riemannian_gradient_of_the_loss(seed, width):
    start = np.random.default_rng(seed).uniform(-0.4, 0.4, (4, width))

    def loss(points):
        distances = PoincareKeyedVectors.vector_distance_batch(points[0], points[1:])
        return distances[0] + np.log(np.exp(-distances).sum())

    slopes = [
        (loss(start + 1e-6 * nudge) - loss(start - 1e-6 * nudge)) / 2e-6
        for nudge in np.eye(start.size).reshape(-1, *start.shape)
    ]
    room = 1 - (start**2).sum(axis=1, keepdims=True)
    points, nothing = np.hstack([start, room]), np.empty(0, np.int32)
    found = poincare.sweep(
        np.array([[0, 1]], np.int32), np.zeros(5, np.int64), nothing, np.array([[2, 3]], np.int32), points, 0.01
    )
    assert found == pytest.approx(loss(start))
    assert points[:, :-1] == pytest.approx(start - 0.01 * room**2 / 4 * np.reshape(slopes, start.shape), abs=1e-7)


def poincare_bytes():
    corpus = corpus_of(np.random.default_rng(0).integers(30, size=(50, 6)).astype(str).tolist())
    cells = count_cooccurrences(corpus, window=5, min_count=1)
    return (
        poincare.train(corpus, Poincare(vector_size=9, min_count=1, epochs=3), 1, cells)
        .embedding.vectors.tobytes()
        .hex()
    )


def test_poincare_gives_the_same_bytes_on_a_plainer_processor(tmp_path):
    env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", "import test_codes; print(test_codes.poincare_bytes())"]
    assert subprocess.check_output(command, env=env, text=True).strip() == poincare_bytes()


def test_equal_weighting_counts_each_pair_once():
    cells = count_cooccurrences(corpus_of([["a", "b", "c"]]), window=9, min_count=1, weighting="equal")
    assert cells["count"].tolist() == [1, 1, 1]


def test_the_ratio_leaves_out_each_codes_distance_to_itself():
    rng = np.random.default_rng(0)
    points, groups = rng.normal(size=(60, 3)), rng.integers(12, size=60)
    distances = np.linalg.norm(points[:, None] - points, axis=2).astype(np.float32)
    one, other = np.triu_indices(60, 1)
    same, flat = groups[one] == groups[other], distances[one, other]
    ratio, closer, null = level_rows(distances[None], groups)
    assert ratio["value"] == pytest.approx(flat[same].mean() / flat[~same].mean(), abs=1e-5)
    assert closer["value"] == pytest.approx(roc_auc_score(same, -flat), abs=1e-5)
    assert null["ci_low"] < 1 < null["ci_high"] and null["value"] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("own_hierarchy", [False, True])
def test_models_find_planted_chapters_and_the_circular_ones_are_marked(tmp_path, own_hierarchy):
    rng = np.random.default_rng(0)
    chapters = [
        [f"{letter}{number}" for number in range(start, start + 9)]
        for letter, start in (("A", 30), ("C", 40), ("K", 55), ("J", 90), ("M", 10))
    ]
    rows = [[patient, code] for patient in range(400) for code in rng.choice(chapters[patient % 5], 4)]
    corpus = {"path": write_csv(tmp_path / "c.csv", [["patient", "code"], *rows]), "kind": "codes"}
    if own_hierarchy:
        edges = [[code, f"group {at}"] for at, own in enumerate(chapters) for code in own]
        corpus |= {"hierarchy": write_csv(tmp_path / "h.csv", [["child", "parent"], *edges]), "code_system": "local"}
    grid = [
        {"method": "poincare", "edges": ["cooccurrence", "hierarchy"]},
        {"method": ["word2vec", "fasttext"], "sample": 0},
    ]
    scores = run_here(tmp_path, {"name": "s", "corpora": {"c": corpus}, "grid": grid, "seeds": [1, 2], "codes": None})(
        "codes"
    )
    top = scores[scores["level"] == ("level 1" if own_hierarchy else "chapter")].set_index("metric")
    assert (top.loc["distance_ratio", "ci_high"] < 0.8).all() and (top.loc["closer_within", "value"] > 0.9).all()
    assert top.loc["distance_ratio_shuffled", "value"].tolist() == pytest.approx([1] * 4, abs=0.02)
    assert sorted(top.loc[top["circular"], "label"].str[:9].unique()) == ["Poincaré ", "fastText "]
    assert not top.loc[top["label"].str.contains("co-occurrence"), "circular"].any()
