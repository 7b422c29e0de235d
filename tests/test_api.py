import pickle
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from helpers import CHECKOUT, notevec, run_here, write_clinic, write_csv
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

import notevec as api
from notevec.api.study import Finished
from notevec.datasets.clinic.generate import generate_visits
from notevec.embedding import search
from notevec.embedding.vectors import Embedding, unit_rows
from notevec.export.export import export
from notevec.export.formats import FORMATS
from notevec.tables import read_table

SKIPGRAM = {"method": "word2vec", "vector_size": 32}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    (folder / "ready.txt").write_text("2 2\ngout 1 0\nasthma 0 1\n")
    grid = [SKIPGRAM | {"id": "plain"}, {"id": "glove", "method": "glove", "vector_size": 8, "epochs": 1}]
    grid += [
        {"id": "broken", "method": "word2vec", "alpha": 1e6},
        {"id": "letters", "method": "fasttext", "vector_size": 8, "epochs": 1},
    ]
    corpora = {"notes": {"path": write_clinic(folder / "n.csv", 3000), "public": True}}
    study = {
        "name": "demo",
        "corpora": corpora,
        "grid": grid,
        "seeds": [1],
        "benchmarks": ["simlex999", "clinical-analogy"],
    }
    run_here(folder, study | {"references": {"ready": {"path": "ready.txt"}}}, scored=True)
    return folder


def test_the_manuals_examples_run(demo, monkeypatch):
    monkeypatch.chdir(demo)
    blocks = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/python.md").read_text(), re.S)
    assert len(blocks) == 3
    exec("\n".join(blocks), {})


def test_a_moved_work_folder_opens_its_best_model_mapped_and_without_heavy_imports(demo, tmp_path):
    moved = shutil.copytree(demo / "work/demo", tmp_path / "elsewhere")
    model = api.load(moved)
    assert model.name == read_table(demo / "results/demo/tables/leaderboard.csv")["model"][0]
    assert isinstance(model.vectors.base, np.memmap) and api.load(moved, "ready").words == ["gout", "asthma"]
    code = f"import notevec, sys; notevec.load({str(moved)!r}).neighbours('gout'); print(*sys.modules)"
    assert not {"numba", "pandas", "gensim"} & set(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )


def test_queries_agree_with_gensim(demo):
    model = api.load(demo / "work/demo", "plain")
    peer = model.to_gensim()
    for ours, theirs in [
        (model.neighbours(["Wheeze", "cough"], "fever"), peer.most_similar(["wheeze", "cough"], ["fever"])),
        (
            model.analogy("gout", "allopurinol", "asthma"),
            peer.most_similar(["allopurinol", "asthma"], ["gout"], topn=5),
        ),
        *zip(model.neighbours_of_each(model.words[:50]), map(peer.most_similar, model.words[:50]), strict=True),
    ]:
        assert dict(ours) == pytest.approx(dict(theirs), abs=1e-5) and ours[0].word == theirs[0][0]
    assert model.similarity("Chest pain, qqq.", ["gout", "toe"]) == pytest.approx(
        peer.n_similarity(["chest", "pain"], ["gout", "toe"]), abs=1e-5
    )
    expected = [peer.get_mean_vector(["<num>", "mg", "mg"], pre_normalize=False), np.zeros(32), np.zeros(32)]
    assert model.embed(["81mg, qqq MG", "", float("nan")]) == pytest.approx(np.array(expected), abs=1e-6)


@given(st.integers(0, 10**6), st.integers(1, 5000), st.integers(1, 30))
def test_both_searches_match_a_full_sort(seed, words, count):
    rng = np.random.default_rng(seed)
    model, queries = (
        Embedding([], rng.normal(size=(words, 5)).astype(np.float32)),
        unit_rows(rng.normal(size=(3, 5)).astype(np.float32)),
    )
    cosines = queries @ unit_rows(model.vectors).T
    expected = -np.sort(-cosines, axis=1)[:, :count]
    rows, found = search.search(queries, model.vectors, model.scales, count)
    assert found == pytest.approx(expected, abs=1e-5) and np.take_along_axis(cosines, rows, 1) == pytest.approx(
        expected, abs=1e-5
    )
    assert cosines[0, model.nearest(queries[0], count)[0]] == pytest.approx(expected[0], abs=1e-5)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda work: api.load(work, "plain")["chest astma"], "does not know 'astma'; did you mean 'asthma'"),
        (lambda work: api.load(work).neighbours([]), "at least one term"),
        (lambda work: api.load(work, "broken"), "no model 'broken'"),
        (lambda work: api.load(work, seed=9), "no seed 9"),
        (lambda work: api.load(work.parent / "other"), "has not been run"),
        (lambda work: api.fit(["a b"], window=[1, 2]), "one model"),
    ],
)
def test_a_mistake_gets_a_message(demo, ask, message):
    with pytest.raises(api.UserError, match=message):
        ask(demo / "work/demo")


