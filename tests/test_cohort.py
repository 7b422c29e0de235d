"""Segments, timelines and phenotypes find what the synthetic clinic plants, and nothing once labels are shuffled."""

import shutil

import numpy as np
import pytest
from helpers import run_here, value, write_csv
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from notevec.cohort import clustering
from notevec.cohort.patient_lists import read_patients
from notevec.cohort.segmentation import assign_visits
from notevec.config.corpus import Source
from notevec.datasets.clinic.generate import generate_visits
from notevec.errors import UserError
from notevec.tables import read_table

ROLES = ["id", "patient", "date", "specialty", "doctor", "codes"]
COLUMNS = {role: role for role in ROLES} | {"labels": {"condition": "condition", "noise": "noise"}}
GRID = {"method": "word2vec", "vector_size": 48}


def export(path, visits, change=lambda visit: visit):
    visits = [change(visit) for visit in visits]
    noise = np.random.default_rng(0).permutation([visit.condition for visit in visits])
    rows = [
        [*(getattr(visit, role) for role in ROLES[:-1]), " ".join(visit.codes), visit.condition, label, visit.text]
        for visit, label in zip(visits, noise, strict=True)
    ]
    return write_csv(path, [[*ROLES, "condition", "noise", "text"], *rows])


def study_of(path, corpus=(), **sections):
    corpora = {"c": {"path": path, "columns": COLUMNS, "public": True} | dict(corpus)}
    return {"name": "s", "corpora": corpora, "grid": GRID, "seeds": 1} | sections


@pytest.fixture(scope="module")
def segmented(tmp_path_factory):
    folder, visits = tmp_path_factory.mktemp("segments"), list(generate_visits(visits=4400, seed=3))
    new = {"path": export(folder / "new.csv", visits[4000:]), "columns": COLUMNS}
    segments = {"label": "condition", "maps": 1, "assign": new}
    study = study_of(export(folder / "n.csv", visits[:4000]), {"holdout": 0.2}, segments=segments)
    return folder, run_here(folder, study), {visit.id: visit for visit in visits}


@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
def test_segments_recover_the_planted_conditions(segmented, method):
    folder, table, visits = segmented
    own = {"specialty": "all", "representation": "weighted", "method": method}
    assert value(table("segments"), "adjusted_rand", **own)["value"] > (0.7 if method == "kmeans" else 0.6)
    assert abs(value(table("segments"), "adjusted_rand_shuffled", **own)["value"]) < 0.02
    assert value(table("segments"), "follows_doctor", **own)["value"] == 0
    members = read_table(folder / "work/s/segments/visits.csv").query("method == @method")
    by_hand = [
        adjusted_rand_score([visits[id].condition for id in rows["id"]], rows["cluster"])
        for _, rows in members.groupby("specialty")
    ]
    assert np.mean(by_hand) == pytest.approx(value(table("segments"), "adjusted_rand", **own)["value"], abs=0.03)


def test_recommendations_beat_the_specialtys_commonest_on_held_out_patients(segmented):
    own = {"specialty": "all", "representation": "weighted", "method": "kmeans"}
    gain = value(segmented[1]("segments"), "recommendation_gain", **own)
    assert gain["ci_low"] > 0.1 and gain["evaluation"] == "holdout"
    assert value(segmented[1]("segments"), "recommendation_gain_shuffled", **own)["value"] < 0.01


def test_a_cluster_is_described_by_its_conditions_own_terms(segmented):
    clusters = segmented[1]("clusters").query("method == 'kmeans'")
    (gout,) = clusters[clusters["terms"].str.contains("toe ")].to_dict("records")
    assert "allopurinol" in gout["recommendations"] and "allopurinol" not in gout["terms"] and gout["stability"] > 0.8


def test_new_visits_join_the_cluster_of_their_condition(segmented):
    folder, _, visits = segmented
    old, new = (read_table(folder / f"work/s/segments/{name}.csv") for name in ("visits", "assigned"))
    old = old.query("method == 'kmeans'").assign(condition=lambda rows: [visits[id].condition for id in rows["id"]])
    usual = old.groupby(["specialty", "cluster"])["condition"].agg(lambda own: own.mode()[0])
    right = [usual[row.specialty, row.cluster] == visits[row.id].condition for row in new.itertuples()]
    assert len(right) == 400 and np.mean(right) > 0.8


def test_a_saved_segmentation_stands_alone_and_says_why_a_visit_has_no_cluster(segmented, tmp_path):
    saved = shutil.copytree(segmented[0] / "work/s/segments", tmp_path / "saved")
    rows = [
        ["007", " RHEUMATOLOGY", "History: hot red big toe, tophi"],
        ["2", "urology", "History: x"],
        ["3", "rheumatology", "hello"],
    ]
    source = Source(
        path=write_csv(tmp_path / "n.csv", [["id", "specialty", "text"], *rows]), columns={"specialty": "specialty"}
    )
    assign_visits(source=source, dataset_files={}, folder=saved, output=tmp_path / "out.csv")
    found = read_table(tmp_path / "out.csv")
    assert found["status"].tolist() == ["ok", "specialty_not_segmented", "no_text"]
    assert "allopurinol" in found["recommendations"][0] and found["id"][0] == "007"


