import pytest
from helpers import CHECKOUT

from notevec.config.study import parse_study, read_study_file
from notevec.errors import UserError

BASE = {"name": "s", "corpora": {"a": {"path": "a.csv"}, "b": {"path": "b.csv"}}}


def models(*grid):
    return parse_study(BASE | {"grid": list(grid)}).models


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": [1]}, "unknown key 'seed'; did you mean 'seeds'"),
        ({"corpora": {"a": {"path": "x", "clean": {"presett": "ethos"}}}}, "corpora.a.clean: .*did you mean 'preset'"),
        ({"corpora": {"a": {}}}, "corpora.a: give exactly one of path, dataset and sql"),
        ({"corpora": {"a": {"path": "x", "clean": {"stop_words": [False]}}}}, "put the word in quotes"),
        ({"name": "../up"}, "name: a name may hold only"),
        ({"seeds": [1, 1]}, "1 is listed twice"),
        ({"grid": [{"method": "glov"}]}, r"grid\[1\].method: .*did you mean 'glove'"),
        ({"grid": [{"method": "word2vec", "windw": 5}]}, "did you mean 'window'"),
        ({"grid": [{"method": "word2vec", "window": [5, 0]}]}, "window: should be greater than or equal to 1"),
        ({"grid": [{"method": "word2vec", "window": []}]}, "the list is empty"),
        ({"grid": [{"method": "glove", "engine": "gensim"}]}, "engine: should be 'native'"),
        ({"grid": [{"method": "glove", "corpora": ["c"]}]}, "unknown corpus 'c'"),
        ({"grid": [{"method": "fasttext", "min_n": 7}]}, r"min_n \(7\) is above max_n"),
        (
            {"grid": [{"method": "glove"} | dict.fromkeys(["window", "epochs", "x_max"], tuple(range(1, 999)))]},
            "over the limit",
        ),
    ],
)
def test_a_mistake_is_one_line_with_its_place(change, message):
    with pytest.raises(UserError, match=message) as error:
        assert parse_study(BASE | change).models
    assert "\n" not in str(error.value)


def test_lists_are_axes_over_every_corpus():
    assert len(models({"method": "word2vec", "window": [2, 5, 9], "architecture": ["cbow", "skipgram"]})) == 12


def test_a_default_written_out_names_the_same_model():
    assert models({"method": "glove"}).keys() == models({"method": "glove", "x_max": 3}).keys()


def test_a_name_depends_on_the_resolved_parameters_alone():
    plain = models({"method": "word2vec", "sample": 0.001, "corpora": "a"})
    spelt = models({"method": "glove"}, {"sample": "1e-3", "negative": 5, "method": "word2vec", "id": "mine"})
    assert len(plain) == 1 and set(plain) < set(spelt)


@pytest.mark.parametrize(
    ("text", "message"), [("name: a\nname: b\n", "line 2: 'name' is given twice"), ("a: [1\n", "line 2")]
)
def test_broken_yaml_names_its_line(tmp_path, text, message):
    (tmp_path / "s.yaml").write_text(text)
    with pytest.raises(UserError, match=message):
        read_study_file(tmp_path / "s.yaml")


@pytest.mark.parametrize("path", sorted((CHECKOUT / "config").glob("*.yaml")), ids=lambda path: path.stem)
def test_the_bundled_studies_are_valid_and_public(path):
    study = parse_study(read_study_file(path))
    assert study.name == path.stem and study.models and all(corpus.public for corpus in study.corpora.values())


def test_the_conda_environment_has_the_same_pins():
    pins = read_study_file(CHECKOUT / "envs/notevec.yaml")["dependencies"][-1]["pip"]
    assert pins == (CHECKOUT / "envs/requirements.txt").read_text().splitlines()
