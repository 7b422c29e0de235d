"""Other tools' files and engines, read back against those tools."""

import gzip
import os
from importlib.util import find_spec

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from helpers import build, needs, topic_corpus, write_csv
from test_training import train

from notevec.config.methods import Dependency, PpmiSvd
from notevec.config.methods import FastText as FastTextSettings
from notevec.corpus.tokens import TokenCorpus
from notevec.datasets.catalogue import CATALOGUE
from notevec.embedding.encoder import Encoder
from notevec.embedding.pretrained import read_pretrained
from notevec.embedding.vectors import unit_rows
from notevec.errors import UserError
from notevec.train import dependency, ppmi_svd
from notevec.train.cooccurrence import count_cooccurrences

WORDS = ["Fever", "fièvre", "fever", "cough", "rash", "wheeze"]
SAVERS = {
    "v.txt": lambda model, path: model.wv.save_word2vec_format(path),
    "v.vec.gz": lambda model, path: model.wv.save_word2vec_format(path),
    "glove.txt": lambda model, path: model.wv.save_word2vec_format(path, write_header=False),
    "v.bin": lambda model, path: model.wv.save_word2vec_format(path, binary=True),
    "v.bin.gz": lambda model, path: model.wv.save_word2vec_format(path, binary=True),
    "fasttext.bin": save_facebook_model,
    "v.kv": lambda model, path: model.wv.save(path),
    "v.model": lambda model, path: model.save(path, sep_limit=10),
}


@pytest.fixture(scope="module")
def peer():
    return FastText([WORDS[:end] for end in range(1, 7)], vector_size=7, min_count=1, bucket=500, workers=1)


@pytest.mark.parametrize("name", SAVERS)
def test_the_first_words_and_the_wanted_ones_are_read(peer, tmp_path, name):
    SAVERS[name](peer, str(tmp_path / name))
    embedding = read_pretrained(tmp_path / name, None, 3, {"wheeze", "coughs"})
    assert embedding.words == ["fever", "fièvre", "cough", "wheeze"]
    np.testing.assert_allclose(embedding.vectors, peer.wv[["Fever", *embedding.words[1:]]], atol=1e-6)
    if name in ("fasttext.bin", "v.kv", "v.model"):
        np.testing.assert_allclose(
            embedding.term_vectors([["coughs"]], use_subwords=True)[0], peer.wv["coughs"], atol=1e-6
        )


@pytest.mark.parametrize("name", SAVERS)
def test_a_file_that_is_cut_short_is_refused(peer, tmp_path, name):
    SAVERS[name](peer, str(tmp_path / name))
    os.truncate(tmp_path / name, int((tmp_path / name).stat().st_size * 0.6))
    with pytest.raises(UserError, match="cut short"):
        read_pretrained(tmp_path / name, None, 100, ())


def test_a_glove_word_may_hold_spaces(tmp_path):
    (tmp_path / "g.txt.gz").write_bytes(gzip.compress(b"a 1 2\r\nat home 3 4\r\n\r\n"))
    assert read_pretrained(tmp_path / "g.txt.gz", None, 9, ()).words == ["a", "at_home"]


@needs("minilm")
def test_minilm_puts_synonyms_together_whatever_else_is_encoded():
    encoder = Encoder(*CATALOGUE["minilm"].paths)
    kidney, car, renal = encoder.encode(["kidney failure", "car", "renal failure"])
    assert kidney @ renal > 0.8 > 0.4 > kidney @ car
    np.testing.assert_allclose(encoder.encode(["car"])[0], car, atol=1e-5)


def topics_are_recovered(embedding, topic):
    cosines = unit_rows(embedding.vectors) @ unit_rows(embedding.vectors).T - 2 * np.eye(len(embedding.words))
    topics = np.array([topic[word] for word in embedding.words])
    return (topics[cosines.argmax(axis=1)] == topics).all()


def test_hierarchical_softmax_learns():
    corpus, topic = topic_corpus()
    assert topics_are_recovered(train(corpus, method="word2vec", engine="gensim", hs=1).embedding, topic)


@pytest.mark.skipif(not find_spec("fasttext"), reason="the extra [fasttext] is not installed")
def test_the_fasttext_engine_learns_to_the_end_of_a_long_note(tmp_path):
    from notevec.train import fasttext_engine

    corpus, topic = topic_corpus()
    by_topic = sorted(
        np.split(corpus.tokens, corpus.offsets[1:-1]),
        key=lambda context: np.median([topic[corpus.words[token]] for token in context]),
    )
    TokenCorpus(corpus.words, corpus.counts, np.concatenate(by_topic), corpus.offsets[[0, -1]]).save(tmp_path)
    settings = FastTextSettings(engine="fasttext", vector_size=20, window=5, sample=0, epochs=20)
    assert topics_are_recovered(fasttext_engine.train(TokenCorpus.load(tmp_path), settings, 1).embedding, topic)


def test_ppmi_svd_matches_a_dense_decomposition():
    corpus = topic_corpus()[0]
    cells, counts = count_cooccurrences(corpus, window=5, min_count=3), np.zeros((72, 72))
    counts[cells["row"], cells["column"]] = counts[cells["column"], cells["row"]] = cells["count"]
    contexts = counts.sum(axis=0) ** 0.75
    left, strengths, _ = np.linalg.svd(
        np.log(np.maximum(counts / counts.sum(axis=1)[:, None] / (contexts / contexts.sum()), 1))
    )
    vectors = ppmi_svd.train(corpus, PpmiSvd(vector_size=6), 1, cells).embedding.vectors
    np.testing.assert_allclose(vectors @ vectors.T, left[:, :6] * strengths[:6] @ left[:, :6].T, atol=1e-3)


def test_arcs_go_both_ways_and_take_in_their_preposition():
    # nurse(0) treats(1) with(2) aspirin(3)
    parse = {
        "heads": np.array([1, 1, 1, 2]),
        "labels": np.arange(4),
        "names": np.array(["nsubj", "ROOT", "prep", "pobj"]),
    }
    with_arc = 2 * (4 + 2)
    expected = [[1, 0, 0], [1, 3, with_arc], [0, 1, 1], [3, 1, with_arc + 1]]
    assert dependency.arcs_of(np.arange(4, dtype=np.int32), parse).tolist() == expected


def test_dependency_vectors_group_words_by_their_role(tmp_path):
    rng, roles = np.random.default_rng(0), {"nsubj": "abcde", "ROOT": "fghij", "dobj": "klmno"}
    sentences = [[" ".join(rng.choice(list(words)) for words in roles.values())] for _ in range(3000)]
    build(tmp_path, path=write_csv(tmp_path / "n.csv", [["text"], *sentences]), clean="none")
    parse = {"heads": np.arange(9000) // 3 * 3 + 1, "labels": np.arange(9000) % 3, "names": np.array(list(roles))}
    embedding = dependency.train(TokenCorpus.load(tmp_path), Dependency(vector_size=10, sample=0), 1, parse).embedding
    assert topics_are_recovered(embedding, {word: role for role, words in roles.items() for word in words})
