"""Negation, document vectors and the statistics over patients, against plain readings and scikit-learn."""

from itertools import combinations

import numpy as np
import pytest
from helpers import build, write_csv
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfTransformer

from notevec.corpus.mentions import Sectioned
from notevec.corpus.text import Text
from notevec.documents.counts import count_words, membership
from notevec.documents.vectoriser import Vectoriser
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.evaluate.grouped import Grouped, bounds

SEEDS = st.integers(0, 10**6)


def mentions(folder, text, **clean):
    build(folder, path=write_csv(folder / "n.csv", [["text"], [text]]), clean=clean)
    return " ".join(word for sentence in Sectioned.load(folder).mentions().text.sentences() for word in sentence)


@pytest.mark.parametrize(
    ("text", "clean", "left"),
    [
        ("Cough. Denies chest pain, nausea or fever. Rash.", {}, "cough rash"),
        ("No fever but a dry cough", {}, "dry cough"),
        ("NEGATIVE FOR EDEMA. Gram negative sepsis.", {"lowercase": False}, "Gram negative sepsis"),
        ("Pneumonia was ruled out. Asthma.", {}, "asthma"),
        ("Cough. Fever: no. Gout.", {}, "cough gout"),
        ("No change in her angina", {}, "change angina"),
        ("Gout. He denied headaches.", {"lemmas": True}, "gout"),
        ("History of present illness: gout\nPlan: rest", {}, "gout rest"),
        ("Tos sin fiebre. Niega disnea.", {"language": "es"}, "tos"),
        ("Hoest. Geen koorts.", {"language": "nl", "negations": "geen"}, "hoest"),
    ],
)
def test_what_is_denied_is_no_mention(tmp_path, text, clean, left):
    assert mentions(tmp_path, text, **clean) == left


def test_a_language_without_cues_asks_for_them(tmp_path):
    with pytest.raises(UserError, match="clean.negations"):
        mentions(tmp_path, "Geen koorts.", language="nl")


def test_with_a_term_list_only_its_terms_count(tmp_path):
    terms = write_csv(tmp_path / "t.csv", [["term"], ["migraine without aura"], ["gout"], ["fever"]])
    text = "Migraine without aura and gout today. No fever."
    assert mentions(tmp_path, text, terms=terms, mentions="terms") == "migraine_without_aura gout"


@given(st.lists(st.tuples(st.integers(-1, 3), st.lists(st.integers(0, 5), max_size=6)), min_size=1, max_size=12))
def test_counts_match_a_plain_count(sentences):
    expected, rows = np.zeros((4, 6)), np.array([row for row, _ in sentences], np.int32)
    for row, words in sentences:
        np.add.at(expected[row], words, row >= 0)
    tokens = np.array([word for _, words in sentences for word in words], np.int32)
    text = Text(list("abcdef"), tokens, np.cumsum([0, *(len(words) for _, words in sentences)]), rows, rows)
    assert (count_words(text, rows, 4).toarray() == expected).all()


@given(SEEDS)
def test_representations_match_scikit_learn_and_numpy(seed):
    rng, words = np.random.default_rng(seed), list("abcdefgh")
    dense = rng.poisson(0.8, (12, 8)).astype(np.float32)
    dense[0] = 0
    counts, model = sparse.csr_array(dense), Embedding(words[:7], rng.normal(size=(7, 4)).astype(np.float32))
    found = {
        kind: Vectoriser.fit(kind, counts, words, model).transform(counts)
        for kind in ("bow", "tfidf", "mean", "weighted")
    }
    assert found["tfidf"].toarray() == pytest.approx(
        TfidfTransformer(sublinear_tf=True).fit_transform(dense).toarray(), abs=1e-5
    )
    assert found["bow"].toarray() == pytest.approx(
        TfidfTransformer(use_idf=False).fit_transform(dense).toarray(), abs=1e-5
    )
    held = dense[:, :7] > 0
    assert found["mean"] == pytest.approx(held @ model.vectors / np.maximum(held.sum(axis=1), 1)[:, None], abs=1e-5)

    def unit(rows):
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)

    plain = unit((dense * 1e-3 / (1e-3 + dense.sum(axis=0) / dense.sum()))[:, :7] @ model.vectors)
    common = np.linalg.svd(plain)[2][0]
    assert found["weighted"] == pytest.approx(unit(plain - np.outer(plain @ common, common)), abs=2e-3)


@given(SEEDS, st.sampled_from([3, 10**6]))
def test_ranking_metrics_match_scikit_learn_in_a_replicate_too(seed, levels):
    rng = np.random.default_rng(seed)
    truth, patients = rng.permutation(np.arange(80) < 25), Grouped(rng.integers(50, size=80))
    scores = (rng.integers(levels, size=80) + truth * levels // 3).astype(float)
    found = {name: own.values[0, 0] for name, own in patients.ranking(scores[None, None], truth).items()}
    for column in (0, 7):
        weights = patients.weights[:, column]
        assert found["auc_roc"][column] == pytest.approx(metrics.roc_auc_score(truth, scores, sample_weight=weights))
        assert found["auc_pr"][column] == pytest.approx(
            metrics.average_precision_score(truth, scores, sample_weight=weights)
        )
    if len(set(scores)) == 80:
        ranked = truth[np.argsort(-scores)]
        assert found["r_precision"][0] == pytest.approx(ranked[:25].mean())
        assert found["precision_at_recall_50"][0] == pytest.approx(13 / (np.flatnonzero(ranked)[12] + 1))


def test_a_ranker_that_ties_everyone_scores_the_prevalence():
    found = Grouped(np.arange(100)).ranking(np.zeros((1, 1, 100)), np.arange(100) < 20)
    assert [own.points[0, 0] for own in found.values()] == pytest.approx([0.5, 0.2, 0.2, 0.2, 0.2, 0.2])


@given(SEEDS)
def test_agreement_is_the_adjusted_rand_index_and_kappa_over_pairs(seed):
    rng = np.random.default_rng(seed)
    clusters, labels, patients = rng.integers(4, size=40), rng.integers(3, size=40), Grouped(rng.integers(30, size=40))
    found = patients.agreement(clusters, membership(labels).T.tocsr()).points[0, 0]
    assert found == pytest.approx(metrics.adjusted_rand_score(labels, clusters))
    several = np.eye(6)[labels] + np.eye(6)[rng.integers(6, size=40)]
    pairs = [(clusters[a] == clusters[b], bool(several[a] @ several[b])) for a, b in combinations(range(40), 2)]
    found = patients.agreement(clusters, sparse.csr_array(several)).points[0, 0]
    assert found == pytest.approx(metrics.cohen_kappa_score(*zip(*pairs, strict=True)))


def test_intervals_cover_when_a_patients_visits_are_alike():
    rng, patients, covered = np.random.default_rng(0), np.repeat(np.arange(60), 8), []
    for _ in range(300):
        found = bounds(Grouped(patients).means((rng.random(480) < rng.beta(1, 1, 60)[patients])[None]))
        covered.append(found["ci_low"] < 0.5 < found["ci_high"])
    assert 0.92 < np.mean(covered) < 0.98