def test_clusters_that_follow_the_doctor_are_called_so_and_shuffled_labels_score_nothing(tmp_path):
    def with_habits(visit):
        habit = " ".join(f"{visit.doctor.replace('-', 'x')}{letter}" for letter in "abcdef")
        return visit._replace(history=f"{habit} {visit.id}.", examination=f"{habit}.")

    path = export(tmp_path / "n.csv", generate_visits(visits=600, seed=1), with_habits)
    segments = {"label": "noise", "representation": "tfidf", "method": "kmeans", "maps": 0, "min_visits": 70}
    scores = run_here(tmp_path, study_of(path, segments=segments))("segments")
    assert value(scores, "follows_doctor", specialty="all")["value"] == 1
    assert abs(value(scores, "adjusted_rand", specialty="all")["value"]) < 0.02
    assert value(scores, "recommendation_gain", specialty="all")["evaluation"] == "transductive"
    assert value(scores, "specialties_too_small")["value"] + scores["specialty"].nunique() - 1 == 8


def test_memrs_own_recipe_has_a_model_for_each_section(tmp_path):
    path, names = export(tmp_path / "n.csv", generate_visits(visits=600, seed=1)), ["history", "examination"]
    segments = {"sections": names, "model": {name: name for name in names}, "representation": "mean", "clusters": 3}
    study = study_of(path, segments=segments | {"maps": 0, "method": "kmeans"})
    study["corpora"] |= {name: study["corpora"]["c"] | {"clean": {"sections": name}} for name in names}
    glove = {"method": "glove", "vector_size": 20, "x_max": 10, "window": 10_000, "weighting": "equal", "epochs": 3}
    run_here(tmp_path, study | {"grid": [glove | {"id": name, "corpora": name} for name in names]})
    saved = np.load(tmp_path / "work/s/segments/segmentation.npz")
    assert saved["centres 0"].shape == (3, 40) and (saved["weights 0"] != saved["weights 1"]).any()


def test_hierarchical_clusters_are_wards_and_visits_past_the_tree_join_the_nearest(monkeypatch):
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=600)
    vectors = (np.eye(4)[truth] * 6 + rng.normal(size=(600, 4))).astype(np.float32)
    wards = fcluster(linkage(vectors, "ward"), 7, "maxclust")
    assert adjusted_rand_score(wards, clustering.cluster("hierarchical", vectors, 7)[0]) == 1
    monkeypatch.setattr(clustering, "TREE_VISITS", 100)
    assert clustering.choose_count("hierarchical", vectors, 12) == 4
    assert adjusted_rand_score(truth, clustering.cluster("hierarchical", vectors, 4)[0]) > 0.97
    noise = rng.random((600, 10)).astype(np.float32)
    steady, shaky = (
        clustering.stability("kmeans", own, clustering.cluster("kmeans", own, 4)[0], np.arange(600))
        for own in (vectors, noise)
    )
    assert steady.min() > 0.95 and shaky.mean() < 0.6


def test_a_phenotype_finds_patients_whose_code_was_removed(tmp_path):
    visits = list(generate_visits(visits=4000, seed=3))
    cases = sorted({visit.patient for visit in visits if visit.condition == "gout"})
    uncoded = set(cases[::2])

    def without_code(visit):
        return visit._replace(
            codes=[code for code in visit.codes if not (code.startswith("M10") and visit.patient in uncoded)]
        )

    strangers = np.random.default_rng(0).choice(sorted({visit.patient for visit in visits}), 200, replace=False)
    diseases = {
        name: {"code": "m10", "cases": write_csv(tmp_path / f"{name}.csv", [[id] for id in [*ids, "nobody"]])}
        for name, ids in {"gout": cases, "shuffled": strangers}.items()
    }
    phenotypes = {"diseases": diseases, "projection": "pca"}
    table = run_here(
        tmp_path,
        study_of(
            export(tmp_path / "n.csv", visits, without_code), {"kind": "mixed", "holdout": 0.4}, phenotypes=phenotypes
        ),
    )
    scores, gout = table("phenotypes"), {"phenotype": "gout", "subset": "all"}
    assert value(scores, "auc_roc", phenotype="gout", subset="without_code", ranker="phenotype")["value"] > 0.95
    assert (
        value(scores, "auc_pr", **gout, ranker="phenotype")["value"]
        > 0.9
        > 0.5
        > value(scores, "auc_pr", **gout, ranker="has_code")["value"]
    )
    chance = value(scores, "auc_roc", phenotype="shuffled", subset="all", ranker="phenotype")
    assert chance["ci_low"] < 0.5 < chance["ci_high"] and chance["evaluation"] == "holdout"
    assert value(scores, "listed_patients_not_found", phenotype="gout")["value"] == 1
    assert {"icd10:M10.9", "allopurinol", "tophi"} <= set(table("phenotype-concepts")["word"])
    assert len(uncoded & set(table("phenotype-patients", "work")["patient"].head(len(cases)))) > 0.9 * len(uncoded)


