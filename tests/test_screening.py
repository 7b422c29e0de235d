import shutil

import numpy as np
import pandas as pd
import pytest
import rispy
from helpers import needs, notevec, run, run_here, sample_file, value, would_run, write_csv
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.svm import LinearSVC

from notevec.datasets.catalogue import CATALOGUE
from notevec.documents import encoded
from notevec.documents.linear import Features, Svm
from notevec.errors import UserError
from notevec.screening.citations import DECISION_COLUMNS, Record, read_citations
from notevec.screening.learner import recall_curve, work_saved
from notevec.screening.records import merge

RIS = (
    "TY  - JOUR\nTI  - Aspirin <i>after</i>\nstroke\nAB  - It &amp; helps.\nAU  - Núñez, A\n"
    "AU  - Li, B\nPY  - 2020/03\nDO  - https://doi.org/10.1000/AB.1\nDB  - PubMed\nAN  - 123\nER  - \n"
)
MEDLINE = (
    "PMID- 123\nDP  - 2020 Mar\nTI  - Aspirin after\n      stroke\nAB  - It & helps.\nFAU - Núñez, A\n"
    "FAU - Li, B\nAID - S01 [pii]\nAID - 10.1000/ab.1 [doi]\n"
)
XML = (
    "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>123</PMID><PubDate><Year>2020</Year></PubDate>"
    "<ArticleTitle>Aspirin <i>after</i> stroke</ArticleTitle><Abstract><AbstractText>It &amp;</AbstractText>"
    "<AbstractText>helps.</AbstractText></Abstract><AuthorList><Author><LastName>Núñez</LastName><ForeName>A</ForeName>"
    "</Author><Author><LastName>Li</LastName><ForeName>B</ForeName></Author></AuthorList></MedlineCitation><PubmedData>"
    "<ArticleIdList><ArticleId IdType='doi'>10.1000/ab.1</ArticleId></ArticleIdList></PubmedData></PubmedArticle>"
    "</PubmedArticleSet>"
)
CSV = (
    "My search\n\nPubMed ID;Article Title;Abstract Note;Author;Publication Year;DOI\n"
    '123.0;Aspirin after stroke;It & helps.;"Núñez, A; Li, B";2020;doi:10.1000/AB.1\n'
)


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (RIS, "a.ris", "utf-8-sig"),
        (RIS.replace("TI  -", "TI\xa0 –"), "a.txt", "utf-16"),
        (MEDLINE, "a.ris", "utf-8"),
        (MEDLINE, "a.nbib", "cp1252"),
        (XML, "a.xml", "utf-8"),
        (CSV, "a.csv", "cp1252"),
    ],
)
def test_every_format_gives_the_same_record(tmp_path, text, name, encoding):
    (tmp_path / name).write_text(text, encoding, newline="\r\n")
    expected = Record("Aspirin after stroke", "It & helps.", "Núñez, A; Li, B", "2020", "", "10.1000/ab.1", "123")
    assert read_citations(tmp_path / name) == [expected]


