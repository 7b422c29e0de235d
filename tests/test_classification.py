import numpy as np
import pytest
from helpers import run_here, value, write_csv
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.metrics import f1_score, roc_auc_score

from notevec.classify.scoring import measure
from notevec.datasets.clinic.generate import generate_visits
from notevec.documents.labelled import Labelled
from notevec.errors import UserError
from notevec.kernels.simd import aligned_rows
from notevec.train import supervised

VECTORS = {"id": "plain", "method": "word2vec", "vector_size": 32}
GRID = [
    VECTORS,
    {"method": "random", "vector_size": 2},
    {"method": "supervised", "vector_size": 32, "start": ["", "plain"]},
]


def study_of(folder, rows, classification, corpus=(), grid=None):
    path, labels = write_csv(folder / "n.csv", rows), {name: name for name in rows[0] if name in ("y", "when")}
    columns = {name: name for name in rows[0] if name in ("date", "codes")} | {"labels": labels}
    corpora = {"c": {"path": path, "columns": columns, "public": True} | dict(corpus)}
    study = {"name": "s", "corpora": corpora, "grid": grid or {"method": "random", "min_count": 1}, "seeds": 1}
    return study | {"benchmarks": ["clinical-analogy"], "classification": classification}


def labelled(folder):
    return Labelled.of(np.load(folder / "work/s/classification/labelled.npz"))


def clinic(visits, label):
    return [
        ["patient", "codes", "y", "text"],
        *([own.patient, " ".join(own.codes), label(own), own.text] for own in generate_visits(visits=visits, seed=2)),
    ]


def test_models_beat_the_majority_and_join_the_leaderboard(tmp_path):
    table = run_here(
        tmp_path,
        study_of(
            tmp_path,
            clinic(1500, lambda visit: visit.specialty),
            {"label": "y", "baselines": "doc2vec"},
            {"holdout": 0.3},
            GRID,
        ),
    )
    scores = table("classification").query("subset == 'all' and metric == 'macro_f1'").set_index("label")
    assert (scores["evaluation"] == "holdout").all()
    assert scores["value"].filter(regex="supervised|word2vec|TF-IDF$|Doc2Vec").gt(0.8).tolist() == [True] * 5
    assert scores["value"].filter(regex="majority|shuffled|random v").lt(0.3).tolist() == [True] * 3
    board = table("leaderboard").set_index("label")
    assert (
        board["macro_f1"].to_dict() == scores["value"][board.index].to_dict()
        and "classification" in board["benchmarks"].iloc[0]
    )
    initial = [np.load(path) for path in tmp_path.glob("work/s/models/*supervised*/seed-1/initial.npy")]
    assert sorted(round(float(np.linalg.norm(own[0]))) for own in initial) == [0, 1]


def test_with_shuffled_labels_every_score_falls_to_chance(tmp_path):
    rng = np.random.default_rng(0)
    table = run_here(
        tmp_path, study_of(tmp_path, clinic(1500, lambda _: rng.integers(3)), {"label": "y"}, {"holdout": 0.4}, GRID)
    )
    scores = table("classification").query("subset == 'all' and model != 'majority'")
    assert scores.loc[scores["metric"] == "auc", "value"].tolist() == pytest.approx([0.5] * 6, abs=0.05)
    # Always giving one class scores 1/6, and guessing evenly 1/3.
    assert scores.loc[scores["metric"] == "macro_f1", "value"].between(0.15, 0.38).tolist() == [True] * 6


def test_without_a_holdout_patients_and_duplicates_stay_in_one_fold(tmp_path):
    """Each patient has a word and a label of their own, so any leak between folds would be learned."""
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=150)
    rows = [
        [f"{twin}{at}", label, f"word{at}x note{visit}x"]
        for at, label in enumerate(labels)
        for twin in "ab"
        for visit in range(3)
    ]
    table = run_here(
        tmp_path,
        study_of(tmp_path, [["patient", "y", "text"], *rows], {"label": "y"}, {"clean": {"duplicates": False}}),
    )
    assert (labelled(tmp_path).folds.reshape(150, 6).std(axis=1) == 0).all()
    assert value(table("classification"), "auc", model="tfidf", subset="all")["value"] == pytest.approx(0.5, abs=0.1)
    assert value(table("classification"), "auc", label="random vectors", subset="all")["evaluation"] == "transductive"


@pytest.mark.parametrize("several", [False, True])
def test_labels_that_the_text_gives_away_are_all_found_whatever_their_share_of_the_holdout(tmp_path, several):
    labels = np.random.default_rng(0).choice(["I10", "E11", "J45", "M10"], (400, 1 + several), p=[0.4, 0.3, 0.2, 0.1])
    rows = [[" ".join(own), f"{' '.join(own)} case{at}x"] for at, own in enumerate(labels)]
    table = run_here(tmp_path, study_of(tmp_path, [["codes", "text"], *rows], {"label": "codes"}, {"holdout": 0.3}))
    assert value(table("classification"), "macro_f1", model="tfidf")["value"] > 0.98


def test_several_codes_a_note_are_scored_one_against_the_rest(tmp_path):
    table = run_here(tmp_path, study_of(tmp_path, clinic(700, lambda _: ""), {"label": "codes", "min_cases": 60}))(
        "classification"
    )
    notes = labelled(tmp_path)
    assert not notes.is_exclusive and notes.truth.sum(axis=1).max() > 1
    assert value(table, "auc", model="tfidf", subset="icd10:I10")["value"] > 0.8
    assert value(table, "labels_with_too_few_cases")["value"] == 40 - len(notes.labels)