def test_a_timeline_skips_what_is_denied_and_groups_follow_the_conditions(tmp_path):
    visits = list(generate_visits(visits=2500, seed=3))
    said = ["Wheezing. Denies chest pain.", "Chest pain and nausea. No wheeze.", "Wheezing. Denies chest pain."]
    visits += [
        visits[0]._replace(patient="007", date=f"2020-0{month}-01", history=text, examination="", plan="")
        for month, text in enumerate(said, 1)
    ]
    terms = [
        ["wheeze", "", "symptom"],
        ["wheezing", "wheeze", "symptom"],
        ["asthma", "", "disease"],
        ["gout", "", "disease"],
    ]
    terms += [[term, "", "symptom"] for term in ("tophi", "chest pain", "nausea", "zzz")]
    timelines = {"terms": write_csv(tmp_path / "t.csv", terms), "patients": ["007"], "groups": 3}
    table = run_here(tmp_path, study_of(export(tmp_path / "n.csv", visits), timelines=timelines))
    events = read_table(tmp_path / "work/s/figures/timeline.csv")
    assert sorted(zip(events["date"].str[5:7], events["term"], strict=True)) == [
        ("01", "wheeze"),
        ("02", "chest pain"),
        ("02", "nausea"),
        ("03", "wheeze"),
    ]
    group, nearest = (
        table("concept-groups").set_index("term")["cluster"],
        table("associations").groupby("term")["neighbour"].first(),
    )
    assert group["asthma"] == group["wheeze"] != group["gout"] == group["tophi"]
    assert (nearest["gout"], nearest["asthma"]) == ("tophi", "wheeze")


def test_without_a_list_the_terms_are_icds_diseases_and_symptoms(tmp_path):
    table = run_here(
        tmp_path, study_of(export(tmp_path / "n.csv", generate_visits(visits=300, seed=1)), timelines=None)
    )
    category = table("concept-groups").set_index("term")["category"]
    assert (category["heart failure"], category["chest pain"]) == ("disease", "symptom")


BARE = {"columns": {"codes": "codes"}}


@pytest.mark.parametrize(
    ("corpus", "section", "message"),
    [
        (BARE, {"segments": {"by_specialty": True}}, "columns.specialty"),
        ({}, {"segments": {"min_visits": 500}}, "no specialty has 500 visits"),
        ({}, {"segments": {"label": "conditon"}}, "did you mean 'condition'"),
        ({}, {"segments": {"sections": "histroy"}}, "did you mean 'history'"),
        ({}, {"segments": {"sections": "results"}}, "no note has the section results"),
        ({}, {"segments": {"model": "gone"}}, "no block has the id 'gone'"),
        ({}, {"segments": {"clusters": {"surgery": 3}}}, "no visit has the specialty"),
        (BARE, {"timelines": {"patients": ["patient-000001"]}}, "columns.date"),
        ({}, {"timelines": {"patients": ["patient-000001", "x"]}}, "patient number 2 of"),
        ({}, {"timelines": {"terms": ["cough", "qqq"]}}, "only 1 of the terms"),
        ({"clean": "ethos"}, {"timelines": {}}, "must see 'no'"),
        ({}, {"codes": {}}, "needs a corpus of `kind: codes`"),
        ({"kind": "mixed"}, {"phenotypes": {"diseases": {"a": "Z99"}}}, "not in the model's vocabulary"),
        ({"kind": "mixed"}, {"phenotypes": {"diseases": {"a": "gout"}}}, "neither ICD-9 nor ICD-10"),
    ],
)
def test_a_mistake_gets_a_message(tmp_path, corpus, section, message):
    path = export(tmp_path / "n.csv", generate_visits(visits=200, seed=1))
    with pytest.raises(UserError, match=message):
        run_here(tmp_path, study_of(path, corpus, **section) | {"grid": {"method": "random"}})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("007\r\n\r\n8\r\n", {"007": True, "8": True}),
        ("Patients\nname;Subject ID;Case\nx;007;Yes\ny;8;0\nz;9;\n", {"007": True, "8": False}),
    ],
)
def test_a_list_of_patients_is_read_as_people_type_it(tmp_path, text, expected):
    (tmp_path / "p.csv").write_text(text)
    assert read_patients(tmp_path / "p.csv") == expected