def test_real_exports_have_their_counts_and_merge(tmp_path):
    counts = {"embase.ris": 10, "scopus.ris": 10, "zotero.ris": 10, "pubmed.csv": 10, "cochrane_endnote.ris": 3}
    counts |= {"pubmed.ris": 50, "pubmed1.xml": 2, "pubmed4.xml": 1}
    folder = shutil.copytree(sample_file("formats/citations"), tmp_path / "exports")
    read = {name: read_citations(folder / name) for name in counts}
    assert {name: len(records) for name, records in read.items()} == counts
    distinct = {record.doi or record.pmid for records in read.values() for record in records}
    table = run_here(
        tmp_path, {"name": "s", "screening": {"records": "exports", "query": "feathers", "projection": "pca"}}
    )("screening")
    assert (
        value(table, "records", default=True)["value"]
        == len(distinct)
        == 96 - value(table, "duplicates_by_doi")["value"]
    )
    assert "feather" in sheet(tmp_path, 1)["title"][0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RIS + RIS[:40], "cut short"),
        (XML[:90], "not well-formed"),
        ("a,b\n1,2\n", "no column 'title'"),
        ("title,included\nx,maybe\n", "row 2: the cell is neither"),
        ("title\n", "holds no record"),
    ],
)
def test_a_broken_export_gets_a_message(tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(UserError, match=message):
        read_citations(tmp_path / "a.txt", DECISION_COLUMNS)


@given(st.permutations(range(9)))
def test_duplicates_merge_in_any_order_and_namesakes_do_not(order):
    title = "A randomised trial of aspirin after stroke"
    records = [
        Record(doi="10.1/a"), Record(pmid="1", abstract="longest"), Record(doi="10.1/a", pmid="1", decision=True),
        Record(title, pmid="2"), Record(title, pmid="3"), Record(f"Another {title}"), Record(f"[ANOTHER {title}.]"),
        Record("Editorial", year="2001"), Record("Editorial", year="2002"),
    ]  # fmt: skip
    merged, counts = merge([records[at] for at in order])
    assert len({record.key for record in merged}) == len(merged) == 6 and counts["duplicates_by_title"] == 1
    assert [(own.abstract, own.decision) for own in merged if own.doi] == [("longest", True)]


@given(st.integers(0, 10**6))
def test_the_svm_matches_liblinear_also_when_refitted(seed):
    rng = np.random.default_rng(seed)
    words, dense = rng.random((60, 30)) * (rng.random((60, 30)) < 0.1), rng.normal(size=(60, 19)) / 4
    labels, rows = (dense[:, 0] + rng.normal(size=60) / 4 > 0) ^ (np.arange(60) < 2), np.arange(60)
    svm = Svm(Features.of(sparse.csr_array(words), dense)).fit(rows[:20], labels[:20], 1, 1).fit(rows, labels, 2, 0.5)
    peer = LinearSVC(tol=1e-8, class_weight={True: 2, False: 0.5}).fit(np.hstack([words, dense]), labels)
    assert svm.margins(rows) == pytest.approx(peer.decision_function(np.hstack([words, dense])), abs=0.05)


def test_work_saved_is_cohens():
    included = np.array([True, False] + [True] * 19 + [False] * 80 + [True])
    assert work_saved(recall_curve(included, np.arange(102))) == pytest.approx((100 - 19) / 100 - 0.05)


def review(folder, size=240):
    """One record in eight is about the heart. Returns the file, and which titles are."""
    rng = np.random.default_rng(0)
    topics = [
        "heart angina statin stent coronary",
        "lung asthma inhaler wheeze",
        "bone fracture cast knee",
        "skin rash cream",
    ]
    truth = {f"=Étude {number}": number % 8 == 0 for number in range(size)}
    abstracts = [
        " ".join(rng.choice(f"{topics[0 if is_in else rng.integers(1, 4)]} trial of patients".split(), 12))
        for is_in in truth.values()
    ]
    noise = rng.permutation(list(truth.values()))
    rows = [
        [title, abstracts[at] * (at != 1), at + 1, int(truth[title]), int(noise[at])] for at, title in enumerate(truth)
    ]
    return write_csv(folder / "records.csv", [["title", "abstract", "pmid", "decision", "noise"], *rows]), truth


def sheet(folder, number):
    return pd.read_csv(folder / f"work/s/screening/round-{number}.csv", dtype={"pmid": str})


@pytest.mark.parametrize("asked", [{"query": "Coronary stent or Angina?"}, {"known": ["PMID: 9"]}])
def test_records_are_ranked_by_a_question_or_a_known_paper(tmp_path, asked):
    run_here(tmp_path, {"name": "s", "screening": {"records": review(tmp_path)[0], "projection": "pca"} | asked})
    ranked = sheet(tmp_path, 1)
    assert len(ranked) == 240 and (ranked["pmid"].astype(int)[:29] % 8 == 1).all()


@pytest.mark.parametrize(("label", "low", "high"), [("decision", 0.75, 0.9), ("noise", -0.06, 0.1)])
def test_simulation_saves_work_and_saves_none_on_shuffled_labels(tmp_path, label, low, high):
    names = ["tfidf+centred", "bow", "mean", "doc2vec"]
    screening = {
        "records": review(tmp_path)[0],
        "label": label,
        "representations": names[: 4 if label == "noise" else 3],
        "projection": "pca",
    }
    table = run_here(tmp_path, {"name": "s", "screening": screening})("screening")
    saved = table[table["metric"] == "wss95"]
    assert saved["value"].between(low, high).all() and saved["representation"].iloc[-1] == "tfidf"
    assert saved["default"].tolist() == [True] + [False] * (len(saved) - 1)


def test_a_review_alone_runs_learns_from_marks_and_never_overwrites_them(tmp_path):
    path, truth = review(tmp_path)
    study = {
        "name": "s",
        "screening": {"records": path, "query": "lung", "label": "decision"},
        "figures": {"formats": "svg"},
    }
    run(tmp_path, study)
    assert would_run(tmp_path, study) == {}
    assert "saves" in (tmp_path / "results/s/report.html").read_text()
    assert notevec(tmp_path, "figures", "results/s").output.startswith("Drew 2 figures")
    assert set(pd.read_csv(tmp_path / "results/s/figures/screening-map.csv")["dimensions"]) == {2, 3}

    # As a spreadsheet would save it: sorted anew, with semicolons and in Windows' encoding.
    first, marked = sheet(tmp_path, 1).sort_values("pmid", ignore_index=True), tmp_path / "work/s/screening/round-1.csv"
    assert first["title"].str.startswith("'=").all()
    first["included"] = first["title"].str[1:].map(truth).map({True: "Yes", False: "no"}).head(40)
    first.to_csv(marked, sep=";", index=False, encoding="cp1252")
    before = marked.read_bytes()
    assert set(would_run(tmp_path, study)) == {
        "rank_records",
        "screening",
        "draw_screening",
        "record_provenance",
        "write_report",
    }
    run(tmp_path, study, "scores")
    second, left = sheet(tmp_path, 2), 30 - (first["included"] == "Yes").sum()
    assert second["title"].str[1:].map(truth).head(left).all() and second["included"].tail(40).notna().all()

    # Marks come back from Excel and from RIS too, and a forced run loses none.
    second.loc[0, "included"] = 1
    second.to_excel(tmp_path / "work/s/screening/round-2.xlsx", index=False)
    ris = tmp_path / "work/s/screening/round-2.ris"
    entries = rispy.load(ris, encoding="utf-8")
    assert [entry["accession_number"] for entry in entries] == second["pmid"].tolist()
    entries[1]["notes"] = ["<p>ASReview_irrelevant</p>"]
    ris.write_text(rispy.dumps(entries), encoding="utf-8")
    run(tmp_path, study, "scores", "--forcerun", "read_records")
    assert marked.read_bytes() == before and sheet(tmp_path, 3)["included"].count() == 42


@needs("cohen-triptans")
def test_on_a_real_review_tfidf_saves_what_asreview_does(tmp_path):
    table = run_here(tmp_path, {"name": "s", "screening": {"dataset": "cohen-triptans", "projection": "pca"}})(
        "screening"
    )
    assert value(table, "records", default=True)["value"] == 671
    assert table.loc[table["metric"] == "wss95", "value"].between(0.5, 0.7).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": "gone"}, "the column 'gone' is missing"),
        ({"known": ["10.1000/none"]}, "paper number 1 is not among"),
        ({"representations": "tfidf+minlm"}, "did you mean 'minilm'"),
    ],
)
def test_a_mistake_gets_a_message(tmp_path, change, message):
    with pytest.raises(UserError, match=message):
        run_here(tmp_path, {"name": "s", "screening": {"records": review(tmp_path)[0]} | change})


def test_a_text_is_encoded_once_and_a_crash_keeps_what_was_done(tmp_path, monkeypatch):
    calls = []

    class Encoder:
        def encode(self, texts):
            calls.extend(texts)
            if calls == ["a", "bb", "ccc"]:
                raise KeyboardInterrupt
            return np.array([[len(texts[0]), 1]], np.float32)

    monkeypatch.setattr(encoded, "Encoder", Encoder)
    monkeypatch.setattr(encoded, "_CHUNK", 2)
    with pytest.raises(KeyboardInterrupt):
        encoded.encode_documents(["a", "bb", "ccc"], [], tmp_path)
    assert encoded.encode_documents(["ccc", "a", "", "a", "bb"], [], tmp_path).tolist() == [
        [3, 1],
        [1, 1],
        [0, 0],
        [1, 1],
        [2, 1],
    ]
    assert calls[3:] == ["ccc", ""]


@needs("minilm")
def test_minilm_knows_that_a_heart_attack_is_an_infarction(tmp_path):
    texts = ["heart attack", "Acute myocardial infarction was diagnosed. " * 200, "The leg was broken. " * 200]
    vectors = encoded.encode_documents(texts, CATALOGUE["minilm"].paths, tmp_path)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]
