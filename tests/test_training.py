import hashlib
import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from helpers import CHECKOUT, build, corpus_of, needs, topic_corpus
from scipy.stats import spearmanr

import notevec
from notevec.config.methods import METHODS, FastText, GloVe, Word2Vec
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.tokens import TokenCorpus
from notevec.datasets.catalogue import CATALOGUE
from notevec.embedding.storage import load_model, save_model
from notevec.embedding.vectors import unit_rows
from notevec.errors import UserError
from notevec.evaluate.benchmarks import read_benchmark
from notevec.train import fasttext, gensim_engine, glove, word2vec
from notevec.train.cooccurrence import count_cooccurrences

SAMPLED = [
    {"method": method, "architecture": shape} for method in ("word2vec", "fasttext") for shape in ("skipgram", "cbow")
]
NATIVE = [*SAMPLED, {"method": "glove"}]


def train(corpus, seed=1, **parameters):
    extra = {} if parameters["method"] == "glove" else {"sample": 0, "epochs": 4}
    settings = METHODS[parameters["method"]](**{"vector_size": 20, "window": 5} | extra | parameters)
    if isinstance(settings, GloVe):
        cells = count_cooccurrences(corpus, window=settings.window, min_count=settings.min_count)
        return glove.train(corpus, settings, seed, cells)
    trainer = gensim_engine if settings.engine == "gensim" else fasttext if isinstance(settings, FastText) else word2vec
    return trainer.train(corpus, settings, seed)


def digests():
    corpus = topic_corpus(contexts=200)[0]
    trained = [train(corpus, **parameters, vector_size=37) for parameters in NATIVE]
    return [hashlib.sha256(result.embedding.vectors.tobytes()).hexdigest()[:12] for result in trained]


@pytest.mark.parametrize(
    "parameters",
    [*NATIVE, SAMPLED[0] | {"engine": "gensim"}, SAMPLED[3] | {"engine": "gensim", "bucket": 9999}],
    ids=str,
)
def test_nearest_words_share_the_planted_topic(parameters):
    corpus, topic = topic_corpus()
    embedding, losses, _ = train(corpus, **parameters)
    cosines = unit_rows(embedding.vectors) @ unit_rows(embedding.vectors).T - 2 * np.eye(len(topic))
    topics = np.array([topic[word] for word in embedding.words])
    assert (topics[cosines.argmax(axis=1)] == topics).all()
    assert "engine" in parameters or losses[-1] < losses[0]


@pytest.mark.parametrize("parameters", [*NATIVE, SAMPLED[0] | {"engine": "gensim"}], ids=str)
def test_a_seed_decides_the_bytes(parameters):
    corpus = topic_corpus(contexts=100)[0]
    one, again, other = (train(corpus, seed, **parameters).embedding.vectors.tobytes() for seed in (1, 1, 2))
    assert one == again != other


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names an x86 processor")
def test_avx2_gives_the_same_bytes():
    narrow = {
        "NUMBA_CPU_NAME": "haswell",
        "NUMBA_CPU_FEATURES": "+avx2,+fma,+avx",
        "NPY_DISABLE_CPU_FEATURES": "X86_V4",
    }
    command = [sys.executable, "-c", "import test_training; print(test_training.digests())"]
    output = subprocess.check_output(command, cwd=CHECKOUT / "tests", env=os.environ | narrow, text=True)
    assert output.strip() == str(digests())


@pytest.mark.parametrize("engine", ["native", "gensim"])
def test_the_end_of_a_long_note_is_trained(engine):
    filler = np.random.default_rng(0).choice(list("abcdefgh"), 25_000).tolist()
    corpus = corpus_of([filler + ["late", "words"] * 200])
    embedding = train(corpus, method="word2vec", engine=engine).embedding
    assert np.linalg.norm(embedding.term_vectors([["late"]])) > 0.5  # untrained, it is about 0.13


@pytest.mark.parametrize("parameters", [{"vector_size": 1}, {"negative": 40}, {"window": 5000}], ids=str)
def test_any_shape_trains(parameters):
    vectors = train(topic_corpus(contexts=60)[0], method="fasttext", **parameters).embedding.vectors
    assert vectors.shape == (72, parameters.get("vector_size", 20)) and np.isfinite(vectors).all()


def test_glove_stays_finite_on_a_tiny_corpus():
    assert np.isfinite(train(corpus_of([["a", "b"] * 3]), method="glove").embedding.vectors).all()


def test_a_stored_model_gives_unseen_words_the_vectors_that_it_gave_before(tmp_path):
    corpus, topic = topic_corpus()
    embedding = train(corpus, method="fasttext").embedding
    save_model(tmp_path, embedding, {})
    loaded, misspelt = load_model(tmp_path), [[word + "x"] for word in embedding.words]
    assert np.isnan(loaded.term_vectors(misspelt)).all()
    guessed = loaded.term_vectors(misspelt, use_subwords=True)
    np.testing.assert_array_equal(guessed, embedding.term_vectors(misspelt, use_subwords=True))
    nearest = (guessed @ unit_rows(loaded.vectors).T).argmax(axis=1)
    assert [topic[loaded.words[row]] for row in nearest] == [topic[word] for word in loaded.words]


def test_a_truncated_model_is_refused(tmp_path):
    save_model(tmp_path, train(topic_corpus(contexts=20)[0], method="word2vec").embedding, {})
    os.truncate(tmp_path / "vectors.npy", 500)
    with pytest.raises(UserError, match="damaged"):
        load_model(tmp_path)


@needs("mtsamples", "umnsrs-similarity")
def test_the_defaults_hold_their_quality_on_mtsamples(tmp_path):
    build(tmp_path, dataset="mtsamples")
    dataset = CATALOGUE["umnsrs-similarity"]
    pairs = read_benchmark("pairs", dataset.paths[0], dataset.columns)
    terms, scores = Cleaner.load(tmp_path / "cleaning.json").clean(pairs.terms), []
    for seed in (1, 2, 3):
        vectors = unit_rows(word2vec.train(TokenCorpus.load(tmp_path), Word2Vec(), seed).embedding.term_vectors(terms))
        cosines = vectors[np.array(pairs.rows)].prod(axis=1).sum(axis=1)
        scores.append(spearmanr(cosines, pairs.ratings, nan_policy="omit").statistic)
    assert np.isfinite(cosines).sum() >= 190 and np.mean(scores) >= 0.55


@pytest.mark.parametrize("method", ["word2vec", "fasttext", "glove"])
def test_two_threads_learn_the_planted_topics_and_are_marked_as_not_repeatable(method):
    corpus, topic = topic_corpus(contexts=4000)
    extra = {"sample": 0} if method != "glove" else {}
    model = notevec.fit(
        [" ".join(corpus.words[word] for word in own) for own in corpus.tokens.reshape(-1, 20)],
        method,
        threads=2,
        **extra,
    )
    assert all(topic[model.neighbours(word)[0].word] == topic[word] for word in model.words)
    assert METHODS[method]().repeatable and not METHODS[method](threads=2).repeatable