def test_a_notebook_gets_a_studys_vectors_and_scores(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine, studys = api.fit(demo / "n.csv", **SKIPGRAM), api.load(demo / "work/demo", "plain")
    assert mine.vectors.tobytes() == studys.vectors.tobytes() and not list(tmp_path.iterdir())
    chosen = "subset == 'all' and items == 'own' and benchmark == 'simlex999'"
    expected = api.scores(demo / "work/demo").query(f"{chosen} and model == @studys.name and seed == 1")
    assert mine.score(["simlex999"]).query(chosen)["value"].tolist() == pytest.approx(
        expected["value"].tolist(), abs=1e-4
    )
    assert api.fit(["Gout hurts.", "Gout aches.", None], min_count=1).words[0] == "gout"


def test_the_transformer_can_be_cloned_and_pickled_and_takes_a_frame(demo):
    texts = pd.DataFrame({"text": ["gout", "wheeze"]})
    fitted = clone(api.NoteVectoriser(api.load(demo / "work/demo"))).fit(texts)
    assert pickle.loads(pickle.dumps(fitted)).transform(texts) == pytest.approx(
        api.NoteVectoriser(demo / "work/demo").fit_transform(["Gout", "wheeze"])
    )


def test_each_format_is_read_back_exactly(demo):
    output = notevec(demo, "export", "work/demo", "--model", "letters", "-o", "out").output
    model, out = api.load(demo / "work/demo", "letters"), demo / "out"
    table = pd.read_parquet(out / "vectors.parquet")
    read = [(table["word"].tolist(), np.stack(table["vector"]))]
    read.append(
        (
            (out / "projector-metadata.tsv").read_text().splitlines(),
            np.loadtxt(out / "projector-vectors.tsv", np.float32, delimiter="\t"),
        )
    )
    for name, options in {"txt": {}, "bin": {"binary": True}, "glove.txt": {"no_header": True}}.items():
        keyed = KeyedVectors.load_word2vec_format(out / f"vectors.{name}", **options)
        read.append((keyed.index_to_key, keyed.vectors))
    assert all(words == model.words and (vectors == model.vectors).all() for words, vectors in read) and len(
        read
    ) == len(FORMATS)
    card = (out / "README.md").read_text()
    assert (out / "subword_vectors.npy").exists() and "Left out" not in output
    assert all(text in card for text in ("tokens in", "| epochs | 1 |", "| simlex999 | spearman |", "Vectors can leak"))
    assert "is not empty" in notevec(demo, "export", "work/demo", "-o", "out", check=False).output
    assert "--all-words" in notevec(demo, "export", "work/demo", "--model", "ready", check=False).output


def test_a_private_export_leaves_out_rare_words_names_and_subwords(tmp_path):
    common = (
        "Seen by Dr. Vexmoor. We told vexmoor and vexmoor agreed. Discussed with Quillon and the zorvat team.\n\n"
        "Ambrel called back. Spoke to McHARN about the Gout and Plinthex. A vexmoor-approved "
        "plan.\n\nSincerely,\nOrrin\n\n"
        "Talwyn Pryce, MD\n\nthen orrin and talwyn left, as did orrin and talwyn."
    )
    rows, patients = [["patient", "text"]], {}
    for visit in generate_visits(visits=300, seed=1):
        number = patients.setdefault(visit.patient, len(patients))
        rows.append([visit.patient, f"{visit.text}\n\n{common * (number < 30)} {'marzipan ' * 9 * (number < 4)}"])
    corpus = {"path": write_csv(tmp_path / "Quillon.csv", rows)}
    study = {
        "name": "s",
        "corpora": {"c": corpus},
        "grid": {"method": "fasttext", "vector_size": 4, "epochs": 1},
        "seeds": 1,
    }
    run_here(tmp_path, study | {"benchmarks": [], "privacy": {"approved_words": ["plinthex"]}}, scored=True)
    finished, names = (
        Finished.at(tmp_path / "work/s"),
        {"vexmoor", "vexmoor-approved", "quillon", "ambrel", "mcharn", "orrin", "talwyn", "pryce"},
    )
    said = export(finished, None, None, list(FORMATS), tmp_path / "out", all_words=False)
    listed = read_table(next(tmp_path.glob("work/s/export/*.csv"))).set_index("word")["reason"]
    assert set(listed[list(names)]) == {"probable name"} and listed["marzipan"] == "too few patients"
    assert f"{(listed == 'probable name').sum()} probable names, and the subword table" in said
    everything = b"".join(path.read_bytes() for path in (tmp_path / "out").iterdir()).lower()
    assert not [word for word in [*names, "marzipan"] if word.encode() in everything] and not list(
        tmp_path.glob("out/subword*")
    )
    kept = KeyedVectors.load_word2vec_format(tmp_path / "out/vectors.bin", binary=True)
    assert {"zorvat", "gout", "plinthex", "seen"} <= set(kept.index_to_key) and (
        kept["gout"] == finished.open()["gout"]
    ).all()
    export(finished, None, None, ["text"], tmp_path / "all", all_words=True)
    assert "marzipan" in (tmp_path / "all/vectors.txt").read_text()
