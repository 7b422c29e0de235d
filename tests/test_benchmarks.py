import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from helpers import needs, write_csv
from hypothesis import given
from hypothesis import strategies as st

from notevec.datasets.catalogue import CATALOGUE, Dataset, Download
from notevec.datasets.fetch import fetch
from notevec.errors import UserError
from notevec.evaluate.benchmarks import read_benchmark, read_relations

PAIRS = [["fièvre", "chest pain, left", "7.5"], ["null", "NA", "-2"], ["b12", "anemia", "0.25"]]
SIZES = {
    "ws353": 353, "simlex999": 999, "umnsrs-similarity": 449, "umnsrs-relatedness": 458, "umnsrs-similarity-566": 566,
    "umnsrs-relatedness-587": 587, "mayosrs": 101, "minimayosrs": 29, "minimayosrs-coders": 29, "hliaoutakis": 36,
    "ehr-relb": 3630, "rare-words": 2034, "google-analogy": 19544,
}  # fmt: skip


@pytest.mark.parametrize("name", [pytest.param(name, marks=needs(name)) for name in SIZES])
def test_each_benchmark_has_its_published_size(name):
    dataset = CATALOGUE[name]
    assert len(read_benchmark(dataset.kind, dataset.paths[0], dataset.columns).rows) == SIZES[name]


def test_the_clinical_analogies_have_8_relations_of_20_pairs():
    relations = read_relations(CATALOGUE["clinical-analogy"].paths[0])
    assert len(relations) >= 8 and min(map(len, relations.values())) >= 20


@given(
    delimiter=st.sampled_from(",;\t"),
    point=st.sampled_from(".,"),
    top=st.sampled_from([[], [["term", "term", "score"]], [["My pairs"], [], ["Word 1", "Word 2", "Mean"]]]),
    encoding=st.sampled_from(["utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_pairs_as_people_save_them(tmp_path, delimiter, point, top, encoding, line_end):
    rows = [*top, *([a, b, score.replace(".", point)] for a, b, score in PAIRS), ["", "", ""]]
    write_csv(tmp_path / "p.csv", rows, delimiter=delimiter, encoding=encoding, lineterminator=line_end)
    pairs = read_benchmark("pairs", tmp_path / "p.csv")
    assert [[pairs.terms[term] for term in row] for row in pairs.rows] == [pair[:2] for pair in PAIRS]
    assert pairs.ratings == [7.5, -2, 0.25]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,1\nc,d,high\n", "row 2: expected a term, a term and a number"),
        ("t,t,score\na,b,\nc,d,2\n", "row 2: expected a term"),
        ("t,t,score\na,b,high\nc,d,2\n", "row 2: expected a term"),
        ("a,b,7,5\nc,d,2\n", "row 1: the score may be split at a decimal comma"),
        ("a;b;1,067\nc;d;256\n", "row 1: the comma in 1,067 could mark decimals or thousands"),
        ("a,b\nc,d\n", "holds no pairs items"),
    ],
)
def test_a_doubtful_pair_names_its_row(tmp_path, content, message):
    (tmp_path / "p.csv").write_text(content)
    with pytest.raises(UserError, match=message):
        read_benchmark("pairs", tmp_path / "p.csv")


def test_named_columns_may_stand_in_any_order(tmp_path):
    (tmp_path / "p.csv").write_text("Mean,Stdev,Term1,Term2\n7.5,2,a,b\n")
    pairs = read_benchmark("pairs", tmp_path / "p.csv")
    assert (pairs.terms, pairs.ratings) == (["a", "b"], [7.5])


def test_m_related_pairs_give_every_question_without_a_shared_term(tmp_path):
    write_csv(
        tmp_path / "r.csv", [["relation", "source", "target"], *(["r", *pair] for pair in ["ab", "cd", "ef", "gf"])]
    )
    assert len(read_benchmark("analogies", tmp_path / "r.csv").rows) == 4 * 3 - 2


def test_a_relation_typed_in_two_ways_is_one(tmp_path):
    (tmp_path / "r.csv").write_text("relation,source,target\nBrand,a,b\nbrand. ,c,d\n")
    assert read_relations(tmp_path / "r.csv") == {"Brand": [("a", "b"), ("c", "d")]}


@pytest.fixture
def server(tmp_path):
    (tmp_path / "served.csv").write_bytes(b"a,b,1\n")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def served(url, content=b"a,b,1\n"):
    return [Dataset("mine", "pairs", "us", "MIT", (Download("pairs.csv", url, hashlib.sha256(content).hexdigest()),))]


def test_fetch_downloads_and_mends(server, tmp_path):
    folder = tmp_path / "data"
    for _ in range(2):
        assert list(fetch(served(f"{server}/served.csv"), folder)) == ["mine"]
        assert (folder / "pairs.csv").read_bytes() == b"a,b,1\n"
        (folder / "pairs.csv").write_text("damaged")


@pytest.mark.parametrize(
    ("name", "message"), [("served.csv", "SHA-256 differs"), ("gone.csv", "could not get pairs.csv")]
)
def test_fetch_keeps_nothing_but_the_listed_file(server, tmp_path, name, message):
    with pytest.raises(UserError, match=message):
        list(fetch(served(f"{server}/{name}", b"other"), tmp_path / "data"))
    assert not list((tmp_path / "data").iterdir())