@pytest.mark.parametrize(
    ("keyword", "cases", "others"),
    [
        ("diabetes", ["DIABETES", "diabetic", "diabetes-related"], ["no diabetes", "prediabetes", "non-diabetic"]),
        ("COVID-19", ["covid-19", "Covid19", "covid", "post-COVID"], ["denies covid"]),
        ("metastasis", ["metastases", "metastatic"], ["micrometastasis"]),
        ("heart failure", ["Heart failure", "heart-failure", "heart failures"], ["no heart failure"]),
        ("anemia", ["anaemia", "anemic"], ["not anaemic"]),
        ("MI", ["mi", "post-MI"], ["no MI"]),
    ],
)
def test_a_keyword_gives_the_label_and_is_removed_with_its_variants(tmp_path, keyword, cases, others):
    rows = [[f"Mild heart murmur, case{at}x. {said}."] for at in range(30) for said in cases + others]
    run_here(tmp_path, study_of(tmp_path, [["text"], *rows], {"keywords": keyword}))
    notes = labelled(tmp_path)
    assert notes.truth[:, 0].sum() == 30 * len(cases)
    left = {word for words in notes.collection.words() for word in words if not word.startswith("case")}
    assert left - {"no", "not", "denies"} == {"mild", "heart", "murmur"}


@pytest.mark.parametrize(
    ("settings", "auc"), [({}, 1), ({"cutoff": "when"}, 0.5), ({"cutoff": "2020-03-01", "gap_days": 5}, 0.5)]
)
def test_a_cutoff_keeps_out_the_notes_that_tell_the_outcome(tmp_path, settings, auc):
    rows = [["patient", "date", "y", "when", "text"]]
    for at in range(200):
        rows.append([at, "2020-01-01", at % 2, "1 March 2020 14:00", f"seen case{at}x"])
        rows.append([at, "2020-03-01", at % 2, "1 March 2020 14:00", f"{'died' if at % 2 else 'home'} case{at}x"])
    table = run_here(tmp_path, study_of(tmp_path, rows, {"label": "y", "unit": "patient"} | settings))
    assert value(table("classification"), "auc", model="tfidf", subset="all")["value"] == pytest.approx(auc, abs=0.08)


@pytest.mark.parametrize(
    ("label", "settings", "grid", "message"),
    [
        (lambda at: "a", {}, None, "only one class"),
        (lambda at: at < 3, {}, None, "no label has 20 cases"),
        (lambda at: "a" * (at % 2), {}, None, "unlabelled: negative"),
        (lambda at: at % 2, {"label": None, "keywords": "zebra"}, None, "only one class"),
        (lambda at: at % 2, {"cutoff": "2020-01-01"}, None, "columns.date"),
        (lambda at: at % 2, {"unit": "visit"}, None, "columns.visit"),
        (lambda at: at % 2, {}, {"method": "supervised"}, "held-out patients alone"),
    ],
)
def test_a_mistake_gets_a_message(tmp_path, label, settings, grid, message):
    rows = [["y", "text"], *([label(at), f"a note case{at}x"] for at in range(100))]
    with pytest.raises(UserError, match=message):
        run_here(tmp_path, study_of(tmp_path, rows, {"label": "y"} | settings, grid=grid))


@given(st.integers(0, 10**6), st.booleans())
def test_f1_and_auc_match_scikit_learn(seed, is_exclusive):
    rng = np.random.default_rng(seed)
    truth = np.eye(3, dtype=bool)[rng.permutation(60) % 3] | (rng.random((60, 3)) < 0.2 * (not is_exclusive))
    margins = (truth + rng.normal(size=(60, 3))).astype(np.float32)
    found = measure(Labelled(None, truth, np.zeros(60, int), np.arange(60), [], is_exclusive, {}), truth, margins)
    given = np.eye(3)[margins.argmax(axis=1)] if is_exclusive else margins > 0
    assert found["f1"][:, 0] == pytest.approx(f1_score(truth, given, average=None))
    assert found["auc"][:, 0] == pytest.approx(roc_auc_score(truth, margins, average=None))


@given(st.integers(0, 10**6), st.booleans(), st.integers(2, 20))
def test_a_supervised_step_is_the_gradient_of_the_cross_entropy(seed, is_exclusive, labels):
    rng, table, layer = np.random.default_rng(seed), aligned_rows(5, 20), aligned_rows(labels, 20)
    table[:, :20], layer[:, :20] = rng.normal(size=(5, 20)) / 5, rng.normal(size=(labels, 20)) / 30
    note, truth = sparse.csr_array(np.array([[0.6, 0, 0.8, 0, 0]], np.float32)), np.eye(labels, dtype=bool)[:1]
    mean = note @ table
    error = truth - (softmax if is_exclusive else expit)(mean @ layer.T)
    expected = table + 0.1 * note.T @ (error @ layer), layer + 0.1 * error.T @ mean
    buffers = np.zeros(labels, np.float32), aligned_rows(2, 20), np.zeros(labels + 16, np.float32)
    supervised.sweep(
        note.indptr.astype(np.int64),
        note.indices,
        note.data,
        truth,
        np.arange(1),
        table,
        layer,
        *buffers,
        is_exclusive,
        0.1,
        0.1,
    )
    assert table == pytest.approx(expected[0], abs=1e-4) and layer == pytest.approx(expected[1], abs=1e-4)
