"""Scores against gensim's evaluators, on the same vectors and words."""

from dataclasses import replace

import numpy as np
import pytest
from gensim.models import KeyedVectors

from notevec.datasets.catalogue import CATALOGUE
from notevec.embedding.vectors import Embedding
from notevec.evaluate import analogies, scores
from notevec.evaluate.benchmarks import read_benchmark
from notevec.evaluate.items import Items
from notevec.evaluate.leaderboard import compare_on_overlap, rank_models
from notevec.evaluate.results import Scorer
from notevec.evaluate.score import TASKS


def lowered(items):
    return replace(items, cleaned=[term.lower().split() for term in items.terms])


def load(name):
    return lowered(read_benchmark(CATALOGUE[name].kind, CATALOGUE[name].paths[0]))


def results_of(embedding, items):
    measured = TASKS[items.kind](embedding, items)
    return {f"b/{key}": values[None] for key, values in measured.items()} | {
        "vocabulary": np.array([len(embedding.words)])
    }


def table(items, view="own", **embeddings):
    models = {name: results_of(embedding, items) for name, embedding in embeddings.items()}
    rows = [
        dict(zip(scores.COLUMNS, row, strict=True))
        for row in scores.score_rows(Scorer("b", items), models, [1], [view])
    ]
    return {(row["model"], row["subset"], row["metric"]): row for row in rows if row["seed"] is None}


def random_embedding(items, share, seed=0):
    """Some of the benchmark's words and 2,500 others; for analogies, with a noisy common offset planted."""
    rng = np.random.default_rng(seed)
    vectors = {word: rng.normal(size=24) for word in [*dict.fromkeys(items.keys), *(f"w{n}" for n in range(2500))]}
    offset = rng.normal(size=24)
    for source, target in sorted({tuple(items.keys[term] for term in row[:2]) for row in items.rows if len(row) == 4}):
        vectors[target] = vectors[source] + offset + rng.normal(size=24)
    words = [word for word in rng.permutation(list(vectors)).tolist() if rng.random() < share]
    return Embedding(words, np.array([vectors[word] for word in words], np.float32))


def as_gensim(embedding):
    peer = KeyedVectors(embedding.vectors.shape[1])
    peer.add_vectors(embedding.words, embedding.vectors)
    return peer


@pytest.mark.parametrize("name", ["ws353", "simlex999"])
def test_pair_scores_match_gensim(name):
    items = load(name)
    embedding = random_embedding(items, 0.8)
    pearson, spearman, unknown = as_gensim(embedding).evaluate_word_pairs(CATALOGUE[name].paths[0])
    ours = table(items, m=embedding)
    assert ours["m", "all", "pearson"]["value"] == pytest.approx(pearson.statistic, abs=1e-6)
    row = ours["m", "all", "spearman"]
    assert row["value"] == pytest.approx(spearman.statistic, abs=1e-4)
    assert 100 * (1 - row["n_used"] / row["n_total"]) == pytest.approx(unknown)
    assert row["ci_low"] < row["value"] < row["ci_high"]


def test_analogy_scores_match_gensim_in_every_section():
    items = load("google-analogy")
    embedding = random_embedding(items, 0.75)
    overall, sections = as_gensim(embedding).evaluate_word_analogies(CATALOGUE["google-analogy"].paths[0])
    ours = table(items, m=embedding)
    assert 0.1 < overall < 0.9
    for section in sections:
        row = ours["m", section["section"].replace("Total accuracy", "all"), "accuracy"]
        assert row["n_used"] == len(section["correct"]) + len(section["incorrect"])
        assert row["value"] == pytest.approx(len(section["correct"]) / row["n_used"])


@pytest.mark.parametrize(
    ("method", "metric"), [("most_similar", "accuracy"), ("most_similar_cosmul", "accuracy_3cosmul")]
)
def test_the_top_five_match_gensim(method, metric):
    items = load("clinical-analogy")
    items = replace(items, rows=items.rows[::40])
    embedding = random_embedding(items, 1)
    ours = analogies.outcomes(analogies.measure(embedding, items)["rivals"], analogies.CANDIDATES)
    ask, questions = getattr(as_gensim(embedding), method), [[items.keys[term] for term in row] for row in items.rows]
    answers = [[word for word, _ in ask(positive=[b, c], negative=[a], topn=5)] for a, b, c, _ in questions]
    for top, name in enumerate([metric, *(f"{metric}_top{k}" for k in range(2, 6))], 1):
        assert ours[name].tolist() == [
            question[3] in own[:top] for question, own in zip(questions, answers, strict=True)
        ]


def test_common_analogies_are_answered_from_the_common_words():
    items = load("clinical-analogy")
    large = random_embedding(items, 1)
    small = Embedding(large.words[:2200], large.vectors[:2200])
    common, alone = table(items, "common", large=large, small=small), table(items, small=small)
    assert common["large", "all", "accuracy"]["value"] == alone["small", "all", "accuracy"]["value"] > 0


def test_a_phrase_is_its_token_or_else_the_mean_of_its_words():
    embedding = Embedding(["chest", "pain", "back_pain", "back"], np.float32([[1, 0], [0, 3], [7, 7], [1, 1]]))
    vectors = embedding.term_vectors([["chest", "pain"], ["back", "pain"], ["chest_pain"], ["chest", "wall"], []])
    np.testing.assert_array_equal(vectors, [[0.5, 1.5], [7, 7], [0.5, 1.5], [np.nan] * 2, [np.nan] * 2])


def test_too_few_items_give_no_number():
    items = load("ws353")
    row = table(items, m=random_embedding(items, 0.15))["m", "all", "spearman"]
    assert 0 < row["n_used"] < 20 and row["status"] == "too_few_items" and np.isnan(row["value"])


def planted_pairs(size):
    """Ratings that follow the angle between two words, and a maker of models with noise in some of them."""
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 3, size)
    items = lowered(Items.of("pairs", [[f"a{n}", f"b{n}"] for n in range(size)], (-angles).tolist()))

    def model(pairs, noise):
        turned = angles[pairs] + rng.normal(size=len(pairs)) * noise
        vectors = np.vstack([np.tile([1, 0], (len(pairs), 1)), np.column_stack([np.cos(turned), np.sin(turned)])])
        return results_of(Embedding([f"{side}{n}" for side in "ab" for n in pairs], vectors.astype(np.float32)), items)

    return Scorer("b", items), model


def test_covering_only_easy_items_wins_nothing():
    scorer, model = planted_pairs(200)
    models = {
        "narrow": model(np.arange(60), 0.4),
        "wide": model(np.arange(200), np.where(np.arange(200) < 60, 0.01, 3)),
    }
    first, second = rank_models([scorer], models)
    assert (first["model"], first["n_used"], first["in_best_set"], second["in_best_set"]) == ("wide", 60, True, False)


@pytest.mark.parametrize(("shared", "status"), [(29, "too_few_items"), (30, "ok")])
def test_corpora_are_compared_on_30_shared_items_or_more(shared, status):
    scorer, model = planted_pairs(200)
    best = {"one": ("m", model(np.arange(100), 0.1)), "two": ("n", model(np.arange(100 - shared, 200), 2))}
    (row,) = compare_on_overlap(scorer, best, 1)
    assert (row["n_used"], row["status"]) == (shared, status)
